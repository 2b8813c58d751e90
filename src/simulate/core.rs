//! A processor's registers, and the micro-operations that change them.
//!
//! Registers, flags, constants and temporaries are all slots of one array. A slot is as wide as the widest register, so
//! writing a value clears the rest, as a meaning says it does. A value has zeros above its own width.

use super::Step;
use crate::dag::evaluate::Operation;
use crate::ir::arithmetic::BAD_DIVISION;
use crate::mc::PhysReg;
use crate::rules::meaning::{compute, compute_float};
use crate::support::bits::sign_extend;

/// What stands for a value that code must not rely on, so that code which does goes wrong.
pub(super) const RUBBISH: u64 = 0xdead_beef_dead_beef;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(u32);

impl Slot {
    /// More than any target has.
    const REGISTERS: u32 = 1024;
    /// The address of the instruction to execute next.
    pub(super) const NEXT: Self = Self(Self::REGISTERS + 4);
    /// What a meaning's `undef` gives.
    pub(super) const UNDEFINED: Self = Self(Self::NEXT.0 + 1);
    pub(super) const ZERO: Self = Self(Self::UNDEFINED.0 + 1);

    pub(super) fn register(register: PhysReg) -> Self {
        assert!(u32::from(register.0) < Self::REGISTERS, "{register:?} has no slot");
        Self(register.0.into())
    }

    pub(super) fn flag(position: u8) -> Self {
        Self(Self::REGISTERS + u32::from(position))
    }

    /// Whether it is part of the machine, and no constant or temporary.
    pub(super) fn is_state(self) -> bool {
        self.0 <= Self::NEXT.0
    }
}

/// What a [`MicroOp`] makes of its inputs `a`, `b` and `c`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Code {
    Copy,
    /// Any operation on integers. The codes after `Float` are quicker ways to do the commonest.
    Integer(Operation),
    Float(Operation),
    /// These five keep the bits that `c` has.
    Add,
    Sub,
    Mul,
    Shl,
    /// From `b` bits.
    SignExtend,
    And,
    Or,
    Xor,
    Srl,
    Equal,
    Unequal,
    /// These two compare without a sign, once the bits of `c` have been flipped in both.
    Less,
    AtLeast,
    Select,
    /// The upper half of `a`.
    High,
    /// So many bytes at `a + b`, in the bits that `c` has.
    Load(u8),
    /// This and the rest do nothing if `c` is zero.
    CopyIf,
    SetHighIf,
    /// So many bytes of `a`, at `b`.
    StoreIf(u8),
    TrapIf(Cause),
    UnknownIf,
}

/// Why an instruction traps, to judge by what else it does.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    Division,
    FunctionBit,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MicroOp {
    pub(super) code: Code,
    pub(super) to: Slot,
    pub(super) inputs: [Slot; 3],
}

pub(super) trait Bus {
    fn load(&mut self, address: u64, bytes: u8) -> Step<u64>;
    fn store(&mut self, address: u64, bytes: u8, value: u64) -> Step;
}

pub(super) struct Core {
    slots: Vec<u128>,
}

impl Core {
    pub(super) fn new() -> Self {
        let mut core = Self { slots: vec![0; Slot::ZERO.0 as usize + 1] };
        core[Slot::UNDEFINED] = RUBBISH.into();
        core
    }

    pub(super) fn new_slot(&mut self, value: u64) -> Slot {
        self.slots.push(value.into());
        Slot(self.slots.len() as u32 - 1)
    }

    // The unoptimized build runs the tests, so this avoids the calls that only an optimizer would remove.
    #[inline(always)]
    pub(super) fn execute(&mut self, mut ops: &[MicroOp], bus: &mut impl Bus) -> Step {
        let slots = &mut self.slots[..];
        while let [MicroOp { code, to, inputs: [first, second, third] }, rest @ ..] = ops {
            ops = rest;
            let (a, b, c) =
                (slots[first.0 as usize] as u64, slots[second.0 as usize] as u64, slots[third.0 as usize] as u64);
            let result = match *code {
                Code::Copy => a,
                Code::Integer(operation) => compute(operation, &[a, b, c]),
                Code::Float(operation) => compute_float(operation, [a, b, c]),
                Code::Add => a.wrapping_add(b) & c,
                Code::Sub => a.wrapping_sub(b) & c,
                Code::Mul => a.wrapping_mul(b) & c,
                Code::Shl if b < 64 => a << b & c,
                Code::Srl if b < 64 => a >> b,
                Code::Shl | Code::Srl => 0,
                Code::SignExtend => sign_extend(a, b as u32) as u64 & c,
                Code::And => a & b,
                Code::Or => a | b,
                Code::Xor => a ^ b,
                Code::Equal => (a == b) as u64,
                Code::Unequal => (a != b) as u64,
                Code::Less => (a ^ c < b ^ c) as u64,
                Code::AtLeast => (a ^ c >= b ^ c) as u64,
                Code::Select => [c, b][(a != 0) as usize],
                Code::High => (slots[first.0 as usize] >> 64) as u64,
                Code::Load(bytes) => bus.load(a.wrapping_add(b) & c, bytes)?,
                Code::CopyIf | Code::SetHighIf | Code::StoreIf(_) | Code::TrapIf(_) | Code::UnknownIf if c == 0 => {
                    continue;
                }
                Code::CopyIf => a,
                Code::SetHighIf => {
                    slots[to.0 as usize] = u128::from(a) << 64 | u128::from(slots[to.0 as usize] as u64);
                    continue;
                }
                Code::StoreIf(bytes) => {
                    bus.store(b, bytes, a)?;
                    continue;
                }
                Code::TrapIf(Cause::Division) => return Err(BAD_DIVISION.into()),
                Code::TrapIf(Cause::FunctionBit) => return Err(CLEAR_FUNCTION_BIT.into()),
                Code::TrapIf(Cause::Other) => return Err(TRAP.into()),
                Code::UnknownIf => return Err("this instruction has no meaning that can be run".into()),
            };
            slots[to.0 as usize] = result as u128;
        }
        Ok(())
    }
}

pub(super) const TRAP: &str = "the program traps";
const CLEAR_FUNCTION_BIT: &str = "the program jumps to an address whose function bit is clear";

impl std::ops::Index<Slot> for Core {
    type Output = u128;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &u128 {
        &self.slots[slot.0 as usize]
    }
}

impl std::ops::IndexMut<Slot> for Core {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut u128 {
        &mut self.slots[slot.0 as usize]
    }
}
