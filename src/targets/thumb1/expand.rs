//! Turns pseudo-instructions into the shortest code that leaves live flags alone.

use rustc_hash::FxHashMap;

use super::constants;
use super::frame::{SLOT_REACH, on_stack, split_offset};
use super::isa::op::*;
use super::isa::reg::{R0, R1, SP};
use super::liveness::Liveness;
use super::pseudos::*;
use super::registers::LOW;
use crate::hooks::Target;
use crate::mc::{Effects, Opcode, PhysReg, RegSet};
use crate::mir::{Function, Goal, Inst, Operand};
use crate::passes::insert_all;
use crate::passes::liveness::blocks_that_pass_flags;
use crate::targets::common::arm_conditions::Code;

/// From this many uses on, a literal is smaller than making its value with two instructions each time.
const USES_WORTH_A_LITERAL: u32 = 3;

struct Expander {
    goal: Goal,
    /// How often the function makes each constant that takes two instructions.
    uses: FxHashMap<u32, u32>,
    /// The code of one pseudo-instruction.
    code: Vec<Inst>,
    flags_are_live: bool,
    pushed_size: u32,
}

pub(super) fn expand_pseudos(function: &mut Function, target: &dyn Target) {
    let mut expander = Expander {
        goal: function.goal,
        uses: FxHashMap::default(),
        code: Vec::new(),
        flags_are_live: false,
        pushed_size: 0,
    };
    let mut has_far_stores = false;
    for inst in function.layout.iter().flat_map(|&id| &function.blocks[id].insts) {
        has_far_stores |= inst.opcode == STORE_FAR;
        if inst.opcode == LI && constants::bytes(immediate(inst, 1) as u32) == 4 {
            *expander.uses.entry(immediate(inst, 1) as u32).or_default() += 1;
        }
    }
    let liveness = has_far_stores.then(|| Liveness::new(function, target));

    let passing_flags = blocks_that_pass_flags(function);
    let mut additions = Vec::new();
    for index in 0..function.layout.len() {
        let id = function.layout[index];
        let live = liveness.as_ref().map(|liveness| liveness.within(function, id)).unwrap_or_default();
        let insts = &mut function.blocks[id].insts;
        expander.flags_are_live = passing_flags.contains(&id);
        for (at, inst) in insts.iter_mut().enumerate().rev() {
            let (effects, origin) = (inst.effects, inst.origin);
            if inst.opcode.0 >= Opcode::FIRST_PSEUDO && expander.expand(inst, || LOW - live[at]) {
                *inst = Inst { origin, ..expander.code.pop().expect("a pseudo-instruction becomes some code") };
                while let Some(earlier) = expander.code.pop() {
                    additions.push((at, Inst { origin, ..earlier }));
                }
            }
            expander.flags_are_live &= !effects.intersects(Effects::SETS_FLAGS | Effects::CALL);
            expander.flags_are_live |= effects.contains(Effects::READS_FLAGS);
        }
        additions.reverse();
        insert_all(insts, &mut additions);
    }
    function.frame.pushed_size = expander.pushed_size;
}

impl Expander {
    /// Returns false for an instruction that stays as it is. `free` gives the registers that hold nothing.
    fn expand(&mut self, pseudo: &Inst, free: impl Fn() -> RegSet) -> bool {
        let operands = &pseudo.operands;
        match pseudo.opcode {
            LI => self.constant(register(pseudo, 0), immediate(pseudo, 1)),
            ADDRESS => self.address(register(pseudo, 0), register(pseudo, 1), immediate(pseudo, 2)),
            ADDI => self.add(register(pseudo, 0), register(pseudo, 1), immediate(pseudo, 2)),
            STORE_FAR => self.store_far(pseudo, free().iter().next()),
            BORROW => self.code.push(inst(SBCS, &[operands[0], Operand::read(register(pseudo, 0))])),
            BR_IF => {
                let tests = [if operands[4].reg().is_some() { CMP } else { CMP_IMM }, CMN, TST];
                self.code.push(inst(tests[immediate(pseudo, 2) as usize], &operands[3..]));
                self.code.push(inst(B_COND, &[Code::of(condition(pseudo, 1)).into(), operands[0]]));
            }
            _ => return false,
        }
        true
    }

    fn constant(&mut self, to: PhysReg, value: i64) {
        let is_common = self.uses.get(&(value as u32)).is_some_and(|&uses| uses >= USES_WORTH_A_LITERAL);
        let wants_literal = self.flags_are_live || is_common && self.goal != Goal::CompileTime;
        match constants::sequence(to, value as u32).filter(|_| !wants_literal) {
            Some(sequence) => self.code.extend(sequence),
            None => self.code.push(inst(LITERAL, &[Operand::def(to), Operand::Imm(value)])),
        }
    }

    fn add(&mut self, to: PhysReg, mut from: PhysReg, mut amount: i64) {
        loop {
            let most = if to == from { 255 } else { 7 };
            let step = amount.clamp(-most, most);
            self.code.extend(short_addition(to, from, step));
            (from, amount) = (to, amount - step);
            if amount == 0 {
                return;
            }
        }
    }

    fn address(&mut self, to: PhysReg, base: PhysReg, offset: i64) {
        let direct = if base == SP { offset.clamp(0, SLOT_REACH) & !3 } else { 0 };
        let rest = offset - direct;
        if rest != 0 && (self.flags_are_live || rest.abs() > 255) {
            self.constant(to, offset);
            self.code.push(in_place(ADD, to, Operand::read(base)));
        } else if base == SP {
            self.code.push(on_stack(SP_PLUS, Operand::def(to), direct));
            self.code.extend(short_addition(to, to, rest).filter(|_| rest != 0));
        } else if rest == 0 || !LOW.contains(base) {
            self.code.push(Inst::copy(to, base));
            self.code.extend(short_addition(to, to, rest).filter(|_| rest != 0));
        } else {
            self.add(to, base, rest);
        }
    }

    /// Without a free register for the address, it borrows one.
    fn store_far(&mut self, store: &Inst, free: Option<PhysReg>) {
        let (value, base) = (register(store, 0), register(store, 1));
        let temporary = free.unwrap_or(if value == R0 { R1 } else { R0 });
        let borrow = |opcode| free.is_none().then(|| with_list(opcode, SP, RegSet::single(temporary)));
        let pushed = if free.is_none() && base == SP { 4 } else { 0 };
        let (high, low) = split_offset(base, immediate(store, 2) + pushed);
        self.pushed_size = if free.is_none() { 4 } else { self.pushed_size };
        self.code.extend(borrow(PUSH));
        self.address(temporary, base, high);
        self.code.push(Inst::new(
            STR_IMM,
            store.effects,
            &[store.operands[0], Operand::read(temporary), Operand::Imm(low)],
        ));
        self.code.extend(borrow(POP));
    }
}
