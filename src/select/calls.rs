//! Calls and returns: moves values to and from the places that the calling convention gave them.

use crate::dag::{CallSite, Location, Op};
use crate::hooks::Emitter;
use crate::mc::Effects;
use crate::mir::{Inst, Operand, Slot, SlotKind};

pub(super) fn select(emitter: &mut Emitter, site: &CallSite) {
    let (dag, node, target) = (emitter.dag, emitter.node, emitter.target);
    let op = dag[node].op;
    let arguments = || dag.operands(node).skip(usize::from(op != Op::Return)).zip(site.arguments.iter().copied());

    let mut outgoing = None;
    for (value, location) in arguments() {
        if let Location::Stack(offset) = location {
            let frame = &mut emitter.function.frame;
            frame.outgoing_size = frame.outgoing_size.max(offset + dag[value].ty.bytes());
            let slot =
                *outgoing.get_or_insert_with(|| frame.slots.push(Slot { size: 0, align: 1, kind: SlotKind::Outgoing }));
            let operand = emitter.read(value);
            target.store_argument(emitter, operand, dag[value].ty, slot, offset);
        }
    }

    let mut inst = match op {
        Op::Return => target.ret(emitter),
        _ => target.call(emitter, dag.operand(node, 0), op == Op::TailCall),
    };
    // Constants and addresses go last: by then the registers they need have been read.
    for fresh in [false, true] {
        for (value, location) in arguments() {
            if let Location::Register(register) = location
                && fresh == (dag[value].op.is_leaf() && dag[value].op != Op::CopyFromReg)
                && dag[value].op != Op::Undef
            {
                let source = emitter.vreg(value);
                emitter.emit(Inst::copy(register, source));
                inst.operands.push(Operand::read(register));
            }
        }
    }

    let results = || site.results.iter().enumerate();
    let needed = results().filter(|&(index, _)| emitter.numbered_result(node, index).is_some());
    inst.operands.extend(needed.map(|(_, &register)| Operand::def(register)));
    if let Some((handler, registers)) = site.unwinding {
        for register in registers.map(Operand::def) {
            inst.operands.extend(Some(register).filter(|register| !inst.operands.contains(register)));
        }
        inst.operands.push(Operand::Handler(handler));
        inst.effects |= Effects::BRANCH;
    }
    inst.effects.set(Effects::SPARES_MEMORY, op == Op::PureCall);
    emitter.emit(inst);
    for (index, &register) in results() {
        if let Some(result) = emitter.numbered_result(node, index) {
            emitter.emit(Inst::copy(result, register));
        }
    }
    emitter.function.frame.has_calls |= matches!(op, Op::Call | Op::PureCall);
    emitter.function.frame.has_pure_calls |= op == Op::PureCall;
    emitter.function.frame.has_tail_calls |= op == Op::TailCall;
}
