//! The machine-code layer: instruction tables, and everything between an instruction and its bytes.

mod effects;
mod register;
mod symbol;

pub(crate) use effects::Effects;
pub(crate) use register::{PhysReg, RegSet};
pub(crate) use symbol::{Modifier, SymbolId};

/// A row's position in its instruction set's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Opcode(pub(crate) u16);
