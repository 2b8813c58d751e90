//! LLVM IR: reading it, checking it, and running it in a reference interpreter.
//!
//! Reading has three steps. `Outline::scan` finds the top-level items and the triple, `Outline::into_module` reads
//! everything but the function bodies, and `parse_body`, which any thread may call, reads and verifies one body.

pub(crate) mod arithmetic;
mod attributes;
mod body;
mod bulk;
mod constant;
mod data;
mod edit;
mod hardening;
mod inst;
pub(crate) mod interpreter;
mod intrinsic;
mod layout;
mod module;
mod parse;
mod pool;
mod questions;
mod types;
pub(crate) mod verdicts;
mod verify;

pub(crate) use attributes::{FramePointer, FunctionAttributes, FunctionFlags, ParamAttributes, ParamFlags};
pub(crate) use body::{Block, BlockId, Body, List, NameId, Value, ValueId};
pub(crate) use constant::{Constant, Operand};
pub(crate) use data::{Address, Datum};
pub(crate) use edit::Edit;
pub(crate) use hardening::{Hardening, Protector, Signing};
pub(crate) use inst::{
    Access, Argument, AtomicOp, BinaryOp, Call, Callee, Case, CastOp, Clause, Flags, FloatPredicate, GepIndex,
    Incoming, InlineAsm, Inst, IntPredicate, LandingPad, Ordering, TailCall, TypeInfo, ValueRange,
};
pub(crate) use intrinsic::{Intrinsic, MathFunction, Reduction};
pub(crate) use layout::DataLayout;
pub(crate) use module::{
    Comdat, Function, Global, GlobalId, GlobalKind, Label, LabelId, Linkage, Module, ModuleFlags, Param, TlsModel,
    Variable, Visibility,
};
pub(crate) use parse::{DebugRecord, Fields, Node, Outline, parse_body};
pub(crate) use types::{FloatType, Shape, Type, Types};
