//! The selection DAG: nodes, what is known about their bits, and what they compute.

mod build;
pub(crate) mod demanded;
pub(crate) mod evaluate;
mod floats;
mod graph;
mod known;
mod node;
mod op;
mod order;
mod pieces;
mod print;
mod sketch;
#[cfg(test)]
mod tests;
mod types;

pub(crate) use floats::outcome;
pub(crate) use graph::Dag;
pub(crate) use known::Known;
pub(crate) use node::*;
pub(crate) use op::{Op, OpSet, Shape};
pub(crate) use order::Order;
pub(crate) use pieces::Pieces;
pub(crate) use print::Printer;
pub(crate) use sketch::{Sketch, Stencil};
pub(crate) use types::{Cond, Extension, Type};
