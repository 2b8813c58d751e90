//! The relocation operators, and the fixups of each kind of symbolic operand.

use object::elf::*;

use super::address_parts;
use crate::mc::{Fixup, Modifier, Spellings};

pub(crate) const LO12: Modifier = Modifier(1);
pub(crate) const GOT: Modifier = Modifier(2);
pub(crate) const GOT_LO12: Modifier = Modifier(3);
pub(crate) const TPREL_HI12: Modifier = Modifier(4);
pub(crate) const TPREL_LO12: Modifier = Modifier(5);
pub(crate) const TPREL_LO12_NC: Modifier = Modifier(6);
pub(crate) const GOTTPREL: Modifier = Modifier(7);
pub(crate) const GOTTPREL_LO12: Modifier = Modifier(8);
pub(crate) const TLSDESC: Modifier = Modifier(9);
pub(crate) const TLSDESC_LO12: Modifier = Modifier(10);
pub(crate) const PLT: Modifier = Modifier(11);

const OWN_SPELLINGS: Spellings = &[
    (LO12, ":lo12:", ""),
    (GOT, ":got:", ""),
    (GOT_LO12, ":got_lo12:", ""),
    (TPREL_HI12, ":tprel_hi12:", ""),
    (TPREL_LO12, ":tprel_lo12:", ""),
    (TPREL_LO12_NC, ":tprel_lo12_nc:", ""),
    (GOTTPREL, ":gottprel:", ""),
    (GOTTPREL_LO12, ":gottprel_lo12:", ""),
    (TLSDESC, ":tlsdesc:", ""),
    (TLSDESC_LO12, ":tlsdesc_lo12:", ""),
    (PLT, "", "@PLT"),
    (Modifier::NONE, ":pg_hi21:", ""),
];

pub(super) const SPELLINGS: Spellings = &{
    let (mut all, mut index) = ([OWN_SPELLINGS[0]; OWN_SPELLINGS.len() + address_parts::COUNT], 0);
    while index < all.len() {
        all[index] = match index.checked_sub(OWN_SPELLINGS.len()) {
            Some(part) => address_parts::spelling(part),
            None => OWN_SPELLINGS[index],
        };
        index += 1;
    }
    all
};

const fn relative(name: &'static str, relocation: RelocationType) -> Fixup {
    Fixup::new(Modifier::NONE, name, relocation).relative(|target, here| target.wrapping_sub(here))
}

const fn distance(name: &'static str, relocation: RelocationType) -> [Fixup; 1] {
    [relative(name, relocation).shunning_registers()]
}

const fn page(modifier: Modifier, relocation: RelocationType) -> Fixup {
    Fixup::new(modifier, "fixup_aarch64_pcrel_adrp_imm21", relocation)
        .valued(|target, here| (target & !0xfff).wrapping_sub(here & !0xfff))
}

const fn low(name: &'static str, relocation: RelocationType) -> Fixup {
    Fixup::new(LO12, name, relocation).absolute(|value, _| value & 0xfff)
}

pub(super) static JUMP: [Fixup; 1] = distance("fixup_aarch64_pcrel_branch26", R_AARCH64_JUMP26);
pub(super) static CALL: [Fixup; 1] = distance("fixup_aarch64_pcrel_call26", R_AARCH64_CALL26);
pub(super) static BRANCH: [Fixup; 1] = distance("fixup_aarch64_pcrel_branch19", R_AARCH64_CONDBR19);
pub(super) static BIT_BRANCH: [Fixup; 1] = distance("fixup_aarch64_pcrel_branch14", R_AARCH64_TSTBR14);
pub(super) static LITERAL: [Fixup; 1] = distance("fixup_aarch64_ldr_pcrel_imm19", R_AARCH64_LD_PREL_LO19);
pub(super) static NEARBY: [Fixup; 1] = [relative("fixup_aarch64_pcrel_adr_imm21", R_AARCH64_ADR_PREL_LO21)];

pub(super) static PAGE: [Fixup; 4] = [
    page(Modifier::NONE, R_AARCH64_ADR_PREL_PG_HI21).with_idle_operator(),
    page(GOT, R_AARCH64_ADR_GOT_PAGE),
    page(GOTTPREL, R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21).thread_local(),
    page(TLSDESC, R_AARCH64_TLSDESC_ADR_PAGE21).thread_local(),
];

const ADD_NAME: &str = "fixup_aarch64_add_imm12";

const HIGH: Fixup = Fixup::new(TPREL_HI12, ADD_NAME, R_AARCH64_TLSLE_ADD_TPREL_HI12).thread_local();
pub(super) static ADD_HIGH: [Fixup; 1] = [HIGH];

pub(super) static ADD: [Fixup; 5] = [
    low(ADD_NAME, R_AARCH64_ADD_ABS_LO12_NC),
    HIGH,
    Fixup::new(TPREL_LO12, ADD_NAME, R_AARCH64_TLSLE_ADD_TPREL_LO12).thread_local(),
    Fixup::new(TPREL_LO12_NC, ADD_NAME, R_AARCH64_TLSLE_ADD_TPREL_LO12_NC).thread_local(),
    Fixup::new(TLSDESC_LO12, ADD_NAME, R_AARCH64_TLSDESC_ADD_LO12).thread_local(),
];

const fn access(name: &'static str, absolute: RelocationType, thread_local: RelocationType) -> [Fixup; 2] {
    [low(name, absolute), Fixup::new(TPREL_LO12_NC, name, thread_local).thread_local()]
}

pub(super) static ACCESS_1: [Fixup; 2] =
    access("fixup_aarch64_ldst_imm12_scale1", R_AARCH64_LDST8_ABS_LO12_NC, R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC);
pub(super) static ACCESS_2: [Fixup; 2] =
    access("fixup_aarch64_ldst_imm12_scale2", R_AARCH64_LDST16_ABS_LO12_NC, R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC);
pub(super) static ACCESS_4: [Fixup; 2] =
    access("fixup_aarch64_ldst_imm12_scale4", R_AARCH64_LDST32_ABS_LO12_NC, R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC);
pub(super) static ACCESS_16: [Fixup; 2] =
    access("fixup_aarch64_ldst_imm12_scale16", R_AARCH64_LDST128_ABS_LO12_NC, R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC);

const ACCESS_8_NAME: &str = "fixup_aarch64_ldst_imm12_scale8";

pub(super) static ACCESS_8: [Fixup; 5] = [
    low(ACCESS_8_NAME, R_AARCH64_LDST64_ABS_LO12_NC),
    Fixup::new(GOT_LO12, ACCESS_8_NAME, R_AARCH64_LD64_GOT_LO12_NC),
    Fixup::new(TPREL_LO12_NC, ACCESS_8_NAME, R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC).thread_local(),
    Fixup::new(GOTTPREL_LO12, ACCESS_8_NAME, R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC).thread_local(),
    Fixup::new(TLSDESC_LO12, ACCESS_8_NAME, R_AARCH64_TLSDESC_LD64_LO12).thread_local(),
];

pub(super) static DESCRIPTOR_CALL: [Fixup; 1] =
    [Fixup::new(Modifier::NONE, "fixup_aarch64_tlsdesc_call", R_AARCH64_TLSDESC_CALL).thread_local()];
