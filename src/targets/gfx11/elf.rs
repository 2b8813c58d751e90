//! What the AMDGPU ELF ABI says about objects and relocations.

use object::elf::{EM_AMDGPU, OsAbi, RelocationType};

use crate::mc::{Elf, Fixup, Modifier};

const HSA_CODE_OBJECT_6: (OsAbi, u8) = (OsAbi(64), 4);
const GFX1100: u32 = 0x41;

macro_rules! relocations {
    ($($name:ident = $number:literal),*) => {
        $(const $name: RelocationType = RelocationType($number);)*

        pub(super) fn relocation_name(kind: RelocationType) -> Option<&'static str> {
            match kind.0 {
                $($number => Some(concat!("R_AMDGPU_", stringify!($name))),)*
                _ => None,
            }
        }
    };
}

relocations! {
    ABS32_LO = 1, ABS32_HI = 2, ABS64 = 3, REL32 = 4, REL64 = 5, ABS32 = 6, GOTPCREL = 7, GOTPCREL32_LO = 8,
    GOTPCREL32_HI = 9, REL32_LO = 10, REL32_HI = 11, REL16 = 14
}

/// Each operator is numbered as its relocation is.
macro_rules! operators {
    ($($spelling:literal $relocation:ident $fixup:literal;)*) => {
        pub(super) const SPELLINGS: &[(Modifier, &str, &str)] = &[$((Modifier($relocation.0 as u8), "", $spelling)),*];

        pub(super) static LITERAL_FIXUPS: &[Fixup] = &[
            Fixup::unrelocated(Modifier::CONSTANT, "FK_Data_4").absolute(|value, _| value),
            $(Fixup::new(Modifier($relocation.0 as u8), $fixup, $relocation)),*
        ];
    };
}

operators! {
    "@abs32@lo"       ABS32_LO       "FK_Data_4";
    "@abs32@hi"       ABS32_HI       "FK_Data_4";
    "@rel32@lo"       REL32_LO       "FK_PCRel_4";
    "@rel32@hi"       REL32_HI       "FK_PCRel_4";
    "@gotpcrel32@lo"  GOTPCREL32_LO  "FK_PCRel_4";
    "@gotpcrel32@hi"  GOTPCREL32_HI  "FK_PCRel_4";
    "@gotpcrel"       GOTPCREL       "FK_PCRel_4";
}

/// A branch counts words from the next instruction.
pub(super) static BRANCH_FIXUPS: &[Fixup] =
    &[Fixup::new(Modifier::NONE, "fixup_si_sopp_br", REL16)
        .relative(|target, place| target.wrapping_sub(place + 4) >> 2)];

pub(super) static ELF: Elf = Elf {
    machine: EM_AMDGPU,
    os_abi: HSA_CODE_OBJECT_6,
    is_64: |_| true,
    flags: |_| GFX1100,
    explicit_addends: true,
    function_bit: 0,
    code_mapping: None,
    data_relocation: |size, modifier, is_relative| match (size, modifier, is_relative) {
        (4, Modifier::NONE, false) => Some(ABS32),
        (8, Modifier::NONE, false) => Some(ABS64),
        (4, Modifier::NONE, true) => Some(REL32),
        (8, Modifier::NONE, true) => Some(REL64),
        _ => None,
    },
    attributes: None,
    relaxation: None,
};
