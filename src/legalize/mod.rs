//! Legalization: rewrites a DAG until it holds only the types, and then only the operations, that the target has.

mod arithmetic;
mod expand;
mod library;
mod memory;
mod operations;
mod shifts;
mod types;

pub(crate) use operations::legalize_operations;
pub(crate) use types::TypeLegalizer;
