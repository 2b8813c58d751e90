//! The tables that describe stack frames: which of them a module gets, and each function's entries.

use super::Unit;
use super::exceptions::TableWriter;
use crate::hooks::{Emission, UnwindIndex};
use crate::ir;
use crate::mc::{Builder, Cfi, Chunk, FrameSections, Label, Reference, Section};
use crate::mir::{Function, Inst};
use crate::support::index::Idx;

/// Who will read a module's frames.
#[derive(Clone, Copy)]
pub(super) struct Readers {
    /// The program itself may unwind through some function.
    unwinder: bool,
    debugger: bool,
}

impl Readers {
    pub(super) fn of(module: &ir::Module) -> Self {
        let mut flags = module.defined_functions().map(|(.., function)| function.attributes.flags);
        Self { unwinder: flags.any(|flags| module.needs_unwind_table(flags)), debugger: module.debug.units.is_some() }
    }
}

impl Unit<'_> {
    pub(crate) fn describes_any_frame(&self) -> bool {
        self.readers.unwinder || self.readers.debugger
    }

    pub(crate) fn describes_frame(&self, function: &Function) -> bool {
        self.readers.debugger || self.is_unwound(function)
    }

    /// A function that the compiler has made serves any other.
    fn is_unwound(&self, function: &Function) -> bool {
        function.frame.is_unwound || self.readers.unwinder && function.symbol.index() >= self.module.globals.len()
    }

    /// Sends call-frame information to `.debug_frame` if only a debugger will read it.
    pub(crate) fn frame_sections(&self, target: &dyn Emission) -> Chunk {
        if !self.readers.debugger || self.readers.unwinder && target.unwind_index().is_none() {
            return Chunk::default();
        }
        let mut out = self.output.chunk(0);
        if out.machine().isa.dwarf().is_some() {
            out.cfi(Cfi::Sections(FrameSections { eh_frame: false, debug_frame: true }));
        }
        out.finish()
    }

    /// Comes before the function's symbol, so that a check of the line after that still finds an instruction.
    pub(super) fn begin_frame<'f>(
        &'f self,
        function: &'f Function,
        target: &'f dyn Emission,
        out: &mut Builder,
    ) -> FrameWriter<'f> {
        let description = function.description.as_deref();
        let has_cfi = description.is_some() && (self.readers.debugger || target.unwind_index().is_none());
        // An entry of an index covers all the code up to the next, so every function needs one if any does.
        let index = target.unwind_index().filter(|_| self.readers.unwinder);
        if let Some(index) = index {
            index.begin(description.and_then(|it| it.body.as_ref()).filter(|_| self.is_unwound(function)), out);
        }
        if has_cfi {
            out.cfi(Cfi::StartProc { is_simple: false });
        }
        let has_size = self.has_stack_sizes && !function.frame.is_dynamic;
        let start = (has_size || function.exceptions.is_some()).then(|| out.here("func_begin"));
        let table = function.exceptions.as_deref().zip(start);
        FrameWriter {
            function,
            table: table.map(|(exceptions, start)| TableWriter::begin(self, (function, exceptions), index, start, out)),
            directives: description.filter(|_| has_cfi).map_or(&[], |it| &it.directives),
            blocks_begun: 0,
            has_cfi,
            index,
            start: start.filter(|_| has_size),
            address_size: self.module.types.size(ir::Type::Ptr) as u8,
        }
    }
}

/// Writes one function's entries as its code goes by.
pub(super) struct FrameWriter<'a> {
    function: &'a Function,
    table: Option<TableWriter<'a>>,
    /// Those that are still to come.
    directives: &'a [((usize, usize), Cfi)],
    blocks_begun: usize,
    has_cfi: bool,
    index: Option<&'a dyn UnwindIndex>,
    /// For `.stack_sizes`.
    start: Option<Label>,
    address_size: u8,
}

impl FrameWriter<'_> {
    #[inline]
    pub(super) fn begin_block(&mut self, out: &mut Builder) {
        self.blocks_begun += 1;
        self.advance(0, out);
    }

    /// `insts` are part of the current block.
    #[inline]
    pub(super) fn after(&mut self, insts: &[Inst], out: &mut Builder) {
        if let Some(table) = &mut self.table {
            table.after(insts, out);
        }
        if self.directives.first().is_some_and(|((block, _), _)| *block < self.blocks_begun) {
            let block = &self.function.blocks[self.function.layout[self.blocks_begun - 1]];
            let at = block.insts.element_offset(&insts[0]).expect("it is in the current block");
            self.advance(at + insts.len(), out);
        }
    }

    #[inline]
    fn advance(&mut self, at: usize, out: &mut Builder) {
        while let [(place, directive), rest @ ..] = self.directives
            && *place <= (self.blocks_begun - 1, at)
        {
            out.cfi(directive.clone());
            self.directives = rest;
        }
    }

    /// May leave the function's section.
    pub(super) fn end(self, out: &mut Builder) {
        if self.has_cfi {
            out.cfi(Cfi::EndProc);
        }
        let &Section { group, is_comdat, .. } = out.current_section().expect("code is in a section");
        self.table.into_iter().for_each(|table| table.end(out));
        self.index.into_iter().for_each(|index| index.end(out));
        if let Some(start) = self.start {
            let linked_to = Some(self.function.symbol);
            out.section(Section { group, is_comdat, linked_to, ..Section::named(".stack_sizes") });
            out.data(self.address_size, Reference::to(start));
            out.leb128(false, (self.function.frame.deepest() as i64).into());
        }
    }
}
