//! The machine-code layer: instruction tables, and everything between an instruction and its bytes.

mod effects;
mod features;
mod fixup;
mod inst;
mod operand;
mod register;
mod row;
mod symbol;
mod table;

pub(crate) use effects::Effects;
pub(crate) use features::{Feature, Features};
pub(crate) use fixup::Fixup;
pub(crate) use inst::{Anchor, Inst, Label, Operand, Reference};
pub(crate) use operand::{Access, Codec, Immediate, OperandClass, OperandKind};
pub(crate) use register::{PhysReg, RegNames, RegSet, RegView};
pub(crate) use row::Row;
pub(crate) use symbol::{Modifier, SymbolId, Symbols};
pub(crate) use table::{Opcode, Table, instructions};
