//! Calls to the integer routines of libgcc and compiler-rt.

use super::types::Parts;
use crate::dag::{Address, Dag, Detail, NodeId, Op, Reach, Type};
use crate::hooks::{Answer, Caller, Context, Scalar, Signature};

/// Does `op` on numbers of `words` words, at most two. `arguments` holds their words; a shift's amount has only one.
pub(super) fn call(dag: &mut Dag, context: &Context, op: Op, arguments: &[NodeId], words: u32) -> Parts {
    let (target, word) = (context.target, context.legality.word);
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
    let mode = ["si", "di", "ti"][(words * word.bits() / 32).ilog2() as usize];
    let name = format!("__{stem}{mode}3");
    let (name, answer) = target.library().routine(&name);
    let callee = Detail::Symbol(Address { symbol: context.symbols.intern(name), reach: Reach::Direct, align_log2: 0 });
    let callee = dag.node(Op::GlobalAddress, word, &[], callee);

    let (left, right) = arguments.split_at(words as usize);
    let number = |words: &[NodeId]| Type::int(words.len() as u32 * word.bits());
    let wanted = usize::from(answer == Answer::Second);
    let (params, results) = ([left, right].map(|it| Scalar::plain(number(it))), [number(left); 2]);
    let placement = target.place(Signature { params: &params, named: None, results: &results[..=wanted] });
    let mut caller = Caller::new(placement, callee);
    caller.pass_pieces(left);
    caller.pass_pieces(right);
    Parts::from_slice(&caller.finish(dag, Op::PureCall).result(dag, wanted))
}
