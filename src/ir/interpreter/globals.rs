//! What happens before the program runs: globals get their addresses and values, and constructors are found.

use super::value::Pointer;
use super::{Machine, Step};
use crate::ir::{Constant, GlobalId, GlobalKind, Linkage, Operand, Type};

impl Machine<'_, '_> {
    pub(super) fn create_globals(&mut self) -> Step {
        let module = self.module;
        for (id, global) in module.globals.entries() {
            self.place = global.span;
            let (size, align) = match &global.kind {
                GlobalKind::Variable(variable) if variable.initializer.is_some() => (
                    module.types.size(variable.ty),
                    module.definition_align(global, variable).max(module.types.align(variable.ty)),
                ),
                _ => (0, 1),
            };
            let pointer = match global.linkage {
                Linkage::ExternWeak => Pointer::unknown(0),
                _ => self.memory.allocate(size, global.align.unwrap_or(1).max(align), Some(id))?,
            };
            self.globals.push(pointer);
        }
        for (id, global) in module.globals.entries() {
            if let GlobalKind::Alias { target, offset, .. } = global.kind {
                self.globals[id] = self.offset(self.globals[target], offset as u64);
            }
        }
        for (id, global) in module.globals.entries() {
            if let GlobalKind::Variable(variable) = &global.kind
                && let Some(initializer) = variable.initializer
            {
                self.place = global.span;
                self.initialize(self.globals[id], initializer)?;
                self.memory.object_mut(self.globals[id]).read_only = variable.constant;
            }
        }
        Ok(())
    }

    fn initialize(&mut self, at: Pointer, value: Operand) -> Step {
        let (module, ty) = (self.module, self.module.type_of(value));
        match (value, ty) {
            (Operand::Zero(_) | Operand::Undef(_) | Operand::Poison(_), Type::Aggregate(_)) => Ok(()),
            (Operand::Constant(id), Type::Aggregate(_)) if !matches!(module.constant(id), Constant::Expression(_)) => {
                (0..module.types.member_count(ty)).try_for_each(|index| {
                    let member = module.member(value, index).expect("this constant has members");
                    self.initialize(self.offset(at, module.types.member(ty, index).1), member)
                })
            }
            _ => {
                let value = self.operand(value)?;
                self.memory.store(at, ty, &value)
            }
        }
    }

    /// The functions in `llvm.global_ctors`, by priority.
    pub(super) fn constructors(&self) -> Vec<GlobalId> {
        let module = self.module;
        let list = module.globals.iter().find_map(|global| match &global.kind {
            GlobalKind::Variable(variable) if global.name == "llvm.global_ctors" => variable.initializer,
            _ => None,
        });
        let Some(list @ Operand::Constant(_)) = list else { return Vec::new() };
        let entries = (0..module.types.member_count(module.type_of(list))).filter_map(|index| {
            let entry =
                module.member(list, index).filter(|&entry| module.types.member_count(module.type_of(entry)) >= 2)?;
            let Operand::Global(function, 0) = module.member(entry, 1)? else { return None };
            Some((module.member(entry, 0)?.unsigned()?, function))
        });
        let mut entries: Vec<_> = entries.filter(|&(_, function)| self.bodies[function].is_some()).collect();
        entries.sort_by_key(|&(priority, _)| priority);
        entries.into_iter().map(|(_, function)| function).collect()
    }
}
