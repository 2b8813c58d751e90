//! The byte codes with which Arm's exception-handling ABI undoes a prologue. They work on a virtual stack pointer.

use super::reg::LR;
use crate::mc::{PhysReg, leb128};

/// The count of the words after the first has one byte.
const MOST_BYTES: usize = 4 * 256;
const FINISH: u8 = 0xb0;

/// Instructions are added in the order of the prologue, so the last one runs first.
#[derive(Default)]
pub(super) struct Opcodes {
    /// From the last byte that is read to the first.
    reversed: Vec<u8>,
}

impl Opcodes {
    pub(super) fn add(&mut self, instruction: &[u8]) {
        self.reversed.extend(instruction.iter().rev());
    }

    /// Adds `bytes`, a multiple of 4, to the stack pointer.
    pub(super) fn move_stack(&mut self, bytes: i64) {
        const STEP: u64 = 0x100;
        if bytes > 2 * STEP as i64 {
            let mut instruction = vec![0xb2];
            leb128::write_unsigned(&mut instruction, (bytes as u64 - 0x204) / 4);
            return self.add(&instruction);
        }
        let (direction, mut left) = (if bytes < 0 { 0x40 } else { 0 }, bytes.unsigned_abs());
        while left > 0 && self.reversed.len() <= MOST_BYTES {
            let step = left.min(STEP);
            self.add(&[direction | (step / 4 - 1) as u8]);
            left -= step;
        }
    }

    pub(super) fn restore_stack_from(&mut self, reg: PhysReg) {
        self.add(&[0x90 | reg.0 as u8]);
    }

    /// Pops the registers whose bits are set.
    pub(super) fn pop(&mut self, list: u16) {
        const ONLY_LR: u16 = 1 << LR.0;
        let (upper, arguments) = (list & !0xf, list as u8 & 0xf);
        // One byte pops a run from r4 to at most r11, with or without lr.
        let run = (upper >> 4).trailing_ones().min(8) as u8;
        match (run, upper & !(((1 << run) - 1) << 4)) {
            (0, 0) => {}
            (1.., 0) => self.add(&[0xa0 | (run - 1)]),
            (1.., ONLY_LR) => self.add(&[0xa8 | (run - 1)]),
            _ => self.add(&(0x8000 | upper >> 4).to_be_bytes()),
        }
        if arguments != 0 {
            self.add(&[0xb1, arguments]);
        }
    }

    /// Pops the double-precision registers whose bits are set, with an instruction for each run among 16 of them.
    pub(super) fn pop_doubles(&mut self, list: u32) {
        for (opcode, mut half) in [(0xc8, (list >> 16) as u16), (0xc9, list as u16)] {
            while half != 0 {
                let count = (half << half.leading_zeros()).leading_ones();
                let first = 16 - half.leading_zeros() - count;
                self.add(&[opcode, (first << 4 | (count - 1)) as u8]);
                half &= (1 << first) - 1;
            }
        }
    }

    /// Whether they fit in one word, as routine 0 wants them.
    pub(super) fn are_short(&self) -> bool {
        self.reversed.len() <= 3
    }

    /// The words for the ABI's routine of this index, or for any other routine.
    pub(super) fn pack(self, index: Option<u8>) -> Result<Vec<u32>, &'static str> {
        let mut bytes = match index {
            Some(0) if !self.are_short() => return Err("personality routine 0 takes at most 3 bytes of instructions"),
            Some(0) => vec![0x80],
            Some(index) => vec![0x80 | index, 0],
            None => vec![0],
        };
        let header = bytes.len();
        bytes.extend(self.reversed.iter().rev());
        bytes.resize(bytes.len().next_multiple_of(4), FINISH);
        if bytes.len() > MOST_BYTES {
            return Err("this function's unwind instructions take more than 256 words");
        }
        if index != Some(0) {
            bytes[header - 1] = (bytes.len() / 4 - 1) as u8;
        }
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_be_bytes).collect())
    }
}
