//! Stack protectors. A function copies a secret, the guard, to a slot above its arrays, and compares the two before it
//! returns or makes a tail call.
//!
//! Each use of the guard finds and loads it afresh, so neither its value nor its address waits in a spill slot, or in a
//! register that a callee saves, where an overflow could replace it.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::dag::{Cond, Detail, NodeId, Op, Reach};
use crate::ir::{self, GlobalId, Operand, ValueId};
use crate::mir::{BlockId, Exposure, SlotId, SlotKind};
use crate::support::diagnostic::{Problem, Result};
use crate::support::index::Idx;

pub(super) struct Protector {
    pub(super) exposed: FxHashMap<ValueId, Exposure>,
    slot: SlotId,
    /// The block that reports an overflow, and the origin of the first check that leads there.
    failure: Option<(BlockId, u32)>,
}

impl Builder<'_, '_> {
    /// Belongs at the function's entry.
    pub(super) fn place_guard(&mut self, exposed: FxHashMap<ValueId, Exposure>) -> Result<()> {
        let bytes = self.word.bytes().into();
        let (guard, slot) = (self.load_guard()?, self.new_slot(bytes, bytes, SlotKind::Local)?);
        let address = self.slot_address(slot);
        self.store_guard(guard, address);
        self.protector = Some(Protector { exposed, slot, failure: None });
        Ok(())
    }

    /// `llvm.stackprotector`.
    pub(super) fn place_given_guard(&mut self, guard: Operand, slot: Operand) -> Result<()> {
        let (guard, address) = (self.value(guard)?, self.value(slot)?);
        self.store_guard(guard, address);
        Ok(())
    }

    fn store_guard(&mut self, guard: NodeId, address: NodeId) {
        if let (Op::FrameIndex, Detail::Slot(slot)) = (self.dag[address].op, self.dag[address].detail) {
            self.function.frame.hardening.exposed.push((slot, Exposure::Guard));
        }
        self.store_scalar(self.word, guard, address, self.word.bytes().into(), true);
    }

    /// If the function has a guard, ends the current block with its check and begins the block that follows a match.
    #[inline]
    pub(super) fn check_guard(&mut self) -> Result<()> {
        let Some(Protector { slot, failure, .. }) = self.protector else { return Ok(()) };
        let failure = failure.unwrap_or_else(|| (self.new_block(), self.dag.origin()));
        if let Some(protector) = &mut self.protector {
            protector.failure = Some(failure);
        }
        let (guard, address) = (self.load_guard()?, self.slot_address(slot));
        let copy = self.load_scalar(self.word, address, self.word.bytes().into(), true);
        let (differs, intact) = (self.dag.compare(self.boolean, guard, Cond::Ne, copy), self.new_block());
        self.branch(differs, [failure.0, intact], 0.0)?;
        self.begin(intact);
        Ok(())
    }

    /// Lowers the block that failed checks lead to, after all the others.
    pub(super) fn report_overflow(&mut self) -> Result<()> {
        let Some(Protector { failure: Some((block, origin)), .. }) = self.protector else { return Ok(()) };
        self.source = ir::BlockId::new(self.body.blocks.len() - 1);
        self.begin(block);
        self.dag.set_origin(origin);
        self.call_library("__stack_chk_fail", &[], self.word);
        self.dag.effect(Op::Unreachable, &[], Detail::None);
        self.finish()
    }

    pub(super) fn load_guard(&mut self) -> Result<NodeId> {
        if !self.context.target.protects_stack() {
            return Err(self.unsupported("a stack protector").help("compile with -fno-stack-protector"));
        }
        let address = match self.module.flags.text("stack-protector-guard") {
            None | Some("" | "global") => self.guard_variable()?,
            Some(kind) => self.guard_near_register(kind)?,
        };
        Ok(self.load_scalar(self.word, address, self.word.bytes().into(), true))
    }

    fn guard_variable(&mut self) -> Result<NodeId> {
        let name = self.module.flags.text("stack-protector-guard-symbol").filter(|name| !name.is_empty());
        let symbol = self.context.symbols.intern(name.unwrap_or("__stack_chk_guard"));
        // The module's globals are the first symbols.
        let address = if symbol.index() < self.module.globals.len() {
            self.own_address(GlobalId(symbol.0))?
        } else {
            self.symbol_address(symbol, if self.input.is_position_independent { Reach::Table } else { Reach::Direct })
        };
        let is_shareable = self.dag[address].op.is_leaf();
        Ok(if is_shareable { self.dag.node(Op::FreshAddress, self.word, &[address], Detail::None) } else { address })
    }

    fn guard_near_register(&mut self, kind: &str) -> Result<NodeId> {
        let flags = &self.module.flags;
        let name = flags.text("stack-protector-guard-reg").unwrap_or_default();
        let refusal = || -> Problem {
            let register = if name.is_empty() { String::new() } else { format!(" in `{name}`") };
            self.unsupported(format_args!("on this target, a stack guard of kind `{kind}`{register}"))
                .help("compile with -mstack-protector-guard=global")
        };
        let register = self.context.target.guard_register(kind, name).ok_or_else(refusal)?;
        let offset = flags.text("stack-protector-guard-offset").unwrap_or("0");
        let offset: i32 =
            offset.parse().map_err(|_| self.unsupported(format_args!("the guard's offset `{offset}`")))?;
        let base = self.dag.node(Op::ThreadPointer, self.word, &[], Detail::Int(register));
        Ok(self.dag.offset(base, offset))
    }
}
