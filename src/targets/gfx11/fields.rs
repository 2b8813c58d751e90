//! Immediates with spellings of their own, such as `vmcnt(0)` and `row_shr:1`.

use std::ops::RangeInclusive;

use crate::mc::{Codec, Mistake, Operand, Parsed, Parser, Printer};
use crate::support::bits::{fits_signed, low_mask, sign_extend};

/// A field of `width` bits. Its operand is those bits, without a sign.
pub(super) struct Field {
    width: u32,
    description: &'static str,
    /// `None` for bits that mean nothing.
    text: fn(i64) -> Option<String>,
    parse: fn(&mut Parser) -> Parsed<i64>,
}

impl Codec for Field {
    fn width(&self) -> u32 {
        self.width
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let Operand::Imm(bits) = operand else { return None };
        (self.text)(bits).map(|_| bits as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        (self.text)(field as i64).map(|_| Operand::Imm(field as i64))
    }

    fn describe(&self) -> String {
        self.description.into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        let Operand::Imm(bits) = operand else { unreachable!("a field is never symbolic") };
        printer.text(&(self.text)(bits).expect("the operand was encoded or decoded"));
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        (self.parse)(parser).map(|value| Operand::Imm(value & low_mask(self.width) as i64))
    }
}

/// A branch's distance in words. It is signed, but prints without a sign.
pub(super) struct Distance;

impl Codec for Distance {
    fn width(&self) -> u32 {
        16
    }

    fn encode(&self, operand: Operand) -> Option<u64> {
        let Operand::Imm(words) = operand else { return None };
        fits_signed(words, 16).then_some(words as u64)
    }

    fn decode(&self, field: u64) -> Option<Operand> {
        Some(Operand::Imm(sign_extend(field, 16)))
    }

    fn describe(&self) -> String {
        "a label or a 16-bit number of words".into()
    }

    fn print(&self, operand: Operand, printer: &mut Printer) {
        match operand {
            Operand::Imm(words) => _ = printer.display(words as u16),
            _ => printer.value(operand),
        }
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        parser.value().map(|operand| match operand {
            Operand::Imm(words @ 0..=0xffff) => Operand::Imm((words as i16).into()),
            _ => operand,
        })
    }
}

fn sixteen_bits(parser: &mut Parser) -> Parsed<i64> {
    parser.constant_in(-0x8000..=0xffff)
}

fn hexadecimal(value: i64) -> Option<String> {
    Some(format!("{}{:#x}", if value < 0 { "-" } else { "" }, value.abs()))
}

/// Reads `name:value` if it comes next.
fn labelled(parser: &mut Parser, name: &str, range: RangeInclusive<i64>) -> Parsed<Option<i64>> {
    parser.eat(name).then(|| parser.expect(":").and_then(|()| parser.constant_in(range))).transpose()
}

pub(super) static IMM16: Field =
    Field { width: 16, description: "a 16-bit integer", text: hexadecimal, parse: sixteen_bits };
pub(super) static UIMM16: Field = Field { parse: |parser| parser.constant_in(0..=0xffff), ..IMM16 };
pub(super) static COUNT: Field =
    Field { text: |bits| if bits <= 64 { Some(bits.to_string()) } else { hexadecimal(bits) }, ..IMM16 };
pub(super) static EXIT_CODE: Field = Field {
    text: |bits| Some(if bits == 0 { String::new() } else { bits.to_string() }),
    parse: |parser| if parser.is_at_end() { Ok(0) } else { parser.constant_in(0..=0xffff) },
    ..IMM16
};

pub(super) static OFFSET: Field = Field {
    width: 21,
    description: "a signed offset of 21 bits",
    text: |bits| hexadecimal(sign_extend(bits as u64, 21)),
    parse: |parser| parser.constant_in(-0x10_0000..=0xf_ffff),
};
pub(super) static BUFFER_OFFSET: Field = Field {
    width: 20,
    description: "an unsigned offset of 20 bits",
    text: hexadecimal,
    parse: |parser| parser.constant_in(0..=0xf_ffff),
};
pub(super) static GLOBAL_OFFSET: Field = Field {
    width: 13,
    description: "`offset:` and a signed offset of 13 bits",
    text: |bits| Some(if bits == 0 { String::new() } else { format!(" offset:{}", sign_extend(bits as u64, 13)) }),
    parse: |parser| Ok(labelled(parser, "offset", -4096..=4095)?.unwrap_or(0)),
};

/// A counter's name, its lowest bit, and its highest value, which means not to wait for it.
type Counter = (&'static str, u32, i64);

const WAITS: &[Counter] = &[("vmcnt", 10, 63), ("expcnt", 0, 7), ("lgkmcnt", 4, 63)];
const DEPENDENCY_WAITS: &[Counter] = &[
    ("depctr_hold_cnt", 7, 1),
    ("depctr_sa_sdst", 0, 1),
    ("depctr_va_vdst", 12, 15),
    ("depctr_va_sdst", 9, 7),
    ("depctr_va_ssrc", 8, 1),
    ("depctr_va_vcc", 1, 1),
    ("depctr_vm_vsrc", 2, 7),
];

fn no_wait(counters: &[Counter]) -> i64 {
    counters.iter().fold(0, |bits, &(_, shift, highest)| bits | highest << shift)
}

/// Those that are waited for, or all if none is.
fn counters_text(bits: i64, counters: &[Counter]) -> Option<String> {
    let shows_all = !bits & no_wait(counters) == 0;
    let shown = counters.iter().filter(|&&(_, shift, highest)| shows_all || bits >> shift & highest != highest);
    let shown: Vec<_> = shown.map(|(name, shift, highest)| format!("{name}({})", bits >> shift & highest)).collect();
    Some(shown.join(" "))
}

fn parse_counters(parser: &mut Parser, counters: &[Counter]) -> Parsed<i64> {
    let mut bits = None;
    let mut is_separated = false;
    while let Some(&(_, shift, highest)) = counters.iter().find(|counter| parser.eat(counter.0)) {
        parser.expect("(")?;
        let value = parser.constant_in(0..=highest)?;
        parser.expect(")")?;
        bits = Some(bits.unwrap_or(no_wait(counters)) & !(highest << shift) | value << shift);
        is_separated = parser.eat("&") || parser.eat(",");
    }
    if is_separated {
        return Err(Mistake::expected(parser.position(), "a counter"));
    }
    bits.map_or_else(|| sixteen_bits(parser), Ok)
}

pub(super) static COUNTERS: Field = Field {
    width: 16,
    description: "counters such as `vmcnt(0)`",
    text: |bits| counters_text(bits, WAITS),
    parse: |parser| parse_counters(parser, WAITS),
};
pub(super) static DEPENDENCIES: Field = Field {
    width: 16,
    description: "counters such as `depctr_va_vdst(0)`",
    text: |bits| match bits & !no_wait(DEPENDENCY_WAITS) {
        0 => counters_text(bits, DEPENDENCY_WAITS),
        _ => hexadecimal(bits),
    },
    parse: |parser| parse_counters(parser, DEPENDENCY_WAITS),
};

#[rustfmt::skip]
const CAUSES: &[&str] = &[
    "NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3",
];
const SKIPS: &[&str] = &["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];
/// Each with its lowest bit, its mask and the names of its values.
const DELAY_PARTS: [(&str, u32, i64, &[&str]); 3] =
    [("instid0", 0, 15, CAUSES), ("instskip", 4, 7, SKIPS), ("instid1", 7, 15, CAUSES)];

pub(super) static DELAY: Field = Field {
    width: 11,
    description: "a delay such as `instid0(VALU_DEP_1)`",
    text: |bits| {
        let parts = DELAY_PARTS.iter().filter(|&&(_, shift, mask, _)| bits >> shift & mask != 0).map(
            |(name, shift, mask, values)| Some(format!("{name}({})", values.get((bits >> shift & mask) as usize)?)),
        );
        Some(if bits == 0 { "0".into() } else { parts.collect::<Option<Vec<_>>>()?.join(" | ") })
    },
    parse: |parser| {
        let mut bits = None;
        while bits.is_none() || parser.eat("|") {
            let Some(&(_, shift, _, values)) = DELAY_PARTS.iter().find(|part| parser.eat(part.0)) else {
                return match bits {
                    None => parser.constant_in(0..=0x7ff),
                    Some(_) => Err(Mistake::expected(parser.position(), "`instid0`, `instskip` or `instid1`")),
                };
            };
            parser.expect("(")?;
            let value = values.iter().position(|value| parser.eat(value));
            let value = value
                .ok_or_else(|| Mistake::new(parser.position(), format!("expected one of {}", values.join(", "))))?;
            parser.expect(")")?;
            bits = Some(bits.unwrap_or(0) | (value as i64) << shift);
        }
        Ok(bits.unwrap_or(0))
    },
};

#[rustfmt::skip]
const HARDWARE_REGISTERS: &[(&str, i64)] = &[
    ("HW_REG_MODE", 1), ("HW_REG_STATUS", 2), ("HW_REG_TRAPSTS", 3), ("HW_REG_GPR_ALLOC", 5), ("HW_REG_LDS_ALLOC", 6),
    ("HW_REG_IB_STS", 7), ("HW_REG_SH_MEM_BASES", 15), ("HW_REG_PERF_SNAPSHOT_PC_LO", 18),
    ("HW_REG_PERF_SNAPSHOT_PC_HI", 19), ("HW_REG_FLAT_SCR_LO", 20), ("HW_REG_FLAT_SCR_HI", 21), ("HW_REG_HW_ID1", 23),
    ("HW_REG_HW_ID2", 24), ("HW_REG_PERF_SNAPSHOT_DATA", 27), ("HW_REG_SHADER_CYCLES", 29),
];

#[rustfmt::skip]
const MESSAGES: &[(&str, i64)] = &[
    ("MSG_INTERRUPT", 1), ("MSG_HS_TESSFACTOR", 2), ("MSG_DEALLOC_VGPRS", 3), ("MSG_STALL_WAVE_GEN", 5),
    ("MSG_HALT_WAVES", 6), ("MSG_GS_ALLOC_REQ", 9), ("MSG_RTN_GET_DOORBELL", 128), ("MSG_RTN_GET_DDID", 129),
    ("MSG_RTN_GET_TMA", 130), ("MSG_RTN_GET_REALTIME", 131), ("MSG_RTN_SAVE_WAVE", 132), ("MSG_RTN_GET_TBA", 133),
    ("MSG_RTN_GET_TBA_TO_PC", 134),
];

fn name_of(value: i64, names: &[(&str, i64)]) -> Option<String> {
    names.iter().find(|name| name.1 == value).map(|name| name.0.into())
}

/// Reads `(id)` or `(id, first, second)`, where the id is one of `names` or a number.
fn arguments(
    parser: &mut Parser,
    names: &[(&str, i64)],
    [ids, firsts, seconds]: [RangeInclusive<i64>; 3],
) -> Parsed<(i64, Option<(i64, i64)>)> {
    parser.expect("(")?;
    let id = parser.choice(names).map_or_else(|| parser.constant_in(ids), Ok)?;
    let more = parser.optional(|parser| {
        let first = parser.constant_in(firsts)?;
        parser.expect(",")?;
        Ok((first, parser.constant_in(seconds)?))
    })?;
    parser.expect(")").map(|()| (id, more))
}

pub(super) static HWREG: Field = Field {
    width: 16,
    description: "`hwreg(register)` or `hwreg(register, offset, width)`",
    text: |bits| {
        let name = name_of(bits & 63, HARDWARE_REGISTERS).unwrap_or_else(|| (bits & 63).to_string());
        Some(match (bits >> 6 & 31, (bits >> 11) + 1) {
            (0, 32) => format!("hwreg({name})"),
            (offset, width) => format!("hwreg({name}, {offset}, {width})"),
        })
    },
    parse: |parser| {
        if !parser.eat("hwreg") {
            return parser.constant_in(0..=0xffff);
        }
        let (id, part) = arguments(parser, HARDWARE_REGISTERS, [0..=63, 0..=31, 1..=32])?;
        let (offset, width) = part.unwrap_or((0, 32));
        Ok(id | offset << 6 | (width - 1) << 11)
    },
};

pub(super) static MESSAGE: Field = Field {
    width: 8,
    description: "`sendmsg(message)`",
    text: |bits| Some(format!("sendmsg({})", name_of(bits, MESSAGES).unwrap_or_else(|| format!("{bits}, 0, 0")))),
    parse: |parser| {
        if !parser.eat("sendmsg") {
            return parser.constant_in(0..=255);
        }
        Ok(arguments(parser, MESSAGES, [0..=255, 0..=0, 0..=0])?.0)
    },
};

/// The lane that each of a group of `2^width` lanes reads.
fn lanes_text(name: &str, bits: i64, width: u32) -> Option<String> {
    let lanes = (0..1 << width).map(|lane| (bits >> (lane * width) & low_mask(width) as i64).to_string());
    Some(format!("{name}:[{}]", lanes.collect::<Vec<_>>().join(",")))
}

fn parse_lanes(parser: &mut Parser, width: u32) -> Parsed<i64> {
    parser.expect(":")?;
    let mut bits = 0;
    for lane in 0..1 << width {
        parser.expect(if lane == 0 { "[" } else { "," })?;
        bits |= parser.constant_in(0..=low_mask(width) as i64)? << (lane * width);
    }
    parser.expect("]").map(|()| bits)
}

/// Each with its bits and the lowest amount that it takes.
const ROW_MOVES: [(&str, i64, i64); 5] = [
    ("row_shl", 0x100, 1),
    ("row_shr", 0x110, 1),
    ("row_ror", 0x120, 1),
    ("row_share", 0x150, 0),
    ("row_xmask", 0x160, 0),
];
const MIRRORS: &[(&str, i64)] = &[("row_mirror", 0x140), ("row_half_mirror", 0x141)];

pub(super) static DPP16: Field = Field {
    width: 9,
    description: "a lane pattern such as `row_shr:1`",
    text: |bits| match ROW_MOVES.iter().find(|&&(_, base, lowest)| (base + lowest..base + 16).contains(&bits)) {
        Some((name, base, _)) => Some(format!("{name}:{}", bits - base)),
        None if bits < 0x100 => lanes_text("quad_perm", bits, 2),
        None => name_of(bits, MIRRORS),
    },
    parse: |parser| {
        for (name, base, lowest) in ROW_MOVES {
            if let Some(amount) = labelled(parser, name, lowest..=15)? {
                return Ok(base + amount);
            }
        }
        parser.choice(MIRRORS).map_or_else(|| parser.expect("quad_perm").and_then(|()| parse_lanes(parser, 2)), Ok)
    },
};
pub(super) static DPP8: Field = Field {
    width: 24,
    description: "`dpp8:` and eight lanes",
    text: |bits| lanes_text("dpp8", bits, 3),
    parse: |parser| parser.expect("dpp8").and_then(|()| parse_lanes(parser, 3)),
};
pub(super) static ROW_MASK: Field = Field {
    width: 4,
    description: "a mask of 4 bits",
    text: |bits| Some(format!(" row_mask:{bits:#x}")),
    parse: |parser| Ok(labelled(parser, "row_mask", 0..=15)?.unwrap_or(15)),
};
pub(super) static BANK_MASK: Field = Field {
    text: |bits| Some(format!(" bank_mask:{bits:#x}")),
    parse: |parser| Ok(labelled(parser, "bank_mask", 0..=15)?.unwrap_or(15)),
    ..ROW_MASK
};
