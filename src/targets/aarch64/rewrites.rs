//! The names of what this target's own passes do.

use crate::mir::Rewrite;

#[rustfmt::skip]
pub(super) const REWRITES: &[Rewrite] = &[
    Rewrite::optional("refine", "drop_extension", "the upper half of the register is zero already"),
    Rewrite::optional("refine", "merge_into_subs", "a subtraction sets the flags that a comparison would"),
    Rewrite::optional("refine", "pair_into_ldp", "one instruction loads two values that lie side by side"),
    Rewrite::optional("refine", "pair_into_stp", "one instruction stores two values that lie side by side"),
    Rewrite::optional("polish", "drop_comparison", "the flags still hold this comparison"),
    Rewrite::optional("polish", "pair_into_ldp", "one instruction loads two values that lie side by side"),
    Rewrite::optional("polish", "pair_into_stp", "one instruction stores two values that lie side by side"),
    Rewrite::optional("polish", "fold_step", "an access steps its own base"),
    Rewrite::needed("polish", "mark_branch_target", "an indirect branch may land only on a marker that accepts it"),
    Rewrite::needed("fix-835769", "separate_accumulation", "a Cortex-A53 may get a multiply-accumulate wrong just after an access"),
];
