//! The names of system registers, barriers and cache operations.

use super::codecs::number;
use crate::mc::{Codec, Mistake, Operand, Parsed, Parser, Printer};

/// The field `o0:op1:CRn:CRm:op2` of a register whose `op0` is 3.
const fn field(op1: i64, n: i64, m: i64, op2: i64) -> i64 {
    1 << 14 | operation(op1, n, m, op2)
}

const fn operation(op1: i64, n: i64, m: i64, op2: i64) -> i64 {
    op1 << 11 | n << 7 | m << 3 | op2
}

pub(crate) const THREAD_POINTER: i64 = field(3, 13, 0, 2);

#[rustfmt::skip]
const REGISTERS: &[(&str, i64)] = &[
    ("MIDR_EL1", field(0, 0, 0, 0)),       ("MPIDR_EL1", field(0, 0, 0, 5)),     ("CTR_EL0", field(3, 0, 0, 1)),
    ("DCZID_EL0", field(3, 0, 0, 7)),      ("SCTLR_EL1", field(0, 1, 0, 0)),     ("CPACR_EL1", field(0, 1, 0, 2)),
    ("SCTLR_EL2", field(4, 1, 0, 0)),      ("HCR_EL2", field(4, 1, 1, 0)),       ("CPTR_EL2", field(4, 1, 1, 2)),
    ("SCTLR_EL3", field(6, 1, 0, 0)),      ("SCR_EL3", field(6, 1, 1, 0)),       ("TTBR0_EL1", field(0, 2, 0, 0)),
    ("TTBR1_EL1", field(0, 2, 0, 1)),      ("TCR_EL1", field(0, 2, 0, 2)),       ("SPSR_EL1", field(0, 4, 0, 0)),
    ("ELR_EL1", field(0, 4, 0, 1)),        ("SP_EL0", field(0, 4, 1, 0)),        ("SPSel", field(0, 4, 2, 0)),
    ("CurrentEL", field(0, 4, 2, 2)),      ("NZCV", field(3, 4, 2, 0)),          ("DAIF", field(3, 4, 2, 1)),
    ("FPCR", field(3, 4, 4, 0)),           ("FPSR", field(3, 4, 4, 1)),          ("SPSR_EL2", field(4, 4, 0, 0)),
    ("ELR_EL2", field(4, 4, 0, 1)),        ("SP_EL1", field(4, 4, 1, 0)),        ("SPSR_EL3", field(6, 4, 0, 0)),
    ("ELR_EL3", field(6, 4, 0, 1)),        ("ESR_EL1", field(0, 5, 2, 0)),       ("ESR_EL2", field(4, 5, 2, 0)),
    ("FAR_EL1", field(0, 6, 0, 0)),        ("FAR_EL2", field(4, 6, 0, 0)),       ("PAR_EL1", field(0, 7, 4, 0)),
    ("PMCCNTR_EL0", field(3, 9, 13, 0)),   ("MAIR_EL1", field(0, 10, 2, 0)),     ("VBAR_EL1", field(0, 12, 0, 0)),
    ("VBAR_EL2", field(4, 12, 0, 0)),      ("VBAR_EL3", field(6, 12, 0, 0)),     ("TPIDR_EL1", field(0, 13, 0, 4)),
    ("TPIDR_EL0", THREAD_POINTER),         ("TPIDRRO_EL0", field(3, 13, 0, 3)),  ("TPIDR_EL2", field(4, 13, 0, 2)),
    ("CNTFRQ_EL0", field(3, 14, 0, 0)),    ("CNTPCT_EL0", field(3, 14, 0, 1)),   ("CNTVCT_EL0", field(3, 14, 0, 2)),
    ("CNTP_TVAL_EL0", field(3, 14, 2, 0)), ("CNTP_CTL_EL0", field(3, 14, 2, 1)), ("CNTP_CVAL_EL0", field(3, 14, 2, 2)),
    ("CNTV_TVAL_EL0", field(3, 14, 3, 0)), ("CNTV_CTL_EL0", field(3, 14, 3, 1)), ("CNTV_CVAL_EL0", field(3, 14, 3, 2)),
];

const READ_ONLY: [&str; 7] = ["MIDR_EL1", "MPIDR_EL1", "CTR_EL0", "DCZID_EL0", "CurrentEL", "CNTPCT_EL0", "CNTVCT_EL0"];

#[rustfmt::skip]
pub(super) const BARRIERS: &[(&str, i64)] = &[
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

/// A system register, by name or as `S3_3_C13_C0_2`. The second form is taken on trust.
pub(super) struct SystemRegister {
    pub(super) is_written: bool,
}

impl SystemRegister {
    fn allows(&self, name: &str) -> bool {
        !(self.is_written && READ_ONLY.contains(&name))
    }
}

fn parse_numbered(name: &str) -> Option<i64> {
    let (name, mut field) = (name.to_ascii_uppercase(), 0);
    let mut parts = name.split('_');
    for (prefix, bits) in [("S", 2), ("", 3), ("C", 4), ("C", 4), ("", 3)] {
        let digits = parts.next()?.strip_prefix(prefix).filter(|&digits| digits == "0" || !digits.starts_with('0'))?;
        let part = digits.parse::<u8>().ok().filter(|part| part >> bits == 0)?;
        field = field << bits | i64::from(part);
    }
    (parts.next().is_none() && field >> 15 == 1).then_some(field & 0x7fff)
}

impl Codec for SystemRegister {
    fn width(&self) -> u32 {
        15
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        number(operand).filter(|field| field >> 15 == 0).map(|field| field as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        "a system register, such as TPIDR_EL0 or S3_3_C13_C0_2".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let field = number(operand).expect("a system register is a number");
        let [op0, op1, n, m, op2] = [2 + (field >> 14), field >> 11 & 7, field >> 7 & 15, field >> 3 & 15, field & 7];
        match REGISTERS.iter().find(|entry| entry.1 == field && self.allows(entry.0)) {
            Some(entry) => printer.text(entry.0),
            None => printer.display(format_args!("S{op0}_{op1}_C{n}_C{m}_{op2}")),
        };
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let (start, name) = (parser.position(), parser.word());
        match REGISTERS.iter().find(|entry| entry.0.eq_ignore_ascii_case(name)) {
            Some(&(name, field)) if self.allows(name) => Ok(Operand::Imm(field)),
            Some((name, _)) => Err(Mistake::new(start, format!("`{name}` can only be read"))),
            None => parse_numbered(name).map(Operand::Imm).ok_or_else(|| Mistake::expected(start, "")),
        }
    }
}
