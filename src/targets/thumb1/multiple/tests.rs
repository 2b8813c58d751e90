//! Runs random sequences before and after the pass.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::*;
use crate::dag::Type;
use crate::dag::evaluate::Operation;
use crate::mc::{Features, Opcode};
use crate::mir::Block;
use crate::rules::Expr;
use crate::rules::meaning::{Argument, Effect, Kind, Meaning, Place, Register, TermId, compute};
use crate::support::index::IndexVec;
use crate::targets::thumb1::isa::reg::{R0, R1, R2, R3};
use crate::targets::thumb1::pseudos::{RET, TABLE, in_place, inst, with_immediate};
use crate::targets::thumb1::{Thumb1, combine};

const SEQUENCES: u64 = 5000;

/// The meaning of each instruction so far, by its explicit operands.
type Meanings = FxHashMap<(Opcode, Vec<Operand>), Meaning>;

/// A machine whose every address is aligned enough.
#[derive(Default)]
struct Machine {
    places: FxHashMap<Place, u64>,
    memory: BTreeMap<u64, u8>,
    /// What calls, volatile accesses and the return have seen.
    observed: Vec<u64>,
}

fn place(reg: PhysReg) -> Place {
    Place::Register(Register::Fixed(reg))
}

impl Machine {
    fn bytes(&mut self, inst: &Inst, address: u64, ty: Type) -> Range<u64> {
        self.observed.extend(inst.effects.contains(Effects::ORDERED).then_some(address));
        address..address + u64::from(ty.bits() / 8)
    }

    fn run(&mut self, inst: &Inst, meaning: &Meaning) {
        let mut values = IndexVec::<TermId, u64>::default();
        for term in meaning.terms.iter() {
            let value = match term.kind {
                Kind::Number(Expr::Int(number)) => number as u64,
                Kind::Read(place) => self.places[&place],
                Kind::Load(address) => self.bytes(inst, values[address], term.ty).rev().fold(0, |value, at| {
                    value << 8 | self.memory.get(&at).map_or((at * 2_654_435_761) >> 24 & 255, |&byte| byte.into())
                }),
                Kind::Operation(op, ref operands, Expr::Int(attribute)) => {
                    let (width, input_width) = (term.ty.bits(), meaning.terms[operands[0]].ty.bits());
                    let inputs: Vec<_> = operands.iter().map(|&operand| values[operand]).collect();
                    compute(Operation { op, width, input_width, attribute: attribute as i64 }, &inputs)
                }
                _ => panic!("{term:?} is not modelled"),
            };
            values.push(value & term.ty.mask());
        }
        for action in meaning.actions.iter().filter(|action| action.condition.is_none_or(|it| values[it] != 0)) {
            match action.effect {
                Effect::Write(place, value) => _ = self.places.insert(place, values[value]),
                Effect::Store { value, address } => {
                    let bytes = self.bytes(inst, values[address], meaning.terms[value].ty);
                    self.memory.extend(bytes.zip(values[value].to_le_bytes()));
                }
                other => panic!("{other:?} is not modelled"),
            }
        }
    }

    fn step(&mut self, inst: &Inst, meanings: &mut Meanings) {
        if matches!(inst.opcode, BLX | RET) {
            let kept = LOW.iter().filter(|&reg| inst.opcode == RET && reg > R3);
            let read = (0..inst.operands.len()).map(|position| register(inst, position));
            self.observed.extend(read.chain(kept).map(|reg| self.places[&place(reg)]));
            return self.places.extend([R0, R1, R2, R3].map(|reg| (place(reg), 0x100 << reg.0)));
        }
        let stores_base = |list: i64| list >> (list >> 16) & 1 != 0;
        assert!(inst.opcode != STM || !stores_base(immediate(inst, 0)), "the base is stored");
        let opcode = if inst.opcode == generic::COPY { MOV } else { inst.opcode };
        let operands = &inst.operands[..TABLE[opcode].operands().len()];
        let argument = |position: usize| match operands[position] {
            Operand::Imm(value) => Argument::Number(Expr::Int(value.into())),
            _ => Argument::Register(Some(register(inst, position))),
        };
        let meaning = meanings.entry((opcode, operands.to_vec())).or_insert_with(|| {
            let arguments: Vec<_> = (0..operands.len()).map(argument).collect();
            Meaning::of(&TABLE, Type::I32, opcode, &arguments).unwrap_or_else(|error| panic!("{error}"))
        });
        self.run(inst, meaning);
    }

    fn outcome(insts: &[Inst], meanings: &mut Meanings) -> (Vec<u64>, BTreeMap<u64, u8>) {
        let places = (0..16).map(|reg| (place(PhysReg(reg)), 0x1000 + 8 * u64::from(reg))).collect();
        let mut machine = Self { places, ..Self::default() };
        insts.iter().for_each(|inst| machine.step(inst, meanings));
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
    let target =
        Thumb1 { table: &TABLE, features, legality: combine::legality(features), is_position_independent: false };
    let (mut merges, mut meanings) = (0, Meanings::default());
    for seed in 0..SEQUENCES {
        let before = sequence(&mut Rng::with_seed(seed));
        let mut function = Function::default();
        function.layout.push(function.blocks.push(Block { insts: before.clone(), ..Block::default() }));
        merge_accesses(&mut function, &target);
        let after = &function.blocks[function.entry()].insts;
        let [expected, found] = [&before, after].map(|insts| Machine::outcome(insts, &mut meanings));
        assert!(expected == found, "seed {seed}:\n{before:?}\n{after:?}");
        assert!(after.len() <= before.len(), "seed {seed} grows:\n{before:?}\n{after:?}");
        merges += after.iter().filter(|inst| matches!(inst.opcode, LDM | STM)).count() as u64;
    }
    assert!(merges > SEQUENCES / 4, "only {merges} runs were merged");
}
