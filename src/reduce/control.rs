//! The passes over blocks and branches, and the repairs that a body needs after any change.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Choice;
use super::module::{Block, Function, Module, Value};
use super::text::{after, attachment_kind, before, drop_phrases, inside, list, pieces, rewrite, tokens};
use super::values::zero;

/// What to write in place of each name that goes.
#[derive(Default)]
pub(super) struct Replacements(FxHashMap<String, String>);

impl Replacements {
    pub(super) fn add(&mut self, old: &str, new: &str) {
        if !old.is_empty() && self.get(new).unwrap_or(new) != old {
            self.0.insert(old.into(), new.into());
        }
    }

    fn get(&self, name: &str) -> Option<&str> {
        std::iter::successors(self.0.get(name), |&name| self.0.get(name)).last().map(String::as_str)
    }

    pub(super) fn apply(&self, function: &mut Function) {
        for value in function.blocks.iter_mut().flat_map(|block| &mut block.values) {
            value.text = rewrite(&value.text, |token| self.get(token));
        }
    }
}

/// Calls `edit` on each definition, and mends those in which it has taken a choice.
pub(super) fn edit_bodies(
    module: &mut Module,
    choice: &mut Choice,
    mut edit: impl FnMut(&mut Function, &mut Choice, &mut Replacements),
) {
    for function in module.functions_mut().filter(|function| !function.blocks.is_empty()) {
        let (taken, mut replacements) = (choice.taken, Replacements::default());
        edit(function, choice, &mut replacements);
        if choice.taken > taken {
            replacements.apply(function);
            remove_unreachable(function);
            remove_stale_markers(function);
        }
    }
}

impl Block {
    fn terminator(&self) -> &Value {
        self.values.last().expect("a block has a terminator")
    }

    /// One for each edge.
    fn successors(&self) -> Vec<&str> {
        let tokens = Vec::from_iter(tokens(&self.terminator().text));
        tokens.array_windows().filter(|[first, _]| *first == "label").map(|[_, target]| *target).collect()
    }

    fn jump_target(&self) -> Option<&str> {
        if let ("br", &[target]) = (self.terminator().opcode(), &self.successors()[..]) { Some(target) } else { None }
    }

    /// Leaves the edges that `keeps` picks by their targets. With none left, the block returns.
    fn keep_edges(&mut self, result: &str, mut keeps: impl FnMut(&str) -> bool) {
        let (targets, old) = (self.successors(), self.terminator());
        let kept = Vec::from_iter((0..targets.len()).filter(|&edge| keeps(targets[edge])));
        // An `invoke` cannot do without its first edge, nor a `callbr` without any.
        let loses_needed = old.opcode() == "invoke" && kept == [1] || old.opcode() == "callbr" && !kept.is_empty();
        if kept.len() == targets.len() || loses_needed {
            return;
        }
        let operands = list(&old.text);
        let text = match kept[..] {
            [] => return_zero(result),
            [only] => format!("br label {}", targets[only]),
            [default, ref others @ ..] if old.opcode() == "switch" => {
                let case = |&edge: &usize| {
                    let from_previous = after(before(&old.text, targets[edge]), targets[edge - 1]);
                    format!("    {} {}\n", from_previous.trim().trim_start_matches('[').trim(), targets[edge])
                };
                format!(
                    "{}, label {} [\n{}  ]",
                    operands[0],
                    targets[default],
                    String::from_iter(others.iter().map(case))
                )
            }
            _ => {
                let labels = Vec::from_iter(kept.iter().map(|&edge| format!("label {}", targets[edge])));
                format!("{}, [{}]", operands[0], labels.join(", "))
            }
        };
        let call = (old.opcode() == "invoke").then(|| {
            let to = pieces(&old.text).find(|&piece| piece == "to").expect("an `invoke` has edges");
            let mut is_not_location = |phrase: &str| attachment_kind(phrase) != Some("!dbg");
            let location = drop_phrases(after(&old.text, targets[1]), &mut is_not_location);
            Value {
                text: format!("call{}{location}", before(&old.text, to)["invoke".len()..].trim_end()),
                ..old.clone()
            }
        });
        self.values.pop();
        self.values.extend(call.into_iter().chain([Value::unnamed(text)]));
    }
}

pub(super) fn return_zero(result: &str) -> String {
    if result == "void" { "ret void".into() } else { format!("ret {result} {}", zero(result)) }
}

/// The entries of a phi, each as its text, its value and its block.
pub(super) fn incoming(phi: &str) -> Vec<[&str; 3]> {
    let entries = list(phi).into_iter().filter_map(|item| pieces(item).last().filter(|last| last.starts_with('[')));
    entries.filter_map(|entry| list(inside(entry)).as_array().map(|&[value, block]| [entry, value, block])).collect()
}

/// Also leaves each phi with one entry for each edge that remains.
fn remove_unreachable(function: &mut Function) {
    let blocks = FxHashMap::from_iter(function.blocks.iter().map(|block| (&*block.name, block)));
    let entry = &*function.blocks[0].name;
    let (mut edges, mut pending) = (FxHashMap::from_iter([(entry.to_owned(), Vec::new())]), vec![entry]);
    while let Some(from) = pending.pop() {
        for to in blocks.get(from).map_or(Vec::new(), |block| block.successors()) {
            pending.extend((!edges.contains_key(to)).then_some(to));
            edges.entry(to.into()).or_default().push(from.to_owned());
        }
    }
    function.blocks.retain(|block| edges.contains_key(&block.name));
    for block in &mut function.blocks {
        for phi in block.values.iter_mut().take_while(|value| value.opcode() == "phi") {
            let (entries, sources) = (incoming(&phi.text), &edges[&block.name]);
            if entries.len() > sources.len() {
                let by_block = FxHashMap::from_iter(entries.iter().map(|&[entry, _, from]| (from, entry)));
                let kept = Vec::from_iter(sources.iter().filter_map(|from| by_block.get(&**from).copied()));
                let (first, last) = (entries[0][0], entries[entries.len() - 1][0]);
                phi.text = [before(&phi.text, first), &kept.join(", "), after(&phi.text, last)].concat();
            }
        }
    }
}

/// Removes debug records about values that are gone, and the intrinsics that need an `alloca` and have lost it.
fn remove_stale_markers(function: &mut Function) {
    let names = FxHashSet::from_iter(function.names().map(String::from));
    let slots = FxHashSet::from_iter(function.values().filter(|it| it.opcode() == "alloca").map(|it| it.name.clone()));
    let is_stale = |value: &Value| {
        let mut locals = tokens(&value.text).filter(|token| token.starts_with('%'));
        if value.text.contains("@llvm.lifetime.") || value.text.contains("@llvm.stackprotector") {
            return !locals.last().is_some_and(|local| slots.contains(local));
        }
        value.is_debug_record() && locals.any(|local| !names.contains(local))
    };
    function.blocks.iter_mut().for_each(|block| block.values.retain(|value| !is_stale(value)));
}

/// Removes all the edges into a block.
pub(super) fn blocks(module: &mut Module, choice: &mut Choice) {
    edit_bodies(module, choice, |function, choice, _| {
        let chosen =
            FxHashSet::from_iter(function.blocks[1..].iter().filter(|_| choice.take()).map(|it| it.name.clone()));
        function.blocks.iter_mut().for_each(|block| block.keep_edges(&function.result, |to| !chosen.contains(to)));
    });
}

pub(super) fn edges(module: &mut Module, choice: &mut Choice) {
    edit_bodies(module, choice, |function, choice, _| {
        function.blocks.iter_mut().for_each(|block| block.keep_edges(&function.result, |_| !choice.take()));
    });
}

/// Makes the end of a loop's body jump out of the loop, and not back to the test at its top.
pub(super) fn loops(module: &mut Module, choice: &mut Choice) {
    edit_bodies(module, choice, |Function { blocks, .. }, choice, _| {
        let positions = FxHashMap::from_iter(blocks.iter().enumerate().map(|(index, it)| (it.name.clone(), index)));
        for end in 0..blocks.len() {
            let top = blocks[end].jump_target().map(|to| positions[to]).filter(|&top| top < end);
            let is_exit = |&to: &usize| to > end && blocks[to].values[0].opcode() != "phi";
            let exit = top.and_then(|top| blocks[top].successors().into_iter().map(|to| positions[to]).find(is_exit));
            if let Some(exit) = exit.filter(|_| choice.take()) {
                let jump = Value::unnamed(format!("br label {}", blocks[exit].name));
                blocks[end].values.pop();
                blocks[end].values.push(jump);
            }
        }
    });
}

/// Appends a block to its only predecessor, if that simply jumps to it.
pub(super) fn joins(module: &mut Module, choice: &mut Choice) {
    edit_bodies(module, choice, |Function { blocks, .. }, choice, replacements| {
        let mut edge_counts = FxHashMap::<&str, usize>::default();
        blocks.iter().flat_map(Block::successors).for_each(|to| *edge_counts.entry(to).or_default() += 1);
        let joinable = blocks.iter().enumerate().filter(|(_, block)| edge_counts.get(&*block.name) == Some(&1));
        let joinable = FxHashMap::from_iter(joinable.map(|(index, block)| (block.name.clone(), index)));
        for first in 0..blocks.len() {
            while !blocks[first].values.is_empty()
                && let Some(&second) = blocks[first].jump_target().and_then(|to| joinable.get(to))
                && second != first
                && choice.take()
            {
                replacements.add(&blocks[second].name, &blocks[first].name);
                blocks[first].values.pop();
                for value in std::mem::take(&mut blocks[second].values) {
                    match value.opcode() {
                        "phi" => replacements.add(&value.name, incoming(&value.text)[0][1]),
                        _ => blocks[first].values.push(value),
                    }
                }
            }
        }
        blocks.retain(|block| !block.values.is_empty());
    });
}

/// Branches straight to the target of a block that only jumps.
pub(super) fn bypasses(module: &mut Module, choice: &mut Choice) {
    edit_bodies(module, choice, |Function { blocks, .. }, choice, replacements| {
        let with_phis =
            FxHashSet::from_iter(blocks.iter().filter(|it| it.values[0].opcode() == "phi").map(|it| &*it.name));
        for block in blocks[1..].iter().filter(|block| block.values.len() == 1) {
            if let Some(target) = block.jump_target().filter(|to| !with_phis.contains(to) && choice.take()) {
                replacements.add(&block.name, target);
            }
        }
    });
}
