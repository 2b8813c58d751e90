//! Turns finished machine functions, and the globals of the IR, into chunks of assembly text or of an object.

mod block_comments;
mod clusters;
mod data;
mod exceptions;
mod frames;
mod function;
mod inline_asm;
mod local_names;
mod sections;

use std::borrow::Cow;

use rustc_hash::FxHashSet;

pub(crate) use clusters::{Clusters, Place};
pub(crate) use local_names::{is_exported_local, local_symbol};
use sections::Sections;

use crate::debug::DebugInfo;
use crate::ir::{self, Global, GlobalId, LabelId, Linkage};
use crate::mc::{self, Binding, Builder, Chunk, SymbolId, Symbols};
use crate::support::diagnostic::{Problem, Result};
use crate::support::graph::Groups;
use crate::support::index::Idx;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) function_sections: bool,
    pub(crate) data_sections: bool,
    pub(crate) stack_size_section: bool,
    pub(crate) asm_verbose: bool,
    /// Addresses in constants are filled in when the program loads.
    pub(crate) position_independent: bool,
}

/// The symbols of a module, numbered as [`global_symbol`], [`label_symbol`] and [`local_symbol`] say.
pub(crate) fn symbols(module: &ir::Module, is_position_independent: bool) -> Result<Symbols> {
    let is_private = |global: &Global| global.linkage == Linkage::Private;
    let in_the_way = module.globals.iter().filter(|global| !is_private(global) && global.name.starts_with(".L"));
    let mut taken: FxHashSet<String> = in_the_way.map(|global| global.name.to_string()).collect();
    let mut private = |stem: &str| {
        let mut name = format!(".L{stem}");
        while !taken.insert(name.clone()) {
            name.push('_');
        }
        Cow::Owned(name)
    };
    let mut names: Vec<Cow<str>> = Vec::with_capacity(module.globals.len() + module.labels.len());
    names.extend(module.globals.iter().map(|g| if is_private(g) { private(&g.name) } else { Cow::Borrowed(&*g.name) }));
    names.extend(module.labels.ids().map(|label| private(&format!("address{}", label.0))));
    if module.globals.ids().any(|id| local_symbol(module, id, is_position_independent).is_some()) {
        names.extend(module.globals.iter().map(|global| private(&format!("{}$local", global.name))));
    }
    let symbols = Symbols::new(names.iter().map(|name| &**name));
    if symbols.count() == names.len() {
        return Ok(symbols);
    }
    // `@a` and `@"\01a"` are both the symbol `a`.
    let mut seen = FxHashSet::default();
    let (name, global) =
        names.iter().zip(module.globals.iter()).find(|(name, _)| !seen.insert(*name)).expect("one repeats");
    Err(Problem::error(global.span, format!("an earlier global is also the symbol `{name}`")))
}

pub(crate) fn global_symbol(global: GlobalId) -> SymbolId {
    SymbolId(global.0)
}

/// The symbol of a block whose address is taken.
pub(crate) fn label_symbol(module: &ir::Module, label: LabelId) -> SymbolId {
    SymbolId::new(module.globals.len() + label.index())
}

/// What the chunks of one module have in common. Threads share it.
pub(crate) struct Unit<'a> {
    module: &'a ir::Module<'a>,
    output: &'a mc::Module<'a>,
    symbols: &'a Symbols,
    sections: Sections<'a>,
    pub(crate) clusters: Clusters,
    is_position_independent: bool,
    readers: frames::Readers,
    has_stack_sizes: bool,
    has_block_comments: bool,
    /// For each function, its blocks whose address is taken.
    labels: Groups<LabelId>,
    pointees: exceptions::Pointees,
    debug: Option<DebugInfo<'a>>,
}

impl<'a> Unit<'a> {
    pub(crate) fn new(
        module: &'a ir::Module<'a>,
        output: &'a mc::Module<'a>,
        symbols: &'a Symbols,
        options: Options,
        debug: Option<DebugInfo<'a>>,
    ) -> Self {
        let labels = module.labels.iter().zip(0..).map(|(label, id)| (label.function.index(), LabelId(id)));
        let labels = Groups::new(module.globals.len(), labels);
        let sections = Sections::new(module, symbols, options);
        let (readers, has_stack_sizes) = (frames::Readers::of(module), options.stack_size_section);
        Self {
            module,
            output,
            symbols,
            clusters: Clusters::new(module, &sections, options.position_independent),
            sections,
            readers,
            has_stack_sizes,
            has_block_comments: options.asm_verbose,
            is_position_independent: options.position_independent,
            labels,
            pointees: Default::default(),
            debug,
        }
    }

    /// The chunks of debug information: one goes before the functions and one after. Ask once those are emitted.
    pub(crate) fn debug_chunks(&self) -> Result<[Chunk; 2]> {
        let Some(debug) = &self.debug else { return Ok(Default::default()) };
        let (mut files, mut sections) = (self.output.chunk(0), self.output.chunk(0));
        debug.declare_files(&mut files);
        debug.write(&mut sections)?;
        Ok([files.finish(), sections.finish()])
    }

    /// The global that `symbol` is the own or the local name of.
    pub(crate) fn global_named(&self, symbol: SymbolId) -> Option<&'a Global<'a>> {
        let globals = &self.module.globals;
        globals.get(symbol.index()).or_else(|| {
            let index = symbol.index().checked_sub(globals.len() + self.module.labels.len())?;
            globals.get(index).filter(|_| self.local_symbol(GlobalId::new(index)).is_some())
        })
    }

    fn local_symbol(&self, id: GlobalId) -> Option<SymbolId> {
        local_symbol(self.module, id, self.is_position_independent)
    }
}

/// Says who else may see a global.
fn declare(out: &mut Builder, symbol: SymbolId, global: &Global) {
    match global.visibility {
        ir::Visibility::Default => {}
        ir::Visibility::Hidden => out.visibility(symbol, mc::Visibility::Hidden),
        ir::Visibility::Protected => out.visibility(symbol, mc::Visibility::Protected),
    }
    match global.linkage {
        Linkage::External | Linkage::Appending if global.is_definition() => out.binding(symbol, Binding::Global),
        Linkage::Weak | Linkage::LinkOnce | Linkage::ExternWeak => out.binding(symbol, Binding::Weak),
        _ => {}
    }
}
