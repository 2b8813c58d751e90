//! One instruction in one state: what its meaning makes of that, and whether qemu agrees.

use std::ops::Range;

use super::Guest;
use crate::dag::Op;
use crate::dag::evaluate::Operation;
use crate::mc::{Effects, Encoded, Inst, Operand, PhysReg, Printer, Style};
use crate::rules::meaning::{Kind, Meaning, compute_float};
use crate::simulate::Step;
use crate::simulate::core::{Bus, Code, Core, MicroOp, Slot};
use crate::simulate::memory::from_bytes;
use crate::support::bits::low_mask;

/// The instruction is in the middle of it.
pub(super) const ARENA: Range<u64> = 0x2000_0000..0x2040_0000;
/// Nothing is mapped here but the arena.
const DESERT: Range<u64> = 0x1000_0000..0x3000_0000;
/// For a lead-in, the instruction, and some filler.
pub(super) const CODE_SIZE: usize = 16;
const LEAD_IN_SIZE: usize = 4;
pub(super) const WINDOW_SIZE: usize = 160;
const FLAG_BITS: u32 = 0xf000_0000;

/// An instruction at an address.
pub(super) struct Subject {
    inst: Inst,
    place: Range<u64>,
    /// Where qemu starts.
    start: u64,
    code: Vec<u8>,
    ops: Vec<MicroOp>,
    /// The registers that it names or reads, as the guest lists them.
    pub(super) inputs: Vec<(PhysReg, usize, usize)>,
    /// The widths of the floats that it computes.
    floats: Vec<u32>,
}

pub(super) struct Trial {
    pub(super) inst: Inst,
    /// As `harness.c` reads it, and as it should write it back.
    pub(super) record: Vec<u8>,
    expected: Vec<u8>,
    /// Those that the meaning leaves undefined.
    undefined: Vec<PhysReg>,
    traps: bool,
    floats: Vec<u32>,
}

/// The only memory there is. It lies around the first access.
struct Window<'a> {
    subject: &'a Subject,
    start: u64,
    before: Vec<u8>,
    after: Vec<u8>,
    touched: Option<Range<u64>>,
    traps_misaligned: bool,
}

impl Window<'_> {
    fn bytes(&mut self, address: u64, size: u8, writes: bool) -> Step<&mut [u8]> {
        let (size, code) =
            (u64::from(size), self.subject.code_address()..self.subject.code_address() + CODE_SIZE as u64);
        let margin = WINDOW_SIZE as u64;
        if !(ARENA.start + margin..ARENA.end - margin).contains(&address)
            || self.traps_misaligned && !address.is_multiple_of(size)
        {
            return Err("it cannot be tried".into());
        }
        if self.touched.is_none() {
            self.start = (address & !15) - 64;
            for (at, &byte) in code.clone().zip(&self.subject.code) {
                self.before.get_mut(at.wrapping_sub(self.start) as usize).into_iter().for_each(|old| *old = byte);
            }
            self.after.clone_from(&self.before);
        }
        let touched = self.touched.take().unwrap_or(address..address);
        self.touched = Some(touched.start.min(address)..touched.end.max(address + size));
        let bytes =
            self.after.get_mut(address.wrapping_sub(self.start) as usize..).and_then(|it| it.get_mut(..size as usize));
        bytes
            .filter(|_| !writes || address >= code.end || address + size <= code.start)
            .ok_or("it cannot be tried".into())
    }
}

impl Bus for Window<'_> {
    fn load(&mut self, address: u64, bytes: u8) -> Step<u64> {
        self.bytes(address, bytes, false).map(|bytes| from_bytes(bytes) as u64)
    }

    fn store(&mut self, address: u64, bytes: u8, value: u64) -> Step {
        self.bytes(address, bytes, true).map(|place| place.copy_from_slice(&value.to_le_bytes()[..bytes.into()]))
    }
}

/// A signal's context, with these registers, flags and program counter.
fn context(guest: &Guest, register: impl Fn(PhysReg) -> u128, flags: u32, pc: u64) -> Vec<u8> {
    let mut context = vec![0; guest.context_size()];
    let mut put = |offset: usize, size: usize, value: u128| {
        context[offset..offset + size].copy_from_slice(&value.to_le_bytes()[..size]);
    };
    guest.registers.iter().for_each(|&(name, offset, size)| put(offset, size, register(name)));
    put(guest.pc_offset, guest.word().bytes() as usize, pc.into());
    guest.flags_offset.into_iter().for_each(|offset| put(offset, 4, (flags | guest.mode_bit).into()));
    context
}

/// The bits of a context that a trial sets.
pub(super) fn mask(guest: &Guest) -> Vec<u8> {
    context(guest, |_| u128::MAX, FLAG_BITS, u64::MAX)
}

fn context_of(guest: &Guest, core: &Core, pc: u64) -> Vec<u8> {
    let flags = (0..4).fold(0, |flags, flag| flags << 1 | core[Slot::flag(flag)] as u32) << 28;
    context(guest, |register| core[Slot::register(register)], flags, pc)
}

impl Subject {
    pub(super) fn new(
        guest: &Guest,
        inst: Inst,
        bits: Encoded,
        address: u64,
        meaning: &Meaning,
        ops: Vec<MicroOp>,
    ) -> Self {
        let lead_in = (guest.lead_in)(guest.machine.table()[inst.opcode].name, bits.bits as u32);
        let filler = guest.filler.to_le_bytes().into_iter().cycle();
        let mut code = lead_in.map_or(filler.clone().take(LEAD_IN_SIZE).collect(), |it| it.to_le_bytes().to_vec());
        bits.write(&mut code);
        code.extend(filler.take(CODE_SIZE - code.len()));
        let is_input = |register| {
            inst.operands.contains(&Operand::Reg(register))
                || ops.iter().any(|op| op.inputs.contains(&Slot::register(register)))
        };
        let computes = |kind: &Kind| match kind {
            Kind::Operation(op, ..) => !matches!(op, Op::Select | Op::Bitcast | Op::FNeg | Op::FAbs | Op::FCopySign),
            _ => false,
        };
        Self {
            inputs: guest.registers.iter().copied().filter(|entry| is_input(entry.0)).collect(),
            floats: meaning
                .terms
                .iter()
                .filter(|it| it.ty.is_float() && computes(&it.kind))
                .map(|it| it.ty.bits())
                .collect(),
            place: address..address + bits.size as u64,
            start: address - lead_in.map_or(0, |_| LEAD_IN_SIZE as u64),
            inst,
            code,
            ops,
        }
    }

    fn code_address(&self) -> u64 {
        self.place.start - LEAD_IN_SIZE as u64
    }

    /// Runs `ops` from the state in `core`, which it leaves as it was, and shows the result to `inspect`.
    fn attempt<T>(
        &self,
        (guest, ops, contents): (&Guest, &[MicroOp], &[u8]),
        core: &mut Core,
        undefined: u64,
        inspect: impl FnOnce(&Core, Window) -> Option<T>,
    ) -> Option<T> {
        let (before, after, traps_misaligned) = (contents.into(), contents.into(), guest.traps_misaligned);
        let mut window = Window { subject: self, start: ARENA.start, before, after, touched: None, traps_misaligned };
        let saved: Vec<_> = ops.iter().map(|op| (op.to, core[op.to])).collect();
        (core[Slot::NEXT], core[Slot::UNDEFINED]) = (self.place.end.into(), undefined.into());
        let result = core.execute(ops, &mut window).ok().and_then(|()| inspect(core, window));
        saved.into_iter().for_each(|(slot, value)| core[slot] = value);
        result
    }

    /// `None` if the instruction would go where qemu cannot follow.
    pub(super) fn trial(&self, guest: &Guest, core: &mut Core, contents: &[u8]) -> Option<Trial> {
        let untrapped: Vec<_> = self.ops.iter().copied().filter(|op| !matches!(op.code, Code::TrapIf { .. })).collect();
        let is_atomic = guest.machine.table()[self.inst.opcode].effects.contains(Effects::ORDERED);
        let (next, after, start, before_window, after_window) = self.attempt(
            (guest, &untrapped, contents),
            core,
            0,
            |core, Window { start, before, after, touched, .. }| {
                let next = core[Slot::NEXT] as u64;
                let is_aligned = touched.is_none_or(|it| !is_atomic || it.start % (it.end - it.start) == 0);
                // Code or data would be run in place of the filler.
                let is_occupied = (self.start..self.place.end).contains(&next)
                    || (start..start + WINDOW_SIZE as u64).contains(&next) && next != self.place.end;
                (is_aligned && DESERT.contains(&next) && !is_occupied)
                    .then(|| (next, context_of(guest, core, next), start, before, after))
            },
        )?;
        let traps = self.attempt((guest, &self.ops, contents), core, 0, |_, _| Some(())).is_none();
        // In another instruction set, the filler need not trap.
        if traps && next != self.place.end && ARENA.contains(&next) {
            return None;
        }
        let mut undefined = Vec::new();
        if self.ops.iter().any(|op| op.inputs.contains(&Slot::UNDEFINED)) {
            let other = self.attempt((guest, &untrapped, contents), core, u64::MAX, |core, _| {
                Some(context_of(guest, core, next))
            })?;
            undefined.extend(
                guest
                    .registers
                    .iter()
                    .filter(|&&(_, at, size)| other[at..at + size] != after[at..at + size])
                    .map(|it| it.0),
            );
        }
        let addresses = [self.code_address(), start].map(|address| (address as u32).to_le_bytes()).concat();
        let record = |context: Vec<u8>, window: Vec<u8>| [&context[..], &addresses, &self.code, &window].concat();
        let before = record(context_of(guest, core, self.start), before_window);
        let expected = if traps { before.clone() } else { record(after, after_window) };
        Some(Trial { inst: self.inst.clone(), record: before, expected, undefined, traps, floats: self.floats.clone() })
    }
}

impl Trial {
    pub(super) fn text(&self, guest: &Guest) -> String {
        let (mut text, style) = (String::new(), Style { aliases: false, hexadecimal: false });
        Printer::new(&mut text, guest.machine, style).inst(self.inst.opcode, &self.inst.operands);
        text.trim().replace('\t', " ")
    }

    /// Meanings leave open which NaN an operation gives.
    fn are_both_nans(&self, first: u128, second: u128) -> bool {
        self.floats.iter().any(|&bits| {
            let unordered = Operation { op: Op::FSetCc, width: 1, input_width: bits, attribute: 8 };
            let is_nan = |value: u128| compute_float(unordered, [value as u64 & low_mask(bits); 3]) != 0;
            first >> bits == second >> bits && is_nan(first) && is_nan(second)
        })
    }

    /// What is wrong with the meaning, given the record as qemu has left it.
    pub(super) fn difference(&self, guest: &Guest, actual: &[u8]) -> Option<String> {
        let status = |record: &[u8]| guest.flags_offset.map_or(0, |at| from_bytes(&record[at..at + 4]) as u32);
        if self.traps && status(actual) & guest.mode_bit != guest.mode_bit {
            return None;
        }
        let mut differences = Vec::new();
        let [ours, theirs] = [&self.expected, actual].map(|record| status(record) & (FLAG_BITS | guest.mode_bit));
        if ours != theirs {
            differences.push(format!("the flags are {theirs:#x}, not {ours:#x}"));
        }
        let registers = guest.registers.iter().filter(|entry| !self.undefined.contains(&entry.0));
        let places = registers.map(|&(register, at, size)| (Some(register), at..at + size));
        for (register, place) in
            places.chain([(None, guest.pc_offset..guest.pc_offset + guest.word().bytes() as usize)])
        {
            if self.expected[place.clone()] != actual[place.clone()]
                && let [ours, theirs] = [&self.expected, actual].map(|record| from_bytes(&record[place.clone()]))
                && !self.are_both_nans(ours, theirs)
            {
                let name = register.map_or("pc".into(), |it| guest.machine.table().register_name(it));
                differences.push(format!("{name} is {theirs:#x}, not {ours:#x}"));
            }
        }
        let [ours, theirs] = [&self.expected, actual].map(|record| &record[record.len() - WINDOW_SIZE..]);
        if ours != theirs {
            differences.push(format!("memory is {theirs:02x?}, not {ours:02x?}"));
        }
        (!differences.is_empty()).then(|| {
            let named = guest.registers.iter().filter(|entry| self.inst.operands.contains(&Operand::Reg(entry.0)));
            let value = |&(register, at, size)| {
                format!(
                    "{} = {:#x}, ",
                    guest.machine.table().register_name(register),
                    from_bytes(&self.record[at..][..size])
                )
            };
            let (before, flags) = (named.map(value).collect::<String>(), status(&self.record) >> 28);
            format!("after `{}` with {before}flags {flags:04b}, {}", self.text(guest), differences.join("; "))
        })
    }
}
