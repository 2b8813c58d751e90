//! A module as lines of text, grouped into functions and blocks.
//!
//! The compiler's own form of IR drops whatever it has no use for, but a command may depend on any of it. So the text
//! is what gets edited, and the compiler's reader only says where each instruction starts and what its type is.

use std::fmt::{self, Write};
use std::iter::from_fn;

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{after, before, between, clean, first_token, inside, list, offset, pieces, rewrite, tokens};
use crate::ir::{self, Body, Inst, Outline, Type, parse_body};
use crate::support::diagnostic::Result;

/// The layout matters only to the limits on sizes.
const ANY_LAYOUT: &str = "e-p:64:64";

#[derive(Clone)]
pub(super) struct Module {
    pub(super) items: Vec<Item>,
}

#[derive(Clone)]
pub(super) enum Item {
    /// A setting, a type, a comdat, a variable, an alias, a group of attributes or a node of metadata.
    Line(String),
    Function(Function),
}

#[derive(Clone)]
pub(super) struct Function {
    /// What is between `define` and the name, which ends with the result's type.
    pub(super) head: String,
    pub(super) name: String,
    pub(super) result: String,
    pub(super) params: Vec<Value>,
    /// What follows the parameters.
    pub(super) tail: String,
    /// A declaration has none.
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone)]
pub(super) struct Block {
    /// With a `%`, as a branch spells it.
    pub(super) name: String,
    /// The last is the terminator.
    pub(super) values: Vec<Value>,
}

/// A parameter, an instruction or a debug record.
#[derive(Clone, Default)]
pub(super) struct Value {
    /// Empty only if there is no result: one that the input left unnamed has its number.
    pub(super) name: String,
    /// Empty for an aggregate, since the reader does not keep the names of types.
    pub(super) ty: String,
    /// Without the name.
    pub(super) text: String,
}

impl Value {
    pub(super) fn unnamed(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub(super) fn opcode(&self) -> &str {
        first_token(&self.text)
    }
}

/// Reads and verifies all of `text`, as the compiler would.
pub(super) fn verify(text: &str) -> Result<(ir::Module<'_>, Vec<Body>)> {
    let module = Outline::scan(text)?.into_module(ANY_LAYOUT)?;
    let defined = module.globals.entries().filter(|(_, global)| global.function().is_some_and(|it| it.body.is_some()));
    let bodies = defined.map(|(id, _)| parse_body(&module, id)).collect::<Result<_>>()?;
    Ok((module, bodies))
}

impl Module {
    pub(super) fn read(text: &str) -> Result<Self> {
        let (module, bodies) = verify(text)?;
        let (mut signatures, mut bodies) = (module.globals.iter().filter_map(ir::Global::function), bodies.iter());
        let pieces = Vec::from_iter(pieces(text));
        let starts_item = |&at: &usize| match pieces[at..] {
            ["define" | "declare" | "attributes" | "target" | "source_filename", ..] | ["module", "asm", ..] => true,
            [name, "=", ..] => name.starts_with(['%', '@', '$', '!', '^']),
            _ => false,
        };
        let starts = Vec::from_iter((0..pieces.len()).filter(starts_item).chain([pieces.len()]));
        let mut items = Vec::new();
        for &[start, end] in starts.array_windows() {
            let item = between(text, pieces[start], pieces[end - 1]);
            match pieces[start] {
                "define" | "declare" => {
                    let signature = signatures.next().expect("the reader has found the same functions");
                    let body = signature.body.and_then(|_| bodies.next());
                    items.push(Item::Function(Function::read(&module, item, signature, body)));
                }
                // A link-time summary would no longer be true.
                name if name.starts_with('^') => {}
                _ => items.push(Item::Line(clean(item))),
            }
        }
        let mut module = Self { items };
        let types = FxHashSet::from_iter(module.items.iter().map(|item| item.name().to_owned()));
        module.functions_mut().for_each(|function| function.avoid_names(&types));
        Ok(module)
    }

    pub(super) fn functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.items.iter_mut().filter_map(|item| if let Item::Function(function) = item { Some(function) } else { None })
    }

    pub(super) fn lines_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.items.iter_mut().filter_map(|item| if let Item::Line(line) = item { Some(line) } else { None })
    }

    pub(super) fn mentions(&self, part: &str) -> bool {
        self.items.iter().flat_map(Item::texts).any(|text| text.contains(part))
    }

    /// Edits all the text but that of metadata nodes.
    pub(super) fn edit_texts(&mut self, mut edit: impl FnMut(&str) -> String) {
        let mut edit = |text: &mut String| *text = edit(text);
        self.lines_mut().filter(|line| !line.starts_with('!')).for_each(&mut edit);
        for function in self.functions_mut() {
            [&mut function.head, &mut function.tail].into_iter().for_each(&mut edit);
            function.values_mut().for_each(|value| edit(&mut value.text));
        }
    }
}

impl Item {
    /// What other items call it, or else its first word.
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Line(line) => first_token(line.strip_prefix("attributes").unwrap_or(line)),
            Self::Function(function) => &function.name,
        }
    }

    /// All its text but its own name.
    pub(super) fn texts(&self) -> Vec<&str> {
        match self {
            Self::Line(line) => vec![after(line, self.name())],
            Self::Function(it) => [&*it.head, &it.tail].into_iter().chain(it.values().map(|it| &*it.text)).collect(),
        }
    }
}

fn type_name(module: &ir::Module, ty: Type) -> String {
    if let Type::Aggregate(_) = ty { String::new() } else { module.types.display(ty).to_string() }
}

fn number(name: &str) -> Option<u32> {
    name.get(1..)?.parse().ok()
}

impl Function {
    fn read(module: &ir::Module, item: &str, signature: &ir::Function, body: Option<&Body>) -> Self {
        let braces = signature.body.map(|span| module.source(span));
        let header = clean(after(braces.map_or(item, |braces| before(item, braces)), first_token(item)));
        let mut from_name = pieces(&header).skip_while(|piece| !piece.starts_with('@'));
        let (name, params) = from_name.next().zip(from_name.next()).expect("the reader has found both");
        let head = before(&header, name).trim();
        let result = match signature.result.ty {
            Type::Aggregate(_) => pieces(head).last().unwrap_or_default().into(),
            ty => type_name(module, ty),
        };
        let param = |text| match pieces(text).skip(1).last().filter(|last| last.starts_with('%')) {
            Some(name) => Value { name: name.into(), ..Value::unnamed(before(text, name).trim().into()) },
            None => Value::unnamed(text.into()),
        };
        let (tail, params) = (after(&header, params).trim().into(), list(inside(params)).into_iter().map(param));
        let mut function =
            Self { head: head.into(), name: name.into(), result, params: params.collect(), tail, blocks: Vec::new() };
        if let Some((braces, body)) = braces.zip(body) {
            function.read_body(module, inside(braces), body);
        }
        function
    }

    fn read_body(&mut self, module: &ir::Module, statements: &str, body: &Body) {
        let place = |part| offset(module.text, part) as u32;
        let records = Vec::from_iter(tokens(statements).filter(|token| token.starts_with("#dbg_")).map(place));
        let labels = body.blocks.iter().map(|block| block.name.start);
        let mut starts = Vec::from_iter(body.values.iter().map(|value| value.offset).chain(labels));
        starts.extend(records.iter().chain([&(place(statements) + statements.len() as u32)]));
        starts.sort_unstable();
        let statement = |start: u32| {
            clean(&module.text[start as usize..starts[starts.partition_point(|&other| other <= start)] as usize])
        };
        let mut next_number = 0;
        let mut name_or_number = |written: &str| {
            let name = if written.len() > 1 { written.into() } else { format!("%{next_number}") };
            next_number = number(&name).map_or(next_number, |number| number + 1);
            name
        };

        for (param, value) in self.params.iter_mut().filter(|param| param.text != "...").zip(body.values.iter()) {
            (param.name, param.ty) = (name_or_number(&param.name), type_name(module, value.ty));
        }
        let mut records = records.into_iter().peekable();
        for block in body.blocks.iter() {
            let name = name_or_number(&clean(&format!("%{}", module.source(block.name))));
            let mut values = Vec::new();
            // The reader makes two instructions of an `invoke` or a `callbr`.
            let is_second_half = |value: &&ir::Value| matches!(value.inst, Inst::Invoked(_) | Inst::AsmGoto(_));
            for value in block.values().map(|id| &body[id]).filter(|value| !is_second_half(value)) {
                let earlier = from_fn(|| records.next_if(|&start| start < value.offset));
                values.extend(earlier.map(statement).map(Value::unnamed));
                let whole = statement(value.offset);
                let (written, text) = match tokens(&whole).nth(1).filter(|&second| second == "=") {
                    Some(equals) => (first_token(&whole), after(&whole, equals).trim_start()),
                    None => ("", &*whole),
                };
                let name = if value.ty == Type::Void { String::new() } else { name_or_number(written) };
                values.push(Value { name, ty: type_name(module, value.ty), text: text.into() });
            }
            self.blocks.push(Block { name, values });
        }
    }

    /// Renames each local that has the name of a type, so that a name alone says which is meant.
    fn avoid_names(&mut self, types: &FxHashSet<String>) {
        let clashes = FxHashSet::from_iter(self.names().filter(|name| types.contains(*name)).map(String::from));
        if clashes.is_empty() {
            return;
        }
        let other = |name: &str| {
            let start = if name.starts_with("%\"") { 2 } else { 1 };
            clashes.contains(name).then(|| format!("{}local.{}", &name[..start], &name[start..]))
        };
        let rename = |name: &mut String| other(name).into_iter().for_each(|new| *name = new);
        self.params.iter_mut().for_each(|param| rename(&mut param.name));
        for block in &mut self.blocks {
            rename(&mut block.name);
            for Value { name, text, .. } in &mut block.values {
                rename(name);
                *text = rewrite(text, |token| other(token).filter(|_| !is_type(text, token)));
            }
        }
    }

    /// Its parameters, then its instructions.
    pub(super) fn values(&self) -> impl Iterator<Item = &Value> {
        self.params.iter().chain(self.blocks.iter().flat_map(|block| &block.values))
    }

    pub(super) fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.params.iter_mut().chain(self.blocks.iter_mut().flat_map(|block| &mut block.values))
    }

    /// Those of its values and blocks, in the order of the text.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let in_blocks =
            self.blocks.iter().flat_map(|it| [&it.name].into_iter().chain(it.values.iter().map(|it| &it.name)));
        self.params.iter().map(|it| &it.name).chain(in_blocks).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Numbers must rise through a function, which they need not do once blocks have been joined.
    fn write(&self, f: &mut impl Write, renumbers: bool) -> fmt::Result {
        let numbered = self.names().filter(|name| renumbers && number(name).is_some()).enumerate();
        let numbers = FxHashMap::from_iter(numbered.map(|(index, name)| (name, format!("%{index}"))));
        let renumber = |text: &str| rewrite(text, |token| numbers.get(token));
        let params = self.params.iter().map(|it| format!("{} {}", it.text, renumber(&it.name)).trim_end().to_owned());
        let header = format!("{} {}({}) {}", self.head, self.name, Vec::from_iter(params).join(", "), self.tail);
        if self.blocks.is_empty() {
            return writeln!(f, "declare {}", header.trim_end());
        }
        write!(f, "define {} {{", header.trim_end())?;
        for (index, block) in self.blocks.iter().enumerate() {
            writeln!(f)?;
            if index > 0 || !numbers.contains_key(&*block.name) {
                writeln!(f, "{}:", &renumber(&block.name)[1..])?;
            }
            for Value { name, text, .. } in &block.values {
                writeln!(f, "  {}{}{}", renumber(name), if name.is_empty() { "" } else { " = " }, renumber(text))?;
            }
        }
        writeln!(f, "}}")
    }
}

/// Whether a name in an instruction stands for a type, judging by its neighbours.
fn is_type(text: &str, name: &str) -> bool {
    const BEFORE_TYPES: &str = "alloca load volatile getelementptr inbounds nusw nuw phi call invoke x to (";
    let previous = tokens(before(text, name)).last().unwrap_or_default();
    let count = |brace| tokens(before(text, name)).filter(|&token| token == brace).count();
    let next = first_token(after(text, name));
    BEFORE_TYPES.split(' ').any(|word| word == previous)
        || count("{") > count("}")
        || next.starts_with(['%', '@', '*', '{', '<'])
        || matches!(next, "undef" | "poison" | "zeroinitializer" | "noundef")
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let has_numbered_type =
            self.items.iter().any(|item| item.name().starts_with('%') && number(item.name()).is_some());
        let renumbers = !has_numbered_type && !self.mentions("blockaddress");
        let mut follows_body = false;
        for (index, item) in self.items.iter().enumerate() {
            let has_body = matches!(item, Item::Function(function) if !function.blocks.is_empty());
            if index > 0 && (has_body || follows_body) {
                writeln!(f)?;
            }
            follows_body = has_body;
            match item {
                Item::Line(line) => writeln!(f, "{line}")?,
                Item::Function(function) => function.write(f, renumbers)?,
            }
        }
        Ok(())
    }
}
