//! The names inside a function, and the division of its instructions into blocks.
//!
//! A use that comes before its definition, and any use of a block, is noted and patched at the end.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Reader;
use super::constants::Typed;
use super::lexer::Name;
use super::outline::{redefined, undefined};
use crate::ir::body::visit_operands;
use crate::ir::{Block, BlockId, Body, Function, GlobalId, Inst, LabelId, Module, Operand, Type, Value, ValueId};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::index::Idx;

/// Marks a `ValueId` that is really an index into `Locals::early_uses`.
const EARLY: u32 = 1 << 31;
/// A low estimate, so that tables seldom grow.
const BYTES_PER_INSTRUCTION: usize = 40;

#[derive(Clone, Copy)]
enum Local {
    Value(ValueId),
    Block(BlockId),
}

#[derive(Default)]
pub(super) struct Locals<'s> {
    /// `%0` and up. Numbers past its end, which gaps in the numbering can reach, are in `named`.
    numbered: Vec<Option<Local>>,
    named: FxHashMap<Cow<'s, str>, Local>,
    /// The number of the next unnamed value or block.
    next_number: u32,
    early_uses: Vec<(Name, Type)>,
    /// The instructions that hold early uses, and how many such uses there were after the last of them.
    early_users: Vec<ValueId>,
    early_uses_seen: usize,
    /// Until the end, a `BlockId` in an instruction is an index into this.
    block_uses: Vec<Name>,
    /// Whether the last block still lacks its terminator.
    block_is_open: bool,
}

impl Locals<'_> {
    #[inline(always)]
    fn get(&self, name: Name, text: &str) -> Option<Local> {
        self.numbered.get(name.number as usize).copied().unwrap_or_else(|| self.get_named(name, text))
    }

    #[inline(never)]
    fn get_named(&self, name: Name, text: &str) -> Option<Local> {
        self.named.get(&*name.key(text)).copied()
    }
}

impl<'m, 's> Reader<'m, 's> {
    pub(super) fn for_body(module: &'m Module<'s>, function: &Function<'s>, body: Span) -> Result<Self> {
        let mut reader = Self::new(module);
        reader.begin_body(function, body)?;
        Ok(reader)
    }

    fn begin_body(&mut self, function: &Function<'s>, body: Span) -> Result<()> {
        let estimate = self.text(body).len() / BYTES_PER_INSTRUCTION + function.params.len() + 2;
        self.result = Some(function.result.ty);
        self.locals.numbered = vec![None; estimate * 2];
        self.body.values = Vec::with_capacity(estimate).into();
        self.body.blocks = Vec::with_capacity(estimate / 4 + 1).into();
        self.body.arguments.reserve(estimate / 2);
        self.body.incoming.reserve(estimate / 4);
        self.body.gep_indices.reserve(estimate / 8);
        self.locals.block_uses.reserve(estimate / 2);
        self.locals.early_uses.reserve(estimate / 16);
        self.locals.early_users.reserve(estimate / 16);
        for param in &function.params {
            let (Span { start, end }, text) = (param.name, self.module.text.as_bytes());
            let name = (start < end).then(|| Name::new(text, start as usize, end as usize));
            let offset = name.map_or(body.start, |_| start);
            let id = self.body.values.push(Value { inst: Inst::Argument, ty: param.ty, offset });
            self.define(name, Local::Value(id))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn define(&mut self, name: Option<Name>, local: Local) -> Result<()> {
        let locals = &mut self.locals;
        if name.is_none_or(|name| name.number == locals.next_number)
            && let Some(slot) = locals.numbered.get_mut(locals.next_number as usize)
        {
            (*slot, locals.next_number) = (Some(local), locals.next_number + 1);
            return Ok(());
        }
        self.define_out_of_turn(name, local)
    }

    /// Any definition but that of the very next number.
    #[inline(never)]
    fn define_out_of_turn(&mut self, name: Option<Name>, local: Local) -> Result<()> {
        let (text, locals) = (self.module.text, &mut self.locals);
        let number = match name {
            None => locals.next_number,
            Some(name) if name.number == Name::TEXT => {
                return if locals.named.insert(name.key(text), local).is_none() {
                    Ok(())
                } else {
                    Err(redefined(text, name))
                };
            }
            Some(name) if name.number < locals.next_number => {
                let message = format!("the next free number is {}, so this one cannot be used", locals.next_number);
                return Err(
                    Problem::error(name.span, message).note("unnamed arguments, blocks and results take numbers too")
                );
            }
            Some(name) => name.number,
        };
        locals.next_number = number + 1;
        match locals.numbered.get_mut(number as usize) {
            Some(slot) => *slot = Some(local),
            None => _ = locals.named.insert(number.to_string().into(), local),
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn local(&mut self, ty: Type, name: Name) -> Result<Typed> {
        let id = match self.locals.get(name, self.module.text) {
            Some(Local::Value(id)) if self.body[id].ty == ty => id,
            found => self.early_use(found, ty, name)?,
        };
        Ok(Typed { operand: Operand::Local(id), ty, span: name.span })
    }

    #[inline(never)]
    fn early_use(&mut self, found: Option<Local>, ty: Type, name: Name) -> Result<ValueId> {
        if found.is_some() || self.result.is_none() {
            return self.resolve_value(name, ty);
        }
        self.locals.early_uses.push((name, ty));
        Ok(ValueId(EARLY | (self.locals.early_uses.len() as u32 - 1)))
    }

    fn resolve_value(&self, name: Name, ty: Type) -> Result<ValueId> {
        match self.locals.get(name, self.module.text) {
            Some(Local::Value(id)) => self.require_type(name.span, self.body[id].ty, ty).map(|()| id),
            Some(Local::Block(_)) => Err(Problem::error(name.span, "expected a value, but this is a block")),
            None => Err(undefined(self.module.text, name)),
        }
    }

    #[inline]
    fn resolve_block(&self, name: Name) -> Result<BlockId> {
        match self.locals.get(name, self.module.text) {
            Some(Local::Block(id)) => Ok(id),
            Some(Local::Value(_)) => Err(Problem::error(name.span, "expected a block, but this is a value")),
            None => Err(undefined(self.module.text, name)),
        }
    }

    #[inline]
    pub(super) fn block_reference(&mut self, name: Name) -> BlockId {
        self.locals.block_uses.push(name);
        BlockId::new(self.locals.block_uses.len() - 1)
    }

    pub(super) fn begin_block(&mut self, label: Name) -> Result<()> {
        self.require_closed_block(label.span)?;
        self.open_block(Some(label), ValueId::new(self.body.values.len()))
    }

    fn open_block(&mut self, label: Option<Name>, first: ValueId) -> Result<()> {
        let name = label.map_or(Span::default(), |label| label.span);
        let id = self.body.blocks.push(Block { name, first, terminator: first, label: None });
        self.locals.block_is_open = true;
        self.define(label, Local::Block(id))
    }

    fn require_closed_block(&self, next: Span) -> Result<()> {
        if self.locals.block_is_open {
            return Err(Problem::error(next, "the block before this does not end in a terminator")
                .help("end it with `br`, `ret`, `switch` or `unreachable`"));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn push(&mut self, inst: Inst, ty: Type) {
        self.body.values.push(Value { inst, ty, offset: 0 });
    }

    /// Places and names the instruction that was just pushed.
    #[inline]
    pub(super) fn end_instruction(&mut self, offset: u32, name: Option<Name>) -> Result<()> {
        let id = ValueId::new(self.body.values.len() - 1);
        if !self.locals.block_is_open {
            self.open_block(None, id)?;
        }
        if self.locals.early_uses.len() > self.locals.early_uses_seen {
            self.locals.early_uses_seen = self.locals.early_uses.len();
            self.locals.early_users.push(id);
        }
        let value = &mut self.body.values[id];
        value.offset = offset;
        let ty = value.ty;
        if value.inst.is_terminator() {
            self.locals.block_is_open = false;
            self.body.blocks.last_mut().expect("a block is open").terminator = id;
        }
        match (ty, name) {
            (Type::Void, None) => Ok(()),
            (Type::Void, Some(name)) => Err(Problem::error(name.span, "this instruction has no result to name")),
            _ => {
                self.require_small(Span::at(offset), ty)?;
                self.define(name, Local::Value(id))
            }
        }
    }

    pub(super) fn finish_body(mut self, function: GlobalId, span: Span) -> Result<Body> {
        let closing_brace = Span::at(span.end - 1);
        self.require_closed_block(closing_brace)?;
        if self.body.blocks.is_empty() {
            return Err(Problem::error(closing_brace, "a function needs at least one block"));
        }
        self.mark_labels(function)?;
        let values = self.locals.early_uses.iter().map(|&(name, ty)| self.resolve_value(name, ty));
        let values = values.collect::<Result<Vec<_>>>()?;
        let mut blocks = Vec::with_capacity(self.locals.block_uses.len());
        for &name in &self.locals.block_uses {
            blocks.push(self.resolve_block(name)?);
        }
        patch_values(&mut self.body, &self.locals.early_users, &values);
        patch_blocks(&mut self.body, &blocks);
        Ok(self.body)
    }

    fn mark_labels(&mut self, function: GlobalId) -> Result<()> {
        let (labels, text) = (&self.module.labels, self.module.text.as_bytes());
        let first = labels.partition_point(|label| label.function < function);
        for (label, index) in labels.iter().skip(first).take_while(|label| label.function == function).zip(first..) {
            let block = self.resolve_block(Name::new(text, label.span.start as usize, label.span.end as usize))?;
            if block == BlockId(0) {
                return Err(Problem::error(label.span, "the address of the entry block cannot be taken"));
            }
            self.body.blocks[block].label = Some(LabelId::new(index));
        }
        Ok(())
    }
}

fn patch_values(body: &mut Body, users: &[ValueId], values: &[ValueId]) {
    let patch = |operand: &mut Operand| match operand {
        Operand::Local(id) if id.0 & EARLY != 0 => *id = values[(id.0 & !EARLY) as usize],
        _ => {}
    };
    for &user in users {
        let mut inst = std::mem::replace(&mut body.values[user].inst, Inst::Unreachable);
        visit_operands!(body, &mut inst, patch, mut);
        body.values[user].inst = inst;
    }
}

fn patch_blocks(body: &mut Body, blocks: &[BlockId]) {
    let patch = |block: &mut BlockId| *block = blocks[block.index()];
    for block in body.blocks.iter() {
        match &mut body.values[block.terminator].inst {
            Inst::Jump(target) | Inst::Switch { default: target, .. } => patch(target),
            Inst::Branch { targets, .. } | Inst::Invoked(targets) => targets.iter_mut().for_each(patch),
            _ => {}
        }
    }
    body.targets.iter_mut().for_each(patch);
    body.cases.iter_mut().for_each(|case| patch(&mut case.target));
    body.incoming.iter_mut().for_each(|incoming| patch(&mut incoming.block));
}
