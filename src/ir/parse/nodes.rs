//! Debug metadata, read where it lies in the text.
//!
//! The outline notes only where each numbered node starts. A node is split into its fields when somebody needs it, and
//! a field's value stays a slice of the source, which also says where to report it.

use smallvec::SmallVec;

use super::metadata::items;
use super::scan::{find_in_code, skip_list_item, skip_metadata, skip_while, unescape};
use crate::ir::{Body, GlobalId, Module};
use crate::support::diagnostic::{Problem, Result, Span};

/// A node such as `!DILocation(...)`, numbered or not: the offset of its `!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Node(u32);

impl Node {
    pub(crate) fn span(self) -> Span {
        Span::at(self.0)
    }
}

/// A node's name, without its `!`, and what its brackets hold.
pub(crate) struct Fields<'s> {
    pub(crate) node: Node,
    pub(crate) kind: &'s str,
    /// Names and values. An operation of an expression has no name, and a field that is `null` is left out.
    pub(crate) all: SmallVec<[(&'s str, &'s str); 16]>,
}

impl<'s> Fields<'s> {
    pub(crate) fn get(&self, name: &str) -> Option<&'s str> {
        self.all.iter().find(|field| field.0 == name).map(|field| field.1)
    }

    pub(crate) fn require(&self, name: &str) -> Result<&'s str> {
        self.get(name).ok_or_else(|| Problem::error(self.node.span(), format!("this node needs a `{name}`")))
    }

    /// Whether a field such as `flags: A | B` lists `flag`.
    pub(crate) fn has_flag(&self, name: &str, flag: &str) -> bool {
        self.get(name).is_some_and(|flags| flags.split('|').any(|listed| listed.trim_ascii() == flag))
    }
}

/// Where a module's debug information starts.
#[derive(Default)]
pub(crate) struct DebugRoots<'s> {
    /// The name `!llvm.dbg.cu`, and its list.
    pub(crate) units: Option<(Span, &'s str)>,
    /// The `!dbg` attachments of functions and variables, in the order of the globals.
    pub(crate) attachments: Vec<(GlobalId, &'s str)>,
}

/// A `#dbg_declare` or the like, or a call of the intrinsic that stood for it.
pub(crate) struct DebugRecord<'s> {
    /// `declare`, `value` and so on, where the source has it.
    pub(crate) kind: &'s str,
    /// The last is the location.
    pub(crate) operands: SmallVec<[&'s str; 8]>,
}

impl<'s> Module<'s> {
    /// Where `part`, a slice of the source, is.
    pub(crate) fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    pub(crate) fn expected(&self, value: &str, what: &str) -> Problem {
        Problem::error(self.span_of(value), format!("expected {what}"))
    }

    /// The node that `value` is or names.
    pub(crate) fn resolve(&self, value: &str) -> Result<Node> {
        let start = match value.strip_prefix('!').and_then(|digits| digits.parse::<u32>().ok()) {
            Some(number) => {
                let listed = self.names.nodes.get(number as usize).copied().filter(|&start| start != 0);
                let start = listed.or_else(|| self.names.tuples.get(&number).map(|node| node.start));
                start.ok_or_else(|| Problem::error(self.span_of(value), format!("`{value}` is not defined")))?
            }
            None if value.starts_with('!') || value.starts_with("distinct") => self.span_of(value).start,
            None => return Err(self.expected(value, "a metadata node")),
        };
        let is_prefix = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_whitespace();
        Ok(Node(skip_while(self.text.as_bytes(), start as usize, is_prefix) as u32))
    }

    pub(crate) fn fields(&self, node: Node) -> Result<Fields<'s>> {
        let (text, start) = (self.text.as_bytes(), node.0 as usize + 1);
        let malformed = || Problem::error(node.span(), "expected a node of debug information, such as `!DIFile(...)`");
        let open = skip_while(text, start, u8::is_ascii_alphanumeric);
        if text.get(open) != Some(&b'(') {
            return Err(malformed());
        }
        let mut fields = Fields { node, kind: &self.text[start..open], all: SmallVec::new() };
        let mut end = open;
        while text[end] != b')' {
            let start = skip_while(text, end + 1, u8::is_ascii_whitespace);
            let name_end = skip_while(text, start, u8::is_ascii_alphanumeric);
            let (name, start) = match text.get(name_end) {
                Some(b':') => (&self.text[start..name_end], name_end + 1),
                _ => ("", start),
            };
            end = skip_list_item(text, start).filter(|&end| text[end] != b'}').ok_or_else(malformed)?;
            let value = self.text[start..end].trim_ascii();
            if value != "null" && (name, value) != ("", "") {
                fields.all.push((name, value));
            }
        }
        Ok(fields)
    }

    /// The fields of the node that `value` is or names, which must be of this kind.
    pub(crate) fn fields_of(&self, value: &str, kind: &str) -> Result<Fields<'s>> {
        let fields = self.fields(self.resolve(value)?)?;
        if fields.kind == kind { Ok(fields) } else { Err(self.expected(value, &format!("a `!{kind}`"))) }
    }

    /// The items of the tuple that `value` is or names, and none without a value.
    pub(crate) fn list(&self, value: Option<&str>) -> Result<impl Iterator<Item = &'s str> + use<'s>> {
        let text = match value {
            Some(value) => Some(&self.text[self.resolve(value)?.0 as usize..])
                .filter(|text| text.starts_with("!{"))
                .ok_or_else(|| self.expected(value, "a list of nodes"))?,
            None => "",
        };
        Ok(items(text).filter(|item| !item.is_empty()))
    }

    pub(crate) fn numeric<T: std::str::FromStr>(&self, value: &str) -> Result<T> {
        value.parse().map_err(|_| self.expected(value, "a number in the range of this field"))
    }

    /// A field that is zero if it is left out.
    pub(crate) fn numeric_field<T: std::str::FromStr + Default>(&self, fields: &Fields, name: &str) -> Result<T> {
        fields.get(name).map_or(Ok(T::default()), |value| self.numeric(value))
    }

    /// The bytes of a string, which DWARF would end at a zero.
    pub(crate) fn bytes(&self, value: &str) -> Result<Vec<u8>> {
        let inner = value.trim_start_matches('!').strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let bytes = inner.map(|inner| if inner.contains('\\') { unescape(inner) } else { inner.into() });
        bytes.filter(|bytes| !bytes.contains(&0)).ok_or_else(|| self.expected(value, "a string with no NUL"))
    }

    /// The global in a value such as `ptr @x`.
    pub(crate) fn global_in(&self, value: &str) -> Option<GlobalId> {
        self.names.globals.get(&super::unquote(value.strip_prefix("ptr @")?)).copied()
    }

    /// Every `!DIFile`, in source order.
    pub(crate) fn file_nodes(&self) -> impl Iterator<Item = Node> {
        find_in_code(self.text.as_bytes(), "!DIFile(").into_iter().map(|offset| Node(offset as u32))
    }

    pub(super) fn body_span(&self, function: GlobalId) -> Span {
        self.globals[function].function().and_then(|function| function.body).expect("it is a definition")
    }

    /// For each instruction that has a `!dbg`, in order, where the instruction starts and where that node is named.
    pub(crate) fn locations(&self, function: GlobalId, body: &Body) -> Vec<(u32, Span)> {
        let (span, text) = (self.body_span(function), self.text.as_bytes());
        let (mut starts, mut origin) = (body.values.iter().map(|value| value.offset).peekable(), 0);
        let located = find_in_code(self.source(span).as_bytes(), "!dbg").into_iter().filter_map(|offset| {
            let kind_end = span.start as usize + offset + "!dbg".len();
            while let Some(start) = starts.next_if(|&start| (start as usize) < kind_end) {
                origin = start;
            }
            let start = Some(skip_while(text, kind_end, u8::is_ascii_whitespace)).filter(|&start| start > kind_end)?;
            Some((origin, Span::new(start, skip_metadata(text, start)?)))
        });
        located.collect()
    }

    /// The node after the `!dbg` of the instruction or global around `offset`. As LLVM prints them, the further lines of
    /// an instruction are indented more than its first, or close a list.
    pub(crate) fn debug_attachment_at(&self, offset: u32) -> Option<&'s str> {
        let text = self.text.as_bytes();
        let start = memchr::memrchr(b'\n', text.get(..offset as usize)?).map_or(0, |newline| newline + 1);
        let indent = |line: &str| line.len() - line.trim_ascii_start().len();
        let mut lines = self.text[start..].lines();
        let first = lines.next()?;
        let continues =
            |line: &&str| indent(first) > 0 && indent(line) > indent(first) || line.trim_ascii_start().starts_with(']');
        let after_kind = std::iter::once(first).chain(lines.take_while(continues)).find_map(|line| {
            find_in_code(line.as_bytes(), "!dbg ").first().map(|at| line[at + "!dbg ".len()..].trim_ascii_start())
        })?;
        let node = self.span_of(after_kind).start as usize;
        self.text.get(node..skip_metadata(text, node)?)
    }

    /// Visits what the body of `function` says about its variables and labels.
    pub(crate) fn for_each_debug_record(
        &self,
        function: GlobalId,
        mut visit: impl FnMut(DebugRecord<'s>) -> Result<()>,
    ) -> Result<()> {
        let span = self.body_span(function);
        let text = &self.text.as_bytes()[..span.end as usize];
        for prefix in ["#dbg_", "@llvm.dbg."] {
            for offset in find_in_code(self.source(span).as_bytes(), prefix) {
                let start = span.start as usize + offset + prefix.len();
                let kind_end = skip_while(text, start, |&byte| byte.is_ascii_lowercase() || byte == b'_');
                let malformed = || Problem::error(Span::new(start, kind_end), "expected operands and a location");
                let mut end = skip_while(text, kind_end, u8::is_ascii_whitespace);
                let mut operands = SmallVec::new();
                while matches!(text.get(end), Some(b'(' | b',')) {
                    let start = end + 1;
                    end = skip_list_item(text, start).ok_or_else(malformed)?;
                    operands.push(self.text[start..end].trim_ascii().trim_start_matches("metadata").trim_ascii());
                }
                if prefix.starts_with('@') {
                    let line = self.text[end..].lines().next().unwrap_or_default();
                    let (_, node) = line.split_once("!dbg ").ok_or_else(malformed)?;
                    let start = self.span_of(node.trim_ascii_start()).start as usize;
                    operands.push(&self.text[start..skip_metadata(text, start).ok_or_else(malformed)?]);
                }
                visit(DebugRecord { kind: &self.text[start..kind_end], operands })?;
            }
        }
        Ok(())
    }

    /// The `%name` of the argument or the instruction that starts at `origin`.
    pub(crate) fn local_name_at(&self, origin: u32) -> &'s str {
        let mut tokens = super::Tokens::new(self.text, Span::new(origin as usize, self.text.len()));
        match tokens.next() {
            Some(Ok((_, super::Token::Local(name) | super::Token::LocalDefinition(name), _))) => self.source(name.span),
            _ => "",
        }
    }
}
