//! Proves that an allocated function computes what its SSA form did.
//!
//! Both are run symbolically. Every instruction but the moves must appear in both, in one order, and each operand of
//! the allocated one must hold the value that the original reads. The state is the set of values that each register
//! and spill slot holds on every path; it only shrinks as paths meet, so the search ends.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::constants::Constants;
use super::machine::Machine;
use crate::hooks::Registers;
use crate::mc::{Effects, Opcode, PhysReg};
use crate::mir::{BlockId, Fault, Function, Inst, Operand, Reg, RegClass, Role, SlotId, VReg, generic};
use crate::support::index::{Idx, IndexVec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Value {
    Phi(VReg),
    Constant(usize),
    /// What an operand of a step writes.
    Result(Step, usize),
    /// What a reserved register holds just before a step.
    Reserved(Step, PhysReg),
    /// Anything will do.
    Undefined,
}

/// An instruction that is not a move, as its block and its number among those.
type Step = (BlockId, usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Reg(PhysReg),
    Slot(SlotId),
}

type Values = SmallVec<[Value; 2]>;

#[derive(Clone, Default)]
struct State {
    places: FxHashMap<Place, Values>,
    /// The phis that are undefined on every path here, so that every place holds them.
    undefined: FxHashSet<Value>,
}

impl State {
    fn get(&self, place: Place) -> Values {
        self.places.get(&place).cloned().unwrap_or_default()
    }

    fn is_undefined(&self, value: Value) -> bool {
        value == Value::Undefined || self.undefined.contains(&value)
    }

    fn holds(&self, place: Place, value: Value) -> bool {
        self.is_undefined(value) || self.places.get(&place).is_some_and(|values| values.contains(&value))
    }

    /// Keeps what `other` knows too. Returns whether anything was lost.
    fn meet(&mut self, other: &Self) -> bool {
        let mut has_shrunk = false;
        self.places.retain(|&place, values| {
            let count = values.len();
            values.retain(|value| other.holds(place, *value));
            has_shrunk |= values.len() < count;
            !values.is_empty()
        });
        for (&place, values) in &other.places {
            for &value in values.iter().filter(|value| self.undefined.contains(value)) {
                self.places.entry(place).or_default().push(value);
            }
        }
        let count = self.undefined.len();
        self.undefined.retain(|value| other.undefined.contains(value));
        has_shrunk || self.undefined.len() < count
    }
}

struct Checker<'a> {
    before: &'a Function,
    after: &'a Function,
    machine: Machine<'a>,
    constants: FxHashMap<(Opcode, Effects, &'a [Operand]), usize>,
    /// The steps of each block, with the value of each operand.
    steps: IndexVec<BlockId, Vec<(&'a Inst, Values)>>,
    /// The results and inputs of the phis along each edge.
    phis: FxHashMap<(BlockId, BlockId), Vec<(Value, Value)>>,
    classes: FxHashMap<Value, RegClass>,
}

/// `after` is what [`allocate`](super::allocate) made of `before`. A fault is located in `after`.
pub(crate) fn check(before: &Function, after: &Function, target: &dyn Registers) -> Result<(), Fault> {
    let machine = Machine::new(before, target);
    let found = Constants::find(before, &machine);
    let makers = found.all.iter().filter(|constant| !constant.is_undefined()).map(|constant| &constant.inst);
    let mut checker = Checker {
        before,
        after,
        machine,
        constants: makers.zip(0..).map(|(inst, id)| ((inst.opcode, inst.effects, &inst.operands[1..]), id)).collect(),
        steps: IndexVec::filled(Vec::new(), before.blocks.len()),
        phis: FxHashMap::default(),
        classes: FxHashMap::default(),
    };
    checker.read_original();
    checker.run()
}

/// The registers that `inst` writes, each with its entry of `values`.
fn definitions(inst: &Inst, values: &Values) -> impl Iterator<Item = (Reg, Value)> {
    inst.operands.iter().zip(values).filter_map(|(operand, &value)| match *operand {
        Operand::Reg(reg, role) if role.is_def() => Some((reg, value)),
        _ => None,
    })
}

impl Checker<'_> {
    /// The destination and source of a copy that has no other effect.
    fn as_copy(&self, inst: &Inst) -> Option<(Reg, Reg)> {
        let (generic::COPY, &[Operand::Reg(to, _), Operand::Reg(from, _)]) = (inst.opcode, &inst.operands[..]) else {
            return None;
        };
        self.reserved(to).is_none().then_some((to, from))
    }

    fn as_constant(&self, inst: &Inst) -> Option<(Reg, Value)> {
        let [Operand::Reg(to, Role::Def), inputs @ ..] = &inst.operands[..] else { return None };
        let id = self.constants.get(&(inst.opcode, inst.effects, inputs)).filter(|_| self.reserved(*to).is_none())?;
        Some((*to, Value::Constant(*id)))
    }

    /// The destination, source and class of a spill or a reload.
    fn as_transfer(&self, inst: &Inst) -> Option<(Place, Place, RegClass)> {
        let slot = inst.operands.iter().find_map(|operand| match *operand {
            Operand::Slot(slot) if slot.index() >= self.before.frame.slots.len() => Some(slot),
            _ => None,
        })?;
        let (Reg::Physical(reg), role) = inst.regs().next()? else { return None };
        let target = self.machine.target;
        let class = (0..target.classes().len() as u8).map(RegClass).find(|&class| {
            let model = if role.is_def() { target.reload(class, reg, slot) } else { target.spill(class, reg, slot) };
            let fits = self.machine.class(class).spill_size <= self.after.frame.slots[slot].size;
            fits && (model.opcode, &model.operands) == (inst.opcode, &inst.operands)
        })?;
        let (reg, slot) = (Place::Reg(reg), Place::Slot(slot));
        Some(if role.is_def() { (reg, slot, class) } else { (slot, reg, class) })
    }

    fn reserved(&self, reg: Reg) -> Option<PhysReg> {
        match reg {
            Reg::Physical(reg) if !self.machine.allocatable().contains(reg) => Some(reg),
            _ => None,
        }
    }

    fn read_original(&mut self) {
        let before = self.before;
        let mut values = FxHashMap::<Reg, Value>::default();
        let graph = before.graph();
        for &id in graph.order() {
            // What a call with a handler defines is still there in its successors.
            if let [from] = *graph.predecessors(id)
                && let Some(call) = before.blocks[from].invoke()
                && let Some((_, results)) = self.steps[from].iter().nth_back(1)
            {
                values.extend(definitions(call, results));
            }
            for phi in &before.blocks[id].phis {
                let copied = phi.inputs.first().filter(|_| graph.predecessors(id).len() == 1);
                let value = copied.map_or(Value::Phi(phi.result), |input| values[&input.1.into()]);
                values.insert(phi.result.into(), value);
            }
            for inst in &before.blocks[id].insts {
                let step = (id, self.steps[id].len());
                let read = |reg: Reg| match self.reserved(reg) {
                    Some(reg) => Value::Reserved(step, reg),
                    None => values.get(&reg).copied().unwrap_or(Value::Undefined),
                };
                if inst.opcode == generic::IMPLICIT_DEF {
                    values.extend(inst.defs().map(|reg| (reg, Value::Undefined)));
                } else if let Some((to, value)) =
                    self.as_constant(inst).or_else(|| self.as_copy(inst).map(|(to, from)| (to, read(from))))
                {
                    values.insert(to, value);
                } else {
                    let operands = inst.operands.iter().enumerate().map(|(position, operand)| match *operand {
                        Operand::Reg(reg, role) if !role.is_def() => read(reg),
                        _ => Value::Result(step, position),
                    });
                    let operands: Values = operands.collect();
                    values.extend(definitions(inst, &operands));
                    self.steps[id].push((inst, operands));
                }
            }
        }
        let value_of = |reg: VReg| values.get(&reg.into()).copied().unwrap_or(Value::Undefined);
        self.classes.extend(before.classes.entries().map(|(reg, &class)| (value_of(reg), class)));
        for &to in &before.layout {
            for phi in &before.blocks[to].phis {
                for &(from, input) in &phi.inputs {
                    self.phis.entry((from, to)).or_default().push((Value::Phi(phi.result), value_of(input)));
                }
            }
        }
    }

    fn is_new(&self, block: BlockId) -> bool {
        block.index() >= self.before.blocks.len()
    }

    /// Where an edge to `block` leads in the original.
    fn destination(&self, block: BlockId) -> BlockId {
        self.after.blocks[block].successors.first().filter(|_| self.is_new(block)).map_or(block, |edge| edge.to)
    }

    fn run(&self) -> Result<(), Fault> {
        let graph = self.after.graph();
        let mut states = IndexVec::filled(None, self.after.blocks.len());
        states[self.after.entry()] = Some(State::default());
        let mut pending = BTreeSet::from([0]);
        while let Some(position) = pending.pop_first() {
            let block = graph.order()[position as usize];
            let mut state = states[block].clone().expect("a pending block has been reached");
            self.run_block(block, &mut state)?;
            let source = if self.is_new(block) { graph.predecessors(block)[0] } else { block };
            for to in self.after.blocks[block].successors.iter().map(|edge| edge.to) {
                let mut arriving = state.clone();
                if !self.is_new(to) {
                    self.take_phis(source, to, &mut arriving);
                }
                match &mut states[to] {
                    Some(known) => {
                        if !known.meet(&arriving) {
                            continue;
                        }
                    }
                    unknown => *unknown = Some(arriving),
                }
                pending.insert(graph.position(to));
            }
        }
        Ok(())
    }

    fn take_phis(&self, from: BlockId, to: BlockId, state: &mut State) {
        let results: FxHashSet<_> = self.before.blocks[to].phis.iter().map(|phi| Value::Phi(phi.result)).collect();
        let mut fed_by = FxHashMap::<Value, Values>::default();
        let mut undefined = results.clone();
        for &(result, input) in self.phis.get(&(from, to)).into_iter().flatten() {
            if !state.is_undefined(input) {
                fed_by.entry(input).or_default().push(result);
                undefined.remove(&result);
            }
        }
        for values in state.places.values_mut() {
            let fed: Values = values.iter().filter_map(|value| fed_by.get(value)).flatten().copied().collect();
            values.retain(|value| !results.contains(value));
            values.extend(fed);
        }
        state.undefined.retain(|value| !results.contains(value));
        state.undefined.extend(undefined);
    }

    fn run_block(&self, block: BlockId, state: &mut State) -> Result<(), Fault> {
        let mut count = 0;
        let steps = self.steps.get(block.index()).map_or(&[][..], Vec::as_slice);
        for (offset, inst) in self.after.blocks[block].insts.iter().enumerate() {
            let fault = |message: String| Fault::at(block, offset, message);
            if let Some((Reg::Physical(to), value)) = self.as_constant(inst) {
                state.places.insert(Place::Reg(to), smallvec![value]);
            } else if let Some((Reg::Physical(to), source @ Reg::Physical(from))) = self.as_copy(inst) {
                let reserved = self.reserved(source).map(|reg| smallvec![Value::Reserved((block, count), reg)]);
                state.places.insert(Place::Reg(to), reserved.unwrap_or_else(|| state.get(Place::Reg(from))));
            } else if let Some((to, from, class)) = self.as_transfer(inst) {
                let size = |&class| self.machine.class(class).spill_size;
                let mut values = state.get(from);
                values.retain(|value| self.classes.get(value).is_none_or(|needed| size(needed) <= size(&class)));
                state.places.insert(to, values);
            } else if !self.is_new(block) || inst.opcode != generic::JUMP {
                let (original, values) = steps.get(count).ok_or_else(|| fault("it is not in the input".into()))?;
                self.compare(original, inst).map_err(|message| fault(message.into()))?;
                self.run_step(inst, values, state).map_err(fault)?;
                count += 1;
            }
        }
        if count < steps.len() { Err(Fault::in_block(block, "instructions of the input are missing")) } else { Ok(()) }
    }

    /// Checks what does not depend on the state.
    fn compare(&self, original: &Inst, inst: &Inst) -> Result<(), &'static str> {
        if (original.opcode, original.effects, original.operands.len())
            != (inst.opcode, inst.effects, inst.operands.len())
        {
            return Err("the input has another instruction here");
        }
        let is_asm = inst.opcode == generic::INLINE_ASM;
        for (position, (&old, &new)) in original.operands.iter().zip(&inst.operands).enumerate() {
            let is_faithful = match (old, new) {
                (Operand::Reg(Reg::Virtual(old), old_role), Operand::Reg(Reg::Physical(new), role)) => {
                    if inst.effects.contains(Effects::RETURN) && self.machine.callee_saved.contains(new) {
                        return Err("it reads a register that the epilogue restores");
                    }
                    old_role == role && self.machine.members(self.before.classes[old]).contains(new)
                }
                (Operand::Block(old), Operand::Block(new)) => old == self.destination(new),
                (Operand::JumpTable(table, _), _) => {
                    let blocks = self.after.jump_tables[table].blocks.iter().map(|&to| self.destination(to));
                    old == new && blocks.eq(self.before.jump_tables[table].blocks.iter().copied())
                }
                _ => old == new && !matches!(new, Operand::Reg(Reg::Virtual(_), _)),
            };
            if !is_faithful {
                return Err("an operand does not match that of the input");
            }
            let Operand::Reg(reg, role) = new else { continue };
            if matches!(role, Role::Tied(to) if inst.operands[usize::from(to)].reg() != Some(reg)) {
                return Err("tied operands are in different registers");
            }
            let is_named = |operand: Operand| matches!(operand, Operand::Reg(Reg::Physical(_), _));
            let is_early = role == Role::EarlyDef || is_asm && is_named(old);
            let clashes = |other: usize| match inst.operands[other] {
                Operand::Reg(same, _) if same != reg || is_named(old) && is_named(original.operands[other]) => false,
                Operand::Reg(_, Role::Tied(to)) if usize::from(to) == position => false,
                Operand::Reg(_, other_role) => other != position && (other_role.is_def() || is_early),
                _ => false,
            };
            if role.is_def() && (0..inst.operands.len()).any(clashes) {
                return Err("a result overwrites another operand");
            }
        }
        Ok(())
    }

    fn run_step(&self, inst: &Inst, values: &[Value], state: &mut State) -> Result<(), String> {
        let tracked = |is_def: bool| {
            inst.operands.iter().enumerate().filter_map(move |(position, operand)| match *operand {
                Operand::Reg(named @ Reg::Physical(reg), role)
                    if role.is_def() == is_def && self.reserved(named).is_none() =>
                {
                    Some((position, Place::Reg(reg)))
                }
                _ => None,
            })
        };
        let reads: SmallVec<[_; 4]> = tracked(false).collect();
        let is_swapped = match reads[..] {
            [(first, here), (second, there)] if inst.effects.contains(Effects::COMMUTES) => {
                state.holds(here, values[second]) && state.holds(there, values[first])
            }
            _ => false,
        };
        if !is_swapped && let Some(wrong) = reads.iter().find(|read| !state.holds(read.1, values[read.0])) {
            return Err(format!("operand {} does not hold the value that the input reads", wrong.0));
        }
        if inst.effects.contains(Effects::CALL) {
            let survives = |value: &mut Value| {
                self.classes.get(value).is_none_or(|&class| self.machine.class(class).survives_calls)
            };
            let overwritten = self.machine.caller_saved - inst.spared();
            for reg in self.machine.allocatable().iter() {
                if let Some(values) = state.places.get_mut(&Place::Reg(reg)) {
                    values.retain(|value| !overwritten.contains(reg) && survives(value));
                }
            }
        }
        state.places.extend(tracked(true).map(|(position, place)| (place, smallvec![values[position]])));
        Ok(())
    }
}
