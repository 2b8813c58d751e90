//! Places literal pools. A load reaches about 1 KiB ahead and nothing behind, so each pool goes as late as it can: after
//! the last barrier in reach or, failing that, on an island that the code jumps over.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::{Kind, Line};
use super::pseudos::LITERAL;
use crate::mir::Operand;

/// How far after the start of a load its word may start, whatever the load's alignment.
const REACH: i64 = 1022;
const MOST_PADDING: i64 = 2;
const JUMP_SIZE: i64 = 2;
/// With more words than this, the last would be out of reach of a load just before the pool.
const MOST_WORDS: usize = 250;

pub(super) struct Pool {
    /// The line that it comes before.
    pub(super) line: usize,
    pub(super) is_island: bool,
    pub(super) words: Range<usize>,
}

#[derive(Default)]
pub(super) struct Pools {
    pub(super) all: Vec<Pool>,
    /// For each word of every pool, the first line that loads it.
    pub(super) words: Vec<usize>,
    /// The word of each load, in order.
    pub(super) loads: Vec<usize>,
    /// The words that wait for the next pool and that other loads can share.
    waiting: FxHashMap<Operand, usize>,
}

impl Pools {
    /// Gives every line its offset, and returns the size of the whole.
    pub(super) fn place(&mut self, lines: &mut [Line]) -> i64 {
        self.all.clear();
        self.words.clear();
        self.loads.clear();
        // The latest offset at which the next pool can start.
        let (mut offset, mut deadline) = (0, i64::MAX);
        for at in 0..lines.len() {
            if deadline != i64::MAX {
                let follows_barrier = lines[at - 1].is_barrier;
                let next_chance = match follows_barrier {
                    true => up_to_barrier(&lines[at..]),
                    false => lines[at].size + if lines[at].is_barrier { 0 } else { JUMP_SIZE },
                };
                let must_jump_later = !lines[at].is_barrier && offset + lines[at].size + JUMP_SIZE > deadline;
                if offset + next_chance > deadline || must_jump_later || self.unplaced().len() >= MOST_WORDS {
                    offset += self.close(at, !follows_barrier);
                    deadline = i64::MAX;
                }
            }
            lines[at].offset = offset;
            if let Kind::Literal(load) = lines[at].kind {
                let new = self.words.len();
                let word =
                    if load.opcode == LITERAL { *self.waiting.entry(load.operands[1]).or_insert(new) } else { new };
                if word == new {
                    deadline = deadline.min(offset + REACH - MOST_PADDING - 4 * self.unplaced().len() as i64);
                    self.words.push(at);
                }
                self.loads.push(word);
            }
            offset += lines[at].size;
        }
        offset + if self.unplaced().is_empty() { 0 } else { self.close(lines.len(), false) }
    }

    fn unplaced(&self) -> Range<usize> {
        self.all.last().map_or(0, |pool| pool.words.end)..self.words.len()
    }

    /// Puts the waiting words before `line`, and returns the bytes that they take.
    fn close(&mut self, line: usize, is_island: bool) -> i64 {
        let words = self.unplaced();
        let size = MOST_PADDING + 4 * words.len() as i64 + if is_island { JUMP_SIZE } else { 0 };
        self.all.push(Pool { line, is_island, words });
        self.waiting.clear();
        size
    }
}

/// The bytes up to the end of the first barrier.
fn up_to_barrier(lines: &[Line]) -> i64 {
    lines.split_inclusive(|line| line.is_barrier).next().unwrap_or_default().iter().map(|line| line.size).sum()
}
