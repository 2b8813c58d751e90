//! What block placement and branch relaxation ask of a target.

use crate::mc::PhysReg;
use crate::mir::{BlockId, Inst};

/// The defaults suit a machine whose branches reach anywhere.
pub(crate) trait Branches {
    /// Makes a conditional branch test the opposite. Returns false, and changes nothing, if there is no such branch.
    fn invert(&self, branch: &mut Inst) -> bool;

    /// How many bytes `branch`, which may be a `JUMP`, is sure to reach either way from its own start.
    /// `None` if any distance will do, or if the assembler sees to it.
    fn reach(&self, _branch: &Inst) -> Option<u32> {
        None
    }

    /// The least that [`Self::reach`] ever gives.
    fn shortest_reach(&self) -> u32 {
        u32::MAX
    }

    /// A bound on the bytes of any one instruction.
    fn longest_instruction(&self) -> u32 {
        16
    }

    /// A bound on the bytes of `inst`.
    fn max_size(&self, _inst: &Inst) -> u32 {
        self.longest_instruction()
    }

    /// What replaces a `JUMP` that does not reach. It names `temporary` as [`crate::mir::Role::Spoiled`].
    fn far_jump(&self, _to: BlockId, _temporary: PhysReg) -> Inst {
        unreachable!("every jump of the target reaches")
    }
}
