//! The registers, numbered as the hardware numbers them.

use crate::mc::{PhysReg, RegNames};

pub(crate) const R0: PhysReg = PhysReg(0);
pub(crate) const R1: PhysReg = PhysReg(1);
pub(crate) const R2: PhysReg = PhysReg(2);
pub(crate) const R3: PhysReg = PhysReg(3);
pub(crate) const R4: PhysReg = PhysReg(4);
pub(crate) const R5: PhysReg = PhysReg(5);
pub(crate) const R6: PhysReg = PhysReg(6);
pub(crate) const R7: PhysReg = PhysReg(7);
pub(crate) const R8: PhysReg = PhysReg(8);
pub(crate) const R9: PhysReg = PhysReg(9);
pub(crate) const R10: PhysReg = PhysReg(10);
pub(crate) const R11: PhysReg = PhysReg(11);
pub(crate) const R12: PhysReg = PhysReg(12);
pub(crate) const SP: PhysReg = PhysReg(13);
pub(crate) const LR: PhysReg = PhysReg(14);
pub(crate) const PC: PhysReg = PhysReg(15);

#[rustfmt::skip]
pub(super) static NAMES: RegNames = RegNames {
    prefix: "r",
    first: R0,
    count: 16,
    proper: &[("sp", SP), ("lr", LR), ("pc", PC)],
    synonyms: &[
        ("a1", R0), ("a2", R1), ("a3", R2), ("a4", R3), ("v1", R4), ("v2", R5), ("v3", R6), ("v4", R7),
        ("v5", R8), ("v6", R9), ("v7", R10), ("v8", R11), ("sb", R9), ("sl", R10), ("fp", R11), ("ip", R12),
    ],
};

/// Whether `word` names a register of any Arm processor.
pub(super) fn is_name(word: &str) -> bool {
    const SYSTEM: &[&str] = &[
        "apsr",
        "apsr_nzcv",
        "cpsr",
        "spsr",
        "fpscr",
        "fpscr_nzcv",
        "fpsid",
        "fpexc",
        "fpinst",
        "fpinst2",
        "mvfr0",
        "mvfr1",
        "mvfr2",
        "itstate",
        "vpr",
        "p0",
        "zr",
    ];
    NAMES.parse(word).is_some()
        || RegNames::is_numbered(word, &[("s", 32), ("d", 32), ("q", 16)])
        || SYSTEM.iter().any(|name| name.eq_ignore_ascii_case(word))
}
