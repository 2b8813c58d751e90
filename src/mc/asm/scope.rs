//! What earlier statements have defined.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Mistake;
use super::macros::Macro;
use crate::mc::expr::Environment;
use crate::mc::output::Filler;
use crate::mc::section::Identity;
use crate::mc::{Anchor, Builder, Expr, Features, Label, Section, SymbolId, SymbolKind};
use crate::support::diagnostic::{Problem, Severity};

/// The stem of the labels that the assembler makes.
const STEM: &str = "tmp";

/// The macros, constants and names of registers in a module's top-level assembly.
#[derive(Clone, Default)]
pub(in crate::mc) struct Prelude {
    pub(super) macros: FxHashMap<String, Arc<Macro>>,
    equations: FxHashMap<SymbolId, Equation>,
    /// The register that each name from `.req` stands for, both in lower case.
    pub(super) register_names: FxHashMap<String, String>,
    /// `.altmacro` is in force.
    pub(super) has_alternate_macros: bool,
}

#[derive(Clone)]
struct Equation {
    /// What the symbol itself means in the output.
    value: Expr,
    /// What it has been set to since, which replaces it wherever it is used.
    latest: Option<Expr>,
}

impl Equation {
    fn current(&self) -> &Expr {
        self.latest.as_ref().unwrap_or(&self.value)
    }
}

#[derive(Default)]
pub(in crate::mc) struct Scope {
    pub(super) known: Prelude,
    /// The symbols that an expression has named without knowing their value.
    referred_to: FxHashSet<SymbolId>,
    /// The symbols whose latest value the output has not heard of, and where each got it.
    reassigned: IndexMap<SymbolId, u32, FxBuildHasher>,
    /// The builder's position at each label.
    places: FxHashMap<Anchor, (u32, u64)>,
    /// The label of `.`, while the position is the same.
    dot: Option<((u32, u64), Label)>,
    /// What `1b` and the like mean.
    previous: FxHashMap<u64, Label>,
    /// What `1f` and the like will mean, and where each was first used.
    pub(super) awaited: IndexMap<u64, (Label, u32), FxBuildHasher>,
    pub(super) declared_sections: FxHashMap<Identity, Section>,
    pub(super) previous_section: Option<Section>,
    /// For each `.pushsection`, the section and the one before it.
    pub(super) saved_sections: Vec<(Section, Option<Section>)>,
    pub(super) saved_features: Vec<Features>,
    /// One for each subsection.
    pools: IndexMap<(Identity, u32), Pool, FxBuildHasher>,
    /// How many macros have been expanded, for `\@`.
    pub(super) expansions: u64,
    /// How many names `LOCAL` has made.
    pub(super) locals: u64,
    /// The bytes of text that macros and repetitions have produced.
    pub(super) expanded_bytes: u64,
    /// The bytes that `.incbin` and `.fill` have produced.
    pub(super) data_bytes: u64,
    /// The kind that the next named label gets.
    pub(super) next_kind: Option<SymbolKind>,
    pub(super) has_dropped_frame_directive: bool,
    /// The warnings and notes about the current statement.
    pub(super) remarks: Vec<(Severity, Mistake)>,
    pub(in crate::mc) warnings: Vec<Problem>,
}

struct Pool {
    section: Section,
    /// The label of each size and value, and where it was first asked for.
    literals: IndexMap<(u8, Expr), (Label, u32), FxBuildHasher>,
}

impl Environment for Scope {
    fn definition(&self, anchor: Anchor) -> Option<&Expr> {
        let Anchor::Symbol(symbol) = anchor else { return None };
        self.known.equations.get(&symbol).map(|equation| &equation.value)
    }

    fn distance(&self, to: Anchor, from: Anchor) -> Option<i64> {
        let (end, start) = (self.places.get(&to)?, self.places.get(&from)?);
        (end.0 == start.0).then(|| end.1.wrapping_sub(start.1) as i64)
    }
}

impl Scope {
    pub(super) fn after(prelude: Option<&Prelude>) -> Self {
        Self { known: prelude.cloned().unwrap_or_default(), ..Self::default() }
    }

    /// Other equations may hold labels, which mean nothing in another chunk.
    pub(super) fn prelude(&self) -> Prelude {
        let mut prelude = self.known.clone();
        prelude.equations.retain(|_, equation| {
            equation.value = equation.current().clone();
            matches!(equation.value, Expr::Number(_))
        });
        prelude
    }

    pub(super) fn is_defined(&self, symbol: SymbolId) -> bool {
        self.is_label(symbol) || self.known.equations.contains_key(&symbol)
    }

    pub(super) fn is_label(&self, symbol: SymbolId) -> bool {
        self.places.contains_key(&symbol.into())
    }

    pub(super) fn define(&mut self, out: &mut Builder, anchor: Anchor) {
        out.define(anchor);
        self.places.insert(anchor, out.position());
    }

    /// A reference to a symbol always means its first value, since later values replace it where it is used. So the
    /// output hears of a later value only in `finish`, unless nothing has referred to the symbol.
    pub(super) fn set(&mut self, out: &mut Builder, symbol: SymbolId, value: Expr) {
        let is_constant = |value: &Expr| matches!(value, Expr::Number(_));
        let may_replace = is_constant(&value) && !self.referred_to.contains(&symbol);
        match self.known.equations.get_mut(&symbol) {
            Some(earlier) if *earlier.current() == value => {}
            Some(earlier) if !(may_replace && is_constant(&earlier.value)) => {
                earlier.latest = Some(value);
                self.reassigned.insert(symbol, out.origin());
            }
            _ => {
                out.set(symbol, value.clone());
                let latest = is_constant(&value).then(|| value.clone());
                self.known.equations.insert(symbol, Equation { value, latest });
            }
        }
    }

    /// What `symbol` is set to now.
    pub(super) fn equation(&self, symbol: SymbolId) -> Option<&Expr> {
        self.known.equations.get(&symbol).map(Equation::current)
    }

    /// Notes a use of `symbol` in an expression, and returns what replaces it there.
    pub(super) fn mention(&mut self, symbol: SymbolId) -> Option<&Expr> {
        let latest = self.known.equations.get(&symbol).and_then(|equation| equation.latest.as_ref());
        if latest.is_none() {
            self.referred_to.insert(symbol);
        }
        latest
    }

    pub(super) fn here(&mut self, out: &mut Builder) -> Label {
        if let Some((_, label)) = self.dot.filter(|dot| dot.0 == out.position()) {
            return label;
        }
        let label = out.temporary(STEM);
        self.define(out, label.into());
        self.dot = Some((out.position(), label));
        label
    }

    pub(super) fn last_numbered(&self, number: u64) -> Option<Label> {
        self.previous.get(&number).copied()
    }

    pub(super) fn next_numbered(&mut self, out: &mut Builder, number: u64) -> Label {
        self.awaited.entry(number).or_insert_with(|| (out.temporary(STEM), out.origin())).0
    }

    pub(super) fn define_numbered(&mut self, out: &mut Builder, number: u64) {
        let label = self.awaited.swap_remove(&number).map_or_else(|| out.temporary(STEM), |awaited| awaited.0);
        self.define(out, label.into());
        self.previous.insert(number, label);
    }

    pub(super) fn literal(&mut self, out: &mut Builder, size: u8, value: Expr) -> Label {
        let section = out.current_section().expect("assembly is always in a section").clone();
        let pool =
            self.pools.entry(Pool::key(&section)).or_insert_with(|| Pool { section, literals: IndexMap::default() });
        pool.literals.entry((size, value)).or_insert_with(|| (out.temporary(STEM), out.origin())).0
    }

    /// Emits the literals that the current section's code has asked for.
    pub(in crate::mc) fn flush_pool(&mut self, out: &mut Builder) {
        if let Some(pool) = out.current_section().and_then(|section| self.pools.get_mut(&Pool::key(section))) {
            pool.flush(out);
        }
    }

    /// Emits what has waited for the end: literals, and the last value of each symbol that has had several.
    pub(in crate::mc) fn finish(&mut self, out: &mut Builder) {
        for pool in self.pools.values_mut().filter(|pool| !pool.literals.is_empty()) {
            out.section(pool.section.clone());
            pool.flush(out);
        }
        let last = |(symbol, origin)| (symbol, self.known.equations[&symbol].current().clone(), origin);
        out.reassign(self.reassigned.drain(..).map(last).collect());
    }
}

impl Pool {
    fn key(section: &Section) -> (Identity, u32) {
        (section.identity(), section.subsection)
    }

    fn flush(&mut self, out: &mut Builder) {
        for ((size, value), (label, origin)) in self.literals.drain(..) {
            out.set_origin(origin);
            out.align_with(size.into(), Some(Filler::ZEROS), None);
            out.define(label);
            out.data(size, value);
        }
    }
}
