//! The A64 instruction set: rows, registers, aliases and ELF details.

mod accesses;
mod address_parts;
mod aliases;
mod architecture;
pub(crate) mod bitmask;
mod codecs;
mod conversions;
pub(crate) mod dwarf;
pub(crate) mod feature;
pub(crate) mod fixup;
pub(crate) mod op;
mod operands;
mod parse;
pub(crate) mod reg;
mod system;
pub(crate) mod system_registers;

pub(crate) use accesses::Access;
pub(crate) use codecs::small_float;
pub(crate) use conversions::{halfword, split};
use feature::{FLOAT, INSTRUCTIONS, NEON};
use object::elf::*;
pub(crate) use operands::COMMON;
pub(crate) use system_registers::THREAD_POINTER;

use crate::mc::{
    Description, Dialect, Dwarf, Elf, Features, Forms, Inst, Isa, Modifier, Opcode, Parsed, Parser, Table,
};

pub(crate) static TABLE: Table =
    Table::new(&op::ROWS, &reg::SPELLINGS, feature::FEATURES).with_meanings(&op::DEFINITIONS, Some(reg::ZR), None);
static FORMS: Forms = Forms::new(&TABLE, &aliases::ALIASES, &[]);

static DESCRIPTION: Description = Description {
    llvm_name: "aarch64",
    architectures: &[("aarch64", FLOAT.union(NEON)), ("arm64", FLOAT.union(NEON))],
    cpus: &[
        ("cortex-a35", ""),
        ("cortex-a53", ""),
        ("cortex-a57", ""),
        ("cortex-a72", ""),
        ("cortex-a73", ""),
        ("cortex-a55", "+v8.2a"),
        ("cortex-a76", "+v8.2a"),
        ("cortex-a78", "+v8.2a"),
        ("neoverse-n1", "+v8.2a"),
        ("neoverse-n2", "+v8.2a"),
        ("neoverse-v1", "+v8.2a"),
        ("neoverse-v2", "+v8.2a"),
    ],
    dialect: Dialect {
        comment: "//",
        mnemonic_gap: '\t',
        distance_prefix: "#",
        type_prefix: '@',
        data: [".byte", ".hword", ".word", ".xword"],
        modifiers: fixup::SPELLINGS,
    },
    elf: Some(&ELF),
    format_name: "littleaarch64",
};

static ELF: Elf = Elf {
    machine: EM_AARCH64,
    os_abi: (ELFOSABI_NONE, 0),
    is_64: |_| true,
    flags: |_| 0,
    explicit_addends: true,
    function_bit: 0,
    code_mapping: Some("$x"),
    data_relocation: |size, modifier, is_relative| match (size, modifier, is_relative) {
        (2, Modifier::NONE, false) => Some(R_AARCH64_ABS16),
        (4, Modifier::NONE, false) => Some(R_AARCH64_ABS32),
        (8, Modifier::NONE, false) => Some(R_AARCH64_ABS64),
        (2, Modifier::NONE, true) => Some(R_AARCH64_PREL16),
        (4, Modifier::NONE, true) => Some(R_AARCH64_PREL32),
        (4, fixup::PLT, true) => Some(R_AARCH64_PLT32),
        (8, Modifier::NONE, true) => Some(R_AARCH64_PREL64),
        _ => None,
    },
    attributes: None,
    relaxation: None,
};

/// Of a row for 32 bits and one for 64, the one that takes `bits`.
pub(crate) fn sized([narrow, wide]: [Opcode; 2], bits: u32) -> Opcode {
    if bits > 32 { wide } else { narrow }
}

pub(crate) struct InstructionSet;

impl Isa for InstructionSet {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn forms(&self) -> &'static Forms {
        &FORMS
    }

    fn feature_directives(&self, from: Features, to: Features) -> Vec<String> {
        architecture::directives(from, to)
    }

    fn is_register(&self, word: &str) -> bool {
        reg::is_name(word)
    }

    fn relocates_by_section(&self, kind: RelocationType) -> bool {
        !matches!(kind, R_AARCH64_ADR_GOT_PAGE | R_AARCH64_LD64_GOT_LO12_NC)
    }

    fn pad(&self, padding: &mut [u8]) {
        padding.as_rchunks_mut().1.fill(0xd503_201f_u32.to_le_bytes());
    }

    fn check(&self, inst: &Inst, _: Features) -> Result<(), String> {
        parse::check(inst)
    }

    fn pseudo_instruction(&self, mnemonic: &str, parser: &mut Parser) -> Option<Parsed<()>> {
        parse::pseudo_instruction(mnemonic, parser)
    }

    fn directive(&self, name: &str, parser: &mut Parser) -> Option<Parsed<()>> {
        parse::directive(name, parser)
    }

    fn dwarf(&self) -> Option<&'static Dwarf> {
        Some(&dwarf::DWARF)
    }

    fn listed_features(&self) -> Features {
        INSTRUCTIONS
    }

    fn relocation_name(&self, kind: RelocationType) -> Option<&'static str> {
        NAMES_R_AARCH64.name(kind)
    }
}

#[cfg(all(test, feature = "oracles"))]
mod tests {
    #[test]
    fn encodings_agree_with_llvm() {
        let mut machine = crate::targets::machine("aarch64").unwrap();
        machine.features = machine.features | super::feature::LSE;
        // LLVM has names for more hints and system registers, and decodes an access that overwrites its own operand.
        let is_excused = |text: &str| {
            let numbers: Vec<_> =
                text.split([' ', ',', '[', ']']).filter_map(|word| word.strip_prefix(['w', 'x'])).collect();
            let writes_back = text.ends_with('!') || text.contains("], #");
            let is_status = text.starts_with("st") && text.split(' ').next().is_some_and(|name| name.contains('x'));
            text.starts_with("hint")
                || is_status && numbers[1..].contains(&numbers[0])
                || text.contains("_C")
                || writes_back && matches!(numbers[..], [value, base] if value == base)
        };
        crate::mc::round_trip::check_against_llvm(machine, "-triple=aarch64 -mattr=+v8a,+lse", is_excused);
    }
}
