//! Instructions, names and expressions as text.

use std::fmt::Write;

use super::row::Element;
use super::{Anchor, Expr, Label, Machine, Modifier, Opcode, Operand, OperandClass, OperandKind, Operator, Reference};
use super::{Row, SymbolId, Symbols};
use crate::support::index::IndexVec;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    /// Expand compressed instructions, and prefer aliases such as `mv`.
    pub(crate) aliases: bool,
    pub(crate) hexadecimal: bool,
}

/// How a label is written.
#[derive(Debug)]
pub(super) enum LabelName {
    /// `.L`, a stem, the chunk's number and this number.
    Numbered(&'static str, u32),
    /// It only stands for this expression.
    Inline(Box<Expr>),
}

/// The names that one chunk can use.
pub(super) struct Names<'a> {
    pub(super) symbols: &'a Symbols,
    pub(super) labels: IndexVec<Label, LabelName>,
    pub(super) chunk: Option<u32>,
}

pub(crate) struct Printer<'a> {
    pub(crate) out: &'a mut String,
    pub(crate) machine: Machine,
    pub(crate) style: Style,
    /// Where the instruction is, in a listing. Branch distances then print as addresses.
    pub(crate) address: Option<u64>,
    /// The address that the instruction names, once it has been printed with its own.
    pub(crate) target: Option<u64>,
    /// Decoded instructions have none.
    pub(super) names: Option<&'a Names<'a>>,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(out: &'a mut String, machine: Machine, style: Style) -> Self {
        Self { out, machine, style, address: None, target: None, names: None }
    }

    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    pub(crate) fn display(&mut self, value: impl std::fmt::Display) -> &mut Self {
        write!(self.out, "{value}").expect("a string takes any text");
        self
    }

    pub(crate) fn inst(&mut self, opcode: Opcode, operands: &[Operand]) {
        let Machine { isa, features, .. } = self.machine;
        let forms = self.style.aliases.then(|| isa.forms());
        let expanded = forms.and_then(|forms| forms.expand(opcode, operands, features));
        let (opcode, operands) = expanded.as_ref().map_or((opcode, operands), |inst| (inst.opcode, &inst.operands));
        let alias = forms.and_then(|forms| forms.alias(opcode, operands, features));
        let (row, operands) = alias.as_ref().map_or((&self.machine.table()[opcode], operands), |(row, own)| (row, own));
        self.row(row, operands);
    }

    #[inline]
    pub(super) fn row(&mut self, row: &Row, operands: &[Operand]) {
        let (shape, isa) = (row.shape(), self.machine.isa);
        for &element in &shape.syntax {
            match element {
                Element::Text(text) => self.out.push_str(text),
                Element::Gap => self.out.push(isa.dialect().mnemonic_gap),
                Element::Operand(index) => self.operand(shape.operands[index], operands[index]),
            }
        }
        // An optional operand may have left the gap last.
        self.out.truncate(self.out.trim_end_matches([' ', '\t']).len());
    }

    fn operand(&mut self, kind: &OperandKind, operand: Operand) {
        match (&kind.class, operand) {
            (_, Operand::Ref(reference)) if self.looks_like_register(kind, reference) => self.quoted(reference),
            (OperandClass::Custom(codec), _) => codec.print(operand, self),
            (OperandClass::Reg(_, view), Operand::Reg(reg)) => view.names.print(reg, self.out),
            (OperandClass::Imm(number), Operand::Imm(value)) => {
                self.number_in(value, number.hexadecimal.unwrap_or(self.style.hexadecimal));
            }
            (OperandClass::Target(_), Operand::Imm(distance)) => self.distance(kind, distance),
            (OperandClass::Choice(words), Operand::Imm(value)) => {
                self.text(words.iter().find(|word| word.1 == value).expect("the choice is one of the list").0);
            }
            _ => self.value(operand),
        }
    }

    fn looks_like_register(&self, kind: &OperandKind, Reference { anchor, modifier, .. }: Reference) -> bool {
        let Anchor::Symbol(symbol) = anchor else { return false };
        kind.fixup(modifier).is_some_and(|fixup| fixup.shuns_registers) && {
            let name = self.names().symbols.name(symbol);
            self.machine.isa.is_register(&name) && Self::is_plain(&name)
        }
    }

    fn quoted(&mut self, reference: Reference) {
        self.text("\"").anchor(reference.anchor).text("\"");
        if reference.addend != 0 {
            self.display(format_args!("{:+}", reference.addend));
        }
    }

    fn distance(&mut self, kind: &OperandKind, distance: i64) {
        let Some(address) = self.address else {
            return self.text(self.machine.isa.dialect().distance_prefix).number(distance);
        };
        // The fixup knows what distances count from.
        let base = kind.fixups.first().map_or(address as i64, |fixup| (fixup.value)(0, address as i64).wrapping_neg());
        let target = base.wrapping_add(distance) as u64 & self.machine.address_mask();
        self.target = Some(target);
        self.display(format_args!("{target:#x}"));
    }

    /// A number, a reference, or a register under its usual name.
    pub(crate) fn value(&mut self, operand: Operand) {
        match operand {
            Operand::Reg(reg) => self.out.push_str(&self.machine.table().register_name(reg)),
            Operand::Imm(value) => self.number(value),
            Operand::Ref(reference) => {
                if reference.modifier != Modifier::CONSTANT && self.out.ends_with('#') {
                    self.out.pop();
                }
                self.reference(reference);
            }
        }
    }

    /// A number in the listing's style.
    pub(crate) fn number(&mut self, value: i64) {
        self.number_in(value, self.style.hexadecimal);
    }

    fn number_in(&mut self, value: i64, hexadecimal: bool) {
        if hexadecimal {
            self.display(format_args!("{}{:#x}", if value < 0 { "-" } else { "" }, value.unsigned_abs()));
        } else {
            self.display(value);
        }
    }

    fn names(&self) -> &'a Names<'a> {
        self.names.expect("only a chunk holds references")
    }

    /// Whether every assembler reads a name without quotes.
    pub(crate) fn is_plain(name: &str) -> bool {
        matches!(name.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] | [b'.', b'A'..=b'z', ..])
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$'))
    }

    pub(super) fn name(&mut self, name: &str) -> &mut Self {
        if Self::is_plain(name) {
            return self.text(name);
        }
        self.text("\"").text(&name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")).text("\"")
    }

    pub(crate) fn symbol(&mut self, symbol: SymbolId) -> &mut Self {
        self.name(&self.names().symbols.name(symbol))
    }

    pub(super) fn anchor(&mut self, anchor: Anchor) -> &mut Self {
        let names = self.names();
        let label = match anchor {
            Anchor::Symbol(symbol) => return self.symbol(symbol),
            Anchor::Label(label) => &names.labels[label],
        };
        match (label, names.chunk) {
            (LabelName::Numbered(stem, number), Some(chunk)) => {
                self.text(".L").text(stem).display(chunk).text("_").display(number)
            }
            (LabelName::Numbered(stem, number), None) => self.text(".L").text(stem).display(number),
            (LabelName::Inline(expr), _) => self.term(expr),
        }
    }

    pub(crate) fn reference(&mut self, Reference { anchor, addend, modifier }: Reference) -> &mut Self {
        let mut operators = self.machine.isa.dialect().modifiers.iter();
        let spelling = if modifier == Modifier::NONE { None } else { operators.find(|entry| entry.0 == modifier) };
        let (before, after) = spelling.map_or(("", ""), |entry| (entry.1, entry.2));
        let (after_anchor, after_addend) = if before.is_empty() { (after, "") } else { ("", after) };
        self.text(before).anchor(anchor).text(after_anchor);
        if addend != 0 {
            self.display(format_args!("{addend:+}"));
        }
        self.text(after_addend)
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> &mut Self {
        match expr {
            Expr::Number(number) => self.display(number),
            Expr::Ref(reference) => self.reference(*reference),
            Expr::Binary(operator, sides) => {
                let spelling = Operator::SPELLINGS.iter().find(|entry| entry.1 == *operator);
                self.term(&sides[0]).text(spelling.expect("every operator is spelled").0).term(&sides[1])
            }
        }
    }

    fn term(&mut self, expr: &Expr) -> &mut Self {
        match expr {
            Expr::Number(0..) | Expr::Ref(Reference { addend: 0, .. }) => self.expr(expr),
            _ => self.text("(").expr(expr).text(")"),
        }
    }

    /// Bytes in quotes, with escapes.
    pub(super) fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.push('"');
        for &byte in bytes {
            match byte {
                b'"' | b'\\' => self.out.extend(['\\', byte.into()]),
                b'\n' => self.out.push_str("\\n"),
                b'\t' => self.out.push_str("\\t"),
                b' '..=b'~' => self.out.push(byte.into()),
                _ => self
                    .out
                    .extend([b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)].map(char::from)),
            }
        }
        self.text("\"")
    }

    /// Pads the current line to `column`, or by one space. Tabs stop at every eighth column.
    pub(crate) fn pad_to(&mut self, column: usize) -> &mut Self {
        let line = self.out.rsplit('\n').next().unwrap_or_default();
        let width = line.chars().fold(0, |width, c| if c == '\t' { (width / 8 + 1) * 8 } else { width + 1 });
        self.out.extend(std::iter::repeat_n(' ', column.saturating_sub(width).max(1)));
        self
    }
}
