//! The names of barriers, hints, and the operations on caches and translation tables.

use super::codecs::number;
use crate::mc::{Codec, Operand, Parsed, Parser, Printer};

/// The field `op1:CRn:CRm:op2`.
pub(super) const fn operation(op1: i64, n: i64, m: i64, op2: i64) -> i64 {
    op1 << 11 | n << 7 | m << 3 | op2
}

#[rustfmt::skip]
const BARRIERS: &[(&str, i64)] = &[
    ("oshld", 1), ("oshst", 2), ("osh", 3), ("nshld", 5), ("nshst", 6), ("nsh", 7),
    ("ishld", 9), ("ishst", 10), ("ish", 11), ("ld", 13), ("st", 14), ("sy", 15),
];

#[rustfmt::skip]
pub(super) const PREFETCHES: &[(&str, i64)] = &[
    ("pldl1keep", 0), ("pldl1strm", 1), ("pldl2keep", 2), ("pldl2strm", 3), ("pldl3keep", 4), ("pldl3strm", 5),
    ("plil1keep", 8), ("plil1strm", 9), ("plil2keep", 10), ("plil2strm", 11), ("plil3keep", 12), ("plil3strm", 13),
    ("pstl1keep", 16), ("pstl1strm", 17), ("pstl2keep", 18), ("pstl2strm", 19), ("pstl3keep", 20), ("pstl3strm", 21),
];

#[rustfmt::skip]
pub(super) const DATA_CACHE: &[(&str, i64)] = &[
    ("ivac", operation(0, 7, 6, 1)), ("isw", operation(0, 7, 6, 2)), ("csw", operation(0, 7, 10, 2)),
    ("cisw", operation(0, 7, 14, 2)), ("zva", operation(3, 7, 4, 1)), ("cvac", operation(3, 7, 10, 1)),
    ("cvau", operation(3, 7, 11, 1)), ("civac", operation(3, 7, 14, 1)),
];

#[rustfmt::skip]
pub(super) const INSTRUCTION_CACHE: &[(&str, i64)] = &[
    ("ialluis", operation(0, 7, 1, 0)), ("iallu", operation(0, 7, 5, 0)),
];

#[rustfmt::skip]
pub(super) const TRANSLATIONS: &[(&str, i64)] = &[
    ("s1e1r", operation(0, 7, 8, 0)), ("s1e1w", operation(0, 7, 8, 1)), ("s1e0r", operation(0, 7, 8, 2)),
    ("s1e0w", operation(0, 7, 8, 3)), ("s1e2r", operation(4, 7, 8, 0)), ("s1e2w", operation(4, 7, 8, 1)),
    ("s12e1r", operation(4, 7, 8, 4)), ("s12e1w", operation(4, 7, 8, 5)), ("s12e0r", operation(4, 7, 8, 6)),
    ("s12e0w", operation(4, 7, 8, 7)), ("s1e3r", operation(6, 7, 8, 0)), ("s1e3w", operation(6, 7, 8, 1)),
];

/// The invalidations that take a register.
#[rustfmt::skip]
pub(super) const TLB_ENTRIES: &[(&str, i64)] = &[
    ("vae1is", operation(0, 8, 3, 1)), ("aside1is", operation(0, 8, 3, 2)),
    ("vaae1is", operation(0, 8, 3, 3)), ("vale1is", operation(0, 8, 3, 5)),
    ("vaale1is", operation(0, 8, 3, 7)), ("vae1", operation(0, 8, 7, 1)),
    ("aside1", operation(0, 8, 7, 2)), ("vaae1", operation(0, 8, 7, 3)),
    ("vale1", operation(0, 8, 7, 5)), ("vaale1", operation(0, 8, 7, 7)),
    ("ipas2e1is", operation(4, 8, 0, 1)), ("ipas2le1is", operation(4, 8, 0, 5)),
    ("vae2is", operation(4, 8, 3, 1)), ("vale2is", operation(4, 8, 3, 5)),
    ("ipas2e1", operation(4, 8, 4, 1)), ("ipas2le1", operation(4, 8, 4, 5)),
    ("vae2", operation(4, 8, 7, 1)), ("vale2", operation(4, 8, 7, 5)),
    ("vae3is", operation(6, 8, 3, 1)), ("vale3is", operation(6, 8, 3, 5)),
    ("vae3", operation(6, 8, 7, 1)), ("vale3", operation(6, 8, 7, 5)),
];

#[rustfmt::skip]
pub(super) const WHOLE_TLBS: &[(&str, i64)] = &[
    ("vmalle1is", operation(0, 8, 3, 0)), ("vmalle1", operation(0, 8, 7, 0)),
    ("alle2is", operation(4, 8, 3, 0)), ("alle2", operation(4, 8, 7, 0)),
    ("alle1is", operation(4, 8, 3, 4)), ("alle1", operation(4, 8, 7, 4)),
    ("vmalls12e1is", operation(4, 8, 3, 6)), ("vmalls12e1", operation(4, 8, 7, 6)),
    ("alle3is", operation(6, 8, 3, 0)), ("alle3", operation(6, 8, 7, 0)),
];

/// `CRn` and `CRm` of `sys`.
#[rustfmt::skip]
pub(super) const CONTROL_NUMBERS: &[(&str, i64)] = &[
    ("c0", 0), ("c1", 1), ("c2", 2), ("c3", 3), ("c4", 4), ("c5", 5), ("c6", 6), ("c7", 7),
    ("c8", 8), ("c9", 9), ("c10", 10), ("c11", 11), ("c12", 12), ("c13", 13), ("c14", 14), ("c15", 15),
];

/// The instructions of pointer authentication that do nothing on a processor without it.
#[rustfmt::skip]
pub(super) const SIGNING_HINTS: &[(&str, i64)] = &[
    ("xpaclri", 7), ("pacia1716", 8), ("pacib1716", 10), ("autia1716", 12), ("autib1716", 14),
    ("paciaz", 24), ("paciasp", 25), ("pacibz", 26), ("pacibsp", 27), ("autiaz", 28),
    ("autiasp", 29), ("autibz", 30), ("autibsp", 31),
];

/// What a barrier orders: a name, or any number of four bits.
pub(super) struct Barrier;

impl Codec for Barrier {
    fn width(&self) -> u32 {
        4
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).filter(|option| option >> 4 == 0).map(|option| option as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        let names: Vec<_> = BARRIERS.iter().map(|barrier| barrier.0).collect();
        format!("one of {}, or an integer in the range [0, 15]", names.join(", "))
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let option = number(operand).expect("a barrier's option is a number");
        match BARRIERS.iter().find(|barrier| barrier.1 == option) {
            Some(barrier) => printer.text(barrier.0),
            None => printer.text("#").display(option),
        };
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        parser.choice(BARRIERS).map_or_else(|| parser.value(), |option| Ok(Operand::Imm(option)))
    }
}
