//! Why one free register is better than another: a copy disappears, or an instruction gets a short encoding.

use smallvec::SmallVec;

use super::liveness::{Liveness, OccurrenceId};
use super::machine::Machine;
use super::points::covers;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Goal, Inst, Operand, Role, generic};
use crate::support::graph::Groups;
use crate::support::index::Idx;

/// How likely a wish is to come true in the part that depends on a register not yet chosen.
const COMPACT_CHANCE: f32 = 0.8;
const SHARING_CHANCE: f32 = 0.7;

/// An operand, as far as wishes care.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Party {
    Virtual(OccurrenceId),
    Physical(PhysReg),
    None,
}

#[derive(Clone, Copy)]
struct Wish {
    gain: f32,
    parties: [Party; 3],
    /// A bit for each party that must be in a compact register.
    compact: u8,
    /// A bit for each party that may share the register of party 0. If any is set, one must.
    sharing: u8,
}

impl Wish {
    fn to_share(first: Party, second: Party, gain: f32) -> Self {
        Self { gain, parties: [first, second, Party::None], compact: 0, sharing: 0b10 }
    }
}

#[derive(Default)]
pub(super) struct WishList(Vec<Wish>);

impl WishList {
    /// `parties` has an entry for each operand; `price` is that of a copy in this block.
    pub(super) fn add(&mut self, inst: &Inst, parties: &[Party], machine: &Machine, price: f32) {
        if inst.opcode == generic::COPY {
            let pairs = parties.chunks(2).filter(|pair| pair[1] != Party::None);
            return self.0.extend(pairs.map(|pair| Wish::to_share(pair[0], pair[1], price)));
        }
        for (operand, &party) in inst.operands.iter().zip(parties) {
            if let Operand::Reg(_, Role::Hinted(to)) = *operand {
                self.0.push(Wish::to_share(parties[usize::from(to)], party, price));
            }
        }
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
            let parties = std::array::from_fn(|position| parties.get(position).copied().unwrap_or(Party::None));
            self.0.push(Wish { gain: machine.space_price(), parties, compact: form.compact, sharing });
        }
    }

    /// Drops the wishes to share a register with an input that outlives the instruction.
    pub(super) fn finish(mut self, liveness: &Liveness) -> Wishes {
        let mut keyed = Vec::with_capacity(2 * self.0.len());
        for (id, wish) in self.0.iter_mut().enumerate() {
            let can_share = |position: usize| match wish.parties[position] {
                party if party == wish.parties[0] => true,
                Party::Virtual(input) => {
                    let input = &liveness.occurrences[input];
                    input.writes || !covers(liveness.range(input.reg), input.extent.end)
                }
                party => party != Party::None,
            };
            if wish.sharing != 0 {
                wish.sharing = bits(wish.sharing).filter(|&position| can_share(position)).map(|at| 1 << at).sum();
                if wish.sharing == 0 {
                    continue;
                }
            }
            for position in bits(wish.compact | wish.sharing | u8::from(wish.sharing != 0)) {
                match wish.parties[position] {
                    Party::Virtual(occurrence) if keyed.last() != Some(&(occurrence.index(), id as u32)) => {
                        keyed.push((occurrence.index(), id as u32));
                    }
                    _ => {}
                }
            }
        }
        Wishes { all: self.0, by_occurrence: Groups::new(liveness.occurrences.len(), keyed.iter().copied()) }
    }
}

fn bits(mask: u8) -> impl Iterator<Item = usize> {
    (0..3).filter(move |position| mask >> position & 1 != 0)
}

pub(super) struct Wishes {
    all: Vec<Wish>,
    by_occurrence: Groups<u32>,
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

    fn add(&mut self, reg: PhysReg, gain: f32) {
        match self.particular.iter_mut().find(|entry| entry.0 == reg) {
            Some(entry) => entry.1 += gain,
            None => self.particular.push((reg, gain)),
        }
    }
}

impl Wishes {
    /// Whether one of `occurrences` is copied to or from a physical register of `among`.
    pub(super) fn names_register(&self, occurrences: &[OccurrenceId], among: RegSet) -> bool {
        let mut wishes = occurrences.iter().flat_map(|occurrence| self.by_occurrence.get(occurrence.index()));
        let is_named = |party: &Party| matches!(*party, Party::Physical(reg) if among.contains(reg));
        wishes.any(|&wish| self.all[wish as usize].parties[..2].iter().any(is_named))
    }

    /// Whether the copy at `occurrence` could vanish if that had a register of `among`.
    pub(super) fn can_vanish(&self, occurrence: OccurrenceId, among: RegSet) -> bool {
        let is_barred = |party: &Party| matches!(*party, Party::Physical(reg) if !among.contains(reg));
        self.by_occurrence
            .get(occurrence.index())
            .iter()
            .any(|&wish| !self.all[wish as usize].parties.iter().any(is_barred))
    }

    /// `register_of` tells where the other operands are so far.
    pub(super) fn gains(
        &self,
        occurrences: &[OccurrenceId],
        compact: RegSet,
        register_of: impl Fn(OccurrenceId) -> Option<PhysReg>,
    ) -> Gains {
        let mut gains = Gains::default();
        for &occurrence in occurrences {
            for &wish in self.by_occurrence.get(occurrence.index()) {
                self.all[wish as usize].weigh(occurrence, compact, &register_of, &mut gains);
            }
        }
        gains
    }
}

impl Wish {
    #[inline]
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
                Party::None => continue,
            };
            match regs[position] {
                _ if self.compact >> position & 1 == 0 => {}
                Some(reg) if compact.contains(reg) => {}
                Some(_) => return,
                None => gain *= COMPACT_CHANCE,
            }
        }
        let sharers = || bits(self.sharing & !mine).filter_map(|position| regs[position]);
        let (is_result, is_input) = (mine & 1 != 0, mine & self.sharing != 0);
        let is_shared = self.sharing == 0 || is_result && is_input || sharers().any(|reg| Some(reg) == regs[0]);
        match regs[0] {
            _ if is_shared => {}
            Some(reg) if is_input => return gains.add(reg, gain),
            _ if is_result && sharers().next().is_some() => return sharers().for_each(|reg| gains.add(reg, gain)),
            Some(_) if sharers().count() == self.sharing.count_ones() as usize => return,
            _ => gain *= SHARING_CHANCE,
        }
        if mine & self.compact != 0 {
            gains.compact += gain;
        }
    }
}
