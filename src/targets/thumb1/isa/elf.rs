//! What the Arm ELF ABI says about objects, and its relocation operators.

use object::elf::*;

use super::reg;
use crate::mc::{AttributeSection, Dwarf, Elf, Modifier, RegisterRun};

/// The distance to a symbol's entry in the global offset table.
pub(crate) const GOT_PREL: Modifier = Modifier(1);
/// A thread-local's offset from the thread pointer.
pub(crate) const TPOFF: Modifier = Modifier(2);
/// The distance to the entry that holds that offset.
pub(crate) const GOTTPOFF: Modifier = Modifier(3);
/// The distance to the argument for `__tls_get_addr`.
pub(crate) const TLSGD: Modifier = Modifier(4);
const TARGET1: Modifier = Modifier(5);
const GOT: Modifier = Modifier(6);
const GOTOFF: Modifier = Modifier(7);
/// In an exception table, the address of a type's description, in whichever form the platform has chosen.
pub(crate) const TARGET2: Modifier = Modifier(8);
/// A distance in 31 bits.
pub(super) const PREL31: Modifier = Modifier(9);
/// A thread-local's offset in its module's block.
pub(crate) const TLSLDO: Modifier = Modifier(10);

pub(super) const SPELLINGS: &[(Modifier, &str, &str)] = &[
    (GOT_PREL, "", "(GOT_PREL)"),
    (TPOFF, "", "(TPOFF)"),
    (GOTTPOFF, "", "(GOTTPOFF)"),
    (TLSGD, "", "(TLSGD)"),
    (TARGET1, "", "(target1)"),
    (GOT, "", "(GOT)"),
    (GOTOFF, "", "(GOTOFF)"),
    (TARGET2, "", "(target2)"),
    (PREL31, "", "(prel31)"),
    (TLSLDO, "", "(TLSLDO)"),
    (Modifier::NONE, "", "(PLT)"),
];

pub(super) const CPU_NAME_TAG: u32 = 5;

/// The build attributes of compiled code.
pub(super) const ATTRIBUTES: [(u32, u64); 10] = [
    (6, 12),          // ARMv6S-M,
    (7, b'M' as u64), // a microcontroller,
    (8, 0),           // with no Arm instructions
    (9, 1),           // and the first set of Thumb ones.
    (20, 1),          // Denormal numbers,
    (21, 1),          // exceptions
    (23, 3),          // and all other encodings are those of IEEE 754.
    (24, 1),          // Eight-byte alignment is needed,
    (25, 1),          // and is kept on the stack.
    (34, 0),          // No access is misaligned.
];

/// The build attributes from which a linker learns that objects disagree on the bytes of `wchar_t` or of a small enum.
pub(crate) fn type_sizes(wchar: Option<u64>, smallest_enum: Option<u64>) -> Vec<(u32, u64)> {
    const WCHAR_TAG: u32 = 18;
    const ENUM_TAG: u32 = 26;
    // 1 says that an enum is as small as its values allow, and 2 that it is at least an `int`.
    let enums = smallest_enum.map(|bytes| (ENUM_TAG, if bytes == 1 { 1 } else { 2 }));
    wchar.map(|bytes| (WCHAR_TAG, bytes)).into_iter().chain(enums).collect()
}

pub(super) static ELF: Elf = Elf {
    machine: EM_ARM,
    os_abi: (ELFOSABI_NONE, 0),
    is_64: |_| false,
    flags: |_| EF_ARM_EABI_VER5.0,
    explicit_addends: false,
    function_bit: 1,
    code_mapping: Some("$t"),
    data_relocation: |size, modifier, is_relative| match (size, modifier, is_relative) {
        (1, Modifier::NONE, false) => Some(R_ARM_ABS8),
        (2, Modifier::NONE, false) => Some(R_ARM_ABS16),
        (4, Modifier::NONE, false) => Some(R_ARM_ABS32),
        (4, Modifier::NONE, true) => Some(R_ARM_REL32),
        (4, GOT_PREL, false) => Some(R_ARM_GOT_PREL),
        (4, TPOFF, false) => Some(R_ARM_TLS_LE32),
        (4, GOTTPOFF, false) => Some(R_ARM_TLS_IE32),
        (4, TLSGD, false) => Some(R_ARM_TLS_GD32),
        (4, TARGET1, false) => Some(R_ARM_TARGET1),
        (4, GOT, false) => Some(R_ARM_GOT32),
        (4, GOTOFF, false) => Some(R_ARM_GOTOFF),
        (4, TARGET2, false) => Some(R_ARM_TARGET2),
        (4, PREL31, false) => Some(R_ARM_PREL31),
        (4, TLSLDO, false) => Some(R_ARM_TLS_LDO32),
        _ => None,
    },
    attributes: Some(AttributeSection {
        directive: ".eabi_attribute",
        name: ".ARM.attributes",
        kind: SHT_ARM_ATTRIBUTES,
        vendor: "aeabi",
    }),
    relaxation: None,
};

pub(super) static DWARF: Dwarf = Dwarf {
    registers: &[RegisterRun { first: reg::R0, count: 16, first_number: 0, names: &reg::NAMES }],
    other_registers: &[("d", 32, 256), ("ra_auth_code", 1, 143)],
    stack_pointer: reg::SP,
    return_address: reg::LR,
    extensions: &[],
    thread_local_offset: Some(TLSLDO),
};

/// LLVM's name, where the `object` crate has an older one.
pub(super) fn relocation_name(kind: RelocationType) -> Option<&'static str> {
    match kind {
        R_ARM_THM_PC22 => Some("R_ARM_THM_CALL"),
        R_ARM_THM_PC11 => Some("R_ARM_THM_JUMP11"),
        R_ARM_THM_PC9 => Some("R_ARM_THM_JUMP8"),
        R_ARM_GOT32 => Some("R_ARM_GOT_BREL"),
        R_ARM_GOTOFF => Some("R_ARM_GOTOFF32"),
        _ => NAMES_R_ARM.name(kind),
    }
}
