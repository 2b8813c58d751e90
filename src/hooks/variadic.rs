//! How a variadic function reaches the arguments that it does not name.

use super::Taken;
use crate::dag::{Dag, NodeId, Type};
use crate::mc::{PhysReg, RegSet};

/// What `va_start` puts in one field of a `va_list`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ListField {
    /// The address at this offset from the stack pointer on entry.
    Address(i32),
    Number(Type, i64),
}

/// What `va_start` does.
pub(crate) struct ListStart {
    /// The registers that the prologue must store below the stack arguments.
    pub(crate) homed: RegSet,
    /// Each field of the list, with its offset.
    pub(crate) fields: Vec<(u32, ListField)>,
}

/// In each method, `named` is what the function's own parameters take.
pub(crate) trait Variadic {
    /// The bytes of a `va_list`, all of which `va_copy` copies.
    fn list_size(&self) -> u32;

    fn start(&self, named: Taken) -> ListStart;

    /// Moves the list at `list` past an argument of type `ty`, and gives the address of that argument. The error names
    /// what is not supported.
    fn next(&self, dag: &mut Dag, list: NodeId, ty: Type) -> Result<NodeId, &'static str>;

    /// The other registers that may hold arguments, each with the type that fills it. A variadic `musttail` call passes
    /// them on, and its callee may have any signature that starts with the named parameters.
    fn unnamed_registers(&self, named: Taken) -> Vec<(PhysReg, Type)>;
}
