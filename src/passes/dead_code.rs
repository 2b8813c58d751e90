//! Removes what no effect depends on, cycles of phis included.
//!
//! One walk goes backwards, so it meets most uses before their definitions. It sets aside what nothing has needed so
//! far, and a phi at the top of a loop may call that back.

use super::movable::{close_gaps, is_removable, take, virtual_results};
use crate::mir::{BlockId, Cfg, Function, Inst, Operand, Reg, Role, VReg, generic};
use crate::support::index::IndexVec;

#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    /// The block that defines it.
    pub(super) home: BlockId,
    /// Something other than a copy or a phi reads it.
    pub(super) is_computed_with: bool,
    is_needed: bool,
    /// What defines it, for as long as that is set aside.
    spare: Option<Definition>,
}

/// A place in a block.
#[derive(Clone, Copy)]
enum Definition {
    Phi(u32),
    Inst(u32),
}

struct Marker {
    values: IndexVec<VReg, Value>,
    /// Values that were set aside and are needed after all.
    recalled: Vec<VReg>,
}

/// Returns what it has learnt of the values that remain.
pub(super) fn remove_dead_code(function: &mut Function, cfg: &Cfg) -> IndexVec<VReg, Value> {
    let mut marker =
        Marker { values: IndexVec::filled(Value::default(), function.classes.len()), recalled: Vec::new() };
    let mut spares = Vec::new();
    for &home in cfg.graph.order().iter().rev() {
        let block = &function.blocks[home];
        let mut set_aside = |marker: &mut Marker, reg: VReg, definition| {
            marker.values[reg] = Value { home, spare: Some(definition), ..Value::default() };
            spares.push(reg);
        };
        for (at, inst) in block.insts.iter().enumerate().rev() {
            let is_unwanted = |reg| matches!(reg, Reg::Virtual(reg) if !marker.values[reg].is_needed);
            let looks_needed =
                matches!(inst.operands.first(), Some(&Operand::Reg(reg, Role::Def)) if !is_unwanted(reg));
            if looks_needed
                || !is_removable(&block.insts, at)
                || inst.defs().next().is_none()
                || !inst.defs().all(is_unwanted)
            {
                marker.keep(inst, home);
            } else {
                virtual_results(inst).for_each(|reg| set_aside(&mut marker, reg, Definition::Inst(at as u32)));
            }
        }
        for (at, phi) in (0..).zip(&block.phis) {
            if marker.values[phi.result].is_needed {
                marker.values[phi.result].home = home;
                phi.inputs.iter().for_each(|input| marker.need(input.1, false));
            } else {
                set_aside(&mut marker, phi.result, Definition::Phi(at));
            }
        }
    }
    marker.recall(function);

    let values = marker.values;
    let mut touched = Vec::new();
    spares.retain(|_| function.notes.allows("drop_dead_code"));
    for Value { home, spare, .. } in spares.into_iter().map(|reg| values[reg]) {
        if let Some(Definition::Inst(at)) = spare {
            take(&mut function.blocks[home].insts[at as usize]);
        }
        touched.extend(spare.map(|_| home));
    }
    touched.dedup();
    for id in touched {
        function.blocks[id].phis.retain(|phi| values[phi.result].is_needed);
        close_gaps(&mut function.blocks[id].insts);
    }
    values
}

impl Marker {
    #[inline]
    fn need(&mut self, reg: VReg, is_computed_with: bool) {
        let value = &mut self.values[reg];
        value.is_needed = true;
        value.is_computed_with |= is_computed_with;
        if value.spare.is_some() {
            self.recalled.push(reg);
        }
    }

    #[inline]
    fn keep(&mut self, inst: &Inst, home: BlockId) {
        for operand in &inst.operands {
            match *operand {
                Operand::Reg(Reg::Virtual(reg), role) if role.is_def() => {
                    (self.values[reg].home, self.values[reg].spare) = (home, None);
                }
                Operand::Reg(Reg::Virtual(reg), _) => self.need(reg, inst.opcode != generic::COPY),
                _ => {}
            }
        }
    }

    fn recall(&mut self, function: &Function) {
        while let Some(reg) = self.recalled.pop() {
            let home = self.values[reg].home;
            match self.values[reg].spare.take() {
                None => {}
                Some(Definition::Inst(at)) => self.keep(&function.blocks[home].insts[at as usize], home),
                Some(Definition::Phi(at)) => {
                    function.blocks[home].phis[at as usize].inputs.iter().for_each(|input| self.need(input.1, false));
                }
            }
        }
    }
}
