//! Emits a function with its literal pools and jump tables among its code.

use super::isa::op::*;
use super::isa::reg::{LR, PC};
use super::layout::{Branch, Form, Kind, Layout, Sequel};
use super::pools::Pool;
use super::pseudos::*;
use super::{Thumb1, probes};
use crate::hooks::{Emission, Selection, SharedStep, Stream, TableFormat, UnwindIndex};
use crate::mc::{self, Encoded, Expr, Label, Modifier, Operator, Reference};
use crate::mir::{BlockId, Function, Inst, Operand, Reg, generic};
use crate::support::diagnostic::Result;

impl Emission for Thumb1 {
    fn emit_body(
        &self,
        stream: &mut Stream,
        shared: &mut dyn FnMut(SharedStep, &mut Stream) -> Result<()>,
    ) -> Result<()> {
        let layout = Layout::new(stream.function, self);
        let words = layout.pools.words.iter().map(|_| Word { label: stream.out.temporary("CPI"), pc: None }).collect();
        let mut labels = Labels { words, jumps: Vec::new() };
        let (mut pools, mut loads) = (layout.pools.all.iter().peekable(), layout.pools.loads.iter());
        for (at, line) in layout.lines.iter().enumerate() {
            if let Some(pool) = pools.next_if(|pool| pool.line == at) {
                labels.pool(pool, &layout, stream);
                shared(SharedStep::Pool, stream)?;
            }
            let inst = match line.kind {
                Kind::Block(block) => {
                    shared(SharedStep::Block(block), stream)?;
                    continue;
                }
                Kind::Plain(insts) => {
                    for inst in insts {
                        stream.begin(inst);
                        self.emit(std::slice::from_ref(inst), stream);
                        shared(SharedStep::Emitted(std::slice::from_ref(inst)), stream)?;
                    }
                    continue;
                }
                Kind::Assembly(run, sequel) => {
                    assembly(run, sequel, stream, shared)?;
                    continue;
                }
                Kind::Literal(inst) | Kind::Branch(inst, _) | Kind::Table(inst, ..) => inst,
            };
            stream.begin(inst);
            match line.kind {
                Kind::Branch(_, branch) => labels.branch(at, branch, stream),
                Kind::Table(_, blocks, width) => table(stream.operand(inst.operands[0]), blocks, width, stream),
                _ => labels.load(inst, *loads.next().expect("each load has a word"), stream),
            }
            shared(SharedStep::Emitted(std::slice::from_ref(inst)), stream)?;
        }
        pools.for_each(|pool| labels.pool(pool, &layout, stream));
        shared(SharedStep::Pool, stream)
    }

    fn emit(&self, insts: &[Inst], stream: &mut Stream) -> usize {
        let Inst { opcode, ref operands, .. } = insts[0];
        match opcode {
            generic::COPY => stream.inst(MOV, operands),
            BR_INDIRECT | JUMP_AWAY => stream.inst(MOV, &[Operand::def(PC), operands[0]]),
            // Its usual spelling, `trap`, is unknown to GNU's assembler.
            UDF => stream.out.raw_inst(Encoded { bits: 0xdefe, size: 2 }, ".inst.n\t0xdefe"),
            RET => stream.inst(BX, &[Operand::read(LR)]),
            POP_RET => stream.inst(POP, &operands[..1]),
            PROBE_TO | PROBE_DOWN => probes::emit(&insts[0], stream),
            BL_RET => stream.inst(BL, &operands[..1]),
            _ => stream.inst(opcode, &operands[..self.instructions()[opcode].operands().len()]),
        }
        1
    }

    fn table_format(&self, _branch: &Inst, _table: Label, _function: &Function) -> Option<TableFormat> {
        None
    }

    fn unwind_index(&self) -> Option<&dyn UnwindIndex> {
        Some(self)
    }

    fn asm_operand(&self, operand: Operand, modifier: &str) -> Option<String> {
        Some(match (operand, modifier) {
            (Operand::Reg(Reg::Physical(reg), _), "") => TABLE.register_name(reg),
            (Operand::Reg(Reg::Physical(reg), _), "a" | "m") => format!("[{}]", TABLE.register_name(reg)),
            (Operand::Imm(value), "") => format!("#{value}"),
            (Operand::Imm(value), "B") => (!value).to_string(),
            (Operand::Imm(value), "L") => (value & 0xffff).to_string(),
            _ => return None,
        })
    }
}

/// Emits inline assembly, whose exits are the rest of `run`.
fn assembly(
    run: &[Inst],
    sequel: Sequel,
    stream: &mut Stream,
    shared: &mut dyn FnMut(SharedStep, &mut Stream) -> Result<()>,
) -> Result<()> {
    let (exits, has_stubs) = (run.iter().filter_map(Inst::as_asm_exit), sequel.exits != Form::Short);
    let label = |(number, to): (usize, BlockId)| match has_stubs {
        true => stream.out.intern(&format!(".Lgoto.{}.{}.{number}", stream.function.symbol.0, run[0].asm_index())),
        false => stream.asm_label(to),
    };
    let labels: Vec<_> = exits.clone().map(label).collect();
    stream.begin(&run[0]);
    shared(SharedStep::InlineAsm(&run[0], &labels), stream)?;
    shared(SharedStep::Emitted(run), stream)?;
    if sequel != Sequel::NONE {
        let end = stream.out.temporary("asm_end");
        stream.out.inst(B, &[end.into()]);
        for (number, to) in exits.filter(|_| has_stubs) {
            stream.out.define(labels[number]);
            stream.inst(if sequel.exits == Form::Jump { B } else { BL }, &[Operand::Block(to)]);
        }
        if sequel.has_pool {
            stream.out.assemble(".ltorg", stream.function.span_of(&run[0]))?;
        }
        stream.out.define(end);
    }
    Ok(())
}

struct Word {
    label: Label,
    /// The addition of the program counter, if the word is a distance from that.
    pc: Option<Label>,
}

struct Labels {
    words: Vec<Word>,
    /// The jumps that later branches go by, with their lines, in order.
    jumps: Vec<(usize, Label)>,
}

fn after(label: Label, bytes: i32) -> Expr {
    Reference { addend: bytes, ..Reference::to(label) }.into()
}

impl Labels {
    fn load(&mut self, load: &Inst, word: usize, stream: &mut Stream) {
        let (to, word) = (stream.operand(load.operands[0]), &mut self.words[word]);
        stream.out.inst(LDR_PC, &[to, word.label.into()]);
        if load.opcode == RELATIVE {
            word.pc = Some(stream.out.here("PC"));
            stream.out.inst(ADD, &[to, PC.into()]);
        }
    }

    fn pool(&self, pool: &Pool, layout: &Layout, stream: &mut Stream) {
        let end = pool.is_island.then(|| stream.out.temporary("pool_end"));
        end.into_iter().for_each(|end| stream.out.inst(B, &[end.into()]));
        stream.out.align(4);
        for index in pool.words.clone() {
            let Kind::Literal(load) = layout.lines[layout.pools.words[index]].kind else {
                unreachable!("a word belongs to a load")
            };
            let Word { label, pc } = self.words[index];
            let value = match (stream.operand(load.operands[1]), pc) {
                (mc::Operand::Ref(symbol), None) => symbol.into(),
                (mc::Operand::Ref(symbol), Some(pc)) if symbol.modifier == Modifier::NONE => {
                    Expr::binary(Operator::Subtract, symbol.into(), after(pc, 4))
                }
                // The relocation of such an operator subtracts the word's own address.
                (mc::Operand::Ref(symbol), Some(pc)) => {
                    let rest = Expr::binary(Operator::Subtract, after(pc, 4), after(label, 0));
                    Expr::binary(Operator::Subtract, symbol.into(), rest)
                }
                _ => i64::from(immediate(load, 1) as i32).into(),
            };
            stream.out.define(label);
            stream.out.data(4, value);
        }
        end.into_iter().for_each(|end| stream.out.define(end));
    }

    fn branch(&mut self, line: usize, branch: Branch, stream: &mut Stream) {
        let shared_jump = |via: usize| self.jumps[self.jumps.partition_point(|jump| jump.0 < via)].1;
        let (target, out) = (branch.via.map_or(stream.block_label(branch.to), shared_jump), &mut *stream.out);
        if let (Some(cond), Form::Short) = (branch.cond, branch.form) {
            return out.inst(B_COND, &[cond.into(), target.into()]);
        }
        let skip = branch.cond.map(|cond| (cond.inverse(), out.temporary("skip")));
        skip.into_iter().for_each(|(cond, label)| out.inst(B_COND, &[cond.into(), label.into()]));
        if branch.is_shared {
            self.jumps.push((line, out.here("jump")));
        }
        out.inst(if branch.form == Form::Jump { B } else { BL }, &[target.into()]);
        skip.into_iter().for_each(|(_, label)| out.define(label));
    }
}

/// A jump through the table that follows it. An entry is the distance from what the program counter reads as in the
/// last instruction; a byte holds half of it.
fn table(index: mc::Operand, blocks: &[BlockId], width: u8, stream: &mut Stream) {
    let out = &mut *stream.out;
    if width > 1 {
        out.inst(LSLS_IMM, &[index, index, i64::from(width.ilog2()).into()]);
    }
    let align = if width == 4 { 4 } else { 1 };
    out.align(align);
    out.inst(ADD, &[index, PC.into()]);
    out.inst([LDRB_IMM, LDRH_IMM, LDR_IMM][width.ilog2() as usize], &[index, index, 4.into()]);
    match width {
        1 => out.inst(LSLS_IMM, &[index, index, 1.into()]),
        2 => out.inst(SXTH, &[index, index]),
        _ => {}
    }
    let jump = out.here("table");
    out.inst(ADD, &[PC.into(), index]);
    out.align(align);
    for &block in blocks {
        let distance = Expr::binary(Operator::Subtract, after(stream.block_label(block), 0), after(jump, 4));
        stream.out.data(width, if width == 1 { Expr::binary(Operator::Divide, distance, 2.into()) } else { distance });
    }
    if blocks.len() * usize::from(width) % 2 == 1 {
        stream.out.data(1, 0);
    }
}
