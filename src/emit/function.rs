//! A machine function as a chunk: its symbol, its blocks and its jump tables.

use super::block_comments::BlockComments;
use super::{Unit, declare, inline_asm, label_symbol};
use crate::debug::Tracker;
use crate::hooks::{Emission, Emitted, SharedStep, Stream};
use crate::ir::{GlobalId, Linkage};
use crate::mc::{Chunk, Effects, Expr, Features, SymbolId, SymbolKind};
use crate::mir::{BlockId, Function, Handler, Inst, JumpTableId, Operand, generic};
use crate::support::diagnostic::Result;
use crate::support::index::{Idx, IndexVec};

/// Is shown each line of assembly text, with its block, and may give a comment.
type Annotator<'a> = &'a mut dyn FnMut(BlockId, Emitted, &str) -> Option<String>;

/// What the code of a function refers to.
struct References<'a> {
    blocks: IndexVec<BlockId, bool>,
    /// The blocks that inline assembly may jump to, in order.
    asm_labels: Vec<BlockId>,
    /// The instruction that says most about each table: its branch, if that is still there.
    tables: IndexVec<JumpTableId, Option<&'a Inst>>,
}

impl<'a> References<'a> {
    fn new(function: &'a Function) -> Self {
        let mut blocks = IndexVec::filled(false, function.blocks.len());
        let mut tables = IndexVec::filled(None, function.jump_tables.len());
        let mut asm_labels = Vec::new();
        for inst in (0..function.layout.len()).flat_map(|index| function.code(index)) {
            let is_branch = inst.effects.contains(Effects::BRANCH);
            for operand in inst.operands.iter().take_while(|_| is_branch || !function.jump_tables.is_empty()) {
                match *operand {
                    Operand::Block(block) if inst.opcode == generic::ASM_EXIT => {
                        blocks[block] = true;
                        asm_labels.push(block);
                    }
                    Operand::Block(block) | Operand::Handler(Handler { pad: block, .. }) => blocks[block] = true,
                    Operand::JumpTable(table, _) if is_branch || tables[table].is_none() => {
                        tables[table] = Some(inst).filter(|_| function.jump_tables[table].emitted);
                    }
                    _ => {}
                }
            }
        }
        for (_, table) in function.jump_tables.entries().filter(|&(id, _)| tables[id].is_some()) {
            table.blocks.iter().for_each(|&block| blocks[block] = true);
        }
        asm_labels.sort_unstable();
        Self { blocks, asm_labels, tables }
    }
}

impl Unit<'_> {
    /// `number` goes into the names of labels, so no two functions may have the same.
    pub(crate) fn function(
        &self,
        function: &Function,
        number: u32,
        target: &dyn Emission,
        features: Features,
        mut annotate: Option<Annotator>,
    ) -> Result<Chunk> {
        let symbol = function.symbol;
        let id = (symbol.index() < self.module.globals.len()).then_some(GlobalId(symbol.0));
        let global = id.map(|id| &self.module.globals[id]);
        let mut out = self.output.chunk(number);
        out.expect(
            function.layout.iter().map(|&block| function.blocks[block].insts.len()).sum(),
            function.blocks.len(),
        );
        let comments = (self.has_block_comments && out.is_text()).then(|| BlockComments::new(function, number));
        match &comments {
            Some(comments) => comments.numbers.iter().for_each(|&number| _ = out.label("BB", number)),
            None => function.blocks.ids().for_each(|block| _ = out.label("BB", block.0)),
        }
        function.jump_tables.ids().for_each(|table| _ = ["JTI", "JTB"].map(|stem| out.label(stem, table.0)));
        out.set_origin(global.map_or(0, |global| global.span.start));
        out.section(self.sections.code(id, symbol));
        out.set_features(features);
        if let Some(global) = global {
            declare(&mut out, symbol, global);
        }
        let least_align = out.machine().isa.code_unit(features);
        out.align(global.and_then(|global| global.align).unwrap_or(1).max(least_align));
        out.kind(symbol, SymbolKind::Function);
        // Checks that were written for llc's comments also expect its order, with the label first.
        let frame = comments.is_none().then(|| self.begin_frame(function, target, &mut out));
        let (mut annotated, mut current) = (out.text_length(), function.entry());
        out.define(symbol);
        if comments.is_some() {
            BlockComments::name_function(global.map_or(&self.symbols.name(symbol), |global| &global.name), &mut out);
        }
        if let Some(local) = id.and_then(|id| self.local_symbol(id)) {
            out.kind(local, SymbolKind::Function);
            out.define(local);
        }

        let mut frame = frame.unwrap_or_else(|| self.begin_frame(function, target, &mut out));
        let mut references = References::new(function);
        let tracker = match self.debug.as_ref().zip(id) {
            Some((info, id)) => Tracker::new(info, id, function, &mut out)?,
            None => None,
        };
        let is_replaceable = &|symbol| self.is_replaceable(symbol);
        let mut stream = Stream { out: &mut out, function, is_replaceable, tracker };
        target.emit_body(&mut stream, &mut |step, stream| {
            if let Some(annotate) = &mut annotate {
                let emitted = match step {
                    SharedStep::Emitted(insts) => Emitted::Code(insts),
                    SharedStep::Pool => Emitted::Pool,
                    SharedStep::Block(_) | SharedStep::InlineAsm(..) => Emitted::Labels,
                };
                stream.out.comment_since(annotated, |line| annotate(current, emitted, line));
                annotated = stream.out.text_length();
            }
            match step {
                SharedStep::Block(block) => {
                    current = block;
                    function.blocks[block].address.into_iter().for_each(|address| stream.out.define(address));
                    let has_label = std::mem::take(&mut references.blocks[block]);
                    if has_label {
                        stream.out.define(stream.block_label(block));
                    }
                    comments.iter().for_each(|comments| comments.write(block, has_label, stream.out));
                    if references.asm_labels.binary_search(&block).is_ok() {
                        stream.out.define(stream.asm_label(block));
                    }
                    frame.begin_block(stream.out);
                }
                SharedStep::InlineAsm(inst, labels) => inline_asm::emit(inst, labels, stream, target)?,
                SharedStep::Emitted(insts) => frame.after(insts, stream.out),
                SharedStep::Pool => {}
            }
            Ok(())
        })?;

        // Nothing jumps to a block that is gone, but data may still name it.
        for block in function.blocks.ids().filter(|&block| references.blocks[block]) {
            stream.out.define(stream.block_label(block));
        }
        if let Some(labels) = id.map(|id| self.labels.get(id.index())).filter(|labels| !labels.is_empty()) {
            let mut placed: Vec<_> = function.layout.iter().filter_map(|&id| function.blocks[id].address).collect();
            placed.sort_unstable();
            let addresses = labels.iter().map(|&label| label_symbol(self.module, label));
            addresses.filter(|address| placed.binary_search(address).is_err()).for_each(|gone| stream.out.define(gone));
        }
        if let Some(tracker) = stream.tracker.take() {
            tracker.finish(stream.out);
        }
        let end = stream.out.here("func_end");
        stream.out.size(symbol, Expr::difference(end, symbol));
        frame.end(stream.out);

        for (table, user) in references.tables.entries() {
            let label = stream.table_label(table);
            let Some(format) = user.and_then(|user| target.table_format(user, label, function)) else { continue };
            stream.out.section(self.sections.tables(id, symbol));
            stream.out.align(format.size.into());
            stream.out.define(label);
            for &block in &function.jump_tables[table].blocks {
                stream.out.data(format.size, format.entry(stream.block_label(block)));
            }
        }
        drop(stream);
        Ok(out.finish())
    }

    /// Whether the linker or the loader may put another definition in place of this module's.
    fn is_replaceable(&self, symbol: SymbolId) -> bool {
        self.module.globals.get(symbol.index()).is_some_and(|global| {
            let is_preemptible = self.is_position_independent && !global.dso_local;
            let is_weak = matches!(global.linkage, Linkage::Weak | Linkage::LinkOnce) || global.comdat.is_some();
            global.is_definition() && (is_weak || is_preemptible)
        })
    }
}
