//! Stack probes: the stack is touched at every stride as it grows, so that it cannot step over a guard page.

use crate::dag::Type;
use crate::hooks::{Emitter, FrameLayout, Frames, Stream};
use crate::mc::{self, Effects, Label, Opcode, RegSet};
use crate::mir::{Frame, Inst, Operand, Probes, Role};

use super::frames::most_local_bytes;

/// A frame of more strides than this is probed in a loop.
const MOST_UNROLLED: i64 = 4;

/// The probes that the prologue needs, if any. Saving a register touches the stack too, so a small frame needs none.
pub(crate) fn needed(frame: &Frame, saved: RegSet) -> Option<Probes> {
    // A chain of calls in which nothing is saved would add up its untouched bytes.
    let allowance = |probes: &Probes| if saved.is_empty() && frame.has_calls { 0 } else { probes.slack.into() };
    frame.hardening.probes.filter(|probes| most_local_bytes(frame) > allowance(probes))
}

/// A target's loops are pseudo-instructions, each with its stride as an operand.
pub(crate) trait Probing: Frames {
    /// Its operands are a register with an address and the stride. It lowers the stack pointer by one stride and
    /// stores there, until it has reached that address exactly.
    const FIXED_LOOP: Opcode;
    /// Its operands are a temporary, an address and the stride. It does the same, but stops within a stride above
    /// that address.
    const DYNAMIC_LOOP: Opcode;

    fn inst(opcode: Opcode, operands: &[Operand]) -> Inst;

    /// The longest stride that those loops can take, of at most `stride` bytes.
    fn loop_stride(stride: i64) -> i64;

    fn move_stack_pointer(amount: i64, out: &mut Vec<Inst>);

    /// Puts the stack pointer plus `amount` in the prologue's temporary, and gives an operand that reads it.
    fn address_in_stack(amount: i64, out: &mut Vec<Inst>) -> Operand;

    /// A store at the stack pointer.
    fn touch() -> Inst;

    /// Makes room for the last `bytes` of a frame, which realigning may then extend.
    #[inline]
    fn lower_stack_pointer(&self, layout: &FrameLayout, bytes: i64, out: &mut Vec<Inst>) {
        let Some(probes) = layout.area.probes else { return Self::move_stack_pointer(-bytes, out) };
        let for_realigning = layout.realign.map_or(0, |align| i64::from(align - self.stack_align()));
        let (total, stride) = (bytes + for_realigning, i64::from(probes.stride));
        let loop_stride = Self::loop_stride(stride);
        let unrolled = if total <= MOST_UNROLLED * stride { total } else { total % loop_stride };
        for done in (0..unrolled).step_by(stride as usize) {
            Self::move_stack_pointer(-stride.min(unrolled - done), out);
            out.push(Self::touch());
        }
        if unrolled < total {
            let end = Self::address_in_stack(unrolled - total, out);
            out.push(self.probe_loop(Self::FIXED_LOOP, &[end, Operand::Imm(loop_stride)]));
        }
        Self::move_stack_pointer(for_realigning, out);
    }

    /// Selects a `ProbeStack` node.
    fn select_probes(&self, emitter: &mut Emitter, stride: i64) {
        let end = Operand::read(emitter.vreg(emitter.dag.operand(emitter.node, 0)));
        let temporary = Operand::Reg(emitter.temporary(Type::I32).into(), Role::EarlyDef);
        emitter.emit(self.probe_loop(Self::DYNAMIC_LOOP, &[temporary, end, Operand::Imm(Self::loop_stride(stride))]));
    }

    fn probe_loop(&self, opcode: Opcode, operands: &[Operand]) -> Inst {
        let mut inst = Self::inst(opcode, operands);
        inst.operands.extend([Operand::def(self.stack_pointer()), Operand::read(self.stack_pointer())]);
        inst.effects |= Effects::STAYS;
        inst
    }
}

/// A loop of probes that is being emitted.
pub(crate) struct Loop {
    pub(crate) temporary: mc::Operand,
    pub(crate) end: mc::Operand,
    pub(crate) stride: i64,
    pub(crate) again: Label,
    /// The exit of a dynamic loop, which tests before it steps. The target defines it.
    pub(crate) done: Option<Label>,
}

impl Loop {
    /// Reads the pseudo-instruction, and puts `again` here.
    pub(crate) fn begin<T: Probing>(probes: &Inst, stream: &mut Stream) -> Self {
        let [ref registers @ .., Operand::Imm(stride), _, _] = probes.operands[..] else {
            unreachable!("{probes:?} has no stride")
        };
        let [temporary, end] = [registers[0], registers[registers.len() - 1]].map(|reg| stream.operand(reg));
        let again = stream.out.here("probe");
        let done = (probes.opcode == T::DYNAMIC_LOOP).then(|| stream.out.temporary("probed"));
        Self { temporary, end, stride, again, done }
    }
}
