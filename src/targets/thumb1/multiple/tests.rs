//! Runs random sequences before and after the pass.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::mc::Features;
use crate::mir::Block;
use crate::targets::thumb1::isa::reg::{R0, R1, R2, R3};
use crate::targets::thumb1::pseudos::{RET, in_place, inst, with_immediate};
use crate::targets::thumb1::{Thumb1, combine};

const SEQUENCES: u64 = 5000;

/// A machine with just a carry for its flags, whose every address is aligned enough.
#[derive(Default)]
struct Machine {
    regs: [u32; 16],
    carry: bool,
    memory: BTreeMap<u32, u8>,
    /// What calls, volatile accesses and the return have seen.
    observed: Vec<u32>,
}

impl Machine {
    fn transfer(&mut self, inst: &Inst, reg: PhysReg, address: u32, size: u32) {
        let (reg, addresses) = (usize::from(reg.0), (0..size).map(|byte| address.wrapping_add(byte)));
        if inst.effects.contains(Effects::ORDERED) {
            self.observed.push(address);
        }
        if inst.effects.contains(Effects::STORES) {
            return self.memory.extend(addresses.zip(self.regs[reg].to_le_bytes()));
        }
        let byte = |address: u32| {
            self.memory.get(&address).copied().unwrap_or((address.wrapping_mul(2_654_435_761) >> 24) as u8)
        };
        self.regs[reg] = addresses.rev().fold(0, |value, address| value << 8 | u32::from(byte(address)));
    }

    fn add(&mut self, to: Option<PhysReg>, terms: [u32; 3]) {
        let sum: u64 = terms.map(u64::from).iter().sum();
        self.carry = sum >> 32 != 0;
        to.into_iter().for_each(|to| self.regs[usize::from(to.0)] = sum as u32);
    }

    fn step(&mut self, inst: &Inst) {
        let regs = self.regs;
        let value = |position: usize| regs[usize::from(register(inst, position).0)];
        if let Some((to, from, amount)) = addition(inst) {
            return self.add(Some(to), [regs[usize::from(from.0)], amount as u32, 0]);
        }
        match inst.opcode {
            LDR_IMM | STR_IMM | LDRH_IMM | STRH_IMM | LDRB_IMM | STRB_IMM => {
                let size = match inst.opcode {
                    LDR_IMM | STR_IMM => 4,
                    LDRH_IMM | STRH_IMM => 2,
                    _ => 1,
                };
                self.transfer(inst, register(inst, 0), value(1).wrapping_add(immediate(inst, 2) as u32), size);
            }
            LDR_SP | STR_SP => self.transfer(inst, register(inst, 0), value(2) + immediate(inst, 1) as u32, 4),
            SP_PLUS => self.regs[usize::from(register(inst, 0).0)] = value(2) + immediate(inst, 1) as u32,
            LDM | STM => {
                let (base, list) = (immediate(inst, 0) as usize >> 16, RegSet(immediate(inst, 0) as u128 & 0xff));
                assert!(inst.opcode == LDM || !list.contains(PhysReg(base as u16)), "the base is stored");
                self.regs[base] = regs[base].wrapping_add(4 * list.len() as u32);
                list.iter()
                    .zip(0..)
                    .for_each(|(reg, index)| self.transfer(inst, reg, regs[base].wrapping_add(4 * index), 4));
            }
            generic::COPY => self.regs[usize::from(register(inst, 0).0)] = value(1),
            CMP => self.add(None, [value(0), !value(1), 1]),
            ADCS => self.add(Some(register(inst, 0)), [value(0), value(1), self.carry.into()]),
            BLX => {
                self.observed.extend([value(0), value(1)]);
                self.regs[..4].copy_from_slice(&[0x100, 0x200, 0x300, 0x400]);
                self.carry = false;
            }
            RET => self.observed.extend((0..inst.operands.len()).map(value).chain(regs[4..8].iter().copied())),
            other => panic!("{other:?} is not modelled"),
        }
    }

    fn outcome(insts: &[Inst]) -> (Vec<u32>, BTreeMap<u32, u8>) {
        let mut machine = Self { regs: std::array::from_fn(|reg| 0x1000 + 8 * reg as u32), ..Self::default() };
        insts.iter().for_each(|inst| machine.step(inst));
        (machine.observed, machine.memory)
    }
}

fn sequence(random: &mut Rng) -> Vec<Inst> {
    let mut insts = Vec::new();
    let bases = [PhysReg(random.u16(..8)), PhysReg(random.u16(..8))];
    for _ in 0..random.usize(1..10) {
        let (base, other, is_load) = (bases[random.usize(..2)], PhysReg(random.u16(..8)), random.bool());
        let value = |reg: PhysReg| if is_load { Operand::def(reg) } else { Operand::read(reg) };
        let access = |opcodes: [_; 2], reg: PhysReg, offset: i64| {
            inst(opcodes[usize::from(is_load)], &[value(reg), Operand::read(base), Operand::Imm(offset)])
        };
        match random.u8(..12) {
            kind @ 0..5 => {
                let (start, first) = (insts.len(), if random.bool() { 0 } else { random.i64(0..6) });
                let mut regs: Vec<_> = LOW.iter().filter(|_| random.u8(..5) < 2).collect();
                if random.u8(..3) == 0 {
                    random.shuffle(&mut regs);
                }
                insts.extend(regs.into_iter().zip(first..).map(|(reg, word)| match kind {
                    0 => on_stack([STR_SP, LDR_SP][usize::from(is_load)], value(reg), 4 * word),
                    _ => access([STR_IMM, LDR_IMM], reg, 4 * word),
                }));
                match (random.u8(..8), &mut insts[start..]) {
                    (0, run) => random.shuffle(run),
                    (1, [.., last]) => last.effects |= Effects::ORDERED,
                    _ => {}
                }
            }
            5 => insts.push(access([STRH_IMM, LDRH_IMM], other, 2 * random.i64(0..32))),
            6 => insts.push(access([STRB_IMM, LDRB_IMM], other, random.i64(0..32))),
            7 => insts.extend(short_addition(base, base, [4, 8, 12, -4, 255, -255][random.usize(..6)])),
            8 => insts.push(if is_load { with_immediate(ADDS_IMM3, other, base, 7) } else { Inst::copy(other, base) }),
            9 => insts.push(inst(CMP, &[Operand::read(other), Operand::read(R1)])),
            10 => insts.extend(sets_carry(&insts).then(|| in_place(ADCS, other, Operand::read(R2)))),
            _ => insts.push(inst(BLX, &[Operand::read(other), Operand::read(R0)])),
        }
    }
    let results: Vec<_> = [R0, R1, R2, R3].into_iter().filter(|_| random.bool()).map(Operand::read).collect();
    insts.push(inst(RET, &results));
    insts
}

/// Whether the carry is defined at the end of `insts`.
fn sets_carry(insts: &[Inst]) -> bool {
    let last = insts.iter().rfind(|inst| inst.effects.intersects(Effects::SETS_FLAGS | Effects::CALL));
    last.is_some_and(|inst| inst.opcode != BLX)
}

#[test]
fn random_sequences_keep_their_meaning() {
    let features = Features::NONE;
    let target = Thumb1 { features, legality: combine::legality(features), is_position_independent: false };
    let mut merges = 0;
    for seed in 0..SEQUENCES {
        let before = sequence(&mut Rng::with_seed(seed));
        let mut function = Function::default();
        function.layout.push(function.blocks.push(Block { insts: before.clone(), ..Block::default() }));
        merge_accesses(&mut function, &target);
        let after = &function.blocks[function.entry()].insts;
        assert!(Machine::outcome(&before) == Machine::outcome(after), "seed {seed}:\n{before:?}\n{after:?}");
        assert!(after.len() <= before.len(), "seed {seed} grows:\n{before:?}\n{after:?}");
        merges += after.iter().filter(|inst| matches!(inst.opcode, LDM | STM)).count() as u64;
    }
    assert!(merges > SEQUENCES / 4, "only {merges} runs were merged");
}
