//! Moves bits about among the parts of an integer.

use smallvec::smallvec;

use super::types::{Parts, Splitter};
use crate::dag::{Detail, Extension, NodeId, Op};
use crate::hooks::Absorbed;
use crate::mir::Goal;

impl Splitter<'_> {
    pub(super) fn shift(&mut self, node: NodeId) -> Parts {
        let (op, [value, amount]) = (self.dag[node].op, self.dag.inputs(node));
        let extension = match op {
            Op::Shl => Extension::Any,
            Op::Srl => Extension::Zero,
            _ => Extension::Sign,
        };
        let (parts, amount) = (self.extended(value, extension), self.extended(amount, Extension::Zero)[0]);
        let known = self.dag[amount].known;
        let word = self.dag[amount].ty.bits();
        match (&parts[..], known.value()) {
            (&[only], _) => smallvec![self.dag.binary(op, only, amount)],
            (_, Some(amount)) => self.shift_by_constant(op, parts, amount.min(u16::MAX.into()) as u32),
            (&[low, high], _) if self.calls_to_shift() && known.possible() >= word.into() => {
                self.call_library(node, &[low, high], &[amount])
            }
            _ => self.shift_by_variable(op, parts, amount),
        }
    }

    /// Where each select takes a branch and each amount a mask, the library's shift of two words is as fast as ours.
    fn calls_to_shift(&self) -> bool {
        let target = self.context.target;
        self.context.goal == Goal::MinSize
            || !target.has_conditional_move() && !target.absorbs(Op::Shl, Absorbed::AmountMask)
    }

    /// What a shift brings in.
    fn filler(&mut self, op: Op, parts: &[NodeId]) -> NodeId {
        let last = parts[parts.len() - 1];
        if op == Op::Sra { self.dag.sign_mask(last) } else { self.dag.constant(self.dag[last].ty, 0) }
    }

    /// The parts after a shift by whole words.
    fn moved(op: Op, parts: &[NodeId], words: usize, filler: NodeId) -> Parts {
        let source = |index: usize| if op == Op::Shl { index.wrapping_sub(words) } else { index + words };
        (0..parts.len()).map(|index| parts.get(source(index)).copied().unwrap_or(filler)).collect()
    }

    pub(super) fn shift_by_constant(&mut self, op: Op, parts: Parts, amount: u32) -> Parts {
        let part = self.dag[parts[0]].ty;
        let (words, bits) = (amount / part.bits(), amount % part.bits());
        let filler = self.filler(op, &parts);
        let bits = (bits != 0).then(|| self.dag.constant(part, bits.into()));
        let parts = bits.map_or(parts.clone(), |bits| self.shift_within_word(op, &parts, bits));
        Self::moved(op, &parts, words as usize, filler)
    }

    /// Shifts by less than a word first, and then by each power of two of words that the amount has.
    fn shift_by_variable(&mut self, op: Op, parts: Parts, amount: NodeId) -> Parts {
        let word = self.dag[amount].ty.bits();
        let filler = self.filler(op, &parts);
        let bits = self.dag.with_constant(Op::And, amount, word - 1);
        let mut parts = self.shift_within_word(op, &parts, bits);
        for words in (0..parts.len().next_power_of_two().ilog2()).map(|power| 1 << power) {
            let is_due = self.dag.with_constant(Op::And, amount, words * word);
            let moved = Self::moved(op, &parts, words as usize, filler);
            parts = moved.into_iter().zip(parts).map(|(moved, kept)| self.dag.select(is_due, moved, kept)).collect();
        }
        parts
    }

    fn shift_within_word(&mut self, op: Op, parts: &[NodeId], amount: NodeId) -> Parts {
        let (part, end) = (self.dag[amount].ty, if op == Op::Shl { 0 } else { parts.len() - 1 });
        let shift = |index: usize| match op {
            _ if index == end => self.dag.binary(op, parts[index], amount),
            Op::Shl => self.dag.node(Op::Fshl, part, &[parts[index], parts[index - 1], amount], Detail::None),
            _ => self.dag.node(Op::Fshr, part, &[parts[index + 1], parts[index], amount], Detail::None),
        };
        (0..parts.len()).map(shift).collect()
    }

    /// A rotate or a funnel shift of two words. One bit of the amount picks three of the four words, and the rest shift those.
    pub(super) fn funnel_shift(&mut self, node: NodeId) -> Parts {
        let (op, operands) = (self.dag[node].op, self.dag.operand_list(node));
        let [high, low, amount] = [0, operands.len() - 2, operands.len() - 1].map(|at| self.parts(operands[at]));
        let (amount, word) = (amount[0], self.dag[amount[0]].ty);
        let is_left = matches!(op, Op::Rotl | Op::Fshl);
        let is_far = self.dag.with_constant(Op::And, amount, word.bits());
        let (upper, lower) = ([low[1], high[0], high[1]], [low[0], low[1], high[0]]);
        let (far, near) = if is_left { (lower, upper) } else { (upper, lower) };
        let words = [0, 1, 2].map(|at| match self.dag[is_far].known.value() {
            Some(0) => near[at],
            Some(_) => far[at],
            None => self.dag.select(is_far, far[at], near[at]),
        });
        let op = if is_left { Op::Fshl } else { Op::Fshr };
        words.windows(2).map(|pair| self.dag.node(op, word, &[pair[1], pair[0], amount], Detail::None)).collect()
    }

    pub(super) fn build_pair(&mut self, node: NodeId) -> Parts {
        let (part, count) = self.context.legality.registers_for(self.dag[node].ty);
        let (mut whole, mut offset) = (Parts::new(), 0);
        for piece in self.dag.operand_list(node) {
            let bits = self.dag[piece].ty.bits();
            let mut parts = self.extended(piece, Extension::Zero);
            parts[0] = self.dag.resize(Extension::Zero, part, parts[0]);
            if let spare @ 1.. = offset % part.bits() {
                parts.resize((spare + bits).div_ceil(part.bits()) as usize, self.dag.constant(part, 0));
                parts = self.shift_by_constant(Op::Shl, parts, spare);
                let shared = whole.pop().expect("a part has been begun");
                parts[0] = self.dag.binary(Op::Or, shared, parts[0]);
            }
            whole.extend(parts);
            offset += bits;
        }
        debug_assert_eq!(whole.len(), count as usize);
        whole
    }

    pub(super) fn extract_element(&mut self, node: NodeId) -> Parts {
        let (ty, parts) = (self.dag[node].ty, self.parts(self.dag.operand(node, 0)));
        let (start, word) = (self.dag[node].int() as u32 * ty.bits(), self.dag[parts[0]].ty.bits());
        let covering = &parts[(start / word) as usize..(start + ty.bits()).div_ceil(word) as usize];
        let parts = self.shift_by_constant(Op::Srl, covering.into(), start % word);
        self.resized(parts, Extension::Any, ty)
    }
}
