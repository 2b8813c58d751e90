//! An opcode for each row of `instructions.rules`.

crate::mc::declared_in!("riscv/isa/instructions", 0, super::feature::FEATURES, &[("", &[super::OPERANDS])]);

pub(crate) const COUNT: usize = ROWS.len();
