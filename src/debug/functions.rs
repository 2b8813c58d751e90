//! The entries for code: functions, inlined calls and blocks, with their variables.
//!
//! A subprogram that has one copy is described by its own entry. If it is inlined, that entry is abstract, and each
//! copy has entries that refer to it and to its children.

use gimli::constants::*;
use gimli::write::{AttributeValue, Range, RangeList};
use rustc_hash::FxHashMap;

use super::entries::{Entries, Entry};
use super::scopes::{Scope, ScopeId};
use super::sections::address;
use super::tracker::Findings;
use crate::ir::Node;
use crate::mc::SymbolId;
use crate::support::diagnostic::Result;
use crate::support::index::IndexVec;

impl Entries<'_> {
    pub(super) fn describe_functions(&mut self, functions: Vec<Findings>) -> Result<()> {
        self.collect_locals(&functions)?;
        let mut is_single = FxHashMap::default();
        for scope in functions.iter().flat_map(|function| function.scopes.iter()).filter(|it| !it.ranges.is_empty()) {
            is_single.entry(scope.node).and_modify(|it| *it = false).or_insert(scope.depth == 0);
        }
        self.concrete = is_single.into_iter().filter_map(|(node, is_single)| is_single.then_some(node)).collect();

        let code: Vec<_> = functions.iter().map(|function| function.scopes[ScopeId::FUNCTION].ranges[0]).collect();
        if !code.is_empty() {
            self.set_range_list(self.root, &code);
        }
        functions.into_iter().try_for_each(|function| self.describe_function(function))
    }

    fn collect_locals(&mut self, functions: &[Findings]) -> Result<()> {
        let module = self.info.module;
        let mut all: Vec<(Node, Node)> =
            functions.iter().flat_map(|function| &function.locals).map(|(&local, &scope)| (local, scope)).collect();
        all.sort_unstable();
        all.dedup();
        let mut ordered = Vec::with_capacity(all.len());
        for (local, scope) in all {
            let fields = module.fields(local)?;
            let (argument, line): (u32, u32) =
                (module.numeric_field(&fields, "arg")?, module.numeric_field(&fields, "line")?);
            ordered.push((scope, argument.wrapping_sub(1), line, local));
        }
        ordered.sort_unstable();
        for locals in ordered.chunk_by(|first, second| first.0 == second.0) {
            self.locals.insert(locals[0].0, locals.iter().map(|local| local.3).collect());
        }
        Ok(())
    }

    fn describe_function(&mut self, Findings { scopes, mut locations, .. }: Findings) -> Result<()> {
        // Each scope's entry, and whether that is a copy of an abstract one.
        let mut entries = IndexVec::<ScopeId, Option<(Entry, bool)>>::filled(None, scopes.len());
        for (id, scope) in scopes.entries().filter(|(_, scope)| !scope.ranges.is_empty()) {
            let outermost = (self.root, !self.concrete.contains(&scope.node));
            let (parent, is_in_copy) = entries[scope.parent].unwrap_or(outermost);
            let is_copy = is_in_copy || scope.call.is_some();
            let Some(mut entry) = self.entry(scope.node)? else { continue };
            if is_copy {
                entry = self.add_copy(parent, entry, scope.call.map(|_| DW_TAG_inlined_subroutine), scope.node)?;
            }
            entries[id] = Some((entry, is_copy));
            self.describe_code(entry, scope);

            for local in self.locals.get(&scope.node).cloned().unwrap_or_default() {
                let Some(mut variable) = self.entry(local)? else { continue };
                if is_copy && matches!(self.tag_of(variable), DW_TAG_formal_parameter | DW_TAG_variable) {
                    variable = self.add_copy(entry, variable, None, local)?;
                }
                if let Some(location) = locations.remove(&(id, local)) {
                    self.set(variable, DW_AT_location, AttributeValue::Exprloc(location));
                }
            }
        }
        Ok(())
    }

    fn add_copy(&mut self, parent: Entry, original: Entry, tag: Option<DwTag>, node: Node) -> Result<Entry> {
        let copy = self.add(parent, tag.unwrap_or(self.tag_of(original)), node)?;
        self.set(copy, DW_AT_abstract_origin, AttributeValue::UnitRef(original.id));
        Ok(copy)
    }

    fn describe_code(&mut self, entry: Entry, scope: &Scope) {
        if let [[start, end]] = scope.ranges[..] {
            self.set(entry, DW_AT_low_pc, AttributeValue::Address(address(start)));
            self.set(entry, DW_AT_high_pc, AttributeValue::Address(address(end)));
        } else {
            self.set_range_list(entry, &scope.ranges);
        }
        if let Some(call) = scope.call {
            let numbers =
                [(DW_AT_call_file, call.file), (DW_AT_call_line, call.line), (DW_AT_call_column, call.column)];
            numbers.into_iter().for_each(|(name, number)| self.set(entry, name, AttributeValue::Udata(number.into())));
        }
    }

    fn set_range_list(&mut self, entry: Entry, ranges: &[[SymbolId; 2]]) {
        let ranges = ranges.iter().map(|&[start, end]| Range::StartEnd { begin: address(start), end: address(end) });
        let list = self.dwarf.unit.ranges.add(RangeList(ranges.collect()));
        self.set(entry, DW_AT_ranges, AttributeValue::RangeListRef(list));
    }
}
