//! An opcode for each row of `instructions.rules`.

crate::mc::declared_in!("thumb1/isa/instructions", 0, super::FEATURES, &[("", &[super::OPERANDS])]);
