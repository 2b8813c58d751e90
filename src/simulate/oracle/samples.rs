//! Edge and random operands for a row, and values for what it reads.

use fastrand::Rng;

use super::Guest;
use super::trial::{ARENA, Subject, Trial, WINDOW_SIZE};
use crate::dag::evaluate::sample;
use crate::mc::{Inst, Opcode, OperandKind};
use crate::rules::meaning::{Effect, Kind, Meaning};
use crate::simulate::core::{Core, Slot};
use crate::simulate::translate::Translator;
use crate::support::bits::low_mask;

/// For each row: how many choices of operands are wanted, and how many states for each.
const INSTRUCTIONS: usize = 24;
const STATES: usize = 6;
/// Each has this many attempts, since some give no instruction, or reach outside the arena.
const ATTEMPTS: usize = 20;

pub(super) struct Sampler<'g> {
    guest: &'g Guest,
    random: Rng,
    translator: Translator,
    core: Core,
}

/// The kinds of value that an instruction has a use for.
struct Needs {
    pointers: bool,
    /// The widths of the floats.
    floats: Vec<u32>,
}

impl Needs {
    fn of(meaning: &Meaning) -> Self {
        let loads = meaning.terms.iter().any(|term| matches!(term.kind, Kind::Load(_)));
        Self {
            pointers: loads
                || meaning.actions.iter().any(|it| matches!(it.effect, Effect::Store { .. } | Effect::Jump(_))),
            floats: meaning.terms.iter().filter(|term| term.ty.is_float()).map(|term| term.ty.bits()).collect(),
        }
    }
}

impl<'g> Sampler<'g> {
    pub(super) fn new(guest: &'g Guest) -> Self {
        let translator = Translator::new(guest.machine.table(), guest.word(), guest.mode_bit != 0);
        Self { guest, random: Rng::with_seed(1), translator, core: Core::new() }
    }

    pub(super) fn trials(&mut self, opcode: Opcode) -> Vec<Trial> {
        let attempts = (0..INSTRUCTIONS * ATTEMPTS).filter_map(|_| self.states(opcode).filter(|all| !all.is_empty()));
        attempts.take(INSTRUCTIONS).flatten().collect()
    }

    /// Some trials of one instruction.
    fn states(&mut self, opcode: Opcode) -> Option<Vec<Trial>> {
        let (guest, machine) = (self.guest, self.guest.machine);
        let (row, mut last) = (&machine.table()[opcode], 0);
        let operands = row.operands().iter().map(|kind| {
            last = self.field(kind, last);
            kind.decode(last, machine.features)
        });
        let inst = Inst { opcode, operands: operands.collect::<Option<_>>()? };
        machine.isa.check(&inst, machine.features).ok()?;
        let code = row.encode_numbers(&inst.operands, machine.features).filter(|code| code.size > 0)?;
        let meaning = self.translator.meaning(&inst).unwrap_or_else(|error| panic!("{error}"));

        let unit = machine.isa.code_unit(machine.features);
        let address = ARENA.start.midpoint(ARENA.end) + unit * self.random.u64(..0x1000 / unit);
        let ops = self.translator.translate(&meaning, address, &mut self.core);
        let (needs, subject) = (Needs::of(&meaning), Subject::new(guest, inst, code, address, &meaning, ops));

        // A register that the meaning leaves out still gets some value, which qemu may then read.
        for &(register, _, size) in &guest.registers {
            self.core[Slot::register(register)] = self.random.u128(..) >> (128 - 8 * size);
        }
        let window: Vec<_> = (0..WINDOW_SIZE / 8).flat_map(|_| self.memory_word(&needs).to_le_bytes()).collect();
        let attempts = (0..STATES * ATTEMPTS).filter_map(|_| {
            let mut last = 0;
            for &(register, _, size) in &subject.inputs {
                last = Some(self.value(&needs, last)).filter(|&value| !(guest.errs)(row.name, value))?;
                self.core[Slot::register(register)] =
                    (u128::from(sample(&mut self.random, 64)) << 64 | u128::from(last)) & u128::MAX >> (128 - 8 * size);
            }
            (0..4).for_each(|flag| self.core[Slot::flag(flag)] = self.random.bool().into());
            subject.trial(guest, &mut self.core, &window)
        });
        Some(attempts.take(STATES).collect())
    }

    fn field(&mut self, kind: &OperandKind, last: u64) -> u64 {
        let bits = kind.stored_bits();
        let field = match self.random.u8(..8) {
            _ if bits.is_empty() => 0,
            0 => last,
            1 if let Some(&rare) = self.random.choice(self.guest.rare_fields) => rare,
            1..4 => sample(&mut self.random, bits.end - bits.start) << bits.start,
            _ => self.random.u64(..),
        };
        field & low_mask(bits.end) & !low_mask(bits.start)
    }

    fn memory_word(&mut self, needs: &Needs) -> u64 {
        let word = self.value(needs, 0);
        if self.guest.machine.is_64() { word } else { word << 32 | self.value(needs, word) & low_mask(32) }
    }

    fn value(&mut self, needs: &Needs, last: u64) -> u64 {
        let (random, word) = (&mut self.random, self.guest.word().bits());
        // Whatever lies above a narrow value must not matter.
        let beneath = |random: &mut Rng, value: u64, bits: u32| value | random.u64(..) & !low_mask(bits);
        match random.u8(..if needs.pointers { 20 } else { 10 }) {
            0 => last.wrapping_add_signed(random.i64(-1..=1)),
            1 => last.wrapping_neg(),
            2..9 if let Some(&bits) = random.choice(&needs.floats).filter(|_| random.u8(..4) != 0) => {
                let float = float(random, bits);
                // Some machines take a float for one only if ones are above it.
                if random.u8(..4) == 0 { beneath(random, float, bits) } else { float | !low_mask(bits) }
            }
            2..5 => {
                let bits = [8, 16, 32, 32][random.usize(..4)];
                let narrow = sample(random, bits);
                beneath(random, narrow, bits)
            }
            5..10 => sample(random, word),
            10..13 => (random.i64(-20..20) << random.u8(..4)) as u64,
            // Into the arena, or past it, where a jump stops at once.
            kind => {
                let base = if kind < 18 { ARENA.start + (ARENA.end - ARENA.start) / 4 } else { ARENA.end };
                base + (random.u64(..0x1000) & u64::MAX << random.u8(..6))
            }
        }
    }
}

/// Most often a special one, or one near a tie or near the limit of an integer.
fn float(random: &mut Rng, bits: u32) -> u64 {
    let fraction_bits = match bits {
        16 => 10,
        32 => 23,
        _ => 52,
    };
    let highest = low_mask(bits - 1 - fraction_bits);
    let exponent = match random.u8(..10) {
        0 => 0,
        1 => highest,
        2 => random.u64(..=highest),
        3 => highest / 2 + [15, 30, 31, 32, 62, 63, 64][random.usize(..7)],
        4 => (highest / 2 + random.u64(..128)).saturating_sub(64),
        _ => highest / 2 + random.u64(..6) - 2,
    };
    let fraction = match random.u8(..4) {
        0 => 0,
        1 => random.u64(..8) << (fraction_bits - 3),
        _ => sample(random, fraction_bits),
    };
    u64::from(random.bool()) << (bits - 1) | exponent.min(highest) << fraction_bits | fraction
}
