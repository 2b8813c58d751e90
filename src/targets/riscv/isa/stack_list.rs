//! The operand of `cm.push` and `cm.pop`: the registers, and how far the stack pointer moves.

use super::ANY;
use super::feature::{E, RV64};
use super::reg::{RA, S0, S1, S2, S11};
use crate::mc::{Codec, Features, Mistake, Operand, Parsed, Parser, PhysReg, Printer};

/// The registers lie just below the higher stack pointer, with `ra` lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StackList {
    /// How many of s0, s1 and so on follow `ra`: up to 12, but not 11, since s10 comes only with s11.
    pub(crate) saved: u32,
    /// How many times 16 bytes the stack pointer moves beyond the room for the registers: up to 3.
    pub(crate) extra: u32,
}

impl StackList {
    /// The number that is its operand, in machine IR too.
    pub(crate) fn number(self) -> i64 {
        ((self.saved.min(11) + 4) << 2 | self.extra).into()
    }

    pub(crate) fn from_number(number: i64) -> Option<Self> {
        let saved = match number >> 2 {
            code @ 4..15 => code as u32 - 4,
            15 => 12,
            _ => return None,
        };
        Some(Self { saved, extra: number as u32 & 3 })
    }

    /// How far the stack pointer moves.
    pub(crate) fn bytes(self, features: Features) -> u32 {
        let word = if features.contains(RV64) { 8 } else { 4 };
        (word * (self.saved + 1)).next_multiple_of(16) + 16 * self.extra
    }

    /// Whether the machine has its registers.
    pub(super) fn exists(self, features: Features) -> bool {
        self.saved <= 2 || !features.contains(E)
    }
}

/// They are one operand because the list decides which adjustments there are.
pub(super) struct ListAndAdjustment {
    /// That of the adjustment as it is written.
    pub(super) sign: i64,
}

impl Codec for ListAndAdjustment {
    fn width(&self) -> u32 {
        6
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        if let Operand::Imm(number) = operand { StackList::from_number(number).map(|_| number as u64) } else { None }
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        StackList::from_number(field as i64).map(|list| list.number().into())
    }

    fn describe(&self) -> String {
        "a list of registers, such as {ra, s0-s2}".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let list = if let Operand::Imm(number) = operand { StackList::from_number(number) } else { None };
        let list = list.expect("the operand has been checked");
        match list.saved {
            0 => printer.text("{ra}, "),
            1 => printer.text("{ra, s0}, "),
            saved => printer.display(format_args!("{{ra, s0-s{}}}, ", saved - 1)),
        };
        printer.display(self.sign * i64::from(list.bytes(printer.machine.features)));
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let saved = parse_registers(parser)?;
        parser.expect(",")?;
        let (start, written, features) = (parser.position(), parser.constant()?, parser.features());
        let lists = [0, 1, 2, 3].map(|extra| StackList { saved, extra });
        let adjustments = lists.map(|list| self.sign * i64::from(list.bytes(features)));
        let position = adjustments.iter().position(|&adjustment| adjustment == written);
        position.map(|position| lists[position].number().into()).ok_or_else(|| {
            let [first, second, third, fourth] = adjustments;
            Mistake::new(start, format!("with these registers, expected {first}, {second}, {third} or {fourth}"))
        })
    }
}

/// Reads `{ra}`, `{ra, s0}`, `{ra, s0-s4}` or `{x1, x8-x9, x18-x20}`, and counts the registers after `ra`.
fn parse_registers(parser: &mut Parser) -> Parsed<u32> {
    parser.expect("{")?;
    let start = parser.position();
    let refusal = || Mistake::new(start, "a list has ra, and then saved registers from s0 on; s10 needs s11 too");
    let position = |reg: PhysReg| [S0, S1].into_iter().chain((S2.0..=S11.0).map(PhysReg)).position(|it| it == reg);
    if parser.register(&ANY)? != RA {
        return Err(refusal());
    }
    let mut saved = 0;
    while parser.eat(",") {
        // By number, s1 and s2 are far apart.
        let (is_by_number, first) = (parser.rest().starts_with(['x', 'X']), parser.register(&ANY)?);
        let last = if parser.eat("-") { Some(parser.register(&ANY)?) } else { None };
        let is_range = last.is_none_or(|last| first < last && !(is_by_number && first < S2 && last >= S2));
        let follows = position(first) == Some(saved) && (first == S0 || first == S2 && is_by_number);
        saved = position(last.unwrap_or(first)).filter(|_| follows && is_range).ok_or_else(refusal)? + 1;
    }
    parser.expect("}")?;
    if saved == 11 { Err(refusal()) } else { Ok(saved as u32) }
}
