//! Follows the stack pointer, the frame pointer and the caller's registers through instructions.

use smallvec::SmallVec;

use crate::hooks::{Ending, FrameStep, Target};
use crate::mc::{Effects, PhysReg, RegSet, SymbolId};
use crate::mir::{FrameRow, Function, Inst, Operand, Reg, Sequences, SigningKey, Whereabouts, generic};
use crate::support::bits::sign_extend;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Number(i64),
    /// The CFA plus this offset.
    Stack(i64),
    /// What this register held on entry.
    Original(PhysReg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ReturnAddress {
    Plain,
    Signed(&'static SigningKey),
    /// It depends on the path.
    Unknown,
}

/// What is known at one point. The two pointers are offsets from the CFA.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub(super) stack_pointer: Option<i64>,
    pub(super) frame_pointer: Option<i64>,
    pub(super) temporary: Option<Value>,
    /// The stack pointer may yet move by an unknown amount, so the frame pointer serves better once it is set.
    pub(super) prefers_frame_pointer: bool,
    /// A loop is lowering the stack pointer towards the temporary.
    pub(super) is_approaching: bool,
    return_address: ReturnAddress,
    /// The preserved registers that hold what they held on entry.
    intact: RegSet,
    /// Where those values have been stored.
    stored: SmallVec<[(PhysReg, i64); 16]>,
}

impl State {
    /// Keeps what `other` knows too. Returns whether anything was dropped.
    pub(super) fn meet(&mut self, other: &Self) -> bool {
        if self == other {
            return false;
        }
        let before = self.clone();
        self.stack_pointer.take_if(|it| Some(*it) != other.stack_pointer);
        self.frame_pointer.take_if(|it| Some(*it) != other.frame_pointer);
        self.temporary.take_if(|it| Some(*it) != other.temporary);
        self.prefers_frame_pointer &= other.prefers_frame_pointer;
        if self.return_address != other.return_address {
            self.return_address = ReturnAddress::Unknown;
        }
        self.intact = self.intact & other.intact;
        self.stored.retain(|entry| other.stored.contains(entry));
        *self != before
    }

    pub(super) fn uses_frame_pointer(&self) -> bool {
        self.frame_pointer.is_some() && (self.prefers_frame_pointer || self.stack_pointer.is_none())
    }

    fn slot_of(&self, reg: PhysReg) -> Option<i64> {
        self.stored.iter().find(|entry| entry.0 == reg).map(|entry| entry.1)
    }
}

/// What stays the same throughout a function.
pub(super) struct Tracker<'a> {
    target: &'a dyn Target,
    sequences: Option<&'a Sequences>,
    pub(super) stack_pointer: PhysReg,
    pub(super) frame_pointer: PhysReg,
    temporary: PhysReg,
    /// It holds the return address on entry.
    pub(super) link: PhysReg,
    preserved: RegSet,
    /// Those that the prologue saves. A store of any other counts only once the register is overwritten.
    saved: RegSet,
    overwritten_by_calls: RegSet,
    word_bits: u32,
}

impl<'a> Tracker<'a> {
    /// `None` if the target cannot describe its frames.
    pub(super) fn new(function: &'a Function, target: &'a dyn Target, link: PhysReg) -> Option<Self> {
        let [frame_pointer, temporary] = target.frame_step_registers()?;
        Some(Self {
            target,
            sequences: function.outlined.as_deref(),
            stack_pointer: target.stack_pointer(),
            frame_pointer,
            temporary,
            link,
            preserved: target.preserved(&function.frame) | RegSet::of(&[link, target.link_register(), frame_pointer]),
            saved: function.frame.saved,
            overwritten_by_calls: target.caller_saved() | RegSet::single(target.link_register()),
            word_bits: target.legality().word.bits(),
        })
    }

    pub(super) fn entry(&self) -> State {
        State {
            stack_pointer: Some(0),
            frame_pointer: None,
            temporary: None,
            prefers_frame_pointer: false,
            is_approaching: false,
            return_address: ReturnAddress::Plain,
            intact: self.preserved,
            stored: SmallVec::new(),
        }
    }

    /// No epilogue has a fork in it, so there a saved register may count as overwritten. Paths then agree sooner.
    pub(super) fn fork(&self, state: &mut State) {
        state.intact = state.intact - (self.saved & state.stored.iter().map(|entry| entry.0).collect());
    }

    /// The outlined sequence that `inst` stands for.
    #[inline]
    pub(super) fn sequence(&self, inst: &Inst) -> Option<(SymbolId, &'a [Inst])> {
        let sequences = self.sequences?;
        inst.operands.iter().find_map(|operand| match *operand {
            Operand::Symbol { symbol, .. } => Some((symbol, &sequences.get(&symbol)?[..])),
            _ => None,
        })
    }

    /// Overwrites the register with which `sequence` is entered.
    pub(super) fn enter(&self, state: &mut State, sequence: &[Inst]) {
        let linkage = self.target.linkage(Ending::of(sequence)).expect("it has been outlined");
        self.forget(state, RegSet::single(linkage.link));
    }

    pub(super) fn run(&self, state: &mut State, insts: &[Inst]) {
        insts.iter().for_each(|inst| _ = self.step(state, inst, |_, _| {}));
    }

    /// Shows `during` the state that describes `inst` itself, and any call that it makes. It is told whether that may
    /// differ from the state before, and the result is whether the state after may differ again.
    #[inline]
    pub(super) fn step(&self, state: &mut State, inst: &Inst, during: impl FnOnce(&State, bool)) -> bool {
        if inst.effects.contains(Effects::RETURN) {
            during(state, false);
            return false;
        }
        if let Some((_, sequence)) = self.sequence(inst) {
            self.enter(state, sequence);
            // A call at the end returns straight here, so what the sequence overwrites is lost from the start.
            let (early, late) =
                sequence.split_at(if Ending::of(sequence) == Ending::Call { sequence.len() } else { 0 });
            self.run(state, early);
            during(state, true);
            self.run(state, late);
            return true;
        }
        let (mut named, mut written) = (RegSet::EMPTY, RegSet::EMPTY);
        for operand in &inst.operands {
            if let Operand::Reg(Reg::Physical(reg), role) = *operand {
                named.insert(reg);
                written |= if role.is_def() { RegSet::single(reg) } else { RegSet::EMPTY };
            }
        }
        let mut steps = SmallVec::new();
        if inst.effects.contains(Effects::CALL) {
            written |= self.overwritten_by_calls;
        } else if inst.opcode == generic::INLINE_ASM {
            written.remove(self.stack_pointer);
        } else if named.contains(self.stack_pointer)
            || named.contains(self.temporary)
            || named.contains(self.frame_pointer) && state.frame_pointer.is_some()
        {
            match (inst.opcode, &inst.operands[..]) {
                (generic::COPY, &[to, from, ..]) => steps.push(FrameStep::Add(to, from, Operand::Imm(0))),
                _ => self.target.frame_steps(inst, &mut steps),
            }
        }
        if steps.is_empty() {
            // It may be a call or several instructions, so what it overwrites is lost from its start.
            let has_changed = self.forget(state, written);
            during(state, has_changed);
            return false;
        }
        state.is_approaching = matches!(steps[0], FrameStep::Approach(_));
        state.stack_pointer.take_if(|_| state.is_approaching);
        during(state, state.is_approaching);
        state.is_approaching = false;
        self.apply(state, &steps, written);
        true
    }

    /// Returns whether that may change the row.
    #[inline]
    fn forget(&self, state: &mut State, regs: RegSet) -> bool {
        let mut has_changed = state.intact.meets(regs);
        state.intact = state.intact - regs;
        has_changed |= regs.contains(self.stack_pointer) && state.stack_pointer.take().is_some();
        has_changed |= regs.contains(self.frame_pointer) && state.frame_pointer.take().is_some();
        has_changed | (regs.contains(self.temporary) && matches!(state.temporary.take(), Some(Value::Original(_))))
    }

    fn value(&self, state: &State, operand: Operand) -> Option<Value> {
        match operand {
            Operand::Imm(number) => Some(Value::Number(number)),
            Operand::Reg(Reg::Physical(reg), _) => match reg {
                _ if reg == self.stack_pointer => state.stack_pointer.map(Value::Stack),
                _ if reg == self.frame_pointer && state.frame_pointer.is_some() => {
                    state.frame_pointer.map(Value::Stack)
                }
                _ if reg == self.temporary && state.temporary.is_some() => state.temporary,
                _ => state.intact.contains(reg).then_some(Value::Original(reg)),
            },
            _ => None,
        }
    }

    fn address(&self, state: &State, base: Operand, offset: i64) -> Option<i64> {
        let Value::Stack(base) = self.value(state, base)? else { return None };
        Some(base.wrapping_add(offset))
    }

    fn apply(&self, state: &mut State, steps: &[FrameStep], mut written: RegSet) {
        use Value::{Number, Original, Stack};
        let wrapped = |number: i64| sign_extend(number as u64, self.word_bits);
        for &step in steps {
            let (to, value) = match step {
                FrameStep::Add(to, left, right) => {
                    let sum = match (self.value(state, left), self.value(state, right)) {
                        (left, Some(Number(0))) => left,
                        (Some(Number(left)), Some(Number(right))) => Some(Number(wrapped(left.wrapping_add(right)))),
                        (Some(Stack(base)), Some(Number(offset))) | (Some(Number(offset)), Some(Stack(base))) => {
                            Some(Stack(wrapped(base.wrapping_add(offset))))
                        }
                        _ => None,
                    };
                    let is_recovery = to.reg() == Some(self.stack_pointer.into()) && left.reg() != to.reg();
                    state.prefers_frame_pointer &= !(is_recovery && sum.is_some());
                    (to, sum)
                }
                FrameStep::Multiply(to, from, factor) => match self.value(state, from) {
                    Some(Number(number)) => (to, Some(Number(wrapped(number.wrapping_mul(factor))))),
                    _ => (to, None),
                },
                FrameStep::Load(to, base, offset) => {
                    let address = self.address(state, base, offset);
                    (to, state.stored.iter().find(|entry| Some(entry.1) == address).map(|entry| Original(entry.0)))
                }
                FrameStep::Store(from, base, offset) => {
                    if let Some(address) = self.address(state, base, offset) {
                        self.store(state, from, address);
                    }
                    continue;
                }
                FrameStep::Approach(end) => (Operand::def(self.stack_pointer), self.value(state, end)),
                FrameStep::Sign(signature) => {
                    state.return_address = ReturnAddress::Signed(signature);
                    continue;
                }
                FrameStep::Authenticate => {
                    state.return_address = ReturnAddress::Plain;
                    continue;
                }
            };
            if let Operand::Reg(Reg::Physical(to), _) = to {
                written.remove(to);
                self.assign(state, to, value);
            }
        }
        self.forget(state, written);
    }

    fn store(&self, state: &mut State, from: Operand, address: i64) {
        state.stored.retain(|entry| entry.1 != address);
        if let Some(Value::Original(reg)) = self.value(state, from)
            && address % 4 == 0
            && !(self.saved.contains(reg) && state.slot_of(reg).is_some())
        {
            state.stored.retain(|entry| entry.0 != reg);
            state.stored.push((reg, address));
        }
    }

    fn assign(&self, state: &mut State, to: PhysReg, value: Option<Value>) {
        self.forget(state, RegSet::single(to));
        match value {
            Some(Value::Original(reg)) if reg == to => state.intact.insert(to),
            Some(Value::Stack(offset)) if to == self.stack_pointer => {
                state.stack_pointer = Some(offset);
                // An interrupt may overwrite whatever is below the stack pointer.
                state.stored.retain(|entry| entry.1 >= offset);
            }
            Some(Value::Stack(offset)) if to == self.frame_pointer => state.frame_pointer = Some(offset),
            _ if to == self.temporary => state.temporary = value,
            _ => {}
        }
    }

    /// Where the CFA is unknown, the row says that there is no caller to be found.
    pub(super) fn row(&self, state: &State) -> FrameRow {
        let cfa = match (state.stack_pointer, state.frame_pointer) {
            (_, Some(offset)) if state.uses_frame_pointer() => (self.frame_pointer, offset.wrapping_neg()),
            (Some(offset), _) => (self.stack_pointer, offset.wrapping_neg()),
            _ if let (true, Some(Value::Stack(offset))) = (state.is_approaching, state.temporary) => {
                (self.temporary, offset.wrapping_neg())
            }
            _ => {
                let moved = [(self.link, Whereabouts::Lost)].into_iter().collect();
                return FrameRow { cfa: (self.stack_pointer, 0), moved, signature: None };
            }
        };
        let stored: RegSet = state.stored.iter().map(|entry| entry.0).collect();
        let whereabouts = |reg| match state.slot_of(reg) {
            Some(offset) => Whereabouts::Saved(offset),
            None if state.temporary == Some(Value::Original(reg)) => Whereabouts::In(self.temporary),
            None => Whereabouts::Lost,
        };
        let moved = (self.preserved - state.intact) | (stored & self.saved);
        let mut row =
            FrameRow { cfa, moved: moved.iter().map(|reg| (reg, whereabouts(reg))).collect(), signature: None };
        match state.return_address {
            ReturnAddress::Plain => {}
            ReturnAddress::Signed(signature) => row.signature = Some(signature),
            ReturnAddress::Unknown => {
                row.moved.retain(|entry| entry.0 != self.link);
                row.moved.push((self.link, Whereabouts::Lost));
            }
        }
        row
    }
}
