//! What `-asm-verbose` says at the start of a function and of each block, in the form that tests of llc check for.

use crate::mc::Builder;
use crate::mir::{BlockId, Cfg, Function};
use crate::support::graph::{Groups, LoopId, Loops};
use crate::support::index::{Idx, IndexVec};

/// A header lists the loops this many levels around and within it, which keeps the text linear in size.
const MOST_LEVELS: u32 = 8;

pub(super) struct BlockComments<'a> {
    function: &'a Function,
    /// The function's number in labels.
    number: u32,
    /// As in llc, blocks are numbered in the order that they are printed. Those that are gone come last.
    pub(super) numbers: IndexVec<BlockId, u32>,
    loops: Loops<BlockId>,
    children: Groups<LoopId>,
}

impl<'a> BlockComments<'a> {
    pub(super) fn new(function: &'a Function, number: u32) -> Self {
        let placed = function.layout.len() as u32;
        let mut numbers: IndexVec<_, _> = function.blocks.ids().map(|block| placed + block.0).collect();
        function.layout.iter().zip(0..).for_each(|(&block, position)| numbers[block] = position);
        let loops = Cfg::new(function).loops;
        let headed = function.layout.iter().filter_map(|&block| loops.headed_by(block));
        let children = Groups::new(loops.all.len(), headed.filter_map(|id| Some((loops.all[id].parent?.index(), id))));
        Self { function, number, numbers, loops, children }
    }

    /// Follows the label of a function.
    pub(super) fn name_function(name: &str, out: &mut Builder) {
        out.comment(format_args!("@{}", spell(name)));
    }

    /// Follows the label of `block`, or stands in for it.
    pub(super) fn write(&self, block: BlockId, has_label: bool, out: &mut Builder) {
        if !has_label {
            out.print(|printer| _ = printer.comment(format_args!("%bb.{}:", self.numbers[block])));
        }
        let name = self.name(block).map(|name| format!("%{}", spell(name)));
        for (index, line) in name.into_iter().chain(self.loop_lines(block)).enumerate() {
            if index > 0 {
                out.print(|_| {});
            }
            out.comment(line);
        }
    }

    /// A block that the compiler has added goes by the block of IR that its last instruction comes from.
    fn name(&self, block: BlockId) -> Option<&str> {
        let Function { block_names, blocks, notes, .. } = self.function;
        let (_, name) = block_names.get(block.index()).or_else(|| {
            let offset = blocks[block].insts.iter().map(|inst| notes.offset(inst.origin)).rfind(|&it| it != 0)?;
            block_names[..block_names.partition_point(|&(start, _)| start <= offset)].last()
        })?;
        name.as_deref()
    }

    fn loop_lines(&self, block: BlockId) -> Vec<String> {
        let Some(id) = self.loops.innermost(block) else { return Vec::new() };
        let (all, depth) = (&self.loops.all, self.loops.all[id].depth);
        let header = |id: LoopId| format!("BB{}_{}", self.number, self.numbers[all[id].header]);
        let indent = |depth: u32| "  ".repeat(depth.min(MOST_LEVELS) as usize);
        if all[id].header != block {
            return vec![format!("  in Loop: Header={} Depth={depth}", header(id))];
        }
        let parents = std::iter::successors(all[id].parent, |&id| all[id].parent).take(MOST_LEVELS as usize);
        let parent =
            |id: LoopId| format!("{}Parent Loop {} Depth={}", indent(all[id].depth), header(id), all[id].depth);
        let mut lines: Vec<_> = parents.map(parent).collect();
        lines.reverse();
        let children = |id: LoopId| self.children.get(id.index()).iter().rev().copied();
        let mut pending: Vec<_> = children(id).collect();
        let kind = if pending.is_empty() { "Inner Loop" } else { "Loop" };
        lines.push(format!("=>{}This {kind} Header: Depth={depth}", indent(depth - 1)));
        while let Some(child) = pending.pop() {
            let own = all[child].depth;
            lines.push(format!("{}Child Loop {} Depth {own}", indent(own), header(child)));
            pending.extend(children(child).filter(|_| own < depth + MOST_LEVELS));
        }
        lines
    }
}

/// As IR writes a name, so that nothing in it can end the comment.
fn spell(name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    if name.bytes().all(is_plain) && !name.starts_with(|c: char| c.is_ascii_digit()) {
        return name.into();
    }
    let escape = |byte: u8| match byte {
        b'\\' => r"\\".into(),
        b' '..=b'~' if byte != b'"' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", name.bytes().map(escape).collect::<String>())
}
