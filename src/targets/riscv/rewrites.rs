//! The names of what this target's own passes do.

use crate::mir::Rewrite;

#[rustfmt::skip]
pub(super) const REWRITES: &[Rewrite] = &[
    Rewrite::optional("refine", "drop_extension", "the word is extended already, or nothing reads its upper half"),
    Rewrite::optional("refine", "drop_transfer", "the double is in its slot already"),
    Rewrite::optional("shorten-returns", "shorten_return", "one instruction pops the frame and returns, with or without a zero"),
    Rewrite::optional("pair-moves", "pair_moves", "one instruction moves both arguments"),
];
