//! What the stages did to each function, for those who ask, and the switches that hold rewrites back.
//!
//! The stages report to a [`Trace`], which costs one branch when nobody listens. It keeps one stream of [`Event`]s
//! for each function, and every output is a view of those streams, taken in the order of the functions.

mod changes;
mod decisions;
mod dot;
mod event;
mod history;
mod json;
mod lines;
mod listing;
mod options;
mod page;
mod plan;
mod recorder;
mod terms;
mod text;
mod values;
mod why_not;

pub(crate) use decisions::decisions;
pub use decisions::{TraceEvent, TraceStage};
pub(crate) use event::{Kind, Record, Stage, cases, combines, counts, optional_rewrites, patterns, rewrite_count};
pub(crate) use options::Options;
pub(crate) use plan::Plan;
pub(crate) use recorder::{Choice, Trace};
pub(crate) use why_not::{Product, Refusal};
