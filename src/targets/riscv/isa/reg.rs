//! The integer registers, numbered as the hardware numbers them, and the float registers after those.

use crate::mc::{PhysReg, RegNames, RegSet};

macro_rules! registers {
    ($names:ident: $($constant:ident $name:literal $number:literal)*) => {
        $(#[allow(dead_code)] pub(crate) const $constant: PhysReg = PhysReg($number);)*
        const $names: &[(&str, PhysReg)] = &[$(($name, $constant)),*];
    };
}

registers! {
    ABI_NAMES:
    ZERO "zero" 0   RA "ra" 1     SP "sp" 2      GP "gp" 3      TP "tp" 4    T0 "t0" 5    T1 "t1" 6    T2 "t2" 7
    S0 "s0" 8       S1 "s1" 9     A0 "a0" 10     A1 "a1" 11     A2 "a2" 12   A3 "a3" 13   A4 "a4" 14   A5 "a5" 15
    A6 "a6" 16      A7 "a7" 17    S2 "s2" 18     S3 "s3" 19     S4 "s4" 20   S5 "s5" 21   S6 "s6" 22   S7 "s7" 23
    S8 "s8" 24      S9 "s9" 25    S10 "s10" 26   S11 "s11" 27   T3 "t3" 28   T4 "t4" 29   T5 "t5" 30   T6 "t6" 31
}

registers! {
    FLOAT_ABI_NAMES:
    FT0 "ft0" 32     FT1 "ft1" 33     FT2 "ft2" 34     FT3 "ft3" 35     FT4 "ft4" 36     FT5 "ft5" 37
    FT6 "ft6" 38     FT7 "ft7" 39     FS0 "fs0" 40     FS1 "fs1" 41     FA0 "fa0" 42     FA1 "fa1" 43
    FA2 "fa2" 44     FA3 "fa3" 45     FA4 "fa4" 46     FA5 "fa5" 47     FA6 "fa6" 48     FA7 "fa7" 49
    FS2 "fs2" 50     FS3 "fs3" 51     FS4 "fs4" 52     FS5 "fs5" 53     FS6 "fs6" 54     FS7 "fs7" 55
    FS8 "fs8" 56     FS9 "fs9" 57     FS10 "fs10" 58   FS11 "fs11" 59   FT8 "ft8" 60     FT9 "ft9" 61
    FT10 "ft10" 62   FT11 "ft11" 63
}

/// x16 to x31, which a machine with E lacks.
pub(crate) const UPPER: RegSet = RegSet(0xffff << 16);

pub(super) static FLOAT_NAMES: RegNames =
    RegNames { prefix: "f", first: FT0, count: 32, proper: FLOAT_ABI_NAMES, synonyms: &[] };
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
