//! What the RISC-V ELF ABI says about objects.

use object::elf::*;

use super::Abi;
use super::feature::{RELAX, RV64, ZCA, ZCMP};
use super::modifier::{DTPREL, PLT_PCREL};
use super::reg;
use crate::mc::{AttributeSection, Dwarf, Elf, ElfFile, Features, LinkerRelaxation, Modifier, RegisterRun};

pub(super) const STACK_ALIGN_TAG: u32 = 4;
pub(super) const ARCH_TAG: u32 = 5;

fn abi_flags(abi: Abi) -> u32 {
    match abi {
        Abi::Soft => EF_RISCV_FLOAT_ABI_SOFT.0,
        Abi::Embedded => EF_RISCV_RVE.0,
        Abi::Single => EF_RISCV_FLOAT_ABI_SINGLE.0,
        Abi::Double => EF_RISCV_FLOAT_ABI_DOUBLE.0,
    }
}

/// The ABI of a file, the extension that this needs, and whether its pushes and pops have taken the place of Zcd.
pub(super) fn features_of(file: &ElfFile) -> Features {
    let flags = file.flags & (EF_RISCV_FLOAT_ABI | EF_RISCV_RVE.0);
    let abi = Abi::ALL.into_iter().find(|&abi| abi_flags(abi) == flags).unwrap_or(Abi::Soft);
    let names_zcmp = |attributes: &[u8]| attributes.windows(5).any(|word| word == b"_zcmp");
    let pushes = if file.contents_of(SHT_RISCV_ATTRIBUTES).any(names_zcmp) { ZCMP } else { Features::NONE };
    abi.chosen_in(pushes)
}

pub(super) static ELF: Elf = Elf {
    machine: EM_RISCV,
    os_abi: (ELFOSABI_NONE, 0),
    is_64: |features| features.contains(RV64),
    flags: |features| abi_flags(Abi::of(features)) | if features.contains(ZCA) { EF_RISCV_RVC.0 } else { 0 },
    explicit_addends: true,
    function_bit: 0,
    code_mapping: Some("$x"),
    data_relocation: |size, modifier, is_relative| match (size, modifier, is_relative) {
        (4, Modifier::NONE, false) => Some(R_RISCV_32),
        (8, Modifier::NONE, false) => Some(R_RISCV_64),
        (4, Modifier::NONE, true) => Some(R_RISCV_32_PCREL),
        (4, DTPREL, false) => Some(R_RISCV_TLS_DTPREL32),
        (8, DTPREL, false) => Some(R_RISCV_TLS_DTPREL64),
        (4, PLT_PCREL, false) => Some(R_RISCV_PLT32),
        _ => None,
    },
    attributes: Some(AttributeSection {
        directive: ".attribute",
        name: ".riscv.attributes",
        kind: SHT_RISCV_ATTRIBUTES,
        vendor: "riscv",
    }),
    relaxation: Some(LinkerRelaxation {
        enabled_by: RELAX,
        marker: R_RISCV_RELAX,
        padding: R_RISCV_ALIGN,
        differences: [
            [R_RISCV_ADD8, R_RISCV_SUB8],
            [R_RISCV_ADD16, R_RISCV_SUB16],
            [R_RISCV_ADD32, R_RISCV_SUB32],
            [R_RISCV_ADD64, R_RISCV_SUB64],
        ],
        uleb128_difference: [R_RISCV_SET_ULEB128, R_RISCV_SUB_ULEB128],
        advances: [
            [R_RISCV_SET6, R_RISCV_SUB6],
            [R_RISCV_SET8, R_RISCV_SUB8],
            [R_RISCV_SET16, R_RISCV_SUB16],
            [R_RISCV_SET32, R_RISCV_SUB32],
        ],
    }),
};

pub(super) static DWARF: Dwarf = Dwarf {
    registers: &[
        RegisterRun { first: reg::ZERO, count: 32, first_number: 0, names: &reg::NAMES },
        RegisterRun { first: reg::FT0, count: 32, first_number: 32, names: &reg::FLOAT_NAMES },
    ],
    other_registers: &[("v", 32, 96), ("vlenb", 1, 0x1c22)],
    stack_pointer: reg::SP,
    return_address: reg::RA,
    extensions: &[],
    // As llc has it: neither llvm-mc nor lld knows `.dtprelword`'s relocation, and lld makes an offset of a plain one.
    thread_local_offset: Some(Modifier::NONE),
};
