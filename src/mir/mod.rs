//! Machine IR: a function as blocks of target instructions.
//!
//! Selection produces it in SSA form over virtual registers; allocation leaves physical registers only.
//! These hold throughout:
//!
//! - A block ends with any conditional branches and then one instruction that does not fall through: a `JUMP`
//!   (even to the next block), an indirect jump, a return or `UNREACHABLE`. Only emission drops a needless `JUMP`.
//! - Before allocation, the flags and the allocatable physical registers never live from one block into another,
//!   and such a register lives only between a `COPY` and the call, return or entry that it serves. The one
//!   exception is a call that may unwind, which ends its block: see [`exceptions`].

mod cfg;
mod exceptions;
mod flow;
mod function;
mod hardening;
mod inst;
mod notes;
mod print;
mod rewrites;
mod unwinding;
mod verify;

pub(crate) use cfg::Cfg;
pub(crate) use exceptions::{ActionId, Exceptions, Handler, Test};
pub(crate) use flow::Flow;
pub(crate) use function::*;
pub(crate) use hardening::{Exposure, Hardening, Probes};
pub(crate) use inst::*;
pub(crate) use notes::{Deed, Displacement, Log, Note, Notes};
pub(crate) use print::Printer;
pub(crate) use rewrites::Rewrite;
pub(crate) use unwinding::{FrameDescription, FrameRow, SigningKey, Whereabouts};
pub(crate) use verify::{Fault, Verifier};
