//! AArch64's constraints, and the intrinsics that are inline assembly.

use super::isa::op::CSINCW;
use super::isa::reg::{ZR, v, x};
use super::isa::{bitmask, split};
use super::{AArch64, constants};
use crate::hooks::{Constraint, Emitter, InlineAssembly, RegisterUse};
use crate::ir::verdicts::is_among;
use crate::mc::PhysReg;
use crate::mir::{Operand, VReg};
use crate::targets::common::arm_conditions::Code;

/// `casp` takes an even register and the next.
const PAIRS: &[PhysReg] = &[x(8), x(10), x(12), x(14), x(0), x(2), x(4), x(6), x(20), x(22), x(24), x(26)];
const LOW_FLOATS: &[PhysReg] =
    &[v(0), v(1), v(2), v(3), v(4), v(5), v(6), v(7), v(8), v(9), v(10), v(11), v(12), v(13), v(14), v(15)];
/// The names of each condition, in the order of their numbers.
const CONDITIONS: [&str; 14] =
    ["eq", "ne", "hs cs", "lo cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];
/// The fields of the processor's state that `msr` sets to a constant.
const STATE_FIELDS: &str = "daifset daifclr spsel";

impl InlineAssembly for AArch64 {
    fn constraint(&self, code: &str, is_wide: bool) -> Option<Constraint> {
        Some(match code {
            "r" if is_wide => Constraint::Pair(PAIRS),
            "w" => Constraint::Float,
            "x" => Constraint::Among(LOW_FLOATS),
            "y" => Constraint::Among(&LOW_FLOATS[..8]),
            "S" => Constraint::Symbol,
            _ => {
                let name = code.strip_prefix("@cc")?;
                Constraint::Condition(CONDITIONS.iter().position(|names| is_among(name, names))? as i64)
            }
        })
    }

    fn takes_constant(&self, code: &str, value: i64) -> bool {
        let word = u32::try_from(value).ok().or(i32::try_from(value).ok().map(i32::cast_unsigned));
        match code {
            "I" => split(value).is_some(),
            "J" => split(value.wrapping_neg()).is_some(),
            "K" => word.is_some_and(|word| bitmask::encode(word.into(), 32).is_some()),
            "L" => bitmask::encode(value as u64, 64).is_some(),
            "M" => word.is_some_and(|word| constants::length(word.into()) == 1),
            "N" => constants::length(value) == 1,
            "Z" | "z" => value == 0,
            _ => false,
        }
    }

    fn read_condition(&self, emitter: &mut Emitter, result: VReg, condition: i64) {
        let zero = Operand::read(ZR);
        emitter.build(CSINCW, result, &[zero, zero, Code(condition).inverse().into()]);
    }

    #[rustfmt::skip]
    fn builtin(&self, name: &str) -> Option<[&'static str; 2]> {
        Some(match name {
            "aarch64.hint"     => ["hint $0", "n"],
            "aarch64.dmb"      => ["dmb $0", "n"],
            "aarch64.dsb"      => ["dsb $0", "n"],
            // Every option acts as `sy`.
            "aarch64.isb"      => ["isb", "n"],
            "aarch64.clrex"    => ["clrex", ""],
            "aarch64.break"    => ["brk $0", "n"],
            "aarch64.hlt"      => ["hlt $0", "n"],
            "aarch64.get.fpcr" => ["mrs $0, fpcr", "=r"],
            "aarch64.set.fpcr" => ["msr fpcr, $0", "r"],
            "aarch64.get.fpsr" => ["mrs $0, fpsr", "=r"],
            "aarch64.set.fpsr" => ["msr fpsr, $0", "r"],
            // Like `llvm.prefetch`, it makes no code.
            "aarch64.prefetch" => ["", "X,n,n,n,n"],
            "readcyclecounter" => ["mrs $0, cntvct_el0", "=r"],
            _ => return None,
        })
    }

    fn copy_mnemonic(&self) -> Option<&'static str> {
        Some("mov")
    }

    fn system_register(&self, name: &str, usage: RegisterUse) -> Option<(String, &'static str)> {
        let name = match name.split(':').collect::<Vec<_>>()[..] {
            [op0, op1, n, m, op2] => format!("s{op0}_{op1}_c{n}_c{m}_{op2}"),
            _ => name.to_ascii_lowercase(),
        };
        Some(match usage {
            RegisterUse::Read => (format!("mrs $0, {name}"), "=r"),
            RegisterUse::WriteConstant if is_among(&name, STATE_FIELDS) => (format!("msr {name}, $0"), "n"),
            _ => (format!("msr {name}, $0"), "r"),
        })
    }
}
