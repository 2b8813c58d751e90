//! Thumb1's constraints, and the intrinsics that are inline assembly.

use super::Thumb1;
use super::isa::reg::{LR, R8, R10, R11, R12};
use crate::hooks::{Constraint, InlineAssembly, RegisterUse};

impl InlineAssembly for Thumb1 {
    fn constraint(&self, code: &str, _is_wide: bool) -> Option<Constraint> {
        Some(match code {
            "l" => Constraint::Integer,
            // A platform may keep something of its own in `r9`.
            "h" => Constraint::Among(&[R12, R8, R10, LR, R11]),
            _ => return None,
        })
    }

    fn takes_constant(&self, code: &str, value: i64) -> bool {
        match code {
            "I" => (0..=255).contains(&value),
            "J" => (-255..0).contains(&value),
            "K" => (value as u32).unbounded_shr(value.trailing_zeros()) <= 255,
            "L" => (-7..=7).contains(&value),
            "M" => (0..=1020).contains(&value) && value % 4 == 0,
            "N" => (0..=31).contains(&value),
            "O" => (-508..=508).contains(&value) && value % 4 == 0,
            _ => false,
        }
    }

    /// Most are named after their instructions.
    fn excuse_for_builtin(&self, name: &str) -> Option<&'static str> {
        super::isa::later_cores::excuse(name.strip_prefix("arm.")?, self.features, &|_| false)
    }

    #[rustfmt::skip]
    fn builtin(&self, name: &str) -> Option<[&'static str; 2]> {
        Some(match name {
            "arm.hint"      => ["hint $0", "n"],
            "arm.dmb"       => ["dmb $0", "n"],
            "arm.dsb"       => ["dsb $0", "n"],
            "arm.isb"       => ["isb $0", "n"],
            "arm.undefined" => ["udf $0", "n"],
            _ => return None,
        })
    }

    fn copy_mnemonic(&self) -> Option<&'static str> {
        Some("mov")
    }

    fn system_register(&self, name: &str, usage: RegisterUse) -> Option<(String, &'static str)> {
        Some(if usage == RegisterUse::Read {
            (format!("mrs $0, {name}"), "=r")
        } else {
            (format!("msr {name}, $0"), "r")
        })
    }
}
