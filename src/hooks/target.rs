//! A code generator as a whole, and how one is made.

use super::{Branches, Calls, Combining, Costs, Emission, Frames, Outlining, Registers, Scheduling, Selection};
use crate::ir::ModuleFlags;
use crate::ir::verdicts::Rows;
use crate::mc::{Additions, Expr, Features, Isa, Label, Machine, Reference, Table};
use crate::mir::{Function, Rewrite};
use crate::support::diagnostic::Diagnostic;

/// One machine with one set of features.
pub(crate) trait Target:
    Calls + Combining + Selection + Registers + Costs + Scheduling + Branches + Frames + Outlining + Emission + Send + Sync
{
    /// Its own passes at `point`, in order. They run for every goal.
    fn own_passes(&self, _point: PassPoint) -> &'static [OwnPass] {
        &[]
    }

    /// What those passes and `refine` do.
    fn rewrites(&self) -> &'static [Rewrite] {
        &[]
    }

    /// The machine has registers that other code may use, but that seldag can neither name nor save.
    fn has_unknown_registers(&self) -> bool {
        false
    }

    /// Within `Legality::widest_atomic`, only loads and stores are instructions, and updates call `__sync_*`.
    fn calls_for_atomic_updates(&self) -> bool {
        false
    }

    /// The error for an update within `Legality::widest_atomic`, if neither an instruction nor a call will do.
    fn refusal_of_atomic_updates(&self) -> Option<Diagnostic> {
        None
    }

    /// The tags and values of the build attributes that a module's flags call for.
    fn build_attributes(&self, _flags: &ModuleFlags) -> Vec<(u32, u64)> {
        Vec::new()
    }

    /// It has stack protectors and stack probes.
    fn protects_stack(&self) -> bool {
        false
    }

    /// The number for a `ThreadPointer` node, if a stack guard of this kind can lie at an offset from this register.
    fn guard_register(&self, _kind: &str, _name: &str) -> Option<i64> {
        None
    }

    /// It can mark the targets of indirect branches, and sign return addresses.
    fn protects_branches(&self) -> bool {
        false
    }

    /// What a module's flags promise to the linker and the loader.
    fn property(&self, _flags: &ModuleFlags) -> Option<Property> {
        None
    }

    /// Four bytes of data at `here` that hold the distance from there to a function, or to the linker's stub for it.
    fn distance_to_stub(&self, _function: Reference, _here: Label) -> Option<Expr> {
        None
    }
}

/// An entry of `.note.gnu.property`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Property {
    pub(crate) kind: u32,
    pub(crate) bits: u32,
}

/// Where a target may add passes over allocated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PassPoint {
    BeforeFrame,
    /// The blocks are in their final order, and the outliner has not run.
    AfterPlacement,
}

/// A pass and its name.
pub(crate) type OwnPass = (&'static str, fn(&mut Function, &dyn Target));

/// What the flags, the module and a function's attributes ask for.
pub(crate) struct Settings<'a> {
    pub(crate) features: Features,
    pub(crate) additions: Option<&'static Additions>,
    /// The features that were turned on but that the instruction set's list lacks. None of them is refused.
    pub(crate) unknown_features: &'a [&'a str],
    pub(crate) abi: Option<&'a str>,
    /// As LLVM names them: `small`, `medium` and so on.
    pub(crate) code_model: Option<&'a str>,
    pub(crate) is_position_independent: bool,
    pub(crate) is_linux: bool,
    /// Copies and integer operations must stay out of the floating-point registers.
    pub(crate) forbids_implicit_float: bool,
}

impl Settings<'_> {
    /// A target's table, with the user's instructions in it.
    pub(crate) fn extending(&self, table: &'static Table) -> &'static Table {
        self.additions.map_or(table, |additions| additions.over(table))
    }
}

pub(crate) struct Backend {
    pub(crate) isa: &'static dyn Isa,
    /// The data layout of a module that states none.
    pub(crate) data_layout: fn(Features) -> &'static str,
    /// Its verdicts on the attributes, module flags, features and triples that are its own.
    pub(crate) rows: Rows,
    /// The error says what is not supported.
    pub(crate) create: fn(&Settings) -> Result<Box<dyn Target>, String>,
}

impl Backend {
    /// The target for this machine, with every other setting at its default.
    pub(crate) fn for_machine(&self, Machine { features, additions, .. }: Machine) -> Result<Box<dyn Target>, String> {
        let (abi, code_model) = (None, None);
        (self.create)(&Settings {
            features,
            additions,
            unknown_features: &[],
            abi,
            code_model,
            is_position_independent: false,
            is_linux: false,
            forbids_implicit_float: false,
        })
    }
}
