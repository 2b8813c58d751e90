//! The combiner's worklist: the nodes that are new, or that have changed since it last looked at them.

use super::{Dag, Use};
use crate::dag::NodeId;

impl Dag {
    /// Asks the combiner to look at `node` again.
    pub(crate) fn touch(&mut self, node: NodeId) {
        if !self[node].op.is_leaf() && !std::mem::replace(&mut self.slots[node].is_touched, true) {
            self.touched.push(node);
        }
    }

    pub(crate) fn touch_users(&mut self, node: NodeId) {
        let mut position = self.slots[node].first_use;
        while let Some(&Use { user, next, .. }) = self.uses.get(position as usize) {
            self.touch(user);
            position = next;
        }
    }

    pub(crate) fn has_touched(&self) -> bool {
        !self.touched.is_empty()
    }

    /// Moves the touched nodes onto `stack`, so that the oldest is on top. Each counts as touched until settled.
    #[inline]
    pub(crate) fn take_touched(&mut self, stack: &mut Vec<NodeId>) {
        while let Some(node) = self.touched.pop() {
            stack.push(node);
        }
    }

    pub(crate) fn settle(&mut self, node: NodeId) {
        self.slots[node].is_touched = false;
    }
}
