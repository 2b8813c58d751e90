//! The integer routines of libgcc and compiler-rt.

use crate::dag::{Dag, NodeId, Op, Type};
use crate::hooks::{Context, LibraryCall};
use crate::mir::Frame;

/// libgcc's name for an integer of 32, 64 or 128 bits.
pub(super) fn integer_mode(ty: Type) -> &'static str {
    ["si", "di", "ti"][(ty.bits() / 32).ilog2() as usize]
}

/// Does `op` on numbers of one word or two. A shift's amount has only one.
pub(super) fn call(dag: &mut Dag, context: &Context, frame: &mut Frame, op: Op, operands: [NodeId; 2]) -> NodeId {
    let (result, name) = (dag[operands[0]].ty, &routine_for(op, dag[operands[0]].ty));
    LibraryCall { name, arguments: &operands, result, is_pure: true }.make(dag, context, frame)
}

/// The two results of one call.
pub(super) struct SharedDivision {
    pub(super) own: NodeId,
    /// The node that wants the other result.
    pub(super) partner: NodeId,
    pub(super) for_partner: NodeId,
}

/// Makes one call, if the block wants both the quotient and the remainder of `node`'s operands and a routine gives both.
/// `operands` are as the routine takes them.
pub(super) fn divide_once(
    dag: &mut Dag,
    context: &Context,
    frame: &mut Frame,
    node: NodeId,
    operands: [NodeId; 2],
) -> Option<SharedDivision> {
    let (op, result, [dividend, divisor]) = (dag[node].op, dag[operands[0]].ty, dag.inputs(node));
    let [division, remainder] = match op {
        Op::UDiv | Op::URem => [Op::UDiv, Op::URem],
        Op::SDiv | Op::SRem => [Op::SDiv, Op::SRem],
        _ => return None,
    };
    let other = dag.existing(if op == division { remainder } else { division }, dividend, divisor);
    let partner = other.filter(|_| context.target.library().gives_quotient_with_remainder())?;
    let call = LibraryCall { name: &routine_for(remainder, result), arguments: &operands, result, is_pure: true };
    let (rest, quotient) = call.make_with_quotient(dag, context, frame, true);
    let quotient = quotient.expect("the library gives both");
    let (own, for_partner) = if op == division { (quotient, rest) } else { (rest, quotient) };
    Some(SharedDivision { own, partner, for_partner })
}

fn routine_for(op: Op, ty: Type) -> String {
    let stem = match op {
        Op::Mul => "mul",
        Op::UDiv => "udiv",
        Op::SDiv => "div",
        Op::URem => "umod",
        Op::SRem => "mod",
        Op::Shl => "ashl",
        Op::Srl => "lshr",
        Op::Sra => "ashr",
        _ => unreachable!("no routine does `{}`", op.name()),
    };
    format!("__{stem}{}3", integer_mode(ty))
}
