//! The fixups of each kind of symbolic operand.

use object::elf::*;

use super::modifier::*;
use crate::mc::{Fixup, Modifier};
use crate::support::bits::sign_extend;

const fn distance(name: &'static str, relocation: RelocationType) -> Fixup {
    Fixup::new(Modifier::NONE, name, relocation).relative(|target, here| target.wrapping_sub(here))
}

/// What an `addi` adds to [`upper`] to make `value`.
pub(super) fn lower(value: i64) -> i64 {
    sign_extend(value as u64, 12)
}

pub(super) fn upper(value: i64) -> i64 {
    value.wrapping_add(0x800) >> 12 & 0xfffff
}

pub(super) static LOAD_LOW: [Fixup; 3] = [
    Fixup::new(LO, "fixup_riscv_lo12_i", R_RISCV_LO12_I).absolute(|value, _| lower(value)).shrinking(),
    Fixup::new(PCREL_LO, "fixup_riscv_pcrel_lo12_i", R_RISCV_PCREL_LO12_I).shrinking(),
    Fixup::new(TPREL_LO, "fixup_riscv_tprel_lo12_i", R_RISCV_TPREL_LO12_I).shrinking().thread_local(),
];

pub(super) static STORE_LOW: [Fixup; 3] = [
    Fixup::new(LO, "fixup_riscv_lo12_s", R_RISCV_LO12_S).absolute(|value, _| lower(value)).shrinking(),
    Fixup::new(PCREL_LO, "fixup_riscv_pcrel_lo12_s", R_RISCV_PCREL_LO12_S).shrinking(),
    Fixup::new(TPREL_LO, "fixup_riscv_tprel_lo12_s", R_RISCV_TPREL_LO12_S).shrinking().thread_local(),
];

pub(super) static UPPER: [Fixup; 2] = [
    Fixup::new(HI, "fixup_riscv_hi20", R_RISCV_HI20).absolute(|value, _| upper(value)).shrinking(),
    Fixup::new(TPREL_HI, "fixup_riscv_tprel_hi20", R_RISCV_TPREL_HI20).shrinking().thread_local(),
];

/// The linker finds the target of a `%pcrel_lo` in these relocations, so layout leaves even a known distance to it.
pub(super) static PC_UPPER: [Fixup; 4] = [
    Fixup::new(PCREL_HI, "fixup_riscv_pcrel_hi20", R_RISCV_PCREL_HI20).shrinking(),
    Fixup::new(GOT_PCREL_HI, "fixup_riscv_got_hi20", R_RISCV_GOT_HI20).shrinking(),
    Fixup::new(TLS_IE_PCREL_HI, "fixup_riscv_tls_got_hi20", R_RISCV_TLS_GOT_HI20).thread_local(),
    Fixup::new(TLS_GD_PCREL_HI, "fixup_riscv_tls_gd_hi20", R_RISCV_TLS_GD_HI20).thread_local(),
];

pub(super) static THREAD_POINTER: [Fixup; 1] =
    [Fixup::new(TPREL_ADD, "fixup_riscv_tprel_add", R_RISCV_TPREL_ADD).shrinking().thread_local()];

const CONDITIONAL: Fixup = distance("fixup_riscv_branch", R_RISCV_BRANCH).shunning_registers();
const SHORT_CONDITIONAL: Fixup = distance("fixup_riscv_rvc_branch", R_RISCV_RVC_BRANCH).shunning_registers();
const SHORT: Fixup = distance("fixup_riscv_rvc_jump", R_RISCV_RVC_JUMP).shunning_registers();

pub(super) static BRANCH: [Fixup; 1] = [CONDITIONAL.widening()];
pub(super) static JUMP: [Fixup; 1] = [distance("fixup_riscv_jal", R_RISCV_JAL)];
pub(super) static SHORT_BRANCH: [Fixup; 1] = [SHORT_CONDITIONAL.widening()];
pub(super) static SHORT_JUMP: [Fixup; 1] = [SHORT.widening()];

/// Those of `.insn`, whose instructions have no longer form.
pub(super) static FIXED_BRANCH: [Fixup; 1] = [CONDITIONAL];
pub(super) static FIXED_SHORT_BRANCH: [Fixup; 1] = [SHORT_CONDITIONAL];
pub(super) static FIXED_SHORT_JUMP: [Fixup; 1] = [SHORT];

/// The `jalr` sign-extends the low 12 bits, so the upper 20 make up for that.
pub(super) static CALL: [Fixup; 1] = [Fixup::new(Modifier::NONE, "fixup_riscv_call_plt", R_RISCV_CALL_PLT)
    .relative(|target, here| {
        let distance = target.wrapping_sub(here);
        distance.wrapping_add((distance & 0x800) << 1)
    })
    .with_idle_operator()
    .shrinking()];
