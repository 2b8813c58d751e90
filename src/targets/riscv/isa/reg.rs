//! The integer registers, numbered as the hardware numbers them.

use crate::mc::{PhysReg, RegNames};

macro_rules! registers {
    ($($constant:ident $name:literal $number:literal)*) => {
        $(pub(crate) const $constant: PhysReg = PhysReg($number);)*
        const ABI_NAMES: &[(&str, PhysReg)] = &[$(($name, $constant)),*];
    };
}

registers! {
    ZERO "zero" 0   RA "ra" 1     SP "sp" 2      GP "gp" 3      TP "tp" 4    T0 "t0" 5    T1 "t1" 6    T2 "t2" 7
    S0 "s0" 8       S1 "s1" 9     A0 "a0" 10     A1 "a1" 11     A2 "a2" 12   A3 "a3" 13   A4 "a4" 14   A5 "a5" 15
    A6 "a6" 16      A7 "a7" 17    S2 "s2" 18     S3 "s3" 19     S4 "s4" 20   S5 "s5" 21   S6 "s6" 22   S7 "s7" 23
    S8 "s8" 24      S9 "s9" 25    S10 "s10" 26   S11 "s11" 27   T3 "t3" 28   T4 "t4" 29   T5 "t5" 30   T6 "t6" 31
}

pub(super) static NAMES: RegNames =
    RegNames { prefix: "x", first: ZERO, count: 32, proper: ABI_NAMES, synonyms: &[("fp", S0)] };

/// Whether `word` names a register of any extension, perhaps as a base. Only lower case does.
pub(super) fn is_name(word: &str) -> bool {
    let name = word.strip_prefix('(').unwrap_or(word);
    name.len() <= "zero".len()
        && !name.bytes().any(|byte| byte.is_ascii_uppercase())
        && (NAMES.parse(name).is_some()
            || RegNames::is_numbered(name, &[("f", 32), ("fa", 8), ("fs", 12), ("ft", 12), ("v", 32)]))
}
