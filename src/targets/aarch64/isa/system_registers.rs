//! The names of the registers that `mrs` and `msr` reach. The table is read when a name is first needed.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::codecs::number;
use super::system::operation;
use crate::mc::{Codec, Mistake, Operand, Parsed, Parser, Printer};

/// The field `o0:op1:CRn:CRm:op2`, where `op0` is 2 or 3.
const fn field(op0: i64, op1: i64, n: i64, m: i64, op2: i64) -> i64 {
    (op0 - 2) << 14 | operation(op1, n, m, op2)
}

pub(crate) const THREAD_POINTER: i64 = field(3, 3, 13, 0, 2);

/// The text before and after the number, how many there are, the field of number 0, and the step to the next.
const FAMILIES: &[(&str, &str, i64, i64, i64)] = &[
    ("DBGBVR", "_EL1", 16, field(2, 0, 0, 0, 4), 8),
    ("DBGBCR", "_EL1", 16, field(2, 0, 0, 0, 5), 8),
    ("DBGWVR", "_EL1", 16, field(2, 0, 0, 0, 6), 8),
    ("DBGWCR", "_EL1", 16, field(2, 0, 0, 0, 7), 8),
    ("PMEVCNTR", "_EL0", 31, field(3, 3, 14, 8, 0), 1),
    ("PMEVTYPER", "_EL0", 31, field(3, 3, 14, 12, 0), 1),
    ("ICC_AP0R", "_EL1", 4, field(3, 0, 12, 8, 4), 1),
    ("ICC_AP1R", "_EL1", 4, field(3, 0, 12, 9, 0), 1),
    ("ICH_AP0R", "_EL2", 4, field(3, 4, 12, 8, 0), 1),
    ("ICH_AP1R", "_EL2", 4, field(3, 4, 12, 9, 0), 1),
    ("ICH_LR", "_EL2", 16, field(3, 4, 12, 12, 0), 1),
];

struct Register {
    name: String,
    field: i64,
    /// Whether it can be read, and whether it can be written.
    allows: [bool; 2],
}

/// By their names in upper case.
static REGISTERS: LazyLock<FxHashMap<String, Register>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for line in include_str!("system_registers.txt").lines().filter(|line| line.starts_with(['2', '3'])) {
        let mut words = line.split_ascii_whitespace();
        let [op0, op1, n, m, op2] =
            std::array::from_fn(|_| words.next().and_then(|word| word.parse().ok()).expect("five numbers come first"));
        for (word, field) in words.zip(field(op0, op1, n, m, op2)..) {
            let (name, only) = word.split_once(':').unwrap_or((word, ""));
            all.push(Register { name: name.into(), field, allows: [only != "w", only != "r"] });
        }
    }
    for &(before, after, count, first, step) in FAMILIES {
        let member = |n| Register { name: format!("{before}{n}{after}"), field: first + n * step, allows: [true; 2] };
        all.extend((0..count).map(member));
    }
    all.into_iter().map(|register| (register.name.to_ascii_uppercase(), register)).collect()
});

/// Why a text names no register that an instruction may use.
pub(crate) enum NoSystemRegister {
    Unknown,
    /// It cannot be accessed in this direction; the message says so.
    Forbidden(String),
}

/// The operand of `mrs`, or of `msr` if `is_written`, for a name in either case or for numbers, which are taken on trust:
/// `S3_3_C13_C0_2` as assembly has them, or `3:3:13:0:2` as `llvm.read_register` does.
pub(crate) fn system_register(text: &str, is_written: bool) -> Result<i64, NoSystemRegister> {
    let text = text.to_ascii_uppercase();
    match REGISTERS.get(&text) {
        Some(register) if register.allows[usize::from(is_written)] => Ok(register.field),
        Some(Register { name, .. }) => {
            let allowed = if is_written { "read" } else { "written" };
            Err(NoSystemRegister::Forbidden(format!("`{name}` can only be {allowed}")))
        }
        None => numbered(&text, '_', ["S", "", "C", "C", ""])
            .or_else(|| numbered(&text, ':', [""; 5]))
            .ok_or(NoSystemRegister::Unknown),
    }
}

fn numbered(text: &str, separator: char, prefixes: [&str; 5]) -> Option<i64> {
    let (mut parts, mut field) = (text.split(separator), 0);
    for (prefix, bits) in prefixes.into_iter().zip([2, 3, 4, 4, 3]) {
        let digits = parts.next()?.strip_prefix(prefix).filter(|&digits| digits == "0" || !digits.starts_with('0'))?;
        let part = digits.parse::<u8>().ok().filter(|part| part >> bits == 0)?;
        field = field << bits | i64::from(part);
    }
    (parts.next().is_none() && field >> 15 == 1).then_some(field & 0x7fff)
}

pub(super) struct SystemRegister {
    pub(super) is_written: bool,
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
        // Compiled code names no other, and is spared the table.
        if field == THREAD_POINTER {
            printer.text("TPIDR_EL0");
            return;
        }
        let [op0, op1, n, m, op2] = [2 + (field >> 14), field >> 11 & 7, field >> 7 & 15, field >> 3 & 15, field & 7];
        match REGISTERS.values().find(|it| it.field == field && it.allows[usize::from(self.is_written)]) {
            Some(register) => printer.text(&register.name),
            None => printer.display(format_args!("S{op0}_{op1}_C{n}_C{m}_{op2}")),
        };
    }

    fn parse(&self, parser: &mut Parser) -> Parsed<Operand> {
        let start = parser.position();
        system_register(parser.word(), self.is_written).map(Operand::Imm).map_err(|why| match why {
            NoSystemRegister::Unknown => Mistake::expected(start, ""),
            NoSystemRegister::Forbidden(message) => Mistake::new(start, message),
        })
    }
}
