//! Follows the code of one function as it is emitted.

use std::sync::PoisonError;

use gimli::write::Expression;
use rustc_hash::FxHashMap;

use super::DebugInfo;
use super::scopes::{Position, Scope, ScopeId, Scopes};
use super::variables::locate_variables;
use crate::ir::{GlobalId, Node};
use crate::mc::{Builder, LineDirective, LineFlags, Location, SymbolId};
use crate::mir::{Function, Inst, Operand, generic};
use crate::support::diagnostic::Result;
use crate::support::index::IndexVec;

/// What there is to say about the code of a function.
pub(super) struct Findings {
    /// One whose code is all gone has no ranges.
    pub(super) scopes: IndexVec<ScopeId, Scope>,
    /// Each local, and the node that declares it.
    pub(super) locals: FxHashMap<Node, Node>,
    /// The variables that live in the frame.
    pub(super) locations: FxHashMap<(ScopeId, Node), Expression>,
}

/// What an instruction does to the position.
#[derive(Clone, Copy)]
enum Move {
    Stay,
    To(Position),
    /// Nothing in its block has a location, and the block before it may have nothing to do with it.
    ToNoLine,
}

pub(crate) struct Tracker<'a> {
    info: &'a DebugInfo<'a>,
    id: GlobalId,
    function: &'a Function,
    scopes: Scopes<'a>,
    locations: FxHashMap<(ScopeId, Node), Expression>,
    /// The instructions still to come, the next one last.
    pending: Vec<(&'a Inst, Move)>,
    /// No instruction has come yet that the source asks for: only the prologue, and the storing of arguments.
    is_in_prologue: bool,
    current: Position,
    start: SymbolId,
    marks: u32,
    has_code: bool,
}

impl<'a> Tracker<'a> {
    /// `out` is at the start of the function. `None` if the function is not to be described.
    pub(crate) fn new(
        info: &'a DebugInfo<'a>,
        id: GlobalId,
        function: &'a Function,
        out: &mut Builder,
    ) -> Result<Option<Box<Self>>> {
        let (module, attachments) = (info.module, &info.module.debug.attachments);
        let Ok(index) = attachments.binary_search_by_key(&id, |&(global, _)| global) else { return Ok(None) };
        let subprogram = module.fields_of(attachments[index].1, "DISubprogram")?;
        if !info.units.contains(&module.resolve(subprogram.require("unit")?)?) {
            return Ok(None);
        }
        let mut scopes = Scopes::new(info, subprogram.node)?;
        let locations = locate_variables(info, id, &function.frame, &mut scopes)?;
        let line = module
            .numeric_field(&subprogram, if subprogram.get("scopeLine").is_some() { "scopeLine" } else { "line" })?;
        let location = Location { file: info.files.number(module, &subprogram)?, line, ..Location::default() };
        let mut tracker = Self {
            info,
            id,
            function,
            scopes,
            locations,
            pending: Vec::new(),
            is_in_prologue: true,
            current: Position { scope: ScopeId::FUNCTION, location },
            start: function.symbol,
            marks: 0,
            has_code: false,
        };
        tracker.find_positions()?;
        // Another module may replace the function's own symbol, whose lowest bit may also be no part of its address.
        tracker.start = tracker.mark(out);
        Ok(Some(Box::new(tracker)))
    }

    /// An instruction with no location of its own, such as a reload or a part of an epilogue, belongs with the next one
    /// in its block that has. Those that come before the body keep the function's own line.
    fn find_positions(&mut self) -> Result<()> {
        let (module, function) = (self.info.module, self.function);
        let mut known = vec![None; function.locations.len()];
        let mut body_length = 0;
        for index in (0..function.layout.len()).rev() {
            let mut next = Move::Stay;
            for inst in function.code(index).iter().rev() {
                let found =
                    function.locations.binary_search_by_key(&function.notes.offset(inst.origin), |&(origin, _)| origin);
                if let Ok(found) = found {
                    let position = match known[found] {
                        Some(position) => position,
                        None => self.scopes.position(module.source(function.locations[found].1))?,
                    };
                    (known[found], next) = (Some(position), Move::To(position));
                    if position.location.line != 0 {
                        body_length = self.pending.len() + 1;
                    }
                }
                self.pending.push((inst, next));
            }
            if let (Move::Stay, [_, ..], Some(first)) = (next, function.code(index), self.pending.last_mut()) {
                first.1 = Move::ToNoLine;
            }
        }
        self.pending[body_length..].iter_mut().for_each(|pending| pending.1 = Move::Stay);
        Ok(())
    }

    /// A symbol at this point of the code.
    fn mark(&mut self, out: &mut Builder) -> SymbolId {
        let symbol = out.intern(&format!(".Lscope${}_{}", self.id.0, self.marks));
        self.marks += 1;
        out.define(symbol);
        symbol
    }

    /// Comes before each instruction, or before the first of several that are emitted as one.
    pub(crate) fn before(&mut self, inst: &Inst, out: &mut Builder) {
        let is_first = !self.has_code;
        let (mut position, mut flags) = (self.current, LineFlags::empty());
        let index = self.pending.iter().rposition(|&(pending, _)| std::ptr::eq(pending, inst));
        let (_, step) = self.pending.drain(index.expect("instructions come in order")..).next().expect("it was found");
        if self.is_blank(inst) {
            return;
        }
        match step {
            Move::Stay => {}
            Move::To(new) => position = new,
            Move::ToNoLine => position.location = Location { file: position.location.file, ..Location::default() },
        }
        if matches!(step, Move::To(_)) && std::mem::take(&mut self.is_in_prologue) {
            flags = LineFlags::PROLOGUE_END | LineFlags::IS_STMT;
        }
        self.has_code = true;
        if position.scope != self.current.scope {
            let here = if is_first { self.start } else { self.mark(out) };
            self.scopes.cross(self.current.scope, position.scope, here);
        }
        let (old, new) = (self.current.location, position.location);
        if is_first || new.line != 0 && (new.file, new.line) != (old.file, old.line) {
            flags |= LineFlags::IS_STMT;
        }
        if new != old || !flags.is_empty() {
            out.line(LineDirective::Loc(Location { flags, ..new }));
        }
        self.current = position;
    }

    /// A barrier for the optimizer, which would otherwise get a row and a range with nothing in them.
    fn is_blank(&self, inst: &Inst) -> bool {
        matches!((inst.opcode, inst.operands.first()), (generic::INLINE_ASM, Some(&Operand::Imm(index)))
            if self.function.inline_asm[index as usize].template.trim().is_empty())
    }

    /// `out` is at the end of the function.
    pub(crate) fn finish(mut self: Box<Self>, out: &mut Builder) {
        if !self.has_code {
            return;
        }
        let end = self.mark(out);
        self.scopes.cross(self.current.scope, ScopeId::FUNCTION, end);
        self.scopes.all[ScopeId::FUNCTION].ranges.push([self.start, end]);
        let findings = Findings { scopes: self.scopes.all, locals: self.scopes.locals, locations: self.locations };
        self.info.findings.lock().unwrap_or_else(PoisonError::into_inner).push((self.id, findings));
    }
}
