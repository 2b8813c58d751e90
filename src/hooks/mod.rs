//! What a target supplies, as one small trait per stage.

mod registers;

pub(crate) use registers::{Class, Registers, ShortForm};
