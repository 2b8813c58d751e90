//! The registers. Field 31 means the zero register or the stack pointer, so each has a number of its own.

use crate::mc::{PhysReg, RegNames};

pub(crate) const fn x(number: u16) -> PhysReg {
    PhysReg(number)
}

pub(crate) const fn v(number: u16) -> PhysReg {
    PhysReg(64 + number)
}

pub(crate) const FP: PhysReg = x(29);
pub(crate) const LR: PhysReg = x(30);
pub(crate) const ZR: PhysReg = PhysReg(31);
pub(crate) const SP: PhysReg = PhysReg(32);
/// The thread pointer.
pub(crate) const TPIDR: PhysReg = PhysReg(33);

pub(crate) fn is_float(reg: PhysReg) -> bool {
    reg >= v(0)
}

pub(super) static X: RegNames = RegNames {
    prefix: "x",
    first: x(0),
    count: 31,
    proper: &[("xzr", ZR), ("sp", SP)],
    synonyms: &[("fp", FP), ("lr", LR), ("ip0", x(16)), ("ip1", x(17))],
};

pub(super) static W: RegNames =
    RegNames { prefix: "w", first: x(0), count: 31, proper: &[("wzr", ZR), ("wsp", SP)], synonyms: &[] };

const fn float_names(prefix: &'static str) -> RegNames {
    RegNames { prefix, first: v(0), count: 32, proper: &[], synonyms: &[] }
}

pub(super) static V: RegNames = float_names("v");
pub(super) static B: RegNames = float_names("b");
pub(super) static H: RegNames = float_names("h");
pub(super) static S: RegNames = float_names("s");
pub(super) static D: RegNames = float_names("d");
pub(super) static Q: RegNames = float_names("q");
/// No instruction takes these, but inline assembly that clobbers one clobbers its low part too.
static Z: RegNames = float_names("z");

/// No operand names it, but `mrs` and `msr` reach it.
static SYSTEM: RegNames =
    RegNames { prefix: "", first: TPIDR, count: 0, proper: &[("tpidr_el0", TPIDR)], synonyms: &[] };

pub(crate) static SPELLINGS: [&RegNames; 10] = [&X, &W, &V, &B, &H, &S, &D, &Q, &Z, &SYSTEM];

/// Whether `word` names a register and so cannot be a label, which SVE's `z0` and `p0` can. A vector register may have
/// an arrangement after it.
pub(super) fn is_name(word: &str) -> bool {
    const NUMBERED: &[(&str, u16)] = &[("x", 32), ("w", 32), ("b", 32), ("h", 32), ("s", 32), ("d", 32), ("q", 32)];
    const OTHERS: &[&str] =
        &["fp", "lr", "sp", "wsp", "wzr", "xzr", "zt0", "ffr", "nzcv", "fpcr", "fpsr", "fpmr", "vg"];
    V.parse(word.split('.').next().unwrap_or(word)).is_some()
        || RegNames::is_numbered(word, NUMBERED)
        || OTHERS.iter().any(|name| name.eq_ignore_ascii_case(word))
}
