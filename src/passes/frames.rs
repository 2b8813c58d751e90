//! Lays out the stack frame, turns slots into addresses, and adds the prologue and the epilogues.

use super::liveness::{Access, Convention};
use super::shrink_wrap::Region;
use crate::hooks::{FrameLayout, Frames, SaveArea, Target};
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{BlockId, Cfg, Function, Goal, Inst, Operand, SlotId, SlotKind, generic};
use crate::support::index::IndexVec;

/// What the instructions of a block do that concerns the frame.
#[derive(Clone, Copy, Default)]
struct Usage {
    access: Access,
    has_slot: bool,
    can_return: bool,
}

pub(super) fn build_frame(function: &mut Function, target: &dyn Target) {
    let mut usage = IndexVec::filled(Usage::default(), function.blocks.len());
    let mut slot_uses = IndexVec::<SlotId, u32>::filled(0, function.frame.slots.len());
    let mut lets_address_out = false;
    let convention = Convention::before_frame(target);
    for &id in &function.layout {
        for inst in function.blocks[id].insts.iter().filter(|inst| inst.opcode != generic::ENTRY) {
            let access = convention.access(inst);
            usage[id].access.written |= access.written;
            usage[id].access.read |= access.read;
            if let Some((_, slot)) = slot_operand(inst) {
                usage[id].has_slot = true;
                slot_uses[slot] += 1;
                lets_address_out |= !inst.effects.intersects(Effects::LOADS | Effects::STORES);
            }
        }
    }
    let cfg = (function.goal != Goal::CompileTime && function.layout.len() > 1).then(|| Cfg::new(function));
    mark_returning_blocks(function, cfg.as_ref(), &mut usage);
    let written = usage.iter().filter(|block| block.can_return).fold(RegSet::EMPTY, |all, b| all | b.access.written);
    let is_handler = function.frame.interrupt_return.is_some();
    let preserved = target.callee_saved() | if is_handler { target.caller_saved() } else { RegSet::EMPTY };
    let area = target.save_area(function, written & preserved);
    let (layout, offsets) = lay_out(function, area, &slot_uses, target.stack_align());

    let pointers: RegSet = area.frame_pointer.map(|it| it.0).into_iter().chain([target.stack_pointer()]).collect();
    let needs_frame = |id: BlockId| {
        let Usage { access, has_slot, can_return } = usage[id];
        let touched = access.read | access.written;
        has_slot || !(touched & pointers).is_empty() || can_return && !(touched & area.saved).is_empty()
    };
    let is_movable = area.is_movable && layout.size > 0 && layout.homed.is_empty() && !function.frame.returns_twice;
    let region = cfg
        .filter(|_| is_movable)
        .and_then(|cfg| Region::smallest(function, &cfg, needs_frame, |id| usage[id].can_return, lets_address_out))
        .unwrap_or_else(|| Region::whole(function));

    for index in 0..function.layout.len() {
        let id = function.layout[index];
        if usage[id].has_slot {
            let mut insts = std::mem::take(&mut function.blocks[id].insts);
            resolve_slots(&mut insts, target, |slot| address(function, &layout, &offsets, slot, target));
            function.blocks[id].insts = insts;
        }
    }
    if layout.size > 0 {
        let first = region.first;
        for id in region.close(function) {
            let insts = &mut function.blocks[id].insts;
            let mut exit = insts.pop().expect("a block ends with a terminator");
            insts.extend(target.epilogue(&layout, &mut exit));
            exit.operands.extend(area.saved.iter().filter(|_| is_handler).map(Operand::read));
            insts.push(exit);
        }
        let insts = &mut function.blocks[first].insts;
        let start = usize::from(insts[0].opcode == generic::ENTRY);
        insts.splice(start..start, target.prologue(&layout));
    }
}

fn slot_operand(inst: &Inst) -> Option<(usize, SlotId)> {
    inst.operands.iter().enumerate().find_map(|(position, operand)| match *operand {
        Operand::Slot(slot) => Some((position, slot)),
        _ => None,
    })
}

/// Nobody misses a register that is overwritten on a path that never returns.
fn mark_returning_blocks(function: &Function, cfg: Option<&Cfg>, usage: &mut IndexVec<BlockId, Usage>) {
    if function.frame.never_returns {
        return;
    }
    let is_root = |&id: &BlockId| function.goal == Goal::CompileTime || function.blocks[id].returns();
    let mut pending: Vec<BlockId> = function.layout.iter().copied().filter(is_root).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut usage[id].can_return, true) {
            pending.extend(cfg.map_or(&[][..], |cfg| cfg.graph.predecessors(id)));
        }
    }
}

/// Gives each slot that is used its offset from the stack pointer. Short encodings reach only the nearest bytes,
/// so those go to the slots with the most uses for their size.
fn lay_out(
    function: &Function,
    area: SaveArea,
    uses: &IndexVec<SlotId, u32>,
    stack_align: u32,
) -> (FrameLayout, IndexVec<SlotId, u64>) {
    let frame = &function.frame;
    let is_local = |&id: &SlotId| uses[id] > 0 && matches!(frame.slots[id].kind, SlotKind::Local | SlotKind::Spill);
    let mut order: Vec<SlotId> = frame.slots.ids().filter(is_local).collect();
    let density = |of: SlotId, over: SlotId| u64::from(uses[of]) * u64::from(frame.slots[over].size.max(1));
    order.sort_by(|&first, &second| density(second, first).cmp(&density(first, second)));

    let mut offsets = IndexVec::filled(0, frame.slots.len());
    let outgoing = outgoing_size(function, stack_align);
    let mut end = outgoing + u64::from(area.size_below);
    let locals = frame.slots.iter().filter(|slot| matches!(slot.kind, SlotKind::Local | SlotKind::Spill));
    let align = locals.map(|slot| slot.align).fold(stack_align, u32::max);
    // The last stretch of padding, which later slots fill if they fit.
    let mut hole = 0..0;
    for id in order {
        let slot = frame.slots[id];
        let place = |start: u64| start.next_multiple_of(slot.align.into());
        if place(hole.start) + u64::from(slot.size) <= hole.end {
            offsets[id] = place(hole.start);
            hole.start = offsets[id] + u64::from(slot.size);
        } else {
            offsets[id] = place(end);
            if offsets[id] > end {
                hole = end..offsets[id];
            }
            end = offsets[id] + u64::from(slot.size);
        }
    }
    let realign = (align > stack_align).then_some(align);
    let layout = FrameLayout {
        area,
        homed: frame.homed_registers,
        outgoing: outgoing as u32,
        size: (end + u64::from(area.size)).next_multiple_of(stack_align.into()) as i64,
        realign,
        loses_stack_pointer: frame.is_dynamic || realign.is_some(),
        goal: function.goal,
    };
    (layout, offsets)
}

fn outgoing_size(function: &Function, stack_align: u32) -> u64 {
    let align = if function.frame.is_dynamic { stack_align } else { 1 };
    function.frame.outgoing_size.next_multiple_of(align).into()
}

/// The register and the offset by which a slot is reached.
fn address(
    function: &Function,
    layout: &FrameLayout,
    offsets: &IndexVec<SlotId, u64>,
    slot: SlotId,
    target: &dyn Frames,
) -> (PhysReg, i64) {
    let from_entry = |offset: i64| {
        let (pointer, below) = layout.area.frame_pointer.expect("a frame of unknown size has a frame pointer");
        (pointer, offset + i64::from(below))
    };
    let local = offsets[slot] as i64;
    match function.frame.slots[slot].kind {
        SlotKind::Outgoing => (target.stack_pointer(), 0),
        SlotKind::Dynamic => (target.stack_pointer(), outgoing_size(function, target.stack_align()) as i64),
        SlotKind::Incoming(offset) if layout.loses_stack_pointer => from_entry(offset.into()),
        SlotKind::Incoming(offset) => (target.stack_pointer(), layout.size + i64::from(offset)),
        SlotKind::Local | SlotKind::Spill => match layout.area.base_pointer {
            Some(base) => (base, local),
            None if function.frame.is_dynamic => from_entry(local - layout.size),
            None => (target.stack_pointer(), local),
        },
    }
}

fn resolve_slots(insts: &mut Vec<Inst>, target: &dyn Frames, address: impl Fn(SlotId) -> (PhysReg, i64)) {
    let mut additions = Vec::new();
    for (at, inst) in insts.iter_mut().enumerate() {
        while let Some((position, slot)) = slot_operand(inst) {
            let (base, offset) = address(slot);
            additions.extend(target.resolve_slot(inst, position, base, offset).into_iter().map(|added| (at, added)));
        }
    }
    if !additions.is_empty() {
        let mut additions = additions.into_iter().peekable();
        for (at, inst) in std::mem::take(insts).into_iter().enumerate() {
            insts.extend(std::iter::from_fn(|| additions.next_if(|added| added.0 == at)).map(|added| added.1));
            insts.push(inst);
        }
    }
}
