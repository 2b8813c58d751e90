//! The rounding mode that may end a float instruction.

use crate::mc::{Codec, Mistake, Operand, Parsed, Parser, Printer};

const NEAREST: i64 = 0;
/// Whichever mode the register `frm` holds.
const DYNAMIC: i64 = 7;
const MODES: &[(&str, i64)] = &[("rne", NEAREST), ("rtz", 1), ("rdn", 2), ("rup", 3), ("rmm", 4), ("dyn", DYNAMIC)];

pub(super) struct Rounding {
    /// The mode when none is written.
    implied: i64,
}

impl Rounding {
    pub(super) const USUAL: Self = Self { implied: DYNAMIC };
    /// That of a conversion that is always exact. GNU as takes no mode there.
    pub(super) const IDLE: Self = Self { implied: NEAREST };
}

fn name(operand: Operand) -> Option<&'static str> {
    MODES.iter().find(|mode| Operand::Imm(mode.1) == operand).map(|mode| mode.0)
}

impl Codec for Rounding {
    fn width(&self) -> u32 {
        3
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        if let Operand::Imm(mode) = operand { name(operand).map(|_| mode as u64) } else { None }
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(field as i64)).filter(|&operand| name(operand).is_some())
    }

    fn describe(&self) -> String {
        "a rounding mode".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let is_implied = operand == Operand::Imm(self.implied) && (printer.style.aliases || self.implied == NEAREST);
        if !is_implied {
            printer.text(", ").text(name(operand).unwrap_or_default());
        }
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        if !parser.eat(",") {
            return Ok(self.implied.into());
        }
        let (start, word) = (parser.position(), parser.word());
        let mode = MODES.iter().find(|mode| mode.0 == word).map(|mode| Operand::Imm(mode.1));
        mode.ok_or_else(|| Mistake::expected(start, "one of the rounding modes rne, rtz, rdn, rup, rmm and dyn"))
    }
}
