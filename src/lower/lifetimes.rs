//! Finds the variables that are never alive together, so that they can share a stack slot.
//!
//! A variable may be alive wherever a path leads from one of its `llvm.lifetime.start`s without passing one of its
//! `llvm.lifetime.end`s. Variables that share bytes become one slot, so later stages may take different slots to be apart.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{BlockId, Body, CastOp, FunctionFlags, Inst, Intrinsic, Module, Operand, ValueId};
use crate::mir::{Exposure, Notes, SlotId};
use crate::support::index::IndexVec;

/// How many blocks may be visited and stretches compared, for each instruction. Variables that come after that keep their
/// own slots.
const STEPS_PER_INSTRUCTION: usize = 32;

/// A run of instructions, by their numbers.
type Stretch = Range<u32>;

#[derive(Default)]
pub(super) struct Sharing {
    groups: Vec<Group>,
    group_of: FxHashMap<ValueId, usize>,
}

/// Variables that take turns in one slot.
#[derive(Default)]
pub(super) struct Group {
    pub(super) size: u64,
    pub(super) align: u64,
    /// Made when the first of them is needed.
    pub(super) slot: Option<SlotId>,
    /// The same for all, so that each keeps its place below a stack protector's guard.
    exposure: Option<Exposure>,
    members: SmallVec<[ValueId; 4]>,
    /// The start and the end of each stretch in which one of them may be alive.
    occupied: BTreeMap<u32, u32>,
}

/// An `alloca` of a fixed size in the entry block.
#[derive(Default)]
struct Variable {
    alloca: ValueId,
    size: u64,
    align: u64,
    starts: SmallVec<[(BlockId, ValueId); 2]>,
    ends: SmallVec<[ValueId; 2]>,
    /// The instructions that touch it or hand its address on.
    accesses: Vec<ValueId>,
    is_used: bool,
}

/// What a pointer is known to point into.
#[derive(Clone, Copy)]
struct Pointee {
    variable: u32,
    is_at_start: bool,
}

impl Sharing {
    pub(super) fn new(module: &Module, body: &Body, exposed: Option<&FxHashMap<ValueId, Exposure>>) -> Self {
        let mut sharing = Self::default();
        let Some((mut variables, instructions)) = survey(module, body) else { return sharing };
        variables.retain(|variable| variable.is_used && !variable.starts.is_empty());
        variables.sort_by_key(|variable| Reverse(variable.size));
        let mut budget = STEPS_PER_INSTRUCTION * instructions;
        let mut visitors = IndexVec::filled(None, body.blocks.len());
        for variable in &mut variables {
            let Some(stretches) = variable.stretches(body, &mut visitors, &mut budget) else { break };
            // Markers that leave out an access do not tell the whole story.
            if variable.accesses.iter().all(|access| covers(&stretches, access.0)) {
                let exposure = exposed.and_then(|exposed| exposed.get(&variable.alloca).copied());
                sharing.place(variable, &stretches, exposure, &mut budget);
            }
        }
        for (index, group) in sharing.groups.iter().enumerate().filter(|(_, group)| group.members.len() > 1) {
            sharing.group_of.extend(group.members.iter().map(|&member| (member, index)));
        }
        sharing
    }

    /// Variables come largest first, so the last group that is free is the one that fits best.
    fn place(&mut self, variable: &Variable, stretches: &[Stretch], exposure: Option<Exposure>, budget: &mut usize) {
        let suits = |group: &Group| {
            let is_free = |stretch: &Stretch| {
                let before = group.occupied.range(..stretch.end).next_back();
                spend(budget).is_some() && before.is_none_or(|(_, &end)| end <= stretch.start)
            };
            stretches.iter().all(is_free) && group.exposure == exposure
        };
        let index = self.groups.iter().rposition(suits).unwrap_or_else(|| {
            self.groups.push(Group { size: variable.size, exposure, ..Group::default() });
            self.groups.len() - 1
        });
        let group = &mut self.groups[index];
        group.align = group.align.max(variable.align);
        group.members.push(variable.alloca);
        group.occupied.extend(stretches.iter().map(|stretch| (stretch.start, stretch.end)));
    }

    /// `None` if `alloca` has a slot to itself.
    pub(super) fn group_of(&mut self, alloca: ValueId) -> Option<&mut Group> {
        self.group_of.get(&alloca).map(|&index| &mut self.groups[index])
    }

    pub(super) fn report(&self, body: &Body, notes: &mut Notes) {
        for group in self.groups.iter().filter(|group| group.members.len() > 1) {
            notes.rewrote("share_slots", group.members.iter().map(|&member| body[member].offset));
        }
    }
}

fn spend(budget: &mut usize) -> Option<()> {
    *budget = budget.checked_sub(1)?;
    Some(())
}

fn covers(stretches: &[Stretch], position: u32) -> bool {
    stretches
        .get(stretches.partition_point(|stretch| stretch.end <= position))
        .is_some_and(|stretch| stretch.start <= position)
}

/// The variables, and how many instructions do something. `None` if no two can share a slot.
fn survey(module: &Module, body: &Body) -> Option<(Vec<Variable>, usize)> {
    let variable = |alloca: ValueId| {
        let Inst::Alloca { ty, count, align, .. } = body[alloca].inst else { return None };
        let size = module.types.size(ty).saturating_mul(count.unsigned()?);
        Some(Variable { alloca, size, align, ..Variable::default() })
    };
    let mut variables: Vec<_> = body[BlockId(0)].values().filter_map(variable).collect();
    if variables.len() < 2 {
        return None;
    }
    let mut pointees = IndexVec::filled(None, body.values.len());
    for (index, variable) in (0..).zip(&variables) {
        pointees[variable.alloca] = Some(Pointee { variable: index, is_at_start: true });
    }
    let (mut instructions, mut computations) = (0, Vec::new());
    for (block, value) in body.graph().order().iter().flat_map(|&block| body[block].values().map(move |it| (block, it)))
    {
        let pointee = |operand| if let Operand::Local(pointer) = operand { pointees[pointer] } else { None };
        match body[value].inst {
            // Debug information must not change the code.
            Inst::Intrinsic { intrinsic: Intrinsic::Nothing, .. } => continue,
            // The second return comes from anywhere, by no edge of the graph.
            Inst::Call(ref call) if call.flags.contains(FunctionFlags::RETURNS_TWICE) => return None,
            Inst::Gep { base, offset, indices } => {
                let stays = offset == 0 && indices.is_empty();
                pointees[value] = pointee(base).map(|it| Pointee { is_at_start: it.is_at_start && stays, ..it });
            }
            Inst::Cast { op: CastOp::Bitcast, value: source, .. } => pointees[value] = pointee(source),
            Inst::Intrinsic { intrinsic: marker @ (Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd), arguments } => {
                let (pointer, begins) = (body[arguments][0].value, marker == Intrinsic::LifetimeStart);
                match pointee(pointer).filter(|it| it.is_at_start).map(|it| &mut variables[it.variable as usize]) {
                    Some(variable) if begins => variable.starts.push((block, value)),
                    Some(variable) => variable.ends.push(value),
                    None if begins && may_be_any_variable(body, pointer) => return None,
                    None => {}
                }
            }
            // These only compute with an address, so the optimizer moves them past the markers.
            Inst::Phi(_) | Inst::Select { .. } | Inst::ICmp { .. } | Inst::Cast { .. } | Inst::Freeze(_) => {
                computations.push(value)
            }
            ref inst => body.for_each_operand(inst, |operand| {
                if let Some(Pointee { variable, .. }) = pointee(operand) {
                    variables[variable as usize].accesses.push(value);
                    variables[variable as usize].is_used = true;
                }
            }),
        }
        instructions += 1;
    }
    for value in computations {
        body.for_each_operand(&body[value].inst, |operand| {
            if let Operand::Local(pointer) = operand
                && let Some(Pointee { variable, .. }) = pointees[pointer]
            {
                variables[variable as usize].is_used = true;
            }
        });
    }
    Some((variables, instructions))
}

fn may_be_any_variable(body: &Body, pointer: Operand) -> bool {
    matches!(pointer, Operand::Local(value) if !matches!(body[value].inst, Inst::Alloca { .. } | Inst::Argument))
}

impl Variable {
    /// Where it may be alive, in order. `visitors` has the last variable that was alive on entry to each block.
    fn stretches(
        &mut self,
        body: &Body,
        visitors: &mut IndexVec<BlockId, Option<ValueId>>,
        budget: &mut usize,
    ) -> Option<Vec<Stretch>> {
        self.ends.sort_unstable();
        let (mut stretches, mut pending) = (Vec::new(), self.starts.to_vec());
        while let Some((block, from)) = pending.pop() {
            spend(budget)?;
            let next_end = self.ends.get(self.ends.partition_point(|&end| end < from));
            let end = next_end.copied().filter(|&end| body[block].contains(end));
            stretches.push(from.0..end.unwrap_or(body[block].terminator).0 + 1);
            for next in body.successors(block).take_while(|_| end.is_none()) {
                spend(budget)?;
                if visitors[next].replace(self.alloca) != Some(self.alloca) {
                    pending.push((next, body[next].first));
                }
            }
        }
        stretches.sort_unstable_by_key(|stretch| stretch.start);
        stretches.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Some(stretches)
    }
}
