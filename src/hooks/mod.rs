//! What a target supplies, as one small trait per stage.

mod branches;
mod caller;
mod calls;
mod combining;
mod context;
mod costs;
mod emission;
mod emitter;
mod frames;
mod legality;
mod library;
mod library_call;
mod outlining;
mod registers;
mod selection;
mod simulation;
mod target;
mod variadic;

pub(crate) use branches::Branches;
pub(crate) use caller::{Caller, temporary};
pub(crate) use calls::{Calls, Carried, Element, Handler, Passing, Placement, Places, Scalar, Signature, Taken};
pub(crate) use combining::Combining;
pub(crate) use context::{Context, dialect, legality};
pub(crate) use costs::{CopyBatch, Cost, Costs};
pub(crate) use emission::{Emission, SharedStep, Stream, TableFormat, UnwindIndex};
pub(crate) use emitter::Emitter;
pub(crate) use frames::{FrameLayout, FrameStep, FrameSteps, Frames, SaveArea};
pub(crate) use legality::Legality;
pub(crate) use library::{Answer, Library, Transfer};
pub(crate) use library_call::LibraryCall;
pub(crate) use outlining::{Ending, Linkage, Outlining};
pub(crate) use registers::{Class, Registers, ShortForm};
pub(crate) use selection::Selection;
pub(crate) use simulation::{Field, Origin, Referent, Relocation, Simulator, Update};
pub(crate) use target::{Backend, OwnPass, PassPoint, Property, Settings, Target};
pub(crate) use variadic::{ListField, ListStart, Variadic};
