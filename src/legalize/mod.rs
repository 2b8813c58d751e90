//! Legalization: softens floats, and then rewrites a DAG until it holds only the types, and then only the operations,
//! that the target has.

mod arithmetic;
mod expand;
mod float;
mod float_bits;
mod library;
mod memory;
mod operations;
mod shifts;
mod types;

pub(crate) use float::soften_floats;
pub(crate) use operations::legalize_operations;
pub(crate) use types::TypeLegalizer;
