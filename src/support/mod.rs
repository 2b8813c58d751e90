//! What every other layer may use: typed indices, source files and diagnostics.

pub(crate) mod activity;
pub(crate) mod bits;
pub(crate) mod diagnostic;
pub(crate) mod files;
pub(crate) mod graph;
pub(crate) mod index;
pub(crate) mod line_markers;
pub(crate) mod source;
pub(crate) mod wide;
pub(crate) mod worklist;
