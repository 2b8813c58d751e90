//! Removes what no effect depends on, cycles of phis included.

use super::movable::{close_gaps, is_removable, take, virtual_inputs, virtual_results};
use crate::mir::{BlockId, Function, Reg, VReg};
use crate::support::index::IndexVec;

#[derive(Clone, Copy)]
enum Value {
    /// Needed, or defined by an instruction that stays in any case.
    Kept,
    Phi(BlockId, u32),
    Inst(BlockId, u32),
}

pub(super) fn remove_dead_code(function: &mut Function) {
    let mut values = IndexVec::<VReg, Value>::filled(Value::Kept, function.classes.len());
    let mut needed = Vec::with_capacity(values.len());
    for &id in &function.layout {
        let block = &function.blocks[id];
        for (at, phi) in (0..).zip(&block.phis) {
            values[phi.result] = Value::Phi(id, at);
        }
        for (at, inst) in block.insts.iter().enumerate() {
            if is_removable(&block.insts, at) && inst.defs().all(|reg| matches!(reg, Reg::Virtual(_))) {
                virtual_results(inst).for_each(|reg| values[reg] = Value::Inst(id, at as u32));
            } else {
                needed.extend(virtual_inputs(inst));
            }
        }
    }
    while let Some(reg) = needed.pop() {
        match std::mem::replace(&mut values[reg], Value::Kept) {
            Value::Kept => {}
            Value::Phi(id, at) => needed.extend(function.blocks[id].phis[at as usize].inputs.iter().map(|i| i.1)),
            Value::Inst(id, at) => {
                let inst = &function.blocks[id].insts[at as usize];
                virtual_results(inst).for_each(|reg| values[reg] = Value::Kept);
                needed.extend(virtual_inputs(inst));
            }
        }
    }
    let mut is_touched = IndexVec::filled(false, function.blocks.len());
    for &value in values.iter() {
        if let Value::Phi(id, _) | Value::Inst(id, _) = value {
            is_touched[id] = true;
        }
        if let Value::Inst(id, at) = value {
            take(&mut function.blocks[id].insts[at as usize]);
        }
    }
    for &id in function.layout.iter().filter(|&&id| is_touched[id]) {
        function.blocks[id].phis.retain(|phi| matches!(values[phi.result], Value::Kept));
        close_gaps(&mut function.blocks[id].insts);
    }
}
