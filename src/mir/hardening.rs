//! What a machine function does to resist attacks on its stack and its branches.

use super::SlotId;
use crate::ir::Signing;

#[derive(Clone, Debug, Default)]
pub(crate) struct Hardening {
    /// With a stack protector, the slots that must lie above all the others.
    pub(crate) exposed: Vec<(SlotId, Exposure)>,
    pub(crate) probes: Option<Probes>,
    /// Wherever an indirect branch may arrive, a marker says so.
    pub(crate) marks_branch_targets: bool,
    /// If it does, the `origin` of each call that may return twice. The second return is such a branch.
    pub(crate) reentered_calls: Vec<u32>,
    pub(crate) signing: Signing,
    pub(crate) uses_key_b: bool,
}

/// Slots lie in this order from lower addresses to higher, so the likeliest to overflow has only the guard above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exposure {
    AddressTaken,
    SmallArray,
    Buffer,
    Guard,
}

/// How the stack is touched as it grows, so that it cannot step over a guard page. The two add up to that page's size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probes {
    /// The most bytes that the stack pointer moves before the stack is touched again.
    pub(crate) stride: u32,
    /// The most untouched bytes that a function leaves at the end of the stack for its callees.
    pub(crate) slack: u32,
}

impl Probes {
    pub(crate) const USUAL_PAGE: u32 = 4096;
    /// What LLVM and GCC leave on AArch64.
    const MOST_SLACK: u32 = 1024;

    pub(crate) fn new(page: u32, stack_align: u32) -> Self {
        let slack = (page / 4).min(Self::MOST_SLACK);
        Self { stride: ((page - slack) / stack_align).max(1) * stack_align, slack }
    }
}
