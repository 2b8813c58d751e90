//! The passes over whole functions, variables, types and settings.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Choice;
use super::annotations::{DEFINITION_ONLY, is_among};
use super::module::{Function, Item, Module};
use super::text::{
    after, attachment_kind, before, drop_phrases, has_token, inside, list, pieces, replace, rewrite, tokens,
};
use super::values::zero;

impl Item {
    fn is_numbered_metadata(&self) -> bool {
        self.name().strip_prefix('!').is_some_and(|name| name.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// The target, the file's name, module assembly and named metadata, to which nothing can refer.
    fn is_setting(&self) -> bool {
        !self.name().starts_with(['@', '%', '$', '#']) && !self.is_numbered_metadata()
    }
}

/// For each item, whether it is one of the roots or they lead to it.
fn reachable(module: &Module, mut is_root: impl FnMut(&Item) -> bool) -> Vec<bool> {
    let items = &module.items;
    let named = items.iter().enumerate().filter(|(_, item)| !item.is_setting());
    let by_name = FxHashMap::from_iter(named.map(|(index, item)| (item.name(), index)));
    let mut is_reached = Vec::from_iter(items.iter().map(|item| item.is_setting() || is_root(item)));
    let mut pending = Vec::from_iter((0..items.len()).filter(|&index| is_reached[index]));
    while let Some(item) = pending.pop().map(|index| &items[index]) {
        // A bare `comdat` means the one that is named after the global.
        let own_comdat = format!("${}", &item.name()[1..]);
        for token in item.texts().into_iter().flat_map(tokens) {
            let used = by_name.get(if token == "comdat" { &*own_comdat } else { token });
            pending.extend(used.filter(|&&index| !std::mem::replace(&mut is_reached[index], true)));
        }
    }
    is_reached
}

fn keep(module: &mut Module, flags: Vec<bool>) {
    let mut flags = flags.into_iter();
    module.items.retain(|_| flags.next() == Some(true));
}

/// Removes the nodes that nothing leads to. There can be far too many to ask about.
pub(super) fn sweep_metadata(module: &mut Module) {
    if module.items.iter().any(Item::is_numbered_metadata) {
        keep(module, reachable(module, |item| !item.is_numbered_metadata()));
    }
}

/// Removes the declarations, variables, types, comdats and groups of attributes that no body needs.
pub(super) fn unused(module: &mut Module, choice: &mut Choice) {
    let is_needed = reachable(module, |item| matches!(item, Item::Function(function) if !function.blocks.is_empty()));
    let spare =
        module.items.iter().zip(is_needed).filter(|(item, is_needed)| !is_needed && !item.is_numbered_metadata());
    let chosen = FxHashSet::from_iter(spare.filter(|_| choice.take()).map(|(item, _)| item.name()));
    let flags = reachable(module, |item| !item.is_numbered_metadata() && !chosen.contains(item.name()));
    keep(module, flags);
}

/// Turns a definition into a declaration.
pub(super) fn bodies(module: &mut Module, choice: &mut Choice) {
    let mut is_for_body = |phrase: &str| is_among(phrase, DEFINITION_ONLY) || attachment_kind(phrase).is_some();
    let mut emptied = FxHashSet::default();
    for function in module.functions_mut().filter(|function| !function.blocks.is_empty() && choice.take()) {
        function.blocks.clear();
        function.params.iter_mut().for_each(|param| param.name.clear());
        function.head = drop_phrases(&function.head, &mut is_for_body);
        function.tail = drop_phrases(&function.tail, &mut is_for_body);
        emptied.insert(function.name.clone());
    }
    // An alias needs a definition, so its users get the function itself.
    let mut aliases = FxHashMap::default();
    module.items.retain(|item| {
        let Item::Line(line) = item else { return true };
        let target = has_token(line, "alias").then(|| tokens(line).find(|token| emptied.contains(*token))).flatten();
        aliases.extend(target.map(|target| (item.name().to_owned(), target.to_owned())));
        target.is_none()
    });
    if !aliases.is_empty() {
        module.edit_texts(|text| rewrite(text, |token| aliases.get(token)));
    }
}

/// Makes a variable all zeros. LLVM's own variables, such as `@llvm.used`, must hold real addresses.
pub(super) fn initializers(module: &mut Module, choice: &mut Choice) {
    for line in module.lines_mut().filter(|line| line.starts_with('@') && !line.starts_with("@llvm.")) {
        let definition = list(line)[0];
        let ty = pieces(definition).skip_while(|piece| !matches!(*piece, "global" | "constant")).nth(1);
        if let Some(ty) = ty
            && let value = after(definition, ty).trim_start_matches('*').trim()
            && !["", zero(ty), "zeroinitializer"].contains(&value)
            && choice.take()
        {
            *line = replace(line, value, zero(ty));
        }
    }
}

/// Writes `null` for a global wherever instructions use it, other than to call it.
pub(super) fn addresses(module: &mut Module, choice: &mut Choice) {
    let mut chosen = FxHashMap::default();
    let values = module.functions_mut().flat_map(Function::values_mut);
    for value in values.filter(|value| !value.text.contains("@llvm.threadlocal.address")) {
        value.text = rewrite(&value.text, |token| {
            let is_address = token.starts_with('@') && !after(&value.text, token).trim_start().starts_with('(');
            (is_address && *chosen.entry(token.to_owned()).or_insert_with(|| choice.take())).then_some("null")
        });
    }
}

/// Debug information is invalid without its list of units and its module flags, so these go only with the rest of it.
pub(super) fn settings(module: &mut Module, choice: &mut Choice) {
    let has_debug_information = module.items.iter().any(|item| item.name() == "!llvm.dbg.cu");
    let is_needed = |item: &Item| has_debug_information && matches!(item.name(), "!llvm.dbg.cu" | "!llvm.module.flags");
    module.items.retain(|item| !(item.is_setting() && !is_needed(item) && choice.take()));
}

/// Makes a byte of each field that names another type, so that the other can go.
pub(super) fn fields(module: &mut Module, choice: &mut Choice) {
    for line in module.lines_mut().filter(|line| line.starts_with('%')) {
        let open = tokens(line).find(|&token| token == "{");
        let Some(braces) = open.and_then(|open| pieces(&line[before(line, open).len()..]).next()) else { continue };
        let simplify = |field| if str::contains(field, '%') && choice.take() { "i8" } else { field };
        let fields = Vec::from_iter(list(inside(braces)).into_iter().map(simplify));
        if fields != list(inside(braces)) {
            *line = replace(line, braces, &format!("{{ {} }}", fields.join(", ")));
        }
    }
}
