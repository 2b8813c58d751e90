//! What the simulator needs to link and run Thumb1 code.

use object::elf::*;

use crate::hooks::Field::{Data, Nothing};
use crate::hooks::Origin::{Place, Table, ThreadPointer};
use crate::hooks::Referent::{AddressEntry, ModuleEntry, OffsetEntry};
use crate::hooks::{Relocation, Simulator};
use crate::mc::Features;

pub(in crate::targets) static SIMULATOR: Simulator = Simulator {
    traps_misaligned: true,
    thread_control_size: 8,
    module_offset_bias: Some(0),
    long_double_bits: 64,
    relocations: RELOCATIONS,
    runtime,
    ..Simulator::plain(&super::BACKEND)
};

const RELOCATIONS: &[Relocation] = &[
    Relocation::new(R_ARM_V4BX, Nothing),
    Relocation::new(R_ARM_TARGET1, Data(32)),
    Relocation::new(R_ARM_TARGET2, Data(32)).from(Place),
    Relocation::new(R_ARM_PREL31, Data(31)).from(Place),
    Relocation::new(R_ARM_GOTPC, Data(32)).from(Place),
    Relocation::new(R_ARM_GOTOFF, Data(32)).from(Table),
    Relocation::new(R_ARM_GOT32, Data(32)).of(AddressEntry).from(Table),
    Relocation::new(R_ARM_GOT_PREL, Data(32)).of(AddressEntry).from(Place),
    Relocation::new(R_ARM_TLS_LE32, Data(32)).from(ThreadPointer),
    Relocation::new(R_ARM_TLS_IE32, Data(32)).of(OffsetEntry).from(Place),
    Relocation::new(R_ARM_TLS_GD32, Data(32)).of(ModuleEntry).from(Place),
];

/// The helpers that other compilers call. Those that ours calls follow from its calling convention.
fn runtime(name: &str, _: Features) -> Option<String> {
    let calling = |other: &str| format!("push {{r4, lr}}\nbl {other}\npop {{r4, pc}}");
    // A table of halved distances follows the call, and `r0` is the index. Only `lr` and the flags change.
    let short_case = |scale: u8, load: &str| {
        format!(
            "push {{r0, r1}}\nmov r1, lr\nsubs r1, #1\nlsls r0, r0, #{scale}\n{load} r1, [r1, r0]\n\
             lsls r1, r1, #1\nadd lr, r1\npop {{r0, r1}}\nbx lr"
        )
    };
    Some(match name {
        "__aeabi_h2f" => calling("__extendhfsf2"),
        "__aeabi_f2h" => calling("__truncsfhf2"),
        "__gnu_thumb1_case_uqi" => short_case(0, "ldrb"),
        "__gnu_thumb1_case_sqi" => short_case(0, "ldrsb"),
        "__gnu_thumb1_case_uhi" => short_case(1, "ldrh"),
        "__gnu_thumb1_case_shi" => short_case(1, "ldrsh"),
        // This table is aligned, and holds whole distances.
        "__gnu_thumb1_case_si" => "push {r0, r1}\nmov r1, lr\nadds r1, #2\nlsrs r1, r1, #2\nlsls r1, r1, #2\n\
            lsls r0, r0, #2\nldr r0, [r1, r0]\nadds r0, r0, r1\nmov lr, r0\npop {r0, r1}\nmov pc, lr"
            .into(),
        _ => return None,
    })
}
