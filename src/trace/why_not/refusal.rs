//! How a combine in Rust says why it leaves a node that it nearly applies to.

use crate::dag::{Memory, NodeId, Op};

/// What it would have made, so that `-why-not` knows which instructions its refusal is about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Product {
    /// One of these.
    Operation(&'static [Op]),
    Access(Op, Memory),
}

/// The last refusal of one attempt, if it has made any.
#[derive(Default)]
pub(crate) struct Refusal(pub(in crate::trace) Option<(Product, &'static str)>);

impl Refusal {
    /// `reason` is a clause. Returns no replacement.
    pub(crate) fn give(&mut self, product: Product, reason: &'static str) -> Option<NodeId> {
        self.0 = Some((product, reason));
        None
    }
}
