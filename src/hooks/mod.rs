//! What a target supplies, as one small trait per stage.

mod branches;
mod calls;
mod combining;
mod context;
mod costs;
mod emission;
mod emitter;
mod frames;
mod legality;
mod outlining;
mod registers;
mod selection;
mod simulation;
mod target;

pub(crate) use branches::Branches;
pub(crate) use calls::{Calls, Element, Handler, Passing, Scalar, Taken};
pub(crate) use combining::Combining;
pub(crate) use context::{Context, dialect, legality};
pub(crate) use costs::{Cost, Costs};
pub(crate) use emission::{Emission, SharedStep, Stream, TableFormat};
pub(crate) use emitter::Emitter;
pub(crate) use frames::{FrameLayout, Frames, SaveArea};
pub(crate) use legality::Legality;
pub(crate) use outlining::{Ending, Linkage, Outlining};
pub(crate) use registers::{Class, Registers, ShortForm};
pub(crate) use selection::Selection;
pub(crate) use simulation::{Field, Origin, Referent, Relocation, Simulator, Update};
pub(crate) use target::{Backend, OwnPass, PassPoint, Settings, Target};
