//! What the simulator needs to link and run AArch64 code.

use object::elf::*;

use super::isa::reg::TPIDR;
use crate::hooks::Field::{Bits, Data, Like, Nothing, Rewritten};
use crate::hooks::Origin::{Place, ThreadPointer};
use crate::hooks::Referent::{AddressEntry, DescriptorEntry, OffsetEntry};
use crate::hooks::{Field, Relocation, Simulator};
use crate::mc::Features;

pub(in crate::targets) static SIMULATOR: Simulator = Simulator {
    thread_pointer: Some(TPIDR),
    thread_control_size: 16,
    relocations: RELOCATIONS,
    entries_hold_addends: true,
    runtime,
    ..Simulator::plain(&super::BACKEND)
};

const PAGE: Field = Like(R_AARCH64_ADR_PREL_PG_HI21);
const ADD: Field = Like(R_AARCH64_ADD_ABS_LO12_NC);
const LOAD: Field = Like(R_AARCH64_LDST64_ABS_LO12_NC);
const LITERAL: Field = Like(R_AARCH64_LD_PREL_LO19);

/// The operand of `movz` or `movk`.
const fn halfword(index: u32) -> Field {
    Bits { from: 16 * index, count: 16, at: 5 }
}

/// The operand of a `movz`, which becomes a `movn` for a negative value. A `movk` stays what it is.
fn signed_halfword<const INDEX: u32>(instruction: u32, value: i64) -> Option<u32> {
    const IS_MOVK: u32 = 1 << 29;
    const IS_NOT_MOVN: u32 = 1 << 30;
    let (opcode, bits) = match value >> (16 * INDEX) {
        bits if instruction & IS_MOVK != 0 => (IS_NOT_MOVN, bits & 0xffff),
        bits @ 0.. => (IS_NOT_MOVN, bits),
        bits => (0, !bits),
    };
    Some(instruction & !(IS_NOT_MOVN | 0xffff << 5) | opcode | u32::from(u16::try_from(bits).ok()?) << 5)
}

const fn thread_offset(kind: RelocationType, field: Field) -> Relocation {
    Relocation::new(kind, field).from(ThreadPointer)
}

const RELOCATIONS: &[Relocation] = &[
    Relocation::new(R_AARCH64_PLT32, Data(32)).from(Place),
    Relocation::new(R_AARCH64_GOTPCREL32, Data(32)).of(AddressEntry).from(Place),
    Relocation::new(R_AARCH64_ADR_GOT_PAGE, PAGE).of(AddressEntry),
    Relocation::new(R_AARCH64_LD64_GOT_LO12_NC, LOAD).of(AddressEntry),
    Relocation::new(R_AARCH64_GOT_LD_PREL19, LITERAL).of(AddressEntry),
    Relocation::new(R_AARCH64_MOVW_SABS_G0, Rewritten(signed_halfword::<0>)),
    Relocation::new(R_AARCH64_MOVW_SABS_G1, Rewritten(signed_halfword::<1>)),
    Relocation::new(R_AARCH64_MOVW_SABS_G2, Rewritten(signed_halfword::<2>)),
    Relocation::new(R_AARCH64_MOVW_PREL_G0, Rewritten(signed_halfword::<0>)).from(Place),
    Relocation::new(R_AARCH64_MOVW_PREL_G1, Rewritten(signed_halfword::<1>)).from(Place),
    Relocation::new(R_AARCH64_MOVW_PREL_G2, Rewritten(signed_halfword::<2>)).from(Place),
    Relocation::new(R_AARCH64_MOVW_PREL_G3, Rewritten(signed_halfword::<3>)).from(Place),
    Relocation::new(R_AARCH64_MOVW_PREL_G0_NC, halfword(0)).from(Place),
    Relocation::new(R_AARCH64_MOVW_PREL_G1_NC, halfword(1)).from(Place),
    Relocation::new(R_AARCH64_MOVW_PREL_G2_NC, halfword(2)).from(Place),
    thread_offset(R_AARCH64_TLSLE_MOVW_TPREL_G0, Rewritten(signed_halfword::<0>)),
    thread_offset(R_AARCH64_TLSLE_MOVW_TPREL_G1, Rewritten(signed_halfword::<1>)),
    thread_offset(R_AARCH64_TLSLE_MOVW_TPREL_G2, Rewritten(signed_halfword::<2>)),
    thread_offset(R_AARCH64_TLSLE_MOVW_TPREL_G0_NC, halfword(0)),
    thread_offset(R_AARCH64_TLSLE_MOVW_TPREL_G1_NC, halfword(1)),
    Relocation::new(R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21, PAGE).of(OffsetEntry),
    Relocation::new(R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC, LOAD).of(OffsetEntry),
    Relocation::new(R_AARCH64_TLSIE_LD_GOTTPREL_PREL19, LITERAL).of(OffsetEntry),
    Relocation::new(R_AARCH64_TLSDESC_ADR_PAGE21, PAGE).of(DescriptorEntry),
    Relocation::new(R_AARCH64_TLSDESC_LD64_LO12, LOAD).of(DescriptorEntry),
    Relocation::new(R_AARCH64_TLSDESC_ADD_LO12, ADD).of(DescriptorEntry),
    Relocation::new(R_AARCH64_TLSDESC_CALL, Nothing),
    thread_offset(R_AARCH64_TLSLE_ADD_TPREL_HI12, Bits { from: 12, count: 12, at: 10 }),
    thread_offset(R_AARCH64_TLSLE_ADD_TPREL_LO12, ADD),
    thread_offset(R_AARCH64_TLSLE_ADD_TPREL_LO12_NC, ADD),
    thread_offset(R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC, Like(R_AARCH64_LDST8_ABS_LO12_NC)),
    thread_offset(R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC, Like(R_AARCH64_LDST16_ABS_LO12_NC)),
    thread_offset(R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC, Like(R_AARCH64_LDST32_ABS_LO12_NC)),
    thread_offset(R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC, LOAD),
    thread_offset(R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC, Like(R_AARCH64_LDST128_ABS_LO12_NC)),
];

/// The routines of `-moutline-atomics`, such as `__aarch64_ldadd4_acq`. With one thread, plain accesses will do.
fn runtime(name: &str, _: Features) -> Option<String> {
    let (stem, _ordering) = name.strip_prefix("__aarch64_")?.split_once('_')?;
    let (operation, size) = stem.split_at(stem.find(|letter: char| letter.is_ascii_digit())?);
    if (operation, size) == ("cas", "16") {
        let compare = "ldp x16, x17, [x4]\ncmp x16, x0\nccmp x17, x1, #0, eq\nb.ne 1f";
        return Some(format!("{compare}\nstp x2, x3, [x4]\n1: mov x0, x16\nmov x1, x17\nret"));
    }
    let sizes = [("1", "b", 'w', ", uxtb"), ("2", "h", 'w', ", uxth"), ("4", "", 'w', ""), ("8", "", 'x', "")];
    let (_, suffix, r, extension) = sizes.into_iter().find(|entry| entry.0 == size)?;
    let combining = |mnemonic: &str| ("x1", format!("{mnemonic} {r}17, {r}16, {r}0"));
    let (address, new) = match operation {
        "cas" => ("x2", format!("cmp {r}16, {r}0{extension}\ncsel {r}17, {r}1, {r}16, eq")),
        "swp" => ("x1", format!("mov {r}17, {r}0")),
        "ldadd" => combining("add"),
        "ldclr" => combining("bic"),
        "ldeor" => combining("eor"),
        "ldset" => combining("orr"),
        _ => return None,
    };
    Some(format!("ldr{suffix} {r}16, [{address}]\n{new}\nstr{suffix} {r}17, [{address}]\nmov {r}0, {r}16\nret"))
}

#[cfg(all(test, feature = "oracles"))]
mod tests {
    use super::super::isa::THREAD_POINTER;
    use super::super::isa::reg::{SP, TPIDR, v, x};
    use crate::simulate::oracle::{Guest, check_meanings};

    const PRELUDE: &str = r#"
        enum { READ = 63, WRITE = 64, EXIT = 93, SIGALTSTACK = 132, SIGACTION = 134 };
        static long system_call(long number, long a, long b, long c, long d) {
          register long x8 asm("x8") = number, x0 asm("x0") = a, x1 asm("x1") = b, x2 asm("x2") = c, x3 asm("x3") = d;
          asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
          return x0;
        }
        #define SAVE(place) asm volatile("mrs %0, tpidr_el0" : "=r"(place))
        #define RESTORE(place) asm volatile("msr tpidr_el0, %0" : : "r"(place))"#;

    #[test]
    fn meanings_agree_with_qemu() {
        let integers = (0..31).map(|number| (x(number), 184 + 8 * usize::from(number), 8));
        let floats = (0..32).map(|number| (v(number), 480 + 16 * usize::from(number), 16));
        let guest = Guest {
            machine: crate::targets::machine("aarch64").unwrap().with_listed_features(),
            clang_flags: "--target=aarch64-linux",
            qemu: "qemu-aarch64 -cpu cortex-a76",
            prelude: PRELUDE,
            filler: 0,
            registers: integers.chain(floats).chain([(SP, 432, 8), (TPIDR, 0, 8)]).collect(),
            pc_offset: 440,
            flags_offset: Some(448),
            mode_bit: 0,
            traps_misaligned: false,
            // An exclusive store succeeds after an exclusive load, of its size and address, to the zero register.
            lead_in: |name, bits| name.starts_with("STX").then_some(bits & 0xc020_03e0 | 0x085f_7c1f),
            errs: |_, _| false,
            rare_fields: &[THREAD_POINTER as u64],
        };
        check_meanings(&[guest], &[("TLS_MARK", "it only marks a call for the linker, and has no encoding")]);
    }
}
