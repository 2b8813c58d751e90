//! Adds the features, immediates, definitions and instructions of the user's files to a machine.

use std::sync::{Arc, Mutex};

use super::check::unknown;
use super::derive::fillings;
use super::meaning::Meaning;
use super::outline;
use crate::dag::Type;
use crate::mc::{Additions, Effects, Feature, Features, Flaw, Immediate, Machine, OperandKind, Row};
use crate::support::diagnostic::{Diagnostic, Problem, Result, Span};
use crate::support::source::Source;
use crate::syntax::{self, Body, Declaration, InstructionText, Item, Substitution, Term, Word};

/// Each is compared with every other.
const MOST_INSTRUCTIONS: usize = 1000;

/// `machine`, with what `files` declare. It has no optional feature yet.
pub(crate) fn declare(machine: Machine, files: &[Arc<Source>]) -> std::result::Result<Machine, Diagnostic> {
    type Key = (&'static str, Features, Vec<(String, String)>);
    static MADE: Mutex<Vec<(Key, std::result::Result<&'static Additions, Diagnostic>)>> = Mutex::new(Vec::new());

    let mut declaring = Vec::new();
    for file in files {
        let items: Vec<_> =
            syntax::parse(&file.text).and_then(Iterator::collect).map_err(|problem| file.locate(problem))?;
        if items.iter().any(|item: &Item| !matches!(item.body, Body::Rule(_))) {
            declaring.push((file.name.clone(), file.text.clone()));
        }
    }
    if declaring.is_empty() {
        return Ok(machine);
    }
    let key = (machine.isa.llvm_name(), machine.features, declaring);
    let mut made = MADE.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let position = made.iter().position(|entry| entry.0 == key).unwrap_or_else(|| {
        let additions = Declarer::default().run(machine, &key.2);
        made.push((key, additions));
        made.len() - 1
    });
    made[position].1.clone().map(|additions| Machine { additions: Some(additions), ..machine })
}

type Located = (&'static Source, &'static Item<'static>);

#[derive(Default)]
struct Declarer {
    features: Vec<Feature>,
    immediates: Vec<OperandKind>,
    definitions: Vec<Located>,
    rows: Vec<Row>,
    /// For each row.
    places: Vec<(Located, &'static InstructionText<'static>)>,
}

impl Declarer {
    fn run(mut self, base: Machine, files: &[(String, String)]) -> std::result::Result<&'static Additions, Diagnostic> {
        let mut items: Vec<Located> = Vec::new();
        for (name, text) in files {
            let file: &'static Source = Box::leak(Box::new(Source::new(&**name, &**text)));
            let parsed: Vec<_> =
                syntax::parse(&file.text).and_then(Iterator::collect).map_err(|problem| file.locate(problem))?;
            items.extend(parsed.leak().iter().map(|item| (file, item)));
        }
        self.features.extend(base.table().features);
        // An instruction may use what is declared after it.
        for &(file, item) in &items {
            self.name(base, (file, item)).map_err(|problem| file.locate(problem))?;
        }
        let immediates = &*std::mem::take(&mut self.immediates).leak();
        for &(file, item) in &items {
            let Body::Instruction(text) = &item.body else { continue };
            let declaration = &*Box::leak(Box::new(declaration((file, item))));
            for (repeat, row) in (0..).zip(item.substitutions()) {
                let row = self
                    .row(base, (item, text, row), (declaration, repeat), immediates)
                    .map_err(|problem| file.locate(problem))?;
                self.rows.push(row);
                self.places.push(((file, item), text));
            }
        }

        let definitions =
            self.definitions.iter().map(|&(file, item)| (item.name.text, declaration((file, item)))).collect();
        let additions = Additions::new(self.rows, self.features, definitions);
        let machine = Machine { additions: Some(additions), ..base }.with_listed_features();
        let rows = machine.table().rows().filter(|(opcode, _)| opcode.is_users());
        for ((opcode, row), ((file, _), text)) in rows.zip(self.places) {
            let error = |span, message: String| file.locate(Problem::error(span, message));
            // A row for the other word size is checked there.
            if !machine.features.contains(row.needs) {
                continue;
            }
            let mut others = machine.table().rows().take_while(|other| other.0 != opcode).map(|(_, other)| other);
            if let Some(other) =
                others.find(|other| machine.features.contains(other.needs) && row.overlaps(other, machine.features))
            {
                return Err(error(
                    text.encoding.span,
                    format!("these bits overlap those of `{}`, which is `{}`", other.name, other.syntax),
                ));
            }
            if let Some(line) = row.misread_line(machine) {
                return Err(error(text.syntax.span, format!("`{line}` does not assemble as this instruction"))
                    .help("give it a mnemonic of its own"));
            }
            for arguments in fillings(row).map_err(|why| error(text.syntax.span, why))? {
                Meaning::of(machine.table(), if machine.is_64() { Type::I64 } else { Type::I32 }, opcode, &arguments)?;
            }
        }
        Ok(additions)
    }

    /// Takes in a feature, an immediate or a definition.
    fn name(&mut self, base: Machine, (file, item): Located) -> Result<()> {
        let Word { text: name, span } = item.name;
        let is_taken = match &item.body {
            Body::Feature => self.features.iter().any(|feature| feature.name == name),
            Body::Immediate(_) => self.immediates.iter().any(|kind| kind.name == name),
            Body::Define(..) => self.definitions.iter().any(|(_, other)| other.name.text == name),
            _ => return Ok(()),
        };
        if is_taken {
            return Err(Problem::error(span, format!("`{name}` is defined twice")));
        }
        match &item.body {
            Body::Immediate(terms) => self.immediates.push(OperandKind::imm(name, immediate(terms)?)),
            Body::Define(..) => self.definitions.push((file, item)),
            _ => {
                let bit = Features::of_user(self.features.len() - base.table().features.len());
                self.features.push(Feature::new(
                    name,
                    bit.ok_or_else(|| Problem::error(span, "there may be at most 24 features of your own"))?,
                ));
            }
        }
        Ok(())
    }

    fn row(
        &self,
        base: Machine,
        (item, text, row): (&'static Item<'static>, &'static InstructionText<'static>, Substitution<'static>),
        (declaration, repeat): (&'static Declaration, u16),
        immediates: &'static [OperandKind],
    ) -> Result<Row> {
        let table = base.table();
        let [name, syntax, encoding] =
            [item.name, text.syntax, text.encoding].map(|word| &*row.pasted(word).into_owned().leak());
        if table.opcode(name).is_some() || self.rows.iter().any(|other| other.name == name) {
            return Err(Problem::error(item.name.span, format!("there is an instruction called `{name}` already")));
        }
        if self.rows.len() == MOST_INSTRUCTIONS {
            return Err(Problem::error(
                item.name.span,
                format!("there may be at most {MOST_INSTRUCTIONS} instructions of your own"),
            ));
        }
        let mut needs = Features::NONE;
        for (word, wanted) in
            item.features.iter().map(|&(word, wanted)| (row.word(word), wanted)).filter(|it| !it.0.text.is_empty())
        {
            let named = Features::named(word.text, &self.features)
                .or_else(|| Features::named(&word.text.replace('_', "-"), &self.features));
            needs = needs
                | named.ok_or_else(|| unknown("feature", word, self.features.iter().map(|feature| feature.name)))?;
            if !wanted {
                return Err(Problem::error(word.span, "an instruction cannot require that a feature is off"));
            }
        }

        let set = text.kinds.map_or(Word { text: "", span: item.name.span }, |word| row.word(word));
        let kinds = table.operand_sets().iter().find(|known| known.0 == set.text).map(|known| known.1);
        let kinds = kinds.ok_or_else(|| match table.operand_sets() {
            [] => Problem::error(item.keyword.span, "this instruction set takes no declarations"),
            sets => unknown("set of operands", set, sets.iter().map(|known| known.0)),
        })?;
        let kinds = &*[&[immediates], kinds].concat().leak();
        let plain = Row::new(name, syntax, encoding, needs, Effects::PURE, kinds);
        let blame = |span: Span, message: String| {
            // The caret goes under the name that the message starts with, where that can be found.
            let (written, name) =
                (&declaration.file_text[span.start as usize..span.end as usize], message.split('`').nth(1));
            let start = name
                .and_then(|name| written.find(&format!("{{{name}}}")).map(|at| at + 1).or_else(|| written.find(name)));
            let start = start.map(|start| span.start as usize + start);
            Problem::error(start.zip(name).map_or(span, |(start, name)| Span::new(start, start + name.len())), message)
        };
        plain.check_alone(base).map_err(|flaw| match flaw {
            Flaw::Syntax(message) => blame(text.syntax.span, message),
            Flaw::Encoding(message) => blame(text.encoding.span, message),
        })?;

        let find = |name: &str| {
            let own = self.definitions.iter().map(|&(_, item)| item).find(|item| item.name.text == name);
            own.or_else(|| table.definition(name, false).map(|(declaration, _)| declaration.item()))
        };
        let (footprint, _) = outline::footprint(text, row, &find)?;
        let own: Vec<_> =
            (0..plain.operands().len()).map(|position| plain.unrelocated_operand(position, table)).collect();
        let row = Row::new(name, syntax, encoding, needs, Effects::PURE, vec![&*own.leak()].leak());
        Ok(row.meaning(declaration, repeat, footprint, &syntax::operand_names(syntax)))
    }
}

fn declaration((file, item): Located) -> Declaration {
    Declaration::new(&file.name, &file.text, item.span)
}

/// Reads `signed(BITS)` or `unsigned(BITS)`, and then perhaps `multiple_of(STEP)` and `nonzero`.
fn immediate(terms: &[Term]) -> Result<Immediate> {
    let number = |term: &Term| if let [only] = &term.items[..] { syntax::number(only.head.text) } else { None };
    let (mut immediate, bits) = match (terms[0].head.text, number(&terms[0])) {
        ("signed", Some(bits @ 1..=64)) => (Immediate::signed(bits as u8), bits),
        ("unsigned", Some(bits @ 1..64)) => (Immediate::unsigned(bits as u8), bits),
        _ => {
            return Err(Problem::error(
                terms[0].span,
                "expected `signed(BITS)` or `unsigned(BITS)`, with up to 64 bits",
            ));
        }
    };
    for term in &terms[1..] {
        immediate = match (term.head.text, number(term)) {
            ("multiple_of", Some(step @ ..=0x8000_0000))
                if step.is_power_of_two() && u64::from(step.ilog2()) < bits =>
            {
                immediate.multiple_of(step as u32)
            }
            ("nonzero", _) if term.items.is_empty() => immediate.nonzero(),
            _ => {
                return Err(Problem::error(
                    term.span,
                    "expected `nonzero`, or `multiple_of` a power of two that the number has room for",
                ));
            }
        };
    }
    Ok(immediate)
}
