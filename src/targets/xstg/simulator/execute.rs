//! What each instruction does.

use super::memory::IMAGE_START;
use super::{Processor, Step};
use crate::dag::Op;
use crate::dag::evaluate::Operation;
use crate::ir::arithmetic::BAD_DIVISION;
use crate::mc::{Access, Opcode, Operand, PhysReg};
use crate::support::bits::{low_mask, sign_extend};
use crate::targets::xstg::isa::*;

/// A decoded instruction. An immediate form looks like its register form, but for the kind of one input.
#[derive(Clone, Copy)]
pub(super) struct Instruction {
    opcode: Opcode,
    destination: Option<PhysReg>,
    /// A fifth could only be the width.
    inputs: [Operand; 4],
    /// The last operand: the width of an operation, or the size of an access.
    width: u32,
}

impl Processor<'_> {
    fn fetch(&mut self) -> Step<Instruction> {
        let offset = self.next.wrapping_sub(IMAGE_START);
        let cached = self.decoded.get_mut((offset / INSTRUCTION_SIZE) as usize);
        let Some(cached) = cached.filter(|_| offset.is_multiple_of(INSTRUCTION_SIZE)) else {
            return Err(format!("the program jumps to {:#x}, where there is no instruction", self.next).into());
        };
        if let Some(instruction) = *cached {
            return Ok(instruction);
        }
        let decoded = self.decoder.decode(&self.image.memory.code()[offset as usize..]);
        let (inst, _) = decoded.map_err(|why| format!("the code at {:#x} cannot be run: {why}", self.next))?;
        let writes = TABLE[inst.opcode].operands().first().is_some_and(|kind| kind.access() == Some(Access::Write));
        let (destination, inputs) = match inst.operands[..] {
            [Operand::Reg(register), ref inputs @ ..] if writes => (Some(register), inputs),
            ref inputs => (None, inputs),
        };
        let width = if let Some(&Operand::Imm(bits @ 1..=64)) = inputs.last() { bits as u32 } else { 64 };
        let inputs = std::array::from_fn(|at| inputs.get(at).copied().unwrap_or(Operand::Imm(0)));
        Ok(*cached.insert(Instruction { opcode: inst.opcode, destination, inputs, width }))
    }

    pub(super) fn execute(&mut self) -> Step {
        let (Instruction { opcode, destination, inputs, width }, here) = (self.fetch()?, self.next);
        (self.last, self.next) = (here, here + INSTRUCTION_SIZE);
        let [a, b, c, d] = inputs.map(|input| match input {
            Operand::Reg(register) => self[register],
            Operand::Imm(value) => value as u64,
            Operand::Ref(_) => unreachable!("a decoded operand is never symbolic"),
        });
        let (mask, amount) = (low_mask(width), b % u64::from(width));
        let compute = |op, b: u64| {
            let operation = Operation { op, width, input_width: width, attribute: c as i64 };
            operation.evaluate(&[a & mask, b & mask, c & mask]).ok_or(BAD_DIVISION)
        };
        let result = match opcode {
            MOV | MOVIMM => a & mask,
            SEXT => sign_extend(a, b.clamp(1, 64) as u32) as u64 & mask,
            CMP => compute(Op::SetCc, b)?,
            SELECT => [c, b][usize::from(a & mask != 0)],
            ADD | ADDI => compute(Op::Add, b)?,
            SUB => compute(Op::Sub, b)?,
            MUL => compute(Op::Mul, b)?,
            MULHS => compute(Op::MulHighSigned, b)?,
            MULHU => compute(Op::MulHighUnsigned, b)?,
            DIVS => compute(Op::SDiv, b)?,
            DIVU => compute(Op::UDiv, b)?,
            REMS => compute(Op::SRem, b)?,
            REMU => compute(Op::URem, b)?,
            SHL | SHLI => compute(Op::Shl, amount)?,
            SHR | SHRI => compute(Op::Srl, amount)?,
            SAR | SARI => compute(Op::Sra, amount)?,
            ROL | ROLI => compute(Op::Rotl, amount)?,
            FSHL => compute(Op::Fshl, b)?,
            FSHR => compute(Op::Fshr, b)?,
            BCLR => compute(Op::And, !(1 << amount))?,
            BITOP1 | BITOP1I => compute([Op::And, Op::Or, Op::Xor][c as usize], b)?,
            LOADU => self.load(a.wrapping_add(b), width)?,
            LOADS => sign_extend(self.load(a.wrapping_add(b), width)?, width) as u64,
            STORE => return self.write(b.wrapping_add(c), &a.to_le_bytes()[..width as usize / 8]),
            BR if compute(Op::SetCc, b)? != 0 => self.jump(here.wrapping_add(d)),
            JREL => self.jump(here.wrapping_add(a)),
            JABS => self.jump(a),
            CALL | CALLABS => {
                self[LINK] = self.jump(if opcode == CALL { here.wrapping_add(a) } else { a });
                return Ok(());
            }
            TRAP => return Err("the program traps".into()),
            BR | FENCE | NOP => return Ok(()),
            _ => unreachable!("the simulator lacks {}", TABLE[opcode].name),
        };
        if let Some(register) = destination {
            self[register] = result;
        }
        Ok(())
    }

    /// Returns where execution would have gone on.
    fn jump(&mut self, address: u64) -> u64 {
        std::mem::replace(&mut self.next, address)
    }

    fn load(&self, address: u64, bits: u32) -> Step<u64> {
        Ok(self.read(address, (bits / 8).into())?.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte)))
    }
}
