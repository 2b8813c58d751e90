//! The machine outliner: moves sequences that repeat anywhere in a module into functions of their own.
//!
//! The code becomes one string with a letter for each distinct instruction. Sorting its positions by the letters that
//! follow, one letter at a time, finds every repeat. The repeats are then taken greedily, first those that
//! save most for each use: a short and common one would otherwise cut up the long ones that contain it.
//!
//! A linker may put a veneer on the way into the new function, so a sequence is not taken from a place where the flags
//! or a scratch register are live.

use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::liveness::{Convention, blocks_that_pass_flags, live_in, live_out};
use super::movable::{close_gaps, take};
use super::unwinding::describe_outlined;
use crate::hooks::{Ending, FrameStep, FrameSteps, Outlining, Target};
use crate::ir::{Linkage, Module};
use crate::mc::{Dwarf, Effects, RegSet, SymbolId};
use crate::mir::{Block, BlockId, Function, Goal, Inst, Operand, Sequences, generic};

/// The longest sequence looked for, which keeps the search linear.
const MAX_LENGTH: usize = 48;
/// What a new function must save to be worth its symbol.
const MIN_SAVING: u64 = 2;

/// Stands between blocks, after a call, and for an instruction that cannot move.
const STOP: u32 = u32::MAX;

/// A distinct instruction.
struct Letter {
    size: u32,
    ending: Ending,
    touched: RegSet,
    /// Indexed by [`Ending`]: whether a sequence with it can be described to an unwinder.
    suits: [bool; 3],
}

#[derive(Clone, Copy, Default)]
struct Place {
    function: u32,
    block: BlockId,
    at: u32,
    /// Indexed by [`Ending`]: whether all that entering may overwrite is free before this instruction.
    can_enter: [bool; 3],
}

#[derive(Default)]
struct Text {
    letters: Vec<Letter>,
    /// Indices into `letters`, ending in `STOP`. What has been outlined becomes `STOP` too.
    string: Vec<u32>,
    places: Vec<Place>,
}

/// A sequence of `length` letters that starts at each of a range of the sorted positions.
struct Repeat {
    starts: Range<usize>,
    length: usize,
    ending: Ending,
    /// The bytes saved at each use, and those spent once.
    gain: u32,
    price: u32,
}

impl Repeat {
    /// About the saving for each of so many uses, in 256ths of a byte, with a bonus for having many. `None` if it saves
    /// too little in all.
    fn rank(&self, uses: usize) -> Option<u64> {
        let saving = (u64::from(self.gain) * uses as u64).saturating_sub(self.price.into());
        (saving >= MIN_SAVING).then(|| 256 * saving / (uses as u64 + 2))
    }
}

/// Outlines from `functions`, which all suit `target`, and returns the new functions, named by `new_symbol`.
/// Given `dwarf`, it describes their frames too.
pub(crate) fn outline(
    functions: &mut [&mut Function],
    target: &dyn Target,
    module: &Module,
    dwarf: Option<&Dwarf>,
    mut new_symbol: impl FnMut() -> SymbolId,
) -> Vec<Function> {
    let mut text = Text::new(functions, target, module);
    let mut sorted: Vec<u32> =
        (0..).zip(&text.string).filter(|(_, letter)| **letter != STOP).map(|(at, _)| at).collect();
    let marker = target.entry_marker().filter(|_| functions.iter().any(|it| it.frame.hardening.marks_branch_targets));
    let repeats = text.find_repeats(&mut sorted, target, marker.as_ref().map_or(0, |it| target.cost(it).bytes));
    let hope = |(index, repeat): (usize, &Repeat)| Some((repeat.rank(repeat.starts.len())?, index));
    let mut queue: BinaryHeap<_> = repeats.iter().enumerate().filter_map(hope).collect();
    let (mut outlined, mut sequences) = (Vec::new(), Sequences::default());
    let mut uses = Vec::new();
    while let Some((hoped, index)) = queue.pop() {
        let repeat = &repeats[index];
        text.find_uses(repeat, &sorted, &mut uses);
        let Some(rank) = repeat.rank(uses.len()) else { continue };
        if rank < hoped {
            queue.push((rank, index));
            continue;
        }
        let symbol = new_symbol();
        let mut body = Vec::new();
        for &start in &uses {
            text.string[start..start + repeat.length].fill(STOP);
            let Place { function, block, at, .. } = text.places[start];
            let function = &mut *functions[function as usize];
            function.has_unnamed_operands = true;
            let insts = &mut function.blocks[block].insts[at as usize..][..repeat.length];
            body.clear();
            body.extend(insts.iter_mut().map(take));
            insts[0] = Inst { origin: body[0].origin, ..target.enter_outlined(repeat.ending, symbol) };
            function.notes.rewrote("outline", body.iter().map(|inst| inst.origin));
            body.iter_mut().for_each(|inst| inst.origin = function.notes.offset(inst.origin));
        }
        sequences.extend(dwarf.map(|_| (symbol, body.clone())));
        target.finish_outlined(repeat.ending, &mut body);
        body.splice(..0, marker.clone());
        let mut function = Function { symbol, goal: Goal::MinSize, has_unnamed_operands: true, ..Function::default() };
        function.layout.push(function.blocks.push(Block { insts: body, ..Block::default() }));
        outlined.push(function);
    }
    for block in functions.iter_mut().flat_map(|function| function.blocks.iter_mut()) {
        close_gaps(&mut block.insts);
    }
    if let Some(dwarf) = dwarf {
        let sequences = Arc::new(sequences);
        for user in functions.iter_mut().filter(|function| function.has_unnamed_operands) {
            user.outlined = Some(sequences.clone());
        }
        describe_outlined(functions, &mut outlined, &sequences, target, dwarf);
    }
    outlined
}

/// A linker turns a call of an undefined weak symbol into nothing, which is no help to the jump that it would become.
fn calls_weak_symbol(inst: &Inst, module: &Module) -> bool {
    // The module's globals are the first symbols.
    let is_weak = |operand: &Operand| {
        matches!(*operand, Operand::Symbol { symbol, .. }
            if module.globals.get(symbol.0 as usize).is_some_and(|global| global.linkage == Linkage::ExternWeak))
    };
    inst.effects.contains(Effects::CALL) && inst.operands.iter().any(is_weak)
}

fn can_move(inst: &Inst) -> bool {
    let is_local =
        |operand: &Operand| matches!(operand, Operand::Block(_) | Operand::JumpTable(..) | Operand::Handler(_));
    !matches!(inst.opcode, generic::INLINE_ASM | generic::UNREACHABLE)
        && !inst.effects.contains(Effects::STAYS)
        && !inst.operands.iter().any(is_local)
}

/// The user of called code has one row for all the time that this runs. So that code gives up no stack, and if it ends
/// in a call, which returns straight to the user, it leaves the frame as it is.
fn suited_endings(inst: &Inst, target: &dyn Target) -> [bool; 3] {
    let stack_pointer = Some(target.stack_pointer().into());
    let moves_stack = inst.defs().any(|reg| Some(reg) == stack_pointer);
    let mut steps = FrameSteps::new();
    if moves_stack {
        target.frame_steps(inst, &mut steps);
    }
    let lowers = |step: &FrameStep| match *step {
        FrameStep::Add(to, from, Operand::Imm(..0)) => to.reg() == stack_pointer && from.reg() == stack_pointer,
        _ => false,
    };
    Ending::ALL.map(|ending| match ending {
        Ending::Plain => !moves_stack || steps.iter().any(lowers),
        Ending::Call => !moves_stack && !inst.effects.contains(Effects::MAKES_FRAME),
        Ending::Return => true,
    })
}

impl Text {
    fn new(functions: &[&mut Function], target: &dyn Target, module: &Module) -> Self {
        let (convention, scratch) = (Convention::of(target), target.scratch_registers());
        let links = Ending::ALL.map(|ending| Some(target.linkage(ending)?.link));
        let mut text = Self::default();
        let mut alphabet = FxHashMap::default();
        for (number, function) in (0..).zip(functions) {
            let live_in = live_in(function, &function.graph(), convention);
            let passing_flags = blocks_that_pass_flags(function);
            for &block in &function.layout {
                let start = text.string.len();
                let mut live = live_out(function, block, &live_in);
                let mut flags_are_live = passing_flags.contains(&block);
                text.push_stop();
                for (at, inst) in function.blocks[block].insts.iter().enumerate().rev() {
                    let access = convention.access(inst);
                    let is_way_out_taken = inst.calls() && (live - access.written).meets(target.scratch(Ending::Call));
                    live = access.live_before(live);
                    flags_are_live &= !inst.effects.intersects(Effects::SETS_FLAGS | Effects::CALL);
                    flags_are_live |= inst.effects.contains(Effects::READS_FLAGS);
                    let stays = !can_move(inst) || calls_weak_symbol(inst, module) || is_way_out_taken;
                    if stays || inst.effects.contains(Effects::CALL) {
                        text.push_stop();
                    }
                    if stays {
                        continue;
                    }
                    let letter = *alphabet
                        .entry((inst.opcode, inst.effects & Effects::MAKES_FRAME, &inst.operands[..]))
                        .or_insert_with(|| {
                            let ending = Ending::of(std::slice::from_ref(inst));
                            let touched = match ending {
                                Ending::Return => RegSet::EMPTY,
                                Ending::Call => access.read,
                                Ending::Plain => access.read | access.written,
                            };
                            text.letters.push(Letter {
                                size: target.cost(inst).bytes,
                                ending,
                                touched,
                                suits: suited_endings(inst, target),
                            });
                            text.letters.len() as u32 - 1
                        });
                    let allows_veneer = !flags_are_live && !live.meets(scratch);
                    let can_enter = links.map(|link| allows_veneer && link.is_some_and(|link| !live.contains(link)));
                    text.string.push(letter);
                    text.places.push(Place { function: number, block, at: at as u32, can_enter });
                }
                text.string[start..].reverse();
                text.places[start..].reverse();
            }
        }
        text
    }

    fn push_stop(&mut self) {
        self.string.push(STOP);
        self.places.push(Place::default());
    }

    /// Sorts `sorted` far enough that the starts of each repeat that could save something lie together. Each new
    /// function starts with `marker_size` bytes.
    fn find_repeats(&self, sorted: &mut [u32], target: &dyn Outlining, marker_size: u32) -> Vec<Repeat> {
        let mut repeats = Vec::new();
        // Starts that agree in so many letters, with the size of those, the registers they touch and the endings they suit.
        let mut pending = vec![(0..sorted.len(), 0, 0, RegSet::EMPTY, [true; 3])];
        while let Some((range, agreed, size, touched, suits)) = pending.pop() {
            let next = |start: &u32| self.string[*start as usize + agreed];
            sorted[range.clone()].sort_unstable_by_key(next);
            let mut end = range.start;
            for group in sorted[range].chunk_by(|first, second| next(first) == next(second)) {
                let starts = end..end + group.len();
                end = starts.end;
                let Some(letter) = self.letters.get(next(&group[0]) as usize).filter(|_| group.len() > 1) else {
                    continue;
                };
                let (length, size, touched) = (agreed + 1, size + letter.size, touched | letter.touched);
                let suits = std::array::from_fn(|ending| suits[ending] && letter.suits[ending]);
                if let Some(linkage) = target.linkage(letter.ending)
                    && suits[letter.ending as usize]
                    && (letter.ending == Ending::Return || !touched.contains(linkage.link))
                    && (touched & target.scratch(letter.ending)).is_empty()
                {
                    let (gain, price) =
                        (size.saturating_sub(linkage.entry_size), marker_size + size + linkage.exit_size);
                    let repeat = Repeat { starts: starts.clone(), length, ending: letter.ending, gain, price };
                    if repeat.rank(group.len()).is_some() {
                        repeats.push(repeat);
                    }
                }
                if length < MAX_LENGTH {
                    pending.push((starts, length, size, touched, suits));
                }
            }
        }
        repeats
    }

    /// The starts at which `repeat` is still whole and can be entered, without overlaps.
    fn find_uses(&self, repeat: &Repeat, sorted: &[u32], uses: &mut Vec<usize>) {
        uses.clear();
        uses.extend(sorted[repeat.starts.clone()].iter().map(|&start| start as usize).filter(|&start| {
            !self.string[start..][..repeat.length].contains(&STOP)
                && self.places[start].can_enter[repeat.ending as usize]
        }));
        uses.sort_unstable();
        uses.dedup_by(|later, kept| *later < *kept + repeat.length);
    }
}
