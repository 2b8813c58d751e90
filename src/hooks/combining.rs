//! A target's say in what the combiner makes.

use super::Legality;
use crate::dag::{Dag, NodeId, Op};
use crate::rules::{Question, RuleFile};

/// Work on an operand that an instruction may do along with its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Absorbed {
    /// `~x`
    Complement,
    /// `1 << n` or, for an `and`, its complement.
    Bit,
    /// `n & (width - 1)`, as the amount of a shift.
    AmountMask,
    /// A comparison, which is made only if the other operand leaves the answer open.
    Comparison,
}

pub(crate) trait Combining {
    fn legality(&self) -> &Legality;

    /// Its `.rules` files, which hold its selection patterns and its own combines.
    fn rule_files(&self) -> &'static [RuleFile];

    /// Whether to replace `node` by a rotate. It is asked only where the target has one. `~(1 << n)` gains nothing as
    /// a rotate to the right, whose amount has to be negated.
    fn should_form_rotate(&self, dag: &Dag, node: NodeId) -> bool {
        dag.operation_with_constant(Op::Xor, node).is_none() || self.legality().supports(Op::Rotl, dag[node].ty)
    }

    /// Whether one instruction does `op` and this work on its operand. Lowering then keeps the two in one block.
    fn absorbs(&self, _op: Op, _work: Absorbed) -> bool {
        false
    }

    /// Whether one instruction can do `op` with this constant. For a `load`, the constant is an offset.
    fn is_cheap_immediate(&self, op: Op, width: u32, value: i64) -> bool;

    /// Whether additions and addresses can shift an operand left for free.
    fn scales_operands(&self) -> bool {
        false
    }

    /// Whether a select needs no branch. If it does need one, lowering moves the work on each value behind it.
    fn has_conditional_move(&self) -> bool {
        true
    }

    /// Whether one instruction does `(fp_to_sint (ffloor x))` and its like, even where `ffloor` alone has none.
    fn conversions_round(&self) -> bool {
        false
    }

    /// The last word on the constant of an `and`, `or` or `xor`: a cheaper one that agrees with `value` on the
    /// `demanded` bits. No combine runs afterwards.
    fn choose_constant(&self, _op: Op, _width: u32, _value: u64, _demanded: u64) -> Option<u64> {
        None
    }

    /// Further questions that its rules may ask as `target.NAME(...)`, with their numbers of arguments.
    fn questions(&self) -> &'static [(&'static str, usize)] {
        &[]
    }

    fn answer(&self, question: &Question) -> i64 {
        unreachable!("`{}` is not among the target's questions", question.name)
    }
}
