//! The ARMv6-M instruction set: rows, registers, aliases and ELF details.

mod aliases;
mod directives;
pub(super) mod elf;
pub(super) mod later_cores;
mod lists;
pub(super) mod op;
mod operands;
pub(super) mod reg;
pub(super) mod unwind;
mod unwind_opcodes;

pub(super) use lists::list_number;
use object::elf::RelocationType;
pub(super) use operands::{LOW, OPERANDS};

use crate::mc::{
    Attribute, Builder, Description, Dialect, Dwarf, Feature, Features, Forms, Inst, Isa, Line, Modifier, Operand,
    Parsed, Parser, PhysReg, Printer, Table,
};

/// What every processor has.
pub(super) const BASE: Features = Features::NONE;
/// Atomic loads and stores of up to 32 bits are plain ones between barriers.
pub(super) const ATOMICS_32: Features = Features::bit(0);
/// The frame pointer is `r11`, and points at a record that holds the caller's `r11` and then `lr`.
pub(super) const AAPCS_FRAME_CHAIN: Features = Features::bit(1);
/// The core is of ARMv7-M or ARMv8-M. The code is the same, but other code may update atomics without a lock.
pub(super) const LATER_CORE: Features = Features::bit(2);

pub(super) const FEATURES: &[Feature] = &[
    Feature::new("armv6-m", BASE),
    Feature::new("thumb-mode", BASE),
    Feature::new("soft-float", BASE),
    Feature::new("strict-align", BASE),
    Feature::new("atomics-32", ATOMICS_32),
    Feature::new("aapcs-frame-chain", AAPCS_FRAME_CHAIN),
    Feature::new("v8m", LATER_CORE),
];

pub(super) static TABLE: Table =
    Table::new(&op::ROWS, &[&reg::NAMES], FEATURES).with_meanings(&op::DEFINITIONS, None, Some((reg::PC, 4)));
static FORMS: Forms = Forms::new(&TABLE, &aliases::ALIASES, &[]);

#[rustfmt::skip]
static DESCRIPTION: Description = Description {
    llvm_name: "arm",
    architectures: &[
        ("thumbv6m", BASE), ("armv6m", BASE),
        ("thumbv7m", LATER_CORE), ("armv7m", LATER_CORE), ("thumbv7em", LATER_CORE), ("armv7em", LATER_CORE),
        ("thumbv8m", LATER_CORE), ("thumbv8m.base", LATER_CORE), ("armv8m.base", LATER_CORE),
        ("thumbv8m.main", LATER_CORE), ("armv8m.main", LATER_CORE),
        ("thumbv8.1m.main", LATER_CORE), ("armv8.1m.main", LATER_CORE),
    ],
    cpus: &[
        ("cortex-m0", ""), ("cortex-m0plus", ""), ("cortex-m1", ""), ("sc000", ""),
        ("cortex-m3", "+v8m"), ("sc300", "+v8m"), ("cortex-m4", "+v8m"), ("cortex-m7", "+v8m"), ("cortex-m23", "+v8m"),
        ("cortex-m33", "+v8m"), ("cortex-m35p", "+v8m"), ("star-mc1", "+v8m"), ("cortex-m52", "+v8m"),
        ("star-mc3", "+v8m"), ("cortex-m55", "+v8m"), ("cortex-m85", "+v8m"),
    ],
    dialect: Dialect {
        comment: "@",
        mnemonic_gap: '\t',
        distance_prefix: "#",
        type_prefix: '%',
        data: [".byte", ".short", ".long", ".quad"],
        modifiers: elf::SPELLINGS,
    },
    elf: Some(&elf::ELF),
    format_name: "littlearm",
};

/// The size of an instruction, from the upper byte of its first halfword.
fn instruction_size(upper_byte: u8) -> usize {
    if upper_byte >= 0xe8 { 4 } else { 2 }
}

/// What an `adr` or a load of a literal at `address` refers to.
fn word_address(inst: &Inst, address: u64) -> Option<u64> {
    let (op::LDR_PC | op::ADR, &[_, Operand::Imm(distance)]) = (inst.opcode, &inst.operands[..]) else { return None };
    Some((distance - operands::from_aligned_pc(0, address as i64)) as u64)
}

pub(crate) struct InstructionSet;

impl Isa for InstructionSet {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn forms(&self) -> &'static Forms {
        &FORMS
    }

    fn preamble(&self, out: &mut Builder) {
        out.directive(".syntax\tunified");
        out.directive(".thumb");
        elf::ATTRIBUTES.into_iter().for_each(|(tag, value)| out.attribute(tag, Attribute::Number(value)));
    }

    fn is_register(&self, word: &str) -> bool {
        reg::is_name(word)
    }

    fn compresses(&self, _features: Features) -> bool {
        false
    }

    fn code_unit(&self, _features: Features) -> u64 {
        2
    }

    /// With `mov r8, r8`, as other assemblers do.
    fn pad(&self, padding: &mut [u8]) {
        padding.as_chunks_mut().0.fill([0xc0, 0x46]);
    }

    fn mnemonic<'a>(&self, written: &'a str) -> &'a str {
        written.strip_suffix(".n").unwrap_or(written)
    }

    fn pseudo_instruction(&self, mnemonic: &str, parser: &mut Parser) -> Option<Parsed<()>> {
        (mnemonic == "ldr").then(|| directives::load_literal(parser))
    }

    fn excuse(&self, mnemonic: &str, features: Features, is_known: &dyn Fn(&str) -> bool) -> Option<&'static str> {
        later_cores::excuse(mnemonic, features, is_known)
    }

    fn directive(&self, name: &str, parser: &mut Parser) -> Option<Parsed<()>> {
        directives::parse(name, parser)
    }

    fn dwarf(&self) -> Option<&'static Dwarf> {
        Some(&elf::DWARF)
    }

    fn is_thread_local(&self, modifier: Modifier) -> bool {
        matches!(modifier, elf::TPOFF | elf::GOTTPOFF | elf::TLSGD | elf::TLSLDO)
    }

    fn undecodable_size(&self, bytes: &[u8]) -> usize {
        bytes.get(1).map_or(1, |&upper| instruction_size(upper))
    }

    fn destination(&self, inst: &Inst, address: u64, _: Features, _: &mut Vec<(PhysReg, u64)>) -> Option<u64> {
        match inst.operands[..] {
            // llvm-objdump names this place, which is not the one addressed. `list` adds the right one.
            [_, Operand::Imm(distance)] if inst.opcode == op::ADR => Some(address + 4 + distance as u64 / 4),
            _ => word_address(inst, address),
        }
    }

    fn list(&self, line: &Line, printer: &mut Printer) {
        let Ok((inst, text)) = line.decoded else { return line.print(2, printer) };
        if inst.opcode == op::LDR_PC {
            line.print_margin(2, printer);
            printer.text(text);
        } else {
            line.print(2, printer);
        }
        if let Some(address) = word_address(inst, line.address) {
            printer.pad_to(56).comment(format_args!("{address:#x}"));
        }
        if let (op::LDR_PC, Some((_, Some(name)))) = (inst.opcode, &line.target) {
            printer.display(format_args!(" <{name}>"));
        }
    }

    fn relocation_name(&self, kind: RelocationType) -> Option<&'static str> {
        elf::relocation_name(kind)
    }
}

#[cfg(all(test, feature = "oracles"))]
#[test]
fn encodings_agree_with_llvm() {
    // LLVM also decodes some instructions of other profiles.
    let is_excused = |text: &str| ["cps", "setend"].iter().any(|foreign| text.starts_with(foreign));
    crate::mc::round_trip::check_against_llvm(
        crate::targets::machine("thumbv6m").unwrap(),
        "-triple=thumbv6m",
        is_excused,
    );
}
