//! Calls to the integer routines of libgcc and compiler-rt.

use super::types::Parts;
use crate::dag::{Address, CallSite, Dag, Detail, Location, NodeId, Op, Reach, Type};
use crate::hooks::Context;

/// Does `op` on numbers of `words` words, at most two. `arguments` holds their words.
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
    let symbol = context.symbols.intern(target.library_name(&name));
    let callee = Detail::Symbol(Address { symbol, reach: Reach::Direct, align_log2: 0 });
    let callee = dag.node(Op::GlobalAddress, word, &[], callee);

    let site = dag.calls.push(CallSite {
        arguments: target.argument_registers()[..arguments.len()].iter().copied().map(Location::Register).collect(),
        results: target.result_registers()[target.skipped_results(&name)..][..words as usize].into(),
    });
    let call = dag.node(Op::PureCall, Type::Chain, &[&[callee], arguments].concat(), Detail::Call(site));
    (0..words as usize).map(|index| dag.result(word, call, index)).collect()
}
