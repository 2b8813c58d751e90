//! Values that one instruction can make again anywhere, so that they never need a spill slot.

use std::ops::Range;

use super::machine::Machine;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Frame, Function, Goal, Inst, Operand, Reg, RegClass, Role, SlotId, SlotKind, VReg, generic};
use crate::support::index::{Idx, IndexVec, index_type};

index_type!(ConstantId, "constant");

pub(super) struct Constant {
    /// Its operand 0 is the result.
    pub(super) inst: Inst,
    pub(super) class: RegClass,
    /// As a multiple of the price of a copy.
    pub(super) price: f32,
    pub(super) is_read_once: bool,
}

impl Constant {
    pub(super) fn is_undefined(&self) -> bool {
        self.inst.opcode == generic::IMPLICIT_DEF
    }
}

pub(super) struct Constants {
    pub(super) all: IndexVec<ConstantId, Constant>,
    pub(super) held_by: IndexVec<VReg, Option<ConstantId>>,
}

/// Collects the constants of a function in SSA form.
pub(super) struct Finder<'a> {
    function: &'a Function,
    machine: &'a Machine<'a>,
    fixed_registers: RegSet,
    changing_arguments: Option<Range<i64>>,
    copy_bytes: u32,
    pub(super) found: Constants,
}

impl<'a> Finder<'a> {
    pub(super) fn new(function: &'a Function, machine: &'a Machine<'a>) -> Self {
        let count = function.classes.len();
        Self {
            function,
            machine,
            fixed_registers: machine.target.constant_registers(),
            changing_arguments: changing_arguments(function),
            copy_bytes: machine.target.cost(&Inst::copy(PhysReg(0), PhysReg(1))).bytes.max(1),
            found: Constants { all: IndexVec::with_capacity(count / 4), held_by: IndexVec::filled(None, count) },
        }
    }

    pub(super) fn consider(&mut self, inst: &Inst) {
        let [Operand::Reg(Reg::Virtual(result), Role::Def), inputs @ ..] = &inst.operands[..] else { return };
        let frame = &self.function.frame;
        let is_kept_argument = |slot| {
            argument_bytes(frame, slot).is_some_and(|bytes| {
                self.changing_arguments.iter().all(|other| bytes.end <= other.start || other.end <= bytes.start)
            })
        };
        let is_fixed = |operand: &Operand| match *operand {
            Operand::Reg(Reg::Physical(reg), Role::Use) => self.fixed_registers.contains(reg),
            Operand::Reg(..) => false,
            Operand::Slot(slot) if frame.is_dynamic => {
                !matches!(frame.slots[slot].kind, SlotKind::Outgoing | SlotKind::Dynamic)
            }
            _ => true,
        };
        let is_repeatable = (inst.effects - Effects::COMMUTES).is_empty()
            || inst.effects == Effects::LOADS && slots(inst).next().is_some_and(is_kept_argument);
        if is_repeatable && inst.opcode != generic::ENTRY && inputs.iter().all(is_fixed) {
            let cost = self.machine.target.cost(inst);
            let price = match self.machine.goal {
                _ if inst.opcode == generic::IMPLICIT_DEF => 0.0,
                Goal::Size | Goal::MinSize => cost.bytes as f32 / self.copy_bytes as f32,
                Goal::CompileTime | Goal::Speed => cost.instructions as f32,
            };
            let constant =
                Constant { inst: inst.clone(), class: self.function.classes[*result], price, is_read_once: false };
            self.found.held_by[*result] = Some(self.found.all.push(constant));
        }
    }
}

impl Constants {
    pub(super) fn find(function: &Function, machine: &Machine) -> Self {
        let mut finder = Finder::new(function, machine);
        instructions(function).for_each(|inst| finder.consider(inst));
        finder.found
    }

    /// The constant in `reg`, if making it again is as cheap as copying it.
    #[inline]
    pub(super) fn cheap(&self, reg: VReg) -> Option<ConstantId> {
        self.held_by[reg].filter(|&id| self.all[id].price <= 1.0)
    }

    #[inline]
    pub(super) fn of(&self, reg: VReg) -> Option<&Constant> {
        self.held_by.get(reg.index())?.map(|id| &self.all[id])
    }

    pub(super) fn is_undefined(&self, reg: VReg) -> bool {
        self.of(reg).is_some_and(Constant::is_undefined)
    }
}

fn instructions(function: &Function) -> impl Iterator<Item = &Inst> {
    function.layout.iter().flat_map(|&block| &function.blocks[block].insts)
}

fn slots(inst: &Inst) -> impl Iterator<Item = SlotId> {
    inst.operands.iter().filter_map(|operand| if let Operand::Slot(slot) = *operand { Some(slot) } else { None })
}

fn argument_bytes(frame: &Frame, slot: SlotId) -> Option<Range<i64>> {
    let SlotKind::Incoming(offset) = frame.slots[slot].kind else { return None };
    Some(i64::from(offset)..i64::from(offset) + i64::from(frame.slots[slot].size))
}

/// The span of the incoming arguments that the function may write, directly or through their address.
fn changing_arguments(function: &Function) -> Option<Range<i64>> {
    function.frame.slots.ids().find_map(|slot| argument_bytes(&function.frame, slot))?;
    let exposed = instructions(function).filter(|inst| inst.effects != Effects::LOADS).flat_map(slots);
    exposed
        .filter_map(|slot| argument_bytes(&function.frame, slot))
        .reduce(|hull, bytes| hull.start.min(bytes.start)..hull.end.max(bytes.end))
}
