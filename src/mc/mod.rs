//! The machine-code layer: instruction tables, and everything between an instruction and its bytes.

mod additions;
mod asm;
mod byte_list;
mod decoder;
mod effects;
mod encoding;
mod expr;
mod features;
mod fixup;
mod forms;
mod inst;
mod isa;
mod objdump;
mod operand;
mod output;
mod print;
mod register;
#[cfg(test)]
pub(crate) mod round_trip;
mod row;
mod section;
mod symbol;
mod table;

pub(crate) use additions::{Additions, Flaw};
pub(crate) use asm::{Mistake, Parsed, Parser, assemble};
pub(crate) use byte_list::{disassemble, disassemble_bytes};
pub(crate) use decoder::Decoder;
pub(crate) use effects::{Effects, Footprint};
pub(crate) use encoding::Encoded;
pub(crate) use expr::{Expr, Operator};
pub(crate) use features::{Feature, Features};
pub(crate) use fixup::{Fixup, Patch};
pub(crate) use forms::{Conversion, Demand, Form, Forms, aliases, pairs};
pub(crate) use inst::{Anchor, Inst, Label, Operand, Reference};
pub(crate) use isa::{AttributeSection, Description, Dialect, Elf, Isa, LinkerRelaxation, Machine, Reach, Spellings};
pub(crate) use objdump::{ElfFile, Line, Request, list};
pub(crate) use operand::{Access, Codec, Immediate, OperandClass, OperandKind, OperandSets, kinds_named};
pub(crate) use output::{Attribute, Binding, Builder, Chunk, Format, Module, SymbolKind, Visibility};
pub(crate) use print::{Printer, Style};
pub(crate) use register::{Contents, PhysReg, RegNames, RegSet, RegView};
pub(crate) use row::Row;
pub(crate) use section::Section;
pub(crate) use symbol::{Modifier, SymbolId, Symbols};
pub(crate) use table::{Definitions, Opcode, Table, declared_in};
