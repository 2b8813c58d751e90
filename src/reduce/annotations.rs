//! The passes over attributes, flags and metadata.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Choice;
use super::module::{Item, Module};
use super::text::{attachment_kind, drop_phrases, first_token, has_token, inside, list, pieces, replace, tokens};

pub(super) const DEFINITION_ONLY: &str =
    "private internal available_externally linkonce linkonce_odr weak weak_odr comdat personality";

/// The words outside groups of attributes that valid IR can always do without.
const OPTIONAL: &str = "private internal linkonce linkonce_odr weak weak_odr dso_local hidden protected unnamed_addr \
    local_unnamed_addr comdat section fastcc tail notail volatile nsw nuw nusw inbounds exact disjoint nneg samesign \
    fast nnan ninf nsz arcp contract afn reassoc align allocalign allocptr captures dead_on_return dead_on_unwind \
    dereferenceable dereferenceable_or_null initializes inreg noalias nocapture nofpclass nofree nonnull noundef range \
    readnone readonly returned signext writable writeonly zeroext minsize noinline nounwind optnone optsize uwtable";

/// The first of each pair must stay for as long as the second is in the module.
const NEEDED_BY: [(&str, &str); 6] = [
    ("noinline", "optnone"),
    ("unnamed_addr", "jumptable"),
    ("\"sign-return-address\"", "\"sign-return-address-key\""),
    ("\"alloc-family\"", "\"alloc-variant-zeroed\""),
    ("allockind", "\"alloc-variant-zeroed\""),
    ("\"modular-format\"", "\"modular-format\""),
];

/// The attachments that are part of debug information, or can lead to it.
const DEBUG_KINDS: &str = "!dbg !DIAssignID !heapallocsite !llvm.loop";

/// The fields of debug information that hold a list, and may be left out.
const LIST_FIELDS: &str = "enums retainedTypes globals imports macros retainedNodes templateParams elements";

/// Whether the first word of `phrase` is one of `words`.
pub(super) fn is_among(phrase: &str, words: &str) -> bool {
    let word = first_token(phrase.trim_start_matches(','));
    words.split(' ').any(|other| other == word)
}

/// Removes the debug records, and the attachments and named nodes that `drops` picks by name.
fn strip_metadata(module: &mut Module, drops: impl Fn(&str) -> bool) {
    let is_named = |name: &str| name.starts_with('!') && !name[1..].starts_with(|c: char| c.is_ascii_digit());
    module.items.retain(|item| !(is_named(item.name()) && drops(item.name())));
    for block in module.functions_mut().flat_map(|function| &mut function.blocks) {
        block.values.retain(|value| !value.is_debug_record());
    }
    module.edit_texts(|text| drop_phrases(text, &mut |phrase| attachment_kind(phrase).is_some_and(&drops)));
}

pub(super) fn all_metadata(module: &mut Module, choice: &mut Choice) {
    if module.mentions("!") && choice.take() {
        strip_metadata(module, |_| true);
    }
}

pub(super) fn debug_information(module: &mut Module, choice: &mut Choice) {
    if module.mentions("!DICompileUnit") && choice.take() {
        strip_metadata(module, |name| name == "!llvm.dbg.cu" || is_among(name, DEBUG_KINDS));
    }
}

/// Removes all the attachments of one kind. Calls and functions need their `!dbg`.
pub(super) fn attachments(module: &mut Module, choice: &mut Choice) {
    let mut chosen = FxHashMap::default();
    let mut drops = |kind: &str| kind != "!dbg" && *chosen.entry(kind.to_owned()).or_insert_with(|| choice.take());
    module.edit_texts(|text| drop_phrases(text, &mut |phrase| attachment_kind(phrase).is_some_and(&mut drops)));
}

/// Removes a list from a node of debug information. An array keeps its bounds.
pub(super) fn fields(module: &mut Module, choice: &mut Choice) {
    for line in module.lines_mut().filter(|line| line.starts_with('!') && !line.contains("DW_TAG_array_type")) {
        let node = pieces(line).last().filter(|node| node.starts_with("!DI") && node.ends_with(')'));
        let Some(fields) = node.map(|node| inside(&node[first_token(node).len()..])) else { continue };
        let mut kept = list(fields);
        kept.retain(|field| !(is_among(field, LIST_FIELDS) && choice.take()));
        *line = replace(line, fields, &kept.join(", "));
    }
}

/// Removes an entry from the module's flags, or from one of the lists that [`fields`] has had to leave.
pub(super) fn entries(module: &mut Module, choice: &mut Choice) {
    let (mut lists, mut needed) = (FxHashSet::from_iter(["!llvm.module.flags".to_owned()]), FxHashSet::default());
    for line in module.lines_mut().filter(|line| line.starts_with('!') && !line.contains("DW_TAG_array_type")) {
        let tokens = Vec::from_iter(tokens(line));
        let fields = tokens.array_windows().filter(|[field, colon, _]| *colon == ":" && is_among(field, LIST_FIELDS));
        lists.extend(fields.map(|[.., list]| list.to_string()));
        // LLVM checks some flags against others.
        let is_checked = ["Debug Info Version", "aarch64-elf-pauthabi"].iter().any(|flag| line.contains(flag));
        needed.extend(is_checked.then(|| tokens[0].to_owned()));
    }
    for line in module.lines_mut().filter(|line| lists.contains(first_token(line))) {
        let Some(entries) = pieces(line).last().and_then(|it| it.strip_prefix("!{")?.strip_suffix('}')) else {
            continue;
        };
        let mut kept = list(entries);
        kept.retain(|entry| needed.contains(*entry) || !choice.take());
        *line = replace(line, entries, &kept.join(", "));
    }
}

pub(super) fn personalities(module: &mut Module, choice: &mut Choice) {
    for function in module.functions_mut().filter(|function| has_token(&function.tail, "personality")) {
        if !function.values().any(|value| matches!(value.opcode(), "landingpad" | "resume")) && choice.take() {
            function.tail = drop_phrases(&function.tail, &mut |phrase| is_among(phrase, "personality"));
        }
    }
}

/// Removes an attribute or a flag from the whole module at once, so that callers and callees go on agreeing.
pub(super) fn attributes(module: &mut Module, choice: &mut Choice) {
    let needed = Vec::from_iter(NEEDED_BY.iter().filter(|(_, user)| module.mentions(user)).map(|(needed, _)| *needed));
    let mut chosen = FxHashMap::default();
    let mut drops = |phrase: &str| {
        !needed.contains(&first_token(phrase)) && *chosen.entry(phrase.to_owned()).or_insert_with(|| choice.take())
    };
    module.edit_texts(|text| match pieces(text).last().filter(|_| text.starts_with("attributes")) {
        Some(group) => replace(text, group, &format!("{{ {} }}", drop_phrases(inside(group), &mut drops))),
        None if text.starts_with('$') => text.into(),
        None => drop_phrases(text, &mut |phrase| {
            // An access or a variable with no alignment of its own would get that of its type.
            let is_optional = is_among(phrase, OPTIONAL) && !(phrase.starts_with(',') && is_among(phrase, "align"));
            (is_optional || phrase.starts_with('"') && has_token(phrase, "=")) && drops(phrase)
        }),
    });

    // An empty group is an error.
    let is_empty = |item: &mut Item| item.name().starts_with('#') && item.texts()[0].ends_with("{  }");
    let empty = FxHashSet::from_iter(module.items.extract_if(.., is_empty).map(|item| item.name().to_owned()));
    module.edit_texts(|text| drop_phrases(text, &mut |phrase| empty.contains(phrase)));
}
