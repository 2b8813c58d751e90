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
    let result = dag[operands[0]].ty;
    let name = &format!("__{stem}{}3", integer_mode(result));
    LibraryCall { name, arguments: &operands, result, is_pure: true }.make(dag, context, frame)
}
