//! Turns selects on one condition into a branch over moves, on a machine without a conditional move.

use std::ops::Range;

use crate::mc::Opcode;
use crate::mir::{Inst, Operand, Reg};

const LONGEST_RUN: usize = 8;

/// Where a target's select keeps its inputs. Its result comes first.
pub(crate) struct SelectRow {
    pub(crate) opcode: Opcode,
    pub(crate) if_true: usize,
    pub(crate) if_false: usize,
    pub(crate) condition: Range<usize>,
}

/// Allocated selects that all have the same outcome.
pub(crate) struct Run<'a> {
    row: &'a SelectRow,
    pub(crate) selects: &'a [Inst],
}

fn result(select: &Inst) -> Reg {
    select.operands[0].reg().expect("a select has a result")
}

impl SelectRow {
    /// The longest run at the start of `insts`, whose first is a select.
    pub(crate) fn run<'a>(&'a self, insts: &'a [Inst]) -> Run<'a> {
        let continues = |pair: &&[Inst]| {
            pair[1].opcode == self.opcode
                && self.condition(&pair[0]) == self.condition(&pair[1])
                && !self.tests(&pair[0], result(&pair[0]))
        };
        Run { row: self, selects: &insts[..=insts.windows(2).take(LONGEST_RUN - 1).take_while(continues).count()] }
    }

    fn condition<'a>(&self, select: &'a Inst) -> &'a [Operand] {
        &select.operands[self.condition.clone()]
    }

    fn tests(&self, select: &Inst, reg: Reg) -> bool {
        self.condition(select).iter().any(|operand| operand.reg() == Some(reg))
    }
}

impl Run<'_> {
    /// The result and the source of each select, for one outcome of the condition.
    fn choices(&self, outcome: bool) -> impl Iterator<Item = (Reg, Operand)> {
        let position = if outcome { self.row.if_true } else { self.row.if_false };
        self.selects.iter().map(move |select| (result(select), select.operands[position]))
    }

    /// The choices that change a register.
    pub(crate) fn moves(&self, outcome: bool) -> impl Iterator<Item = (Reg, Operand)> {
        self.choices(outcome).filter(|&(to, from)| from.reg() != Some(to))
    }

    /// The outcome whose moves can run before the branch, since they disturb neither it nor the other outcome's.
    /// `spares_condition` tells whether a move from a source leaves the rest of the condition's state alone.
    pub(crate) fn leading_outcome(&self, spares_condition: impl Fn(Operand) -> bool) -> Option<bool> {
        let can_lead = |&outcome: &bool| {
            self.moves(outcome).all(|(to, from)| {
                !self.row.tests(&self.selects[0], to)
                    && spares_condition(from)
                    && self.choices(!outcome).all(|(_, other)| other.reg() != Some(to))
            })
        };
        [true, false].into_iter().filter(can_lead).min_by_key(|&outcome| self.moves(outcome).count())
    }
}
