//! Turns values and their placement into the node of a call. Any stage that has a DAG may use it.

use smallvec::{SmallVec, smallvec};

use super::{Context, Legality, Passing, Placement};
use crate::dag::{CallSite, Dag, Detail, Extension, Location, Memory, NodeId, Op, Pieces, Type};
use crate::mc::PhysReg;
use crate::mir::{Frame, Slot, SlotKind};

/// A call whose arguments are being given, one scalar at a time and a hidden pointer first.
pub(crate) struct Caller {
    placement: Placement,
    operands: SmallVec<[NodeId; 8]>,
    /// How many scalars have been given.
    passed: usize,
}

impl Caller {
    pub(crate) fn new(placement: Placement, callee: NodeId) -> Self {
        Self { placement, operands: smallvec![callee], passed: 0 }
    }

    pub(crate) fn returns_in_memory(&self) -> bool {
        self.placement.returns_in_memory
    }

    /// How the next scalar travels.
    pub(crate) fn passing(&self) -> Passing {
        self.placement.params.passings[self.passed]
    }

    /// Gives the next scalar, which is not a `byval` pointer. `frame` gets the copy of one that goes by reference.
    pub(crate) fn pass(
        &mut self,
        dag: &mut Dag,
        context: &Context,
        frame: &mut Frame,
        value: NodeId,
        extension: Extension,
    ) {
        match self.passing() {
            Passing::Reference => self.pass_pieces(&[copy_of(dag, context, frame, value)]),
            passing => self.pass_pieces(&passing.split(dag, value, extension)),
        }
    }

    /// Gives the next scalar as what goes in each of its locations.
    pub(crate) fn pass_pieces(&mut self, pieces: &[NodeId]) {
        debug_assert_eq!(pieces.len(), self.passing().location_count());
        pieces.iter().for_each(|&piece| self.operands.push(piece));
        self.passed += 1;
    }

    /// After the last scalar, puts `value` in `register` unless an argument is there.
    pub(crate) fn forward(&mut self, register: PhysReg, value: NodeId) {
        let locations = &mut self.placement.params.locations;
        if !locations.contains(&Location::Register(register)) {
            locations.push(Location::Register(register));
            self.operands.push(value);
        }
    }

    /// Makes the node, which is a `Call`, a `PureCall` or a `TailCall`.
    pub(crate) fn finish(self, dag: &mut Dag, op: Op) -> Called {
        let Placement { params, results, .. } = self.placement;
        let register = |location: &Location| match *location {
            Location::Register(register) => register,
            Location::Stack(_) => unreachable!("results are in registers"),
        };
        let registers = results.locations.iter().map(register).collect();
        let site = CallSite { arguments: params.locations, results: registers, unwinding: None };
        let site = dag.calls.push(site);
        Called { node: dag.effect(op, &self.operands, Detail::Call(site)), results: results.passings }
    }
}

/// A call that has been made.
pub(crate) struct Called {
    node: NodeId,
    results: SmallVec<[Passing; 8]>,
}

impl Called {
    /// The pieces of one scalar of the result, for [`Dag::join`].
    pub(crate) fn result(&self, dag: &mut Dag, scalar: usize) -> Pieces {
        let first: usize = self.results[..scalar].iter().map(|passing| passing.location_count()).sum();
        let passing = self.results[scalar];
        (first..first + passing.location_count()).map(|index| dag.result(passing.piece(), self.node, index)).collect()
    }
}

impl Passing {
    /// The type in each location of a scalar that travels as a value.
    pub(crate) fn piece(self) -> Type {
        match self {
            Self::Pieces(piece, _) | Self::Boxed { outer: piece, .. } => piece,
            Self::Reference | Self::Contents { .. } => unreachable!("{self:?} is in memory"),
        }
    }

    /// What goes in each location of a scalar that travels as a value.
    #[inline]
    pub(crate) fn split(self, dag: &mut Dag, value: NodeId, extension: Extension) -> Pieces {
        if let Self::Boxed { bits, outer } = self {
            let low = dag.split(value, Extension::Any, outer.as_int(), 1)[0];
            let boxed = dag.with_constant(Op::Or, low, -1i64 << bits);
            return dag.split(boxed, extension, outer, 1);
        }
        dag.split(value, extension, self.piece(), self.location_count() as u32)
    }
}

/// The address of a copy that the callee may change.
fn copy_of(dag: &mut Dag, context: &Context, frame: &mut Frame, value: NodeId) -> NodeId {
    let (bytes, word) = (dag[value].ty.bytes(), context.legality.word.bytes());
    let align = u64::from(bytes.next_power_of_two().min(context.target.stack_align()));
    let copy = temporary(dag, context.legality, frame, bytes.next_multiple_of(word), align);
    if dag[value].op != Op::Undef {
        let stored = if dag[value].ty.is_float() { dag[value].ty } else { Type::int(8 * bytes) };
        let value = dag.resize(Extension::Zero, stored, value);
        dag.store(value, copy, Memory::new(bytes, align));
    }
    copy
}

/// The address of fresh memory in the frame.
pub(crate) fn temporary(dag: &mut Dag, legality: &Legality, frame: &mut Frame, size: u32, align: u64) -> NodeId {
    // Memory is copied and cleared faster when it is aligned like the widest register that it can fill.
    let widest = legality.types.iter().map(|(ty, _)| ty.bytes()).fold(legality.word.bytes(), u32::max);
    let align = (align as u32).max(widest.min(1 << size.max(1).ilog2()));
    let slot = frame.slots.push(Slot { size: size.max(1), align, kind: SlotKind::Local });
    dag.slot_address(legality.word, slot, align)
}
