//! What DWARF needs to know about an instruction set: the numbers of its registers, and its own call-frame directives.

use gimli::{DwCfa, Register};

use super::{Modifier, PhysReg, RegNames};

pub(crate) struct Dwarf {
    pub(crate) registers: &'static [RegisterRun],
    /// Registers that only directives name: a prefix, how many there are, and the first number. A register that is
    /// alone has no digits after its name.
    pub(crate) other_registers: &'static [(&'static str, u16, u16)],
    /// On entry to a function, it holds the canonical frame address (CFA).
    pub(crate) stack_pointer: PhysReg,
    pub(crate) return_address: PhysReg,
    pub(crate) extensions: &'static [&'static FrameExtension],
    /// The operator for where a variable is in its module's thread-local storage. Not every ABI can say that.
    pub(crate) thread_local_offset: Option<Modifier>,
}

/// Registers whose DWARF numbers follow one another.
pub(crate) struct RegisterRun {
    pub(crate) first: PhysReg,
    pub(crate) count: u16,
    pub(crate) first_number: u16,
    /// How directives print them.
    pub(crate) names: &'static RegNames,
}

/// A call-frame directive of one instruction set. It has no operands.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct FrameExtension {
    pub(crate) directive: &'static str,
    pub(crate) effect: FrameEffect,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum FrameEffect {
    Instruction(DwCfa),
    /// A letter of the augmentation string, which describes the whole frame.
    Augmentation(u8),
}

impl Dwarf {
    /// `None` for a register that holds nothing to describe, such as one that always reads as zero.
    pub(crate) fn number(&self, reg: PhysReg) -> Option<Register> {
        self.registers.iter().find_map(|run| {
            let position = reg.0.wrapping_sub(run.first.0);
            (position < run.count).then(|| Register(run.first_number + position))
        })
    }

    pub(super) fn other_register(&self, name: &str) -> Option<Register> {
        self.other_registers.iter().find_map(|&(prefix, count, first)| {
            let names = RegNames { prefix, first: PhysReg(first), count, proper: &[], synonyms: &[] };
            let number = match count {
                1 => name.eq_ignore_ascii_case(prefix).then_some(first),
                _ => names.parse(name).map(|reg| reg.0),
            };
            number.map(Register)
        })
    }

    /// Prints a name that every assembler knows, or else the number.
    pub(super) fn print(&self, Register(number): Register, out: &mut String) {
        match self.registers.iter().find(|run| number.wrapping_sub(run.first_number) < run.count) {
            Some(run) => run.names.print(PhysReg(run.first.0 + (number - run.first_number)), out),
            None => out.push_str(&number.to_string()),
        }
    }
}
