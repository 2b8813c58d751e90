//! The table that a personality routine reads to find a function's landing pads: its language-specific data area.
//!
//! It has a header, the call sites, the actions, the types and the filters, in that order. A routine looks a return
//! address up among the call sites, and ends the program if it is not there. So they cover every call, and each runs
//! from the end of the one before to the end of the last of a run of calls that have one handler.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use gimli::constants::*;

use super::Unit;
use crate::hooks::UnwindIndex;
use crate::ir::{self, GlobalId, Linkage};
use crate::mc::{
    Binding, Builder, Cfi, Chunk, EncodedPointer, Expr, Label, Reference, Section, SymbolId, SymbolKind, Visibility,
    leb128,
};
use crate::mir::{Exceptions, Function, Handler, Inst, Test, generic};
use crate::support::index::Idx;

/// The table is read-only, so it holds distances, and reaches what may be in another library through a pointer.
const RELATIVE: DwEhPe = DwEhPe(DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0);
const INDIRECT: DwEhPe = DwEhPe(DW_EH_PE_indirect.0 | RELATIVE.0);
const TYPE_SIZE: u8 = 4;

/// The globals that some table reaches through a pointer. Threads add to them as they emit functions.
#[derive(Default)]
pub(super) struct Pointees(Mutex<BTreeSet<GlobalId>>);

impl Unit<'_> {
    /// The symbol of the pointer to a global. Objects share the one to a global that they share.
    fn pointer_to(&self, symbol: SymbolId) -> SymbolId {
        let id = GlobalId(symbol.0);
        self.pointees.0.lock().unwrap_or_else(PoisonError::into_inner).insert(id);
        let prefix = if self.is_shared(id) { "" } else { ".L" };
        self.symbols.intern(&format!("{prefix}DW.ref.{}", self.symbols.name(symbol)))
    }

    fn is_shared(&self, id: GlobalId) -> bool {
        !matches!(self.module.globals[id].linkage, Linkage::Internal | Linkage::Private)
    }

    /// The pointers that the tables use. Ask once the functions are emitted.
    pub(crate) fn exception_pointers(&self) -> Chunk {
        let pointees = self.pointees.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let (mut out, size) = (self.output.chunk(0), self.module.types.size(ir::Type::Ptr));
        for id in pointees {
            let (global, pointer) = (super::global_symbol(id), self.pointer_to(super::global_symbol(id)));
            if self.is_shared(id) {
                let section = Section::named(format!(".data.{}", self.symbols.name(pointer)));
                out.section(Section { group: Some(pointer), is_comdat: true, ..section });
                out.visibility(pointer, Visibility::Hidden);
                out.binding(pointer, Binding::Weak);
                out.kind(pointer, SymbolKind::Object);
                out.size(pointer, size as i64);
            } else {
                out.section(Section::named(".data"));
            }
            out.align(size);
            out.define(pointer);
            out.data(size as u8, Reference::to(global));
        }
        out.finish()
    }
}

/// Whether an exception may come out of `inst` while the function has its frame.
fn may_throw(inst: &Inst) -> bool {
    inst.calls() || inst.opcode == generic::INLINE_ASM
}

/// Marks one function's call sites as its code goes by, and then writes its table.
pub(super) struct TableWriter<'a> {
    unit: &'a Unit<'a>,
    function: &'a Function,
    exceptions: &'a Exceptions,
    /// The table is a part of the function's entry there.
    index: Option<&'a dyn UnwindIndex>,
    label: Label,
    start: Label,
    /// Of the calls that are still to come, the last first.
    handlers: Vec<Option<Handler>>,
    /// Where each call site ends.
    sites: Vec<(Label, Option<Handler>)>,
}

impl<'a> TableWriter<'a> {
    /// `start` is the function's first byte, and its frame has been begun.
    pub(super) fn begin(
        unit: &'a Unit<'a>,
        (function, exceptions): (&'a Function, &'a Exceptions),
        index: Option<&'a dyn UnwindIndex>,
        start: Label,
        out: &mut Builder,
    ) -> Self {
        let label = out.temporary("exception");
        if index.is_none() {
            let target = unit.pointer_to(exceptions.personality).into();
            out.cfi(Cfi::Personality(Some(EncodedPointer { encoding: INDIRECT, target })));
            out.cfi(Cfi::Lsda(Some(EncodedPointer { encoding: RELATIVE, target: label.into() })));
        }
        let insts = (0..function.layout.len()).flat_map(|position| function.code(position));
        let handlers = insts.filter(|inst| may_throw(inst)).map(Inst::handler).rev().collect();
        Self { unit, function, exceptions, index, label, start, handlers, sites: Vec::new() }
    }

    pub(super) fn after(&mut self, insts: &[Inst], out: &mut Builder) {
        for _ in insts.iter().filter(|inst| may_throw(inst)) {
            let handler = self.handlers.pop().expect("each call is listed");
            if self.handlers.last() != Some(&handler) {
                self.sites.push((out.here("call_end"), handler));
            }
        }
    }

    /// Leaves the function's section.
    pub(super) fn end(self, out: &mut Builder) {
        let Exceptions { personality, types, filters, .. } = self.exceptions;
        let symbol = self.function.symbol;
        match self.index {
            Some(index) => index.begin_table(*personality, out),
            None => out.section(self.unit.sections.exception_table(GlobalId(symbol.0), symbol)),
        }
        out.define(self.label);
        let (actions, offsets) = self.actions();
        let sites: Vec<_> =
            self.sites.iter().map(|&(end, handler)| (end, handler, self.first_action(handler, &offsets))).collect();
        // Where the linker shortens code, not every tool takes a distance in a number of variable length. So the call
        // sites have a fixed size, and the sizes in the header are worked out here.
        let is_fixed = out.machine().isa.elf().is_some_and(|elf| elf.relaxation.is_some());
        let sites_size = is_fixed.then(|| sites.iter().map(|site| 12 + leb128::size(site.2, false)).sum::<u64>());
        let types_size = u64::from(TYPE_SIZE) * types.len() as u64;
        let rest_size = |sites: u64| 1 + leb128::size(sites as i64, false) + sites + actions.len() as u64 + types_size;

        // Landing pads count from the start of the function.
        write_encoding(DW_EH_PE_omit, out);
        let has_types = !types.is_empty() || !filters.is_empty();
        write_encoding(
            match self.index {
                _ if !has_types => DW_EH_PE_omit,
                Some(_) => DW_EH_PE_absptr,
                None => INDIRECT,
            },
            out,
        );
        let types_end = has_types.then(|| write_size("types_end", sites_size.map(rest_size), out));

        write_encoding(if is_fixed { DW_EH_PE_udata4 } else { DW_EH_PE_uleb128 }, out);
        let (sites_end, mut previous) = (write_size("sites_end", sites_size, out), self.start);
        for (end, handler, action) in sites {
            let pad = handler.map_or(0.into(), |handler| Expr::difference(Label(handler.pad.0), self.start));
            for field in [Expr::difference(previous, self.start), Expr::difference(end, previous), pad] {
                if is_fixed { out.data(4, field) } else { out.leb128(false, field) }
            }
            out.leb128(false, action.into());
            previous = end;
        }
        out.define(sites_end);
        out.bytes(&actions);
        if let Some(end) = types_end {
            // Only the routines that go with an index read whole words.
            if self.index.is_some() {
                out.align(TYPE_SIZE.into());
            }
            types.iter().rev().for_each(|&ty| self.write_type(ty, out));
            out.define(end);
            for &number in filters.iter().flat_map(|filter| filter.iter().chain(&[0])) {
                match self.index {
                    Some(_) => self.write_type(number.checked_sub(1).and_then(|at| types[at as usize]), out),
                    None => out.leb128(false, i64::from(number).into()),
                }
            }
        }
    }

    /// One more than the offset of a handler's action, or 0 if there is at most a clean-up to do.
    fn first_action(&self, handler: Option<Handler>, offsets: &[i64]) -> i64 {
        let action = handler.map(|handler| handler.action.index());
        let action = action.filter(|&action| self.exceptions.actions[action] != (Test::Cleanup, None));
        action.map_or(0, |action| offsets[action] + 1)
    }

    /// The bytes of the actions, and where each starts. An action is a selector, and the distance to the next.
    fn actions(&self) -> (Vec<u8>, Vec<i64>) {
        let Exceptions { filters, actions, .. } = self.exceptions;
        // That of a filter tells where it starts: in bytes, or under an index in entries.
        let size = |&number: &u32| if self.index.is_some() { 1 } else { leb128::size(number.into(), false) as i64 };
        let advance = |selector: &mut i64, filter: &Vec<u32>| {
            let next = *selector - filter.iter().map(size).sum::<i64>() - 1;
            Some(std::mem::replace(selector, next))
        };
        let filter_selectors: Vec<i64> = filters.iter().scan(-1, advance).collect();

        let (mut bytes, mut offsets) = (Vec::new(), Vec::<i64>::new());
        let write = |bytes: &mut Vec<u8>, number| leb128::write_padded(bytes, number, true, leb128::size(number, true));
        let only_cleans_up = actions.iter().all(|action| action.0 == Test::Cleanup);
        for &(test, next) in actions.iter().filter(|_| !only_cleans_up) {
            offsets.push(bytes.len() as i64);
            let selector = match test {
                Test::Cleanup => 0,
                Test::Catch(number) => number.into(),
                Test::Filter(filter) => filter_selectors[filter as usize],
            };
            write(&mut bytes, selector);
            let distance = next.map_or(0, |next| offsets[next.index()] - bytes.len() as i64);
            write(&mut bytes, distance);
        }
        (bytes, offsets)
    }

    fn write_type(&self, ty: Option<SymbolId>, out: &mut Builder) {
        let value = match (ty, self.index) {
            (None, _) => 0.into(),
            (Some(ty), Some(index)) => index.type_reference(ty).into(),
            (Some(ty), None) => Expr::difference(self.unit.pointer_to(ty), out.here("type")),
        };
        out.data(TYPE_SIZE, value);
    }
}

fn write_encoding(encoding: DwEhPe, out: &mut Builder) {
    out.data(1, i64::from(encoding.0));
}

/// Writes the size of what follows, up to the label that it returns.
fn write_size(stem: &'static str, known: Option<u64>, out: &mut Builder) -> Label {
    let (start, end) = (out.temporary("after_size"), out.temporary(stem));
    out.leb128(false, known.map_or(Expr::difference(end, start), |size| (size as i64).into()));
    out.define(start);
    end
}
