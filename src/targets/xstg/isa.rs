//! The instruction set, from which the assembler, the disassembler and the ELF writer all work.

use object::elf::{self, RelocationType};

use crate::dag::Cond;
use crate::mc::Access::{Read, Write};
use crate::mc::{
    Description, Dialect, Elf, Feature, Features, Fixup, Forms, Immediate, Isa, Modifier, OperandKind as Kind, PhysReg,
    RegNames, RegView, Table, instructions,
};

/// The base set, which is always there.
pub(super) const I: Features = Features::NONE;
/// Every rotate is formed, even one that hides a `bclr`.
pub(super) const EAGER_ROTL: Features = Features::bit(0);

/// `r511`, which holds return addresses. Only registers numbered below 128 can be tracked, so it comes first.
pub(super) const LINK: PhysReg = PhysReg(0);

pub(super) const fn r(number: u16) -> PhysReg {
    PhysReg(number + 1)
}

static NAMES: RegNames = RegNames { prefix: "r", first: r(0), count: 511, proper: &[("r511", LINK)], synonyms: &[] };
static ANY: RegView = RegView::new(&NAMES, r(0), 512, "a register").ending_with(LINK);

/// A relocation's number is the size of its field in bytes, plus this if it counts from the field's own address.
pub(super) const RELATIVE: u32 = 16;
static ADDRESS: [Fixup; 1] = [Fixup::new(Modifier::NONE, "address", RelocationType(8)).absolute(|value, _| value)];
static DISTANCE: [Fixup; 1] =
    [Fixup::new(Modifier::NONE, "distance", RelocationType(RELATIVE + 8)).relative(|to, here| to.wrapping_sub(here))];

#[rustfmt::skip]
const CONDITIONS: &[(&str, i64)] = &[
    ("EQ", Cond::Eq as i64), ("NE", Cond::Ne as i64),
    ("LT", Cond::Lt as i64), ("GE", Cond::Ge as i64), ("GT", Cond::Gt as i64), ("LE", Cond::Le as i64),
    ("ULT", Cond::Ult as i64), ("UGE", Cond::Uge as i64), ("UGT", Cond::Ugt as i64), ("ULE", Cond::Ule as i64),
];

pub(super) static OPERANDS: &[Kind] = &[
    Kind::reg("rd", Write, &ANY),
    Kind::reg("ra", Read, &ANY),
    Kind::reg("rb", Read, &ANY),
    Kind::reg("rc", Read, &ANY),
    Kind::imm("imm", Immediate::signed(64)).with_fixups(&ADDRESS),
    Kind::target("label", Immediate::signed(64)).with_fixups(&DISTANCE),
    Kind::choice("width", &[("32", 32), ("64", 64)]),
    Kind::choice("size", &[("8", 8), ("16", 16), ("32", 32), ("64", 64)]),
    Kind::choice("logic", &[("AND", 0), ("OR", 1), ("XOR", 2)]),
    Kind::choice("cond", CONDITIONS),
];

instructions! {
    ROWS using OPERANDS;

    NOP      "nop"                                           "0*128"                                I  ORDERED;
    MOV      "mov {rd}, {ra}, {width}"                       "00000001 width rd ra 0*95"            I  PURE;
    MOVIMM   "movimm {rd}, {imm}, {width}"                   "00000010 width rd 0*40 imm"           I  PURE;
    SEXT     "sext {rd}, {ra}, {imm}, {width}"               "00000011 width rd ra 0*31 imm"        I  PURE;
    CMP      "cmp {rd}, {ra}, {rb}, {cond}, {width}"         "00000100 width rd ra rb cond 0*82"    I  PURE;
    SELECT   "select {rd}, {ra}, {rb}, {rc}, {width}"        "00000101 width rd ra rb rc 0*77"      I  PURE;

    ADD      "add {rd}, {ra}, {rb}, {width}"                 "00010000 width rd ra rb 0*86"         I  COMMUTES;
    SUB      "sub {rd}, {ra}, {rb}, {width}"                 "00010001 width rd ra rb 0*86"         I  PURE;
    MUL      "mul {rd}, {ra}, {rb}, {width}"                 "00010010 width rd ra rb 0*86"         I  COMMUTES;
    MULHS    "mulhs {rd}, {ra}, {rb}, {width}"               "00010011 width rd ra rb 0*86"         I  COMMUTES;
    MULHU    "mulhu {rd}, {ra}, {rb}, {width}"               "00010100 width rd ra rb 0*86"         I  COMMUTES;
    DIVS     "divs {rd}, {ra}, {rb}, {width}"                "00010101 width rd ra rb 0*86"         I  PURE;
    DIVU     "divu {rd}, {ra}, {rb}, {width}"                "00010110 width rd ra rb 0*86"         I  PURE;
    REMS     "rems {rd}, {ra}, {rb}, {width}"                "00010111 width rd ra rb 0*86"         I  PURE;
    REMU     "remu {rd}, {ra}, {rb}, {width}"                "00011000 width rd ra rb 0*86"         I  PURE;
    SHL      "shl {rd}, {ra}, {rb}, {width}"                 "00011001 width rd ra rb 0*86"         I  PURE;
    SHR      "shr {rd}, {ra}, {rb}, {width}"                 "00011010 width rd ra rb 0*86"         I  PURE;
    SAR      "sar {rd}, {ra}, {rb}, {width}"                 "00011011 width rd ra rb 0*86"         I  PURE;
    ROL      "rol {rd}, {ra}, {rb}, {width}"                 "00011100 width rd ra rb 0*86"         I  PURE;
    BCLR     "bclr {rd}, {ra}, {rb}, {width}"                "00011101 width rd ra rb 0*86"         I  PURE;
    BITOP1   "bitop1 {rd}, {ra}, {rb}, {logic}, {width}"     "00011110 width rd ra rb logic 0*84"   I  COMMUTES;
    FSHL     "fshl {rd}, {ra}, {rb}, {rc}, {width}"          "00100000 width rd ra rb rc 0*77"      I  PURE;
    FSHR     "fshr {rd}, {ra}, {rb}, {rc}, {width}"          "00100001 width rd ra rb rc 0*77"      I  PURE;

    ADDI     "addI {rd}, {ra}, {imm}, {width}"               "00110000 width rd ra 0*31 imm"        I  PURE;
    SHLI     "shlI {rd}, {ra}, {imm}, {width}"               "00111001 width rd ra 0*31 imm"        I  PURE;
    SHRI     "shrI {rd}, {ra}, {imm}, {width}"               "00111010 width rd ra 0*31 imm"        I  PURE;
    SARI     "sarI {rd}, {ra}, {imm}, {width}"               "00111011 width rd ra 0*31 imm"        I  PURE;
    ROLI     "rolI {rd}, {ra}, {imm}, {width}"               "00111100 width rd ra 0*31 imm"        I  PURE;
    BITOP1I  "bitop1I {rd}, {ra}, {imm}, {logic}, {width}"   "00111110 width rd ra logic 0*29 imm"  I  PURE;

    // The operands are the value, the base, the offset and the size.
    LOADU    "loadu {rd}, {imm}({ra}), {size}"               "01000000 size rd ra 0*31 imm"         I  LOADS;
    LOADS    "loads {rd}, {imm}({ra}), {size}"               "01000001 size rd ra 0*31 imm"         I  LOADS;
    STORE    "store {rb}, {imm}({ra}), {size}"               "01000010 size rb ra 0*31 imm"         I  STORES;
    FENCE    "fence"                                         "01000011 0*120"                       I  ORDERED;

    BR       "br {ra}, {rb}, {cond}, {label}, {width}"       "01010000 width ra rb cond 0*27 label" I  BRANCH;
    JREL     "jrel {label}"                                  "01010001 0*56 label"                  I  BRANCH | BARRIER;
    JABS     "jabs {ra}"                                     "01010010 ra 0*111"                    I  BRANCH | BARRIER;
    CALL     "call {label}"                                  "01010011 0*56 label"                  I  CALL;
    CALLABS  "callabs {ra}"                                  "01010100 ra 0*111"                    I  CALL;
    TRAP     "trap"                                          "01010101 0*120"                       I  ORDERED;
}

/// The bytes of every instruction.
pub(super) const INSTRUCTION_SIZE: u64 = 16;

pub(super) static TABLE: Table = Table::new(&ROWS, &[&NAMES], &[Feature::new("eager-rotl", EAGER_ROTL)]);
static FORMS: Forms = Forms::new(&TABLE, &[], &[]);

static DESCRIPTION: Description = Description {
    llvm_name: "xstg",
    architectures: &[("xstg", I)],
    cpus: &[],
    dialect: Dialect {
        comment: "#",
        mnemonic_gap: ' ',
        distance_prefix: "",
        type_prefix: '@',
        data: [".byte", ".short", ".long", ".quad"],
        modifiers: &[],
    },
    elf: Some(&ELF),
    format_name: "xstg",
};

static ELF: Elf = Elf {
    // No number is registered for it; this one spells "XS".
    machine: elf::Machine(0x5853),
    os_abi: (elf::ELFOSABI_NONE, 0),
    is_64: |_| true,
    flags: |_| 0,
    explicit_addends: true,
    function_bit: 0,
    code_mapping: None,
    data_relocation: |size, _, is_relative| Some(RelocationType(u32::from(size) + RELATIVE * u32::from(is_relative))),
    attributes: None,
    relaxation: None,
};

pub(in crate::targets) struct InstructionSet;

impl Isa for InstructionSet {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn forms(&self) -> &'static Forms {
        &FORMS
    }

    fn code_unit(&self, _: Features) -> u64 {
        INSTRUCTION_SIZE
    }
}
