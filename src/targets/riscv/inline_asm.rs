//! RISC-V's constraints, and the intrinsics that are inline assembly.

use super::RiscV;
use super::isa::reg::*;
use crate::hooks::{Constraint, InlineAssembly};
use crate::support::bits::fits_signed;

/// Reads a counter in two halves, and again if the upper one has changed meanwhile.
macro_rules! in_halves {
    ($read:literal) => {
        [
            concat!(
                ".Lread${:uid}: ",
                $read,
                "h ${0:H}; ",
                $read,
                " $0; ",
                $read,
                "h t0; bne ${0:H}, t0, .Lread${:uid}"
            ),
            "=r,~{t0}",
        ]
    };
}

impl InlineAssembly for RiscV {
    fn constraint(&self, code: &str, _is_wide: bool) -> Option<Constraint> {
        Some(match code {
            "f" => Constraint::Float,
            "cr" => Constraint::Among(&[A5, A4, A3, A2, A1, A0, S1, S0]),
            "cf" => Constraint::Among(&[FA5, FA4, FA3, FA2, FA1, FA0, FS1, FS0]),
            "R" => Constraint::Pair(&[A0, A2, A4, T1, A6, T3, T5, S2, S4, S6, S8, S10, S0]),
            "cR" => Constraint::Pair(&[A0, A2, A4, S0]),
            "S" => Constraint::Symbol,
            _ => return None,
        })
    }

    fn takes_constant(&self, code: &str, value: i64) -> bool {
        match code {
            "I" => fits_signed(value, 12),
            "J" => value == 0,
            "K" => (0..32).contains(&value),
            _ => false,
        }
    }

    #[rustfmt::skip]
    fn builtin(&self, name: &str) -> Option<[&'static str; 2]> {
        Some(match (name, self.xlen) {
            ("readcyclecounter", 64)  => ["rdcycle $0", "=r"],
            ("readcyclecounter", _)   => in_halves!("rdcycle"),
            ("readsteadycounter", 64) => ["rdtime $0", "=r"],
            ("readsteadycounter", _)  => in_halves!("rdtime"),
            ("riscv.pause", _)        => ["fence w, 0", ""],
            _ => return None,
        })
    }

    fn copy_mnemonic(&self) -> Option<&'static str> {
        Some("mv")
    }
}
