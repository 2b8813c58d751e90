//! Debug information: from the IR's metadata to DWARF.
//!
//! A function's worker follows its code as it is emitted (`tracker`). It gives the assembler line directives, marks
//! where each scope starts and ends, and finds the variables in the frame. Afterwards one thread makes the entries of
//! `.debug_info` from those findings and from the nodes that they lead to (`entries`), and gimli encodes them.
//!
//! Every address is a symbol and no length of code is stored, so linker relaxation leaves all of it right.

#![allow(non_upper_case_globals, reason = "gimli spells its constants as the standard does")]

mod assembly;
mod attributes;
mod constants;
mod entries;
mod expression;
mod files;
mod functions;
mod places;
mod scopes;
mod sections;
mod tracker;
mod variables;

use std::sync::{Mutex, PoisonError};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(crate) use self::assembly::AssemblyLines;
use self::constants::Constants;
use self::entries::Entries;
use self::files::Files;
pub(crate) use self::places::source_note;
use self::tracker::Findings;
pub(crate) use self::tracker::Tracker;
use crate::ir::{Fields, GlobalId, Module, Node};
use crate::mc::{Builder, Dwarf, Machine, SymbolId};
use crate::support::diagnostic::{Diagnostic, Problem, Result, Span};

/// How deep scopes, inlined calls and types may lie inside one another. gimli's writer recurses that far.
const MOST_DEPTH: u32 = 2000;

fn too_deep(node: Node) -> Problem {
    Problem::error(node.span(), format!("this scope is inside itself, or inside more than {MOST_DEPTH} others"))
}

/// The debug information of one module. Threads share it.
pub(crate) struct DebugInfo<'a> {
    module: &'a Module<'a>,
    dwarf: &'static Dwarf,
    encoding: gimli::Encoding,
    symbol_of: fn(GlobalId) -> SymbolId,
    /// The compile units that ask for any information. There is at least one.
    units: IndexSet<Node, FxBuildHasher>,
    files: Files,
    constants: Constants,
    /// In the order in which the workers finish.
    findings: Mutex<Vec<(GlobalId, Findings)>>,
}

impl<'a> DebugInfo<'a> {
    /// `None` if there is nothing to describe.
    pub(crate) fn new(
        module: &'a Module<'a>,
        machine: Machine,
        symbol_of: fn(GlobalId) -> SymbolId,
    ) -> Result<Option<Self>> {
        let Some((name, list)) = module.debug.units else { return Ok(None) };
        let dropped = |why: &str| {
            module.warn(name, Diagnostic::warning("debug information is dropped").help(why));
            Ok(None)
        };
        let Some(dwarf) = machine.isa.dwarf() else { return dropped("this target has none; compile without -g") };
        if module.flags.number("Debug Info Version") != Some(3) {
            return dropped("it needs the module flag `Debug Info Version`, with the value 3");
        }
        let units = module.list(Some(list))?.map(|unit| module.fields_of(unit, "DICompileUnit"));
        let mut units = units.collect::<Result<Vec<_>>>()?;
        units.retain(|unit| unit.get("emissionKind").is_some_and(|kind| !matches!(kind, "NoDebug" | "0")));
        let Some(first) = units.first() else { return Ok(None) };

        let asked = module.flags.number("Dwarf Version").unwrap_or(4);
        let version = asked.clamp(4, 5) as u16;
        if asked != u64::from(version) {
            module.warn(name, Diagnostic::warning(format!("DWARF {version} is written instead of DWARF {asked}")));
        }
        let address_size = machine.address_size();
        Ok(Some(Self {
            module,
            dwarf,
            encoding: gimli::Encoding { address_size, format: gimli::Format::Dwarf32, version },
            symbol_of,
            files: Files::new(module, first.require("file")?, version)?,
            units: units.iter().map(|unit| unit.node).collect(),
            constants: Constants::new(),
            findings: Mutex::default(),
        }))
    }

    /// Numbers the source files. It goes before any function.
    pub(crate) fn declare_files(&self, out: &mut Builder) {
        self.files.declare(out);
    }

    /// Writes the sections, once every function has been emitted.
    pub(crate) fn write(&self, out: &mut Builder) -> Result<()> {
        let mut findings = std::mem::take(&mut *self.findings.lock().unwrap_or_else(PoisonError::into_inner));
        findings.sort_unstable_by_key(|&(function, _)| function);
        for file in self.files.nodes() {
            self.check_fields(
                &self.module.fields(file)?,
                &["filename", "directory", "checksumkind", "checksum", "source"],
            );
        }
        let unit = Entries::describe(self, findings.into_iter().map(|(_, findings)| findings).collect())?;
        let origin = self.units[0].span();
        out.set_origin(origin.start);
        sections::write(unit, self.dwarf, out)
            .map_err(|error| Problem::error(origin, format!("the debug information cannot be encoded: {error}")))
    }

    /// Warns, once for the module, that `what` has no effect on the output.
    fn ignore(&self, at: Span, what: impl std::fmt::Display) {
        self.module.warn(at, Diagnostic::warning(format!("the debug information leaves out {what}")));
    }

    fn ignore_word(&self, word: &str) {
        self.ignore(self.module.span_of(word), format_args!("`{word}`"));
    }

    /// Warns of each field that is not among `known`.
    fn check_fields(&self, fields: &Fields, known: &[&str]) {
        let unknown = fields.all.iter().filter(|(name, _)| !known.contains(name));
        unknown.for_each(|&(name, value)| self.ignore_field(fields, name, value));
    }

    fn ignore_field(&self, fields: &Fields, name: &str, value: &str) {
        self.ignore(self.module.span_of(value), format_args!("the field `{name}` of `!{}`", fields.kind));
    }
}
