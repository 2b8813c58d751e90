//! Why one free register is better than another.
//!
//! A *hint* is a condition on the registers of one step's operands, its *parties*, and what meeting it gains: a copy
//! disappears, or an instruction gets a short encoding.

use smallvec::SmallVec;

use super::constants::ConstantId;
use super::liveness::{Liveness, OccurrenceId};
use super::machine::Machine;
use super::points::covers;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Goal, Inst};
use crate::support::index::IndexVec;

/// How likely a hint is to be met in the part that depends on a register not yet chosen.
const COMPACT_CHANCE: f32 = 0.8;
const SHARING_CHANCE: f32 = 0.7;

/// An operand of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Party {
    Virtual(OccurrenceId),
    Physical(PhysReg),
    Constant(ConstantId),
    None,
}

#[derive(Clone, Copy)]
struct Hint {
    gain: f32,
    parties: [Party; 3],
    /// A bit for each party that must be in a compact register.
    compact: u8,
    /// A bit for each party that may share the register of party 0. If any is set, one must.
    sharing: u8,
    /// For each party, the next hint of its occurrence.
    next: [Thread; 3],
}

/// A hint, and the position in it of the occurrence whose list this is.
#[derive(Clone, Copy, PartialEq)]
struct Thread(u32);

impl Thread {
    const END: Self = Self(u32::MAX);
}

pub(super) struct HintList(Vec<Hint>);

impl HintList {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    #[inline]
    pub(super) fn share(&mut self, result: Party, input: Party, gain: f32) {
        let parties = [result, input, Party::None];
        self.0.push(Hint { gain, parties, compact: 0, sharing: 0b10, next: [Thread::END; 3] });
    }

    /// Adds a hint for the short form of `inst`, whose first operands are `parties`.
    #[inline]
    pub(super) fn shorten(&mut self, inst: &Inst, parties: [Party; 3], machine: &Machine) {
        if machine.goal == Goal::CompileTime {
            return;
        }
        let form = machine.target.short_form(inst);
        let sharing = match form.same_as_result {
            Some(_) if inst.effects.contains(Effects::COMMUTES) => 0b110,
            Some(position) => 1 << position,
            None => 0,
        };
        if form.compact | sharing != 0 {
            let gain = machine.space_price();
            self.0.push(Hint { gain, parties, compact: form.compact, sharing, next: [Thread::END; 3] });
        }
    }

    /// Drops the hints to share a register with an input that outlives the instruction.
    pub(super) fn finish(mut self, liveness: &Liveness) -> Hints {
        let mut firsts = IndexVec::filled(Thread::END, liveness.occurrences.len());
        for (id, hint) in self.0.iter_mut().enumerate().rev() {
            if hint.sharing != 0 {
                for position in [1, 2] {
                    let party = hint.parties[position];
                    let can_share = || match party {
                        Party::Virtual(input) => {
                            let input = &liveness.occurrences[input];
                            input.writes || !covers(liveness.range(input.reg), input.extent.end)
                        }
                        party => party != Party::None,
                    };
                    if hint.sharing >> position & 1 != 0 && !can_share() {
                        hint.sharing ^= 1 << position;
                    }
                }
                if hint.sharing == 0 {
                    hint.compact = 0;
                    continue;
                }
            }
            let involved = hint.compact | hint.sharing | u8::from(hint.sharing != 0);
            for position in 0..3 {
                if let Party::Virtual(occurrence) = hint.parties[position]
                    && involved >> position & 1 != 0
                    && firsts[occurrence].0 / 4 != id as u32
                {
                    hint.next[position] =
                        std::mem::replace(&mut firsts[occurrence], Thread((4 * id + position) as u32));
                }
            }
        }
        Hints { all: self.0, firsts }
    }
}

pub(super) struct Hints {
    all: Vec<Hint>,
    firsts: IndexVec<OccurrenceId, Thread>,
}

/// What some occurrences gain from each register.
#[derive(Default)]
pub(super) struct Gains {
    /// From any compact register.
    pub(super) compact: f32,
    /// From these, besides.
    pub(super) particular: SmallVec<[(PhysReg, f32); 6]>,
}

impl Gains {
    #[inline]
    pub(super) fn of(&self, reg: PhysReg, compact: RegSet) -> f32 {
        let particular = self.particular.iter().find(|entry| entry.0 == reg).map_or(0.0, |entry| entry.1);
        particular + if compact.contains(reg) { self.compact } else { 0.0 }
    }

    /// The registers that gain more than `reg`.
    pub(super) fn better_than(&self, reg: PhysReg, compact: RegSet) -> RegSet {
        let now = self.of(reg, compact);
        let particular = self.particular.iter().map(|entry| entry.0).filter(|&other| self.of(other, compact) > now);
        particular.collect::<RegSet>() | if self.compact > now { compact } else { RegSet::EMPTY }
    }

    #[inline]
    fn add(&mut self, reg: PhysReg, gain: f32) {
        match self.particular.iter_mut().find(|entry| entry.0 == reg) {
            Some(entry) => entry.1 += gain,
            None => self.particular.push((reg, gain)),
        }
    }
}

impl Hints {
    #[inline]
    fn of(&self, occurrence: OccurrenceId) -> impl Iterator<Item = &Hint> {
        let mut thread = self.firsts[occurrence];
        std::iter::from_fn(move || {
            let hint = self.all.get(thread.0 as usize / 4)?;
            thread = hint.next[thread.0 as usize % 4];
            Some(hint)
        })
    }

    /// Whether the copy at `occurrence` could vanish if that had a register of `among`, and whether its other end is
    /// one of those.
    pub(super) fn prospects(&self, occurrence: OccurrenceId, among: RegSet) -> (bool, bool) {
        self.of(occurrence).fold((false, false), |(can_vanish, is_named), hint| match hint.parties {
            [Party::Physical(reg), ..] | [_, Party::Physical(reg), _] => {
                (can_vanish | among.contains(reg), is_named | among.contains(reg))
            }
            _ => (true, is_named),
        })
    }

    /// Shows `visit` the occurrences that are party to a hint that is not met.
    pub(super) fn unmet(
        &self,
        compact: RegSet,
        register_of: impl Fn(OccurrenceId) -> Option<PhysReg>,
        mut visit: impl FnMut(OccurrenceId),
    ) {
        for hint in &self.all {
            let (mut regs, mut are_compact) = ([None; 3], 0);
            for (position, &party) in hint.parties.iter().enumerate() {
                regs[position] = match party {
                    Party::Virtual(occurrence) => register_of(occurrence),
                    Party::Physical(reg) => Some(reg),
                    Party::Constant(_) | Party::None => None,
                };
                are_compact |= u8::from(regs[position].is_none_or(|reg| compact.contains(reg))) << position;
            }
            let shared = u8::from(regs[1] == regs[0]) << 1 | u8::from(regs[2] == regs[0]) << 2;
            if (hint.compact & !are_compact != 0) | (hint.sharing != 0) & (hint.sharing & shared == 0) {
                for party in hint.parties {
                    if let Party::Virtual(occurrence) = party {
                        visit(occurrence);
                    }
                }
            }
        }
    }

    /// `register_of` tells where the other operands are so far.
    #[inline]
    pub(super) fn gains(
        &self,
        occurrences: &[OccurrenceId],
        compact: RegSet,
        register_of: impl Fn(OccurrenceId) -> Option<PhysReg>,
    ) -> Gains {
        let mut gains = Gains::default();
        for &occurrence in occurrences {
            for hint in self.of(occurrence) {
                hint.weigh(occurrence, compact, &register_of, &mut gains);
            }
        }
        gains
    }
}

impl Hint {
    #[inline(always)]
    fn weigh(
        &self,
        occurrence: OccurrenceId,
        compact: RegSet,
        register_of: &impl Fn(OccurrenceId) -> Option<PhysReg>,
        gains: &mut Gains,
    ) {
        let (mut mine, mut gain, mut regs) = (0, self.gain, [None; 3]);
        for (position, &party) in self.parties.iter().enumerate() {
            regs[position] = match party {
                Party::Virtual(other) if other == occurrence => {
                    mine |= 1 << position;
                    continue;
                }
                Party::Virtual(other) => register_of(other),
                Party::Physical(reg) => Some(reg),
                Party::Constant(_) | Party::None => continue,
            };
            match regs[position] {
                _ if self.compact >> position & 1 == 0 => {}
                Some(reg) if compact.contains(reg) => {}
                Some(_) => return,
                None => gain *= COMPACT_CHANCE,
            }
        }
        let (is_result, is_input) = (mine & 1 != 0, mine & self.sharing != 0);
        if self.sharing != 0 && !(is_result && is_input) {
            let sharers = [1, 2].map(|position| regs[position].filter(|_| self.sharing >> position & 1 != 0));
            let known = u8::from(sharers[0].is_some()) << 1 | u8::from(sharers[1].is_some()) << 2;
            match regs[0] {
                Some(reg) if sharers.contains(&Some(reg)) => {}
                Some(reg) if is_input => return gains.add(reg, gain),
                Some(_) if known == self.sharing => return,
                _ if is_result && known != 0 => {
                    return sharers.into_iter().flatten().for_each(|reg| gains.add(reg, gain));
                }
                _ => gain *= SHARING_CHANCE,
            }
        }
        if mine & self.compact != 0 {
            gains.compact += gain;
        }
    }
}
