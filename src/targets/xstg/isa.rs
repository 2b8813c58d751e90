//! The instruction set, from which the assembler, the disassembler and the ELF writer all work.

use object::elf::{self, RelocationType};

use crate::mc::Access::{Read, Write};
use crate::mc::{
    Description, Dialect, Elf, Feature, Features, Fixup, Forms, Immediate, Isa, Modifier, OperandKind as Kind, PhysReg,
    RegNames, RegView, Table, declared_in,
};
use crate::targets::common::pseudos::CONDITIONS;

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

pub(super) const OPTIONS: &[Feature] = &[Feature::new("eager-rotl", EAGER_ROTL)];

declared_in!("xstg/instructions", 0, OPTIONS, &[("", &[OPERANDS])]);

/// The bytes of every instruction.
pub(super) const INSTRUCTION_SIZE: u64 = 16;

pub(super) static TABLE: Table = Table::new(&ROWS, &[&NAMES], FEATURES).with_meanings(&DEFINITIONS, None, None);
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

    fn undecodable_size(&self, bytes: &[u8]) -> usize {
        bytes.len().min(INSTRUCTION_SIZE as usize)
    }

    fn code_unit(&self, _: Features) -> u64 {
        INSTRUCTION_SIZE
    }
}
