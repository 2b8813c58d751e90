//! Metadata other than debug information: module flags, lists of strings, attachments of globals, branch weights and
//! ranges. Malformed hints are ignored.

use std::borrow::Cow;

use super::Reader;
use super::lexer::{Hint, attachment, attachment_kind};
use super::scan::{find_in_code, skip_list_item, skip_metadata, unquote};
use crate::ir::verdicts::Subject;
use crate::ir::{Global, GlobalId, Hardening, Inst, Module, Type, ValueRange};
use crate::support::bits::low_mask;
use crate::support::diagnostic::{Problem, Result, Span};

/// The items of the tuple `!{...}` in `node`.
pub(super) fn items(node: &str) -> impl Iterator<Item = &str> {
    let mut at = node.find('{').map_or(node.len(), |open| open + 1);
    std::iter::from_fn(move || {
        let start = at;
        // `node` may go on past the tuple.
        if node[..start].ends_with('}') {
            return None;
        }
        at = skip_list_item(node.as_bytes(), start)? + 1;
        Some(node[start..at - 1].trim().trim_start_matches("metadata").trim_start())
    })
}

fn string(item: &str) -> Option<&str> {
    item.strip_prefix("!\"")?.strip_suffix('"')
}

fn integer(item: &str) -> Option<u64> {
    item.strip_prefix('i')?.split_ascii_whitespace().nth(1)?.parse::<i64>().ok().map(|value| value as u64)
}

impl<'s> Module<'s> {
    fn tuple(&self, number: u32) -> impl Iterator<Item = &'s str> + use<'s> {
        items(self.names.tuples.get(&number).map_or("", |&node| self.source(node)))
    }

    /// The text of the node that `item` is or names.
    fn node(&self, item: &'s str) -> &'s str {
        let number = item.strip_prefix('!').and_then(|digits| digits.parse().ok());
        number.and_then(|number| self.names.tuples.get(&number)).map_or(item, |&node| self.source(node))
    }

    /// The first item of each node in `list`, where that is a string.
    pub(super) fn strings(&self, list: Span) -> Vec<Cow<'s, str>> {
        items(self.source(list)).filter_map(|item| self.first_string(item)).collect()
    }

    pub(super) fn first_string(&self, item: &'s str) -> Option<Cow<'s, str>> {
        let first = items(self.node(item.trim_start_matches("metadata").trim())).next()?;
        string(first).map(|_| unquote(&first[1..]))
    }

    /// A named node, such as `!llvm.module.flags = !{...}`.
    pub(super) fn read_named_node(&mut self, name: Span, list: Span) -> Result<()> {
        match &self.source(name)[1..] {
            "llvm.module.flags" => self.read_flags(list)?,
            "llvm.dependent-libraries" => self.libraries.extend(self.strings(list)),
            "llvm.commandline" => self.command_lines.extend(self.strings(list)),
            "llvm.dbg.cu" => self.debug.units = Some((name, self.source(list).trim_start())),
            kind => self.judge(Subject::Metadata, name, kind, "")?,
        }
        Ok(())
    }

    fn read_flags(&mut self, list: Span) -> Result<()> {
        for number in items(self.source(list)).filter_map(|item| item.strip_prefix('!')?.parse().ok()) {
            let mut flag = self.tuple(number).skip(1);
            let (Some(key), Some(value)) = (flag.next().and_then(string), flag.next()) else { continue };
            let first_of_list = items(self.node(value)).next().and_then(string);
            let text = string(value).or(first_of_list).or(value.split_ascii_whitespace().nth(1)).unwrap_or_default();
            let flags = &mut self.flags;
            flags.all.push((key, text));
            match (key, integer(value)) {
                ("target-abi", _) => flags.target_abi = string(value).filter(|abi| !abi.is_empty()),
                ("PIC Level", Some(level)) => flags.pic_level = level,
                ("PIE Level", Some(level)) => flags.pie_level = level,
                ("Code Model", Some(model)) => {
                    flags.code_model = ["tiny", "small", "kernel", "medium", "large"].get(model as usize).copied();
                }
                ("SmallDataLimit", limit) => flags.small_data_limit = limit,
                _ => self.judge(Subject::ModuleFlag, self.names.tuples[&number], key, text)?,
            }
        }
        self.flags.hardening = Hardening::implied_by(&self.flags);
        Ok(())
    }

    /// Reads the attachments in `item`, the text of the next global without any body. The grammar has passed over them.
    pub(super) fn read_attachments(&mut self, global: &mut Global<'s>, item: Span) -> Result<()> {
        let item = if self.debug.units.is_some() { self.with_last_attachments(item) } else { item };
        let (text, mut read) = (&self.text.as_bytes()[..item.end as usize], 0);
        for offset in find_in_code(self.source(item).as_bytes(), "!") {
            let (at, kind) = (item.start as usize + offset, attachment_kind(text, item.start as usize + offset));
            let Some(end) = skip_metadata(text, kind.end as usize).filter(|_| at >= read) else { continue };
            read = end;
            match self.source(kind) {
                "associated" => global.associated = self.associated(Span::new(kind.end as usize, end))?,
                "dbg" => {
                    let node = self.source(Span::new(kind.end as usize, end)).trim_start();
                    self.debug.attachments.push((GlobalId(self.globals.len() as u32), node));
                }
                "exclude" => global.is_excluded = true,
                name => self.judge(Subject::Metadata, kind, name, "")?,
            }
        }
        Ok(())
    }

    /// The lexer makes no token of a `, !dbg !7`, so an item ends before any that come last.
    fn with_last_attachments(&self, mut item: Span) -> Span {
        while let Some(rest) =
            self.text[item.end as usize..].trim_ascii_start().strip_prefix(',').map(str::trim_ascii_start)
            && rest.starts_with('!')
            && let Some((end, _)) = attachment(self.text.as_bytes(), self.span_of(rest).start as usize)
        {
            item.end = end as u32;
        }
        item
    }

    /// The global in a node such as `!{ptr @f}`, unless it is null.
    fn associated(&self, node: Span) -> Result<Option<GlobalId>> {
        let malformed = || Problem::error(node, "expected a node that holds a global or null");
        let item = items(self.node(self.source(node).trim())).next().ok_or_else(malformed)?;
        let Some((_, rest)) = item.split_once('@') else {
            return if item.ends_with("null") { Ok(None) } else { Err(malformed()) };
        };
        // In the older dialect, a cast may surround the name.
        let name = if rest.starts_with('"') { rest } else { rest.split(' ').next().unwrap_or_default() };
        self.names.globals.get(&unquote(name)).map(|&id| Some(id)).ok_or_else(malformed)
    }
}

impl Reader<'_, '_> {
    pub(super) fn attach(&mut self, hint: Hint) -> Result<()> {
        match hint {
            Hint::Weights(node) | Hint::Range(node) => self.apply_hint(hint, node),
            Hint::Other(kind) if self.text(kind) == "stack-protector" => self.trust_alloca(kind),
            Hint::Other(kind) => self.module.judge(Subject::Metadata, kind, self.text(kind), "")?,
        }
        Ok(())
    }

    /// Reads the node that follows `kind`. If it holds a zero, the last instruction needs no stack protector.
    fn trust_alloca(&mut self, kind: Span) {
        let (module, start) = (self.module, kind.end as usize);
        let Some(end) = skip_metadata(module.text.as_bytes(), start) else { return };
        if let Some(Inst::Alloca { is_trusted, .. }) = self.body.values.last_mut().map(|value| &mut value.inst) {
            *is_trusted = items(module.node(module.text[start..end].trim())).next().and_then(integer) == Some(0);
        }
    }

    /// Applies `hint` to the last instruction.
    fn apply_hint(&mut self, hint: Hint, node: u32) {
        let Some(value) = self.body.values.last_mut() else { return };
        let mut items = self.module.tuple(node);
        if matches!(hint, Hint::Weights(_)) && items.next().and_then(string) != Some("branch_weights") {
            return;
        }
        let numbers: smallvec::SmallVec<[u64; 4]> = items.filter_map(integer).collect();
        match (hint, &mut value.inst, &numbers[..]) {
            (Hint::Range(_), Inst::Load { range, .. }, &[low, end]) => {
                if let Type::Int(bits @ ..=64) = value.ty {
                    let (low, end) = (low & low_mask(bits), end & low_mask(bits));
                    *range = (low != end).then_some(ValueRange { low, end });
                }
            }
            (Hint::Weights(_), Inst::Branch { weights, .. }, &[taken, other]) => {
                *weights = Some([taken as u32, other as u32]);
            }
            (Hint::Weights(_), Inst::Switch { default_weight, cases, .. }, [default, weights @ ..])
                if weights.len() == cases.len() =>
            {
                *default_weight = Some(*default as u32);
                let cases = *cases;
                self.body[cases].iter_mut().zip(weights).for_each(|(case, &weight)| case.weight = weight as u32);
            }
            _ => {}
        }
    }
}
