//! Builds every call of a library routine, for lowering and legalization alike.

use smallvec::SmallVec;

use super::{Answer, Caller, Context, Scalar, Signature, temporary};
use crate::dag::{Address, Dag, Detail, Extension, Memory, NodeId, Op, Reach, Type};
use crate::mir::Frame;

/// A call of a C function on scalars. A float is a `Float` here even where it is soft.
#[derive(Clone, Copy)]
pub(crate) struct LibraryCall<'a> {
    /// As libgcc or the C library has it. The target may have another routine for the job.
    pub(crate) name: &'a str,
    pub(crate) arguments: &'a [NodeId],
    pub(crate) result: Type,
    /// It has no effect, so it goes on the chain only if its arguments or its result need memory.
    pub(crate) is_pure: bool,
}

impl LibraryCall<'_> {
    /// Adds the call to `dag`, and gives its result.
    pub(crate) fn make(self, dag: &mut Dag, context: &Context, frame: &mut Frame) -> NodeId {
        self.make_with_quotient(dag, context, frame, false).0
    }

    /// The same, and if it `is_wanted`, the quotient that a routine gives before its remainder.
    pub(crate) fn make_with_quotient(
        self,
        dag: &mut Dag,
        context: &Context,
        frame: &mut Frame,
        is_wanted: bool,
    ) -> (NodeId, Option<NodeId>) {
        let Context { target, legality, symbols, .. } = context;
        let (name, answer) = target.library().routine(self.name);
        let callee = Detail::Symbol(Address { symbol: symbols.intern(name), reach: Reach::Direct, align_log2: 0 });
        let callee = dag.node(Op::GlobalAddress, legality.word, &[], callee);

        let params: SmallVec<[_; 6]> = self.arguments.iter().map(|&node| Scalar::plain(dag[node].ty)).collect();
        let wanted = usize::from(answer == Answer::Second);
        let placement = target.place(Signature { params: &params, named: None, results: &[self.result; 2][..=wanted] });
        let needs_memory = placement.returns_in_memory || !placement.params.are_all_registers();
        let mut caller = Caller::new(placement, callee);

        let (size, align) = (self.result.bytes(), self.result.bytes().next_power_of_two().min(target.stack_align()));
        let area = caller.returns_in_memory().then(|| temporary(dag, legality, frame, size, align.into()));
        if let Some(area) = area {
            caller.pass_pieces(&[area]);
        }
        // As C does, it extends what is narrower than an `int`, which it takes to be unsigned.
        let extension = |ty| match ty {
            Type::Int(..32) => Extension::Zero,
            Type::I32 if legality.prefers_sign_extension => Extension::Sign,
            _ => Extension::Any,
        };
        for &argument in self.arguments {
            let ty = dag[argument].ty;
            let held = dag.bitcast(legality.held_as(ty), argument);
            caller.pass(dag, context, frame, held, extension(ty));
        }
        let called = caller.finish(dag, if self.is_pure && !needs_memory { Op::PureCall } else { Op::Call });

        let mut take = |position| {
            let result = match area {
                Some(area) => {
                    let bytes = dag.load(Type::int(8 * size), area, Memory::new(size, align.into()));
                    dag.resize(Extension::Any, self.result.as_int(), bytes)
                }
                None => {
                    let pieces = called.result(dag, position);
                    let filling = if self.result == Type::I32 { extension(Type::I32) } else { Extension::Any };
                    dag.join(&pieces, filling, self.result)
                }
            };
            dag.bitcast(self.result, result)
        };
        (take(wanted), (is_wanted && answer == Answer::Second).then(|| take(0)))
    }
}
