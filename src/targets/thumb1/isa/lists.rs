//! The operands that hold a list of registers, such as `{r4-r7, lr}`.

use super::operands::{ANY, LOW, number};
use crate::mc::{Codec, Mistake, Operand, Parsed, Parser, PhysReg, Printer, RegSet, RegView};

/// The number of a list has a bit for each register. That of `ldm` and `stm` has the base above those.
pub(crate) fn list_number(base: Option<PhysReg>, list: RegSet) -> i64 {
    base.map_or(0, |base| i64::from(base.0) << 16) | list.0 as i64
}

fn base_and_list(number: i64) -> (PhysReg, RegSet) {
    (PhysReg((number >> 16) as u16), RegSet(number as u128 & 0xffff))
}

pub(super) fn print_list(list: RegSet, printer: &mut Printer) {
    for (position, reg) in list.iter().enumerate() {
        printer.text(if position == 0 { "{" } else { ", " }).value(reg.into());
    }
    printer.text("}");
}

pub(super) fn parse_list(parser: &mut Parser) -> Parsed<RegSet> {
    parse_list_of(&ANY, parser)
}

pub(super) fn parse_list_of(view: &'static RegView, parser: &mut Parser) -> Parsed<RegSet> {
    let mut list = RegSet::EMPTY;
    parser.expect("{")?;
    loop {
        let (start, first) = (parser.position(), parser.register(view)?);
        let last = if parser.eat("-") { parser.register(view)? } else { first };
        if last < first {
            return Err(Mistake::new(start, "a range of registers goes from the lowest to the highest"));
        }
        list |= (first.0..=last.0).map(PhysReg).collect();
        if !parser.eat(",") {
            return parser.expect("}").map(|()| list);
        }
    }
}

/// The list of `push` or `pop`.
pub(super) struct List {
    /// The one high register that it may hold.
    pub(super) ninth: PhysReg,
}

impl Codec for List {
    fn width(&self) -> u32 {
        9
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let list = number(operand)? as u64;
        (list != 0 && list & !(0xff | 1 << self.ninth.0) == 0).then_some(list & 0xff | list >> self.ninth.0 << 8)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        (field != 0).then_some(Operand::Imm((field & 0xff | field >> 8 << self.ninth.0) as i64))
    }

    fn describe(&self) -> String {
        format!("a list of some of r0 to r7 and {}", super::TABLE.register_name(self.ninth))
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        print_list(base_and_list(number(operand).unwrap_or(0)).1, printer);
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        parse_list(parser).map(|list| list_number(None, list).into())
    }
}

/// The base and the list of `ldm` or `stm`. They are one operand because the list decides whether a `!` is written.
pub(super) struct Transfer {
    pub(super) is_load: bool,
}

impl Transfer {
    fn writes_back(&self, base: PhysReg, list: RegSet) -> bool {
        !(self.is_load && list.contains(base))
    }
}

impl Codec for Transfer {
    fn width(&self) -> u32 {
        11
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let (base, list) = base_and_list(number(operand)?);
        (base.0 < 8 && (1..=0xff).contains(&list.0)).then_some(u64::from(base.0) << 8 | list.0 as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        (field & 0xff != 0).then_some(Operand::Imm((field >> 8 << 16 | field & 0xff) as i64))
    }

    fn describe(&self) -> String {
        "a base and a list of registers, all among r0 to r7".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let (base, list) = base_and_list(number(operand).unwrap_or(0));
        printer.value(base.into());
        print_list(list, printer.text(if self.writes_back(base, list) { "!, " } else { ", " }));
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let base = parser.register(&LOW)?;
        let (mark, is_marked) = (parser.position(), parser.eat("!"));
        parser.expect(",")?;
        let list = parse_list(parser)?;
        match (self.writes_back(base, list), is_marked) {
            (true, false) => Err(Mistake::new(mark, "this instruction advances its base, so it needs a `!`")),
            (false, true) => Err(Mistake::new(mark, "a base that is loaded is not advanced, so it takes no `!`")),
            _ => Ok(list_number(Some(base), list).into()),
        }
    }
}
