//! Second, private names for the globals that a shared library exports but promises not to have replaced.
//!
//! A linker takes any exported symbol to be replaceable, and so refuses code that computes its address directly. It
//! has no such doubt about a private symbol at the same place.

use crate::ir::{Global, GlobalId, GlobalKind, Linkage, Module, Visibility};
use crate::mc::SymbolId;
use crate::support::index::Idx;

/// Whether `global` is such a definition. A comdat's sections may be dropped, with any private name inside them.
pub(crate) fn is_exported_local(module: &Module, global: &Global, is_position_independent: bool) -> bool {
    is_position_independent
        && module.flags.pie_level == 0
        && global.dso_local
        && (global.linkage, global.visibility) == (Linkage::External, Visibility::Default)
        && global.is_definition()
        && global.thread_local.is_none()
        && !global.comdat.as_ref().is_some_and(|comdat| comdat.deduplicate)
}

/// The private name of a function or variable that needs one. These are numbered after the globals and the labels.
pub(crate) fn local_symbol(module: &Module, id: GlobalId, is_position_independent: bool) -> Option<SymbolId> {
    let global = &module.globals[id];
    (is_exported_local(module, global, is_position_independent) && !matches!(global.kind, GlobalKind::Alias { .. }))
        .then(|| SymbolId::new(module.globals.len() + module.labels.len() + id.index()))
}
