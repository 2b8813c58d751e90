//! The names of what this target's own passes do.

use crate::mir::Rewrite;

#[rustfmt::skip]
pub(super) const REWRITES: &[Rewrite] = &[
    Rewrite::needed("expand-selects", "expand_select", "a choice takes a branch, since there is no conditional move"),
    Rewrite::needed("expand-pseudos", "expand_pseudo", "chooses the instructions, now that the registers and the flags are known"),
    Rewrite::optional("fold-compares", "fold_cmp", "an earlier instruction sets the flags that the branch needs"),
    Rewrite::optional("fold-compares", "test_sign_by_shift", "a shift sets the flags as an extension and a comparison would"),
    Rewrite::optional("load-store-multiple", "merge_into_ldm", "one instruction loads words that lie side by side"),
    Rewrite::optional("load-store-multiple", "merge_into_stm", "one instruction stores words that lie side by side"),
    Rewrite::optional("load-store-multiple", "absorb_writeback", "the base has moved on, so this offset or step is smaller"),
    Rewrite::needed("load-store-multiple", "reset_base_with_subs", "the base has moved on, and is needed as it was"),
    Rewrite::optional("share-compares", "share_cmp", "the flags still hold this comparison"),
];
