//! What a target supplies, as one small trait per stage.

mod branches;
mod costs;
mod emission;
mod frames;
mod outlining;
mod registers;

pub(crate) use branches::Branches;
pub(crate) use costs::{Cost, Costs};
pub(crate) use emission::{Emission, Stream, TableFormat};
pub(crate) use frames::{FrameLayout, Frames, SaveArea};
pub(crate) use outlining::{Ending, Linkage, Outlining};
pub(crate) use registers::{Class, Registers, ShortForm};
