//! Loads and stores at a constant offset, seen apart from the row that reaches it.

use super::isa::Access;
use super::pseudos::TABLE;
use crate::mc::{Effects, Features, Opcode};
use crate::mir::{Inst, Operand, Role};

pub(super) fn access(opcode: Opcode) -> &'static Access {
    Access::of(opcode).expect("this is a load or a store at an offset")
}

fn takes(opcode: Opcode, offset: i64) -> bool {
    TABLE[opcode].operands().last().is_some_and(|kind| kind.fits(offset, Features::NONE))
}

impl Access {
    pub(super) fn is_load(&self) -> bool {
        TABLE[self.scaled].effects.contains(Effects::LOADS)
    }

    /// The row that reaches `offset` from its base.
    pub(super) fn reaching(&self, offset: i64) -> Option<Opcode> {
        [self.scaled].into_iter().chain(self.unscaled).find(|&opcode| takes(opcode, offset))
    }
}

/// When an access adds to its base.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    PreIndex,
    PostIndex,
}

/// A load or a store, of one register or two, at a constant offset from a register or a slot.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) access: &'static Access,
    pub(super) base: Operand,
    pub(super) offset: i64,
}

impl Transfer {
    #[inline]
    pub(super) fn of(inst: &Inst) -> Option<Self> {
        match (Access::of(inst.opcode)?, &inst.operands[..]) {
            (access, &[.., base, Operand::Imm(offset)]) => Some(Self { access, base, offset }),
            _ => None,
        }
    }

    /// Whether the two are sure to have no byte in common.
    pub(super) fn is_apart_from(self, other: Self) -> bool {
        self.base == other.base
            && (self.offset + self.access.size <= other.offset || other.offset + other.access.size <= self.offset)
    }

    /// `inst`, which is this transfer, in a mode that also adds `step` to its base.
    pub(super) fn with_writeback(self, inst: &Inst, mode: Mode, step: i64) -> Option<Inst> {
        let opcode = if mode == Mode::PreIndex { self.access.pre_index } else { self.access.post_index };
        let (base, values) = (self.base.reg()?, &inst.operands[..inst.operands.len() - 2]);
        let address = [Operand::def(base), Operand::Imm(step), Operand::Reg(base, Role::Tied(values.len() as u8))];
        (takes(opcode, step) && values.iter().all(|value| value.reg() != Some(base))).then(|| Inst {
            opcode,
            operands: values.iter().copied().chain(address).collect(),
            ..*inst
        })
    }
}
