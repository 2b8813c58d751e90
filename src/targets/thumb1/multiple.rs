//! Merges runs of word loads or stores from one base into `ldm` and `stm`.
//!
//! Both advance their base, unless `ldm` loads it. The pass walks each block forwards and remembers how far each
//! register is ahead of the value that the original code had in it. Later offsets and additions absorb that where they
//! can, and otherwise a `subs` restores the register. No live register is ahead while the flags are live, so there is
//! always room for that `subs`.

use smallvec::SmallVec;

use super::frame::on_stack;
use super::isa::op::*;
use super::isa::reg::SP;
use super::liveness::{FLAGS, Liveness, access};
use super::pseudos::{immediate, register, short_addition, with_list};
use super::registers::LOW;
use crate::hooks::Target;
use crate::mc::{Effects, PhysReg, RegSet};
use crate::mir::{Function, Goal, Inst, Notes, Operand, Reg, generic};
use crate::passes::liveness::Convention;

#[cfg(test)]
mod tests;

/// How many instructions ahead a renaming or a matching addition may lie.
const WINDOW: usize = 24;
/// The most words in a run: one for each low register.
const LONGEST: usize = 8;

/// A load or a store of one word.
#[derive(Clone, Copy)]
struct Word {
    is_load: bool,
    value: PhysReg,
    base: PhysReg,
    offset: i64,
}

impl Word {
    fn of(inst: &Inst) -> Option<Self> {
        let (base, offset) = match inst.opcode {
            LDR_IMM | STR_IMM => (register(inst, 1), immediate(inst, 2)),
            LDR_SP | STR_SP => (SP, immediate(inst, 1)),
            _ => return None,
        };
        Some(Self { is_load: matches!(inst.opcode, LDR_IMM | LDR_SP), value: register(inst, 0), base, offset })
    }

    /// Whether one run could hold both.
    fn may_join(self, other: Self) -> bool {
        (self.is_load, self.base) == (other.is_load, other.base)
            && (self.offset - other.offset).abs() < 4 * LONGEST as i64
    }
}

/// Accesses to consecutive words, by their offsets.
type Run = SmallVec<[Word; LONGEST]>;

/// The result, the input and the amount of an `adds` or `subs` of a constant.
fn addition(inst: &Inst) -> Option<(PhysReg, PhysReg, i64)> {
    let (from, amount) = match inst.opcode {
        ADDS_IMM3 | SUBS_IMM3 => (register(inst, 1), immediate(inst, 2)),
        ADDS_IMM8 | SUBS_IMM8 => (register(inst, 0), immediate(inst, 1)),
        _ => return None,
    };
    Some((register(inst, 0), from, if matches!(inst.opcode, ADDS_IMM3 | ADDS_IMM8) { amount } else { -amount }))
}

/// Whether `inst` leaves the block, or may use registers that it does not name as operands.
fn is_boundary(inst: &Inst) -> bool {
    inst.effects.intersects(Effects::CALL | Effects::BRANCH | Effects::RETURN | Effects::BARRIER)
        || matches!(inst.opcode, generic::INLINE_ASM | PUSH | POP)
        || inst.opcode.is_users()
}

/// Whether a first merge could pay: three words, two that start at their base, or one whose base is then stepped.
/// It must admit all that `check_base` and `pointer_for_stack` do, or a trace would change the code: if `explains`,
/// any two count, so that the reason for leaving them is noted.
fn may_merge(insts: &[Inst], explains: bool) -> bool {
    let (mut previous, mut length, mut at_base) = (None::<Word>, 0, RegSet::EMPTY);
    insts.iter().any(|inst| {
        let Some(word) = Word::of(inst) else {
            previous = None;
            return addition(inst).is_some_and(|(to, from, amount)| to == from && amount == 4 && at_base.contains(to));
        };
        let before = previous.replace(word).filter(|before| before.may_join(word));
        length = if before.is_some() { length + 1 } else { 1 };
        if word.offset == 0 {
            at_base.insert(word.base);
        }
        before.is_some_and(|before| explains || length > 2 || word.base != SP && before.offset + word.offset == 4)
    })
}

pub(super) fn merge_accesses(function: &mut Function, target: &dyn Target) {
    let mut liveness = None;
    for index in 0..function.layout.len() {
        let id = function.layout[index];
        if function.goal == Goal::CompileTime || !may_merge(&function.blocks[id].insts, function.notes.are_kept()) {
            continue;
        }
        let liveness = liveness.get_or_insert_with(|| Liveness::new(function, target));
        let merger = Merger {
            live: liveness.within(function, id),
            out: Vec::with_capacity(function.blocks[id].insts.len()),
            insts: std::mem::take(&mut function.blocks[id].insts),
            convention: liveness.convention,
            bases: (LOW - liveness.reserved) | RegSet::single(SP),
            ahead: [0; 8],
            notes: &mut function.notes,
        };
        function.blocks[id].insts = merger.run();
    }
}

struct Merger<'a> {
    insts: Vec<Inst>,
    /// What the original code needs before each instruction.
    live: Vec<RegSet>,
    convention: Convention,
    bases: RegSet,
    /// For each low register.
    ahead: [i64; 8],
    out: Vec<Inst>,
    notes: &'a mut Notes,
}

impl Merger<'_> {
    fn run(mut self) -> Vec<Inst> {
        let mut at = 0;
        while at < self.insts.len() {
            if self.ahead != [0; 8] {
                (LOW - self.live[at]).iter().for_each(|dead| self.ahead[usize::from(dead.0)] = 0);
            }
            at += self.merge_from(at).unwrap_or_else(|| {
                let kept = self.settle(at, LOW);
                self.out.extend(kept);
                1
            });
        }
        self.out
    }

    /// Merges the longest run that it can at `at`, and returns its length.
    fn merge_from(&mut self, at: usize) -> Option<usize> {
        let first = Word::of(&self.insts[at]).filter(|word| self.bases.contains(word.base))?;
        let (mut words, mut loaded) = (Run::new(), RegSet::EMPTY);
        for word in self.insts[at..].iter().take(LONGEST).map_while(Word::of) {
            let is_alike = (word.is_load, word.base) == (first.is_load, first.base);
            if !is_alike || loaded.contains(word.base) || loaded.contains(word.value) {
                break;
            }
            loaded |= if word.is_load { RegSet::single(word.value) } else { RegSet::EMPTY };
            words.push(word);
        }

        let (name, origin) = (if first.is_load { "merge_into_ldm" } else { "merge_into_stm" }, self.insts[at].origin);
        if !self.notes.allows(name) {
            return None;
        }
        let mut refusal = None;
        for length in (1..=words.len()).rev() {
            let mut run = Run::from_slice(&words[..length]);
            run.sort_unstable_by_key(|word| word.offset);
            if run.windows(2).all(|pair| pair[1].offset == pair[0].offset + 4) {
                match self.merge(at, &run) {
                    Ok(()) => {
                        self.notes.rewrote(name, self.insts[at..at + length].iter().map(|inst| inst.origin));
                        return Some(length);
                    }
                    Err(reason) => refusal = refusal.or((length > 1).then_some(reason)),
                }
            }
        }
        refusal.into_iter().for_each(|reason| self.notes.refused(name, origin, reason));
        None
    }

    fn merge(&mut self, at: usize, run: &[Word]) -> Result<(), &'static str> {
        let (Word { is_load, base, offset, .. }, end) = (run[0], at + run.len());
        let list: RegSet = run.iter().map(|word| word.value).collect();
        if self.insts[at..end].iter().any(|inst| inst.effects.contains(Effects::ORDERED)) {
            return Err("an access is volatile or atomic");
        }
        if !is_load && list.contains(base) {
            return Err("the base is among the stored registers");
        }
        let pointer = if base == SP {
            self.pointer_for_stack(at, run, list)?
        } else {
            self.check_base(at, run, list).map(|()| base)?
        };
        let ascends = run.is_sorted_by(|first, next| first.value < next.value) || is_load && self.rename(at, run, list);
        if !ascends {
            return Err("the registers do not ascend with the addresses");
        }

        let origin = self.insts[at].origin;
        (at..end).for_each(|position| _ = self.settle(position, LOW - RegSet::single(base)));
        let ahead = &mut self.ahead[usize::from(pointer.0)];
        let approach = match base {
            SP => Some(on_stack(SP_PLUS, Operand::def(pointer), offset)),
            _ => short_addition(base, base, offset - *ahead).filter(|_| offset != *ahead),
        };
        *ahead = if base == SP || list.contains(base) { 0 } else { offset + 4 * run.len() as i64 };
        let transfer = with_list(if is_load { LDM } else { STM }, pointer, list);
        self.out.extend(approach.into_iter().chain([transfer]).map(|inst| Inst { origin, ..inst }));
        Ok(())
    }

    /// Whether the base can be moved to the start of a run and left at its end, at no loss.
    fn check_base(&self, at: usize, run: &[Word], list: RegSet) -> Result<(), &'static str> {
        let (Word { base, offset, .. }, end) = (run[0], at + run.len());
        let ahead = self.ahead[usize::from(base.0)];
        let (must_approach, is_needed) = (offset != ahead, !list.contains(base) && self.live[end].contains(base));
        if (must_approach || is_needed) && self.live[at].contains(FLAGS) {
            return Err("the flags are live, so the base cannot be adjusted");
        }
        let pays = match run.len() {
            1 => {
                self.notes.allows("absorb_writeback")
                    && is_needed
                    && offset == 0
                    && ahead == 0
                    && self.is_stepped_by_one_word(end, base)
            }
            length => !must_approach || length > 2 + usize::from(is_needed && ahead == 0),
        };
        if pays { Ok(()) } else { Err("moving the base to the first word would cost as much as merging saves") }
    }

    /// The register that takes the address of a run in the frame.
    fn pointer_for_stack(&self, at: usize, run: &[Word], list: RegSet) -> Result<PhysReg, &'static str> {
        if run.len() < 3 {
            return Err("taking the address of the slots would cost as much as merging saves");
        }
        let free = if run[0].is_load { list } else { LOW - self.live[at] };
        free.iter().next().ok_or("no register is free for the address")
    }

    /// Whether the next thing that happens to `base` is an addition of 4 that could go.
    fn is_stepped_by_one_word(&self, from: usize, base: PhysReg) -> bool {
        let stops = |&at: &usize| {
            let touched = access(self.convention, &self.insts[at]);
            (touched.read | touched.written).contains(base) || self.forces_reset(at)
        };
        let stop = (from..self.insts.len()).take(WINDOW).find(stops);
        stop.is_some_and(|at| addition(&self.insts[at]) == Some((base, base, 4)) && !self.forces_reset(at))
    }

    fn forces_reset(&self, at: usize) -> bool {
        is_boundary(&self.insts[at]) || self.live[at + 1].contains(FLAGS)
    }

    /// Makes the registers of a run of loads ascend by exchanging their names, if they all die soon.
    fn rename(&mut self, at: usize, run: &[Word], list: RegSet) -> bool {
        let ordinary = (at..self.insts.len()).take(WINDOW).take_while(|&position| !is_boundary(&self.insts[position]));
        let last = ordinary.skip(run.len() - 1).find(|&position| (self.live[position + 1] & list).is_empty());
        let Some(last) = last else { return false };
        let renamed =
            |reg: PhysReg| run.iter().zip(list.iter()).find(|pair| pair.0.value == reg).map_or(reg, |it| it.1);
        for position in at..=last {
            self.live[position] = self.live[position].iter().map(renamed).collect();
            for operand in &mut self.insts[position].operands {
                if let Operand::Reg(Reg::Physical(reg), _) = operand {
                    *reg = renamed(*reg);
                }
            }
        }
        true
    }

    /// The instruction at `at`, made to work although some of `among` are ahead, or nothing if it has become idle.
    /// The registers that it cannot work with are restored first.
    fn settle(&mut self, at: usize, among: RegSet) -> Option<Inst> {
        let mut inst = self.insts[at].clone();
        if self.ahead == [0; 8] {
            return Some(inst);
        }
        let (touched, origin, must_reset) = (access(self.convention, &inst), inst.origin, self.forces_reset(at));
        for reg in among.iter() {
            let ahead = std::mem::take(&mut self.ahead[usize::from(reg.0)]);
            let is_read = touched.read.contains(reg);
            if ahead == 0 || !self.live[at].contains(reg) {
                continue;
            }
            let is_free =
                !is_read || !must_reset && self.notes.allows("absorb_writeback") && absorb(&mut inst, reg, ahead);
            if is_free && is_read {
                self.notes.rewrote("absorb_writeback", [origin]);
            }
            if must_reset || !is_free {
                let reset = short_addition(reg, reg, -ahead).map(|reset| [Inst { origin, ..reset }]);
                self.out.extend(reset.into_iter().flat_map(|reset| self.notes.made("reset_base_with_subs", reset)));
            } else if !touched.written.contains(reg) {
                self.ahead[usize::from(reg.0)] = ahead;
            }
        }
        let is_idle = !must_reset && addition(&inst).is_some_and(|(to, from, amount)| to == from && amount == 0);
        (!is_idle).then_some(inst)
    }
}

/// Makes `inst`, whose flags are dead, give the same result although `reg` is `ahead` too high.
fn absorb(inst: &mut Inst, reg: PhysReg, ahead: i64) -> bool {
    if let Some((to, from, amount)) = addition(inst) {
        return short_addition(to, from, amount - ahead)
            .map(|new| *inst = Inst { origin: inst.origin, ..new })
            .is_some();
    }
    let has_offset = matches!(inst.opcode, LDR_IMM | LDRH_IMM | LDRB_IMM | STR_IMM | STRH_IMM | STRB_IMM);
    let fits = has_offset && inst.operands[0] != Operand::read(reg) && immediate(inst, 2) >= ahead;
    if fits {
        inst.operands[2] = Operand::Imm(immediate(inst, 2) - ahead);
    }
    fits
}
