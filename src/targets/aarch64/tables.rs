//! Jump tables. Each follows its branch, and holds distances in instructions from its own start, in as few bytes as will do.

use super::erratum;
use super::isa::op::*;
use super::pseudos::{BR_TABLE, SCRATCH, SECOND_SCRATCH};
use crate::hooks::{Stream, Target};
use crate::mc::{Expr, Operator};
use crate::mir::{Function, Inst, Operand};
use crate::support::bits::fits_signed;
use crate::support::index::IndexVec;

/// The instructions before the table.
const DISPATCH_BYTES: i64 = 16;
/// In a longer function, any conditional branch may yet be lengthened.
const NEVER_RELAXED: i64 = 1 << 15;

/// The bytes of a `BR_TABLE`, with its entries.
pub(super) fn size(branch: &Inst) -> u32 {
    let [_, _, Operand::Imm(count), Operand::Imm(log)] = branch.operands[..] else {
        unreachable!("{branch:?} has no table")
    };
    (DISPATCH_BYTES as u32 + ((count as u32) << log)).next_multiple_of(4)
}

/// Runs once blocks are placed. Afterwards, only longer branches and an erratum's `nop`s move two of them further apart.
pub(super) fn narrow_entries(function: &mut Function, target: &dyn Target) {
    if function.jump_tables.is_empty() || !function.inline_asm.is_empty() {
        return;
    }
    let features = target.features();
    let final_size = |inst: &Inst| i64::from(target.max_size(inst) + erratum::most_padding(inst, features));
    // The first round shrinks the tables themselves, which may bring their blocks within the reach of a byte.
    for _ in 0..2 {
        let (mut starts, mut ends) =
            (IndexVec::filled(0, function.blocks.len()), IndexVec::filled(0, function.blocks.len()));
        let mut offset = 0;
        for (index, &id) in function.layout.iter().enumerate() {
            starts[id] = offset;
            offset += function.code(index).iter().map(final_size).sum::<i64>();
            ends[id] = offset;
        }
        let growth = if offset < NEVER_RELAXED { 1 } else { 3 };
        for &id in &function.layout {
            let Some(branch) = function.blocks[id].insts.last_mut().filter(|inst| inst.opcode == BR_TABLE) else {
                continue;
            };
            let Operand::JumpTable(table, _) = branch.operands[1] else { unreachable!("{branch:?} has no table") };
            let origin = ends[id] - i64::from(size(branch)) + DISPATCH_BYTES;
            let blocks = &function.jump_tables[table].blocks;
            let reaches =
                |log: &i64| blocks.iter().all(|&to| fits_signed((starts[to] - origin) * growth / 4, 8 << log));
            branch.operands[3] = Operand::Imm((0..2).find(reaches).unwrap_or(2));
        }
    }
}

pub(super) fn emit(branch: &Inst, stream: &mut Stream) {
    let [index, Operand::JumpTable(table, _), _, Operand::Imm(log)] = branch.operands[..] else {
        unreachable!("{branch:?} has no table")
    };
    let (index, start) = (stream.operand(index), stream.out.temporary("table"));
    let [base, entry] = [SCRATCH, SECOND_SCRATCH].map(Into::into);
    let load = [LDRSBX_W, LDRSHX_W, LDRSW_W][log as usize];
    stream.out.inst(ADR, &[base, start.into()]);
    stream.out.inst(load, &[entry, base, index, i64::from(log > 0).into()]);
    stream.out.inst(ADDX_S, &[base, base, entry, 2.into()]);
    stream.out.inst(BR, &[base]);
    stream.out.define(start);
    let blocks = &stream.function.jump_tables[table].blocks;
    for &block in blocks {
        let distance = Expr::difference(stream.block_label(block), start);
        stream.out.data(1 << log, Expr::binary(Operator::Divide, distance, 4.into()));
    }
    if let padding @ 1.. = (blocks.len() << log).wrapping_neg() % 4 {
        stream.out.zeros(padding as u64);
    }
}
