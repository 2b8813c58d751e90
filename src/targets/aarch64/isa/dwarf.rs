//! The DWARF numbers of the registers, and the call-frame directives of pointer authentication and memory tagging.

use gimli::{DW_CFA_AARCH64_negate_ra_state, DwCfa};

use super::reg;
use crate::mc::{Dwarf, FrameEffect, FrameExtension, RegisterRun};

const fn instruction(directive: &'static str, opcode: DwCfa) -> FrameExtension {
    FrameExtension { directive, effect: FrameEffect::Instruction(opcode) }
}

/// The return address has just been signed, or has just been authenticated.
pub(crate) static NEGATE_RA_STATE: FrameExtension = instruction(".cfi_negate_ra_state", DW_CFA_AARCH64_negate_ra_state);
/// The return address is signed with key B.
pub(crate) static B_KEY_FRAME: FrameExtension =
    FrameExtension { directive: ".cfi_b_key_frame", effect: FrameEffect::Augmentation(b'B') };

pub(super) static DWARF: Dwarf = Dwarf {
    registers: &[
        RegisterRun { first: reg::x(0), count: 31, first_number: 0, names: &reg::W },
        RegisterRun { first: reg::SP, count: 1, first_number: 31, names: &reg::W },
        RegisterRun { first: reg::v(0), count: 32, first_number: 64, names: &reg::B },
    ],
    other_registers: &[("ra_sign_state", 1, 34), ("vg", 1, 46)],
    stack_pointer: reg::SP,
    return_address: reg::LR,
    thread_local_offset: None,
    extensions: &[
        &NEGATE_RA_STATE,
        &B_KEY_FRAME,
        // SPARC's directive has the same opcode, and older compilers write it.
        &instruction(".cfi_window_save", DW_CFA_AARCH64_negate_ra_state),
        &instruction(".cfi_negate_ra_state_with_pc", DwCfa(0x2c)),
        &FrameExtension { directive: ".cfi_mte_tagged_frame", effect: FrameEffect::Augmentation(b'G') },
    ],
};
