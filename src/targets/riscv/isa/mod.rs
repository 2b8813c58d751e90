//! The RISC-V instruction set: rows, registers, aliases, compression and ELF details.

pub(crate) mod feature;
pub(crate) mod modifier;
pub(crate) mod op;
mod operands;
pub(crate) mod reg;

pub(crate) use operands::{ANY, OPERANDS};

use crate::mc::Table;

pub(crate) static TABLE: Table = Table::new(&op::ROWS, &[&reg::NAMES], feature::FEATURES);
