//! Combines that let a load or a store do the work of an extension, a mask or a shift.

use crate::dag::{Dag, Detail, Extension, Known, Memory, NodeId, Op, OpSet};
use crate::hooks::Context;
use crate::support::bits::low_mask;
use crate::trace::{Product, Refusal};

/// Enough steps to find any byte of a word that was loaded a byte at a time.
const DEEPEST_PIECE: usize = 10;

pub(super) const NARROWING: OpSet = OpSet::of(&[
    Op::ZeroExtend,
    Op::SignExtend,
    Op::AnyExtend,
    Op::Truncate,
    Op::SignExtendInReg,
    Op::And,
    Op::Srl,
    Op::Sra,
]);

/// Loads just the bytes that `node` takes from a load, and extends them as it does.
pub(super) fn narrow_load(dag: &mut Dag, context: &Context, node: NodeId, refusal: &mut Refusal) -> Option<NodeId> {
    let (op, ty, input) = (dag[node].op, dag[node].ty, dag.operand(node, 0));
    let is_shift = |node: NodeId| matches!(dag[node].op, Op::Srl | Op::Sra);
    let shift = [node, input].into_iter().find(|&node| is_shift(node));
    let load = shift.map_or(input, |shift| dag.operand(shift, 0));
    if dag[load].op != Op::Load || dag[load].ty.is_wide() {
        return None;
    }
    let memory = dag[load].memory();
    let start = shift.map_or(Some(0), |shift| u32::try_from(dag.unsigned_value(dag.operand(shift, 1))?).ok())?;
    let left = dag[load].ty.bits().checked_sub(start)?;
    let (bits, extension) = match op {
        Op::And => {
            let mask = dag.unsigned_value(dag.operand(node, 1)).filter(|mask| mask & mask.wrapping_add(1) == 0)?;
            (mask.count_ones(), Extension::Zero)
        }
        Op::SignExtendInReg => (dag[node].int() as u32, Extension::Sign),
        Op::Truncate => (ty.bits(), Extension::Zero),
        Op::Srl if !memory.sign_extends => (memory.bits().checked_sub(start)?, Extension::Zero),
        Op::Srl => (left, Extension::Zero),
        Op::Sra => (left, Extension::Sign),
        _ if shift.is_some() => return None,
        Op::SignExtend if memory.bits() == left => (left, Extension::Sign),
        Op::AnyExtend if memory.bits() == left && left == 32 && context.legality.prefers_sign_extension => {
            (left, Extension::Sign)
        }
        Op::ZeroExtend if memory.sign_extends => return None,
        _ => (memory.bits(), memory.extension()),
    };

    let is_whole = (start, bits) == (0, memory.bits());
    let narrowed = memory.part(start / 8, bits / 8).extending(extension == Extension::Sign && bits < ty.bits());
    let is_inside = start.is_multiple_of(8) && bits >= 8 && bits.is_power_of_two() && start + bits <= memory.bits();
    let is_as_aligned = narrowed.is_aligned() || !memory.is_aligned();

    if !(is_whole || is_inside) || ty.is_wide() {
        return None;
    }
    let obstacle = if !dag.has_one_use(load) || !dag.has_one_use(input) {
        Some("the loaded value has other uses")
    } else if !is_whole && !memory.is_plain() {
        Some("the load is volatile or atomic")
    } else {
        (!is_whole && !is_as_aligned).then_some("the narrower load would be misaligned")
    };
    if let Some(reason) = obstacle {
        // The load would go on to take in the extension that follows it.
        let is_signed = op == Op::Truncate && dag.users(node).next().is_some_and(|it| dag[it].op == Op::SignExtend);
        return refusal.give(Product::Access(Op::Load, narrowed.extending(is_signed || narrowed.sign_extends)), reason);
    }
    dag.position_at(load);
    let address = dag.offset(dag.operand(load, 0), start / 8);
    let replacement = dag.load(ty, address, narrowed);
    if extension == Extension::Zero {
        let zeros = dag[load].known.zeros >> start & low_mask(bits);
        dag.assume(replacement, Known::from_bits(ty.bits(), zeros, 0));
    }
    // The new load stands in for the old one's effect too.
    let plain = Memory::new(memory.bytes.into(), memory.align()).extending(memory.sign_extends);
    dag.set_detail(load, Detail::Memory(plain));
    Some(replacement)
}

/// A store takes the low bytes of whatever it is given.
pub(super) fn truncating_store(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let ([value, address], memory) = (dag.inputs(node), dag[node].memory());
    let is_resized = matches!(dag[value].op, Op::Truncate | Op::AnyExtend | Op::ZeroExtend | Op::SignExtend);
    let source = is_resized.then(|| dag.operand(value, 0)).filter(|&source| dag[source].ty.bits() >= memory.bits())?;
    (dag.has_one_use(value) && !dag[source].ty.is_wide()).then(|| dag.store(source, address, memory))
}

/// Stores the load that a narrow store's bits come from, so that a misaligned copy never assembles its value.
pub(super) fn store_loaded_piece(dag: &mut Dag, _: &Context, node: NodeId) -> Option<NodeId> {
    let ([stored, address], memory) = (dag.inputs(node), dag[node].memory());
    let (mut value, mut start, width) = (stored, 0, dag[stored].ty.bits());
    for _ in 0..DEEPEST_PIECE {
        let amount =
            || dag.unsigned_value(dag.operand(value, 1)).filter(|&amount| amount < width.into()).map(|it| it as u32);
        let is_silent = |side: NodeId| dag[side].known.possible() >> start & low_mask(memory.bits()) == 0;
        (value, start) = match dag[value].op {
            _ if width > 64 || memory.bits() == width || start + memory.bits() > width => return None,
            Op::Load if start == 0 && value != stored => return Some(dag.store(value, address, memory)),
            Op::Srl => (dag.operand(value, 0), start + amount()?),
            Op::Shl => (dag.operand(value, 0), start.checked_sub(amount()?)?),
            Op::Or => (dag.operand(value, 1 - dag.operands(value).position(is_silent)?), start),
            _ => return None,
        };
    }
    None
}
