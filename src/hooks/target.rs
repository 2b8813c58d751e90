//! A code generator as a whole, and how one is made.

use super::{Branches, Calls, Combining, Costs, Emission, Frames, Outlining, Registers, Selection};
use crate::mc::{Features, Isa};
use crate::mir::Function;

/// One machine with one set of features.
pub(crate) trait Target:
    Calls + Combining + Selection + Registers + Costs + Branches + Frames + Outlining + Emission + Send + Sync
{
    /// Its own passes at `point`, in order. They run for every goal.
    fn own_passes(&self, _point: PassPoint) -> &'static [OwnPass] {
        &[]
    }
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
    /// The features that were turned on but that the instruction set does not know.
    pub(crate) unknown_features: &'a [&'a str],
    pub(crate) abi: Option<&'a str>,
    /// As LLVM names them: `small`, `medium` and so on.
    pub(crate) code_model: Option<&'a str>,
    pub(crate) is_position_independent: bool,
    /// Copies and integer operations must stay out of the floating-point registers.
    pub(crate) forbids_implicit_float: bool,
}

impl Settings<'_> {
    /// Refuses the unknown features that start with one of `prefixes`: to ignore one would break what the program relies on.
    pub(crate) fn refuse_features(&self, prefixes: &[&str]) -> Result<(), String> {
        let binding = self.unknown_features.iter().find(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)));
        binding.map_or(Ok(()), |name| Err(format!("the feature `{name}` is not supported")))
    }
}

pub(crate) struct Backend {
    pub(crate) isa: &'static dyn Isa,
    /// The data layout of a module that states none.
    pub(crate) data_layout: fn(Features) -> &'static str,
    /// The error says what is not supported.
    pub(crate) create: fn(&Settings) -> Result<Box<dyn Target>, String>,
}

impl Backend {
    /// The target with these features and every other setting at its default.
    pub(crate) fn with_features(&self, features: Features) -> Result<Box<dyn Target>, String> {
        let (abi, code_model) = (None, None);
        (self.create)(&Settings {
            features,
            unknown_features: &[],
            abi,
            code_model,
            is_position_independent: false,
            forbids_implicit_float: false,
        })
    }
}
