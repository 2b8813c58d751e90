//! The machine outliner: moves sequences that repeat anywhere in a module into functions of their own.
//!
//! The code becomes one string with a letter for each instruction that recurs. Sorting its positions by the letters that
//! follow, one letter at a time, finds every repeat. The repeats are then taken greedily, first those that
//! save most for each use: a short and common one would otherwise cut up the long ones that contain it.

mod places;

use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::places::Held;
use self::places::{Place, spelling};
use super::liveness::Convention;
use super::movable::{close_gaps, take};
use super::unwinding::describe_outlined;
use crate::hooks::{Ending, FrameStep, FrameSteps, Outlining, Target};
use crate::mc::{Dwarf, Effects, RegSet, SymbolId};
use crate::mir::{Block, Function, Goal, Inst, Operand, Sequences};

/// The longest sequence looked for, which keeps the search linear.
const MAX_LENGTH: usize = 48;
/// What a new function must save to be worth its symbol.
const MIN_SAVING: u64 = 2;

/// Stands between blocks, after a call, and for an instruction that cannot move or occurs only once.
const STOP: u32 = u32::MAX;

/// An instruction that occurs more than once.
struct Letter {
    inst: Inst,
    size: u32,
    ending: Ending,
    touched: RegSet,
    /// Indexed by [`Ending`]: whether a sequence with it can be described to an unwinder.
    suits: [bool; 3],
}

#[derive(Default)]
struct Text {
    letters: Vec<Letter>,
    /// Indices into `letters`, ending in `STOP`. What has been outlined becomes `STOP` too.
    string: Vec<u32>,
    /// Those of each function, and the position of the first.
    places: Vec<(usize, Vec<Option<Place>>)>,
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

/// Outlines from the functions, which all suit `target`, and returns the new functions, named by `new_symbol`.
/// Given `dwarf`, it describes their frames too.
pub(crate) fn outline(
    mut held: Vec<&mut Held>,
    target: &dyn Target,
    dwarf: Option<&Dwarf>,
    mut new_symbol: impl FnMut() -> SymbolId,
) -> Vec<Held> {
    let mut text = Text::new(&mut held, target);
    let functions = &mut Vec::from_iter(held.into_iter().map(|held| &mut held.function))[..];
    let mut sorted: Vec<u32> =
        (0..).zip(&text.string).filter(|(_, letter)| **letter != STOP).map(|(at, _)| at).collect();
    let marker = target.entry_marker().filter(|_| functions.iter().any(|it| it.frame.hardening.marks_branch_targets));
    let repeats = text.find_repeats(&mut sorted, target, marker.as_ref().map_or(0, |it| target.cost(it).bytes));
    let hope = |(index, repeat): (usize, &Repeat)| Some((repeat.rank(repeat.starts.len())?, index));
    let mut queue: BinaryHeap<_> = repeats.iter().enumerate().filter_map(hope).collect();
    let (mut outlined, mut sequences) = (Vec::new(), Sequences::default());
    let (mut uses, mut shortened) = (Vec::new(), FxHashSet::default());
    while let Some((hoped, index)) = queue.pop() {
        let repeat = &repeats[index];
        text.find_uses(repeat, &sorted, &mut uses);
        let Some(rank) = repeat.rank(uses.len()) else { continue };
        if rank < hoped {
            queue.push((rank, index));
            continue;
        }
        uses.retain(|&start| text.is_spelled(start, repeat.length, functions));
        if repeat.rank(uses.len()).is_none() {
            continue;
        }
        let symbol = new_symbol();
        let mut body = Vec::new();
        for &start in &uses {
            text.string[start..start + repeat.length].fill(STOP);
            let (function, Place { block, at, .. }) = text.place(start);
            shortened.insert((function, block));
            let function = &mut *functions[function];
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
    for (function, block) in shortened {
        close_gaps(&mut functions[function].blocks[block].insts);
    }
    if let Some(dwarf) = dwarf {
        let sequences = Arc::new(sequences);
        for user in functions.iter_mut().filter(|function| function.has_unnamed_operands) {
            user.outlined = Some(sequences.clone());
        }
        describe_outlined(functions, &mut outlined, &sequences, target, dwarf);
    }
    outlined.into_iter().map(|function| Held { function, places: Vec::new() }).collect()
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

impl Letter {
    fn new(inst: &Inst, target: &dyn Target) -> Self {
        let (ending, access) = (Ending::of(std::slice::from_ref(inst)), Convention::of(target).access(inst));
        let touched = match ending {
            Ending::Return => RegSet::EMPTY,
            Ending::Call => access.read,
            Ending::Plain => access.read | access.written,
        };
        Self { inst: inst.clone(), size: target.cost(inst).bytes, ending, touched, suits: suited_endings(inst, target) }
    }
}

impl Text {
    fn new(held: &mut [&mut Held], target: &dyn Target) -> Self {
        let length = held.iter().map(|held| held.places.len()).sum();
        let mut text = Self { letters: Vec::new(), string: Vec::with_capacity(length), places: Vec::new() };
        let mut firsts = FxHashMap::default();
        for Held { function, places } in held.iter_mut().map(|held| &mut **held) {
            let start = text.string.len();
            for place in &*places {
                let here = text.string.len();
                text.string.push(STOP);
                let Some(Place { block, at, hash, .. }) = *place else { continue };
                let first = *firsts.entry(hash).or_insert(here as u32) as usize;
                if first != here && text.string[first] == STOP {
                    text.string[first] = text.letters.len() as u32;
                    text.letters.push(Letter::new(&function.blocks[block].insts[at as usize], target));
                }
                text.string[here] = text.string[first];
            }
            text.places.push((start, std::mem::take(places)));
        }
        text
    }

    /// Sorts `sorted` far enough that the starts of each repeat that could save something lie together. Each new
    /// function starts with `marker_size` bytes.
    fn find_repeats(&self, sorted: &mut [u32], target: &dyn Outlining, marker_size: u32) -> Vec<Repeat> {
        let (mut repeats, mut keys) = (Vec::new(), Vec::new());
        // Starts that agree in so many letters, with the size of those, the registers they touch and the endings they suit.
        let mut pending = vec![(0..sorted.len(), 0, 0, RegSet::EMPTY, [true; 3])];
        while let Some((range, agreed, size, touched, suits)) = pending.pop() {
            keys.clear();
            keys.extend(sorted[range.clone()].iter().map(|&start| (self.string[start as usize + agreed], start)));
            keys.sort_unstable_by_key(|&(next, _)| next);
            let mut end = range.start;
            sorted[range].iter_mut().zip(&keys).for_each(|(start, key)| *start = key.1);
            for group in keys.chunk_by(|first, second| first.0 == second.0) {
                let starts = end..end + group.len();
                end = starts.end;
                let Some(letter) = self.letters.get(group[0].0 as usize).filter(|_| group.len() > 1) else {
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

    /// Whether the code from `start` on is what its letters say, which an equal hash does not prove.
    fn is_spelled(&self, start: usize, length: usize, functions: &[&mut Function]) -> bool {
        let (function, Place { block, at, .. }) = self.place(start);
        let insts = &functions[function].blocks[block].insts[at as usize..][..length];
        insts
            .iter()
            .zip(&self.string[start..])
            .all(|(inst, &letter)| spelling(inst) == spelling(&self.letters[letter as usize].inst))
    }

    /// The number of the function that a letter is in, and its place there.
    fn place(&self, position: usize) -> (usize, Place) {
        let function = self.places.partition_point(|&(start, _)| start <= position) - 1;
        let (start, places) = &self.places[function];
        (function, places[position - start].expect("a letter has a place"))
    }

    /// The starts at which `repeat` is still whole and can be entered, without overlaps.
    fn find_uses(&self, repeat: &Repeat, sorted: &[u32], uses: &mut Vec<usize>) {
        uses.clear();
        uses.extend(sorted[repeat.starts.clone()].iter().map(|&start| start as usize).filter(|&start| {
            !self.string[start..][..repeat.length].contains(&STOP)
                && self.place(start).1.can_enter[repeat.ending as usize]
        }));
        uses.sort_unstable();
        uses.dedup_by(|later, kept| *later < *kept + repeat.length);
    }
}
