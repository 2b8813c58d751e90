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

#[cfg(all(test, feature = "oracles"))]
mod tests {
    use crate::mc::PhysReg;
    use crate::simulate::oracle::{Guest, check_meanings};

    const PRELUDE: &str = r#"
        enum { READ = 3, WRITE = 4, EXIT = 1, SIGALTSTACK = 186, SIGACTION = 174 };
        static long system_call(long number, long a, long b, long c, long d) {
          register long r7 asm("r7") = number, r0 asm("r0") = a, r1 asm("r1") = b, r2 asm("r2") = c, r3 asm("r3") = d;
          asm volatile("svc 0" : "+r"(r0) : "r"(r7), "r"(r1), "r"(r2), "r"(r3) : "memory");
          return r0;
        }"#;

    #[test]
    fn meanings_agree_with_qemu() {
        let guest = Guest {
            machine: crate::targets::machine("thumbv6m").unwrap(),
            clang_flags: "--target=armv7a-linux-gnueabi -mfloat-abi=soft",
            // qemu-user cannot start a Cortex-M0. This core has the same instructions, among others.
            qemu: "qemu-arm -cpu cortex-a15",
            prelude: PRELUDE,
            filler: 0xdede,
            registers: (0..15).map(|number| (PhysReg(number), 32 + 4 * usize::from(number), 4)).collect(),
            pc_offset: 92,
            flags_offset: Some(96),
            mode_bit: 1 << 5,
            traps_misaligned: super::SIMULATOR.traps_misaligned,
            lead_in: |_, _| None,
            errs: |_, _| false,
            rare_fields: &[],
        };
        check_meanings(&[guest], &[]);
    }
}
