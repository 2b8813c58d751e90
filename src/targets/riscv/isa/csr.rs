//! The names of the control and status registers, from the privileged specification.

use std::ops::RangeInclusive;

use super::feature::RV64;
use crate::mc::{Codec, Features, Operand, Parsed, Parser, Printer};

#[rustfmt::skip]
const SINGLE: &[(&str, i64)] = &[
    ("fflags", 0x001), ("frm", 0x002), ("fcsr", 0x003), ("vstart", 0x008), ("vxsat", 0x009), ("vxrm", 0x00a),
    ("vcsr", 0x00f), ("ssp", 0x011), ("seed", 0x015), ("jvt", 0x017), ("sstatus", 0x100), ("sie", 0x104),
    ("stvec", 0x105), ("scounteren", 0x106), ("senvcfg", 0x10a), ("sieh", 0x114), ("scountinhibit", 0x120),
    ("sscratch", 0x140), ("sepc", 0x141), ("scause", 0x142), ("stval", 0x143), ("sip", 0x144), ("stimecmp", 0x14d),
    ("sctrctl", 0x14e), ("sctrstatus", 0x14f), ("siselect", 0x150), ("sireg", 0x151), ("sireg2", 0x152),
    ("sireg3", 0x153), ("siph", 0x154), ("sireg4", 0x155), ("sireg5", 0x156), ("sireg6", 0x157), ("stopei", 0x15c),
    ("stimecmph", 0x15d), ("sctrdepth", 0x15f), ("satp", 0x180), ("srmcfg", 0x181), ("vsstatus", 0x200),
    ("vsie", 0x204), ("vstvec", 0x205), ("vsieh", 0x214), ("vsscratch", 0x240), ("vsepc", 0x241), ("vscause", 0x242),
    ("vstval", 0x243), ("vsip", 0x244), ("vstimecmp", 0x24d), ("vsctrctl", 0x24e), ("vsiselect", 0x250),
    ("vsireg", 0x251), ("vsireg2", 0x252), ("vsireg3", 0x253), ("vsiph", 0x254), ("vsireg4", 0x255), ("vsireg5", 0x256),
    ("vsireg6", 0x257), ("vstopei", 0x25c), ("vstimecmph", 0x25d), ("vsatp", 0x280), ("mstatus", 0x300),
    ("misa", 0x301), ("medeleg", 0x302), ("mideleg", 0x303), ("mie", 0x304), ("mtvec", 0x305), ("mcounteren", 0x306),
    ("mvien", 0x308), ("mvip", 0x309), ("menvcfg", 0x30a), ("mstatush", 0x310), ("medelegh", 0x312),
    ("midelegh", 0x313), ("mieh", 0x314), ("mvienh", 0x318), ("mviph", 0x319), ("menvcfgh", 0x31a),
    ("mcountinhibit", 0x320), ("mcyclecfg", 0x321), ("minstretcfg", 0x322), ("mscratch", 0x340), ("mepc", 0x341),
    ("mcause", 0x342), ("mtval", 0x343), ("mip", 0x344), ("mtinst", 0x34a), ("mtval2", 0x34b), ("mctrctl", 0x34e),
    ("miselect", 0x350), ("mireg", 0x351), ("mireg2", 0x352), ("mireg3", 0x353), ("miph", 0x354), ("mireg4", 0x355),
    ("mireg5", 0x356), ("mireg6", 0x357), ("mtopei", 0x35c), ("scontext", 0x5a8), ("hstatus", 0x600),
    ("hedeleg", 0x602), ("hideleg", 0x603), ("hie", 0x604), ("htimedelta", 0x605), ("hcounteren", 0x606),
    ("hgeie", 0x607), ("hvien", 0x608), ("hvictl", 0x609), ("henvcfg", 0x60a), ("hedelegh", 0x612), ("hidelegh", 0x613),
    ("htimedeltah", 0x615), ("hvienh", 0x618), ("henvcfgh", 0x61a), ("htval", 0x643), ("hip", 0x644), ("hvip", 0x645),
    ("hviprio1", 0x646), ("hviprio2", 0x647), ("htinst", 0x64a), ("hviph", 0x655), ("hviprio1h", 0x656),
    ("hviprio2h", 0x657), ("hgatp", 0x680), ("hcontext", 0x6a8), ("mcyclecfgh", 0x721), ("minstretcfgh", 0x722),
    ("mnscratch", 0x740), ("mnepc", 0x741), ("mncause", 0x742), ("mnstatus", 0x744), ("mseccfg", 0x747),
    ("mseccfgh", 0x757), ("tselect", 0x7a0), ("tdata1", 0x7a1), ("tdata2", 0x7a2), ("tdata3", 0x7a3), ("tinfo", 0x7a4),
    ("tcontrol", 0x7a5), ("mcontext", 0x7a8), ("mscontext", 0x7aa), ("dcsr", 0x7b0), ("dpc", 0x7b1),
    ("dscratch0", 0x7b2), ("dscratch1", 0x7b3), ("mcycle", 0xb00), ("minstret", 0xb02), ("mcycleh", 0xb80),
    ("minstreth", 0xb82), ("cycle", 0xc00), ("time", 0xc01), ("instret", 0xc02), ("vl", 0xc20), ("vtype", 0xc21),
    ("vlenb", 0xc22), ("cycleh", 0xc80), ("timeh", 0xc81), ("instreth", 0xc82), ("scountovf", 0xda0), ("stopi", 0xdb0),
    ("hgeip", 0xe12), ("vstopi", 0xeb0), ("mvendorid", 0xf11), ("marchid", 0xf12), ("mimpid", 0xf13),
    ("mhartid", 0xf14), ("mconfigptr", 0xf15), ("mtopi", 0xfb0),
    // Older names, which are only read.
    ("sbadaddr", 0x143), ("sptbr", 0x180), ("mbadaddr", 0x343), ("dscratch", 0x7b2),
];

/// A prefix, the indices that may follow it, a suffix, and the number that index 0 would have.
const NUMBERED: &[(&str, RangeInclusive<i64>, &str, i64)] = &[
    ("pmpcfg", 0..=15, "", 0x3a0),
    ("pmpaddr", 0..=63, "", 0x3b0),
    ("hpmcounter", 3..=31, "", 0xc00),
    ("hpmcounter", 3..=31, "h", 0xc80),
    ("mhpmcounter", 3..=31, "", 0xb00),
    ("mhpmcounter", 3..=31, "h", 0xb80),
    ("mhpmevent", 3..=31, "", 0x320),
    ("mhpmevent", 3..=31, "h", 0x720),
    ("sstateen", 0..=3, "", 0x10c),
    ("mstateen", 0..=3, "", 0x30c),
    ("mstateen", 0..=3, "h", 0x31c),
    ("hstateen", 0..=3, "", 0x60c),
    ("hstateen", 0..=3, "h", 0x61c),
];

/// Only RV32 has the registers that hold the upper half of another.
fn exists(name: &str, number: i64, features: Features) -> bool {
    let is_upper_half =
        name.ends_with('h') && !name.ends_with("scratch") || name.starts_with("pmpcfg") && number % 2 == 1;
    !(is_upper_half && features.contains(RV64))
}

fn name_of(number: i64) -> Option<String> {
    let single = SINGLE.iter().find(|entry| entry.1 == number).map(|entry| entry.0.into());
    single.or_else(|| {
        let (prefix, _, suffix, base) = NUMBERED.iter().find(|family| family.1.contains(&(number - family.3)))?;
        Some(format!("{prefix}{}{suffix}", number - base))
    })
}

fn number_of(name: &str) -> Option<i64> {
    let single = SINGLE.iter().find(|entry| entry.0 == name).map(|entry| entry.1);
    single.or_else(|| {
        NUMBERED.iter().find_map(|(prefix, indices, suffix, base)| {
            let digits = name.strip_prefix(prefix)?.strip_suffix(suffix)?;
            let index = digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))?;
            indices.contains(&index).then(|| base + index)
        })
    })
}

pub(super) struct ControlRegister;

impl Codec for ControlRegister {
    fn width(&self) -> u32 {
        12
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        match operand {
            Operand::Imm(number @ 0..=0xfff) => Some(number as u64),
            _ => None,
        }
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        "the name of a control register or an integer in the range [0, 4095]".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let Operand::Imm(number) = operand else { return printer.value(operand) };
        match name_of(number).filter(|name| exists(name, number, printer.machine.features)) {
            Some(name) => _ = printer.text(&name),
            None => printer.number(number),
        }
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let (start, name) = (parser.position(), parser.word().to_ascii_lowercase());
        if let Some(number) = number_of(&name).filter(|&number| exists(&name, number, parser.features())) {
            return Ok(Operand::Imm(number));
        }
        parser.rewind(start);
        parser.value()
    }
}
