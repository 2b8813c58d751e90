//! What emission asks of a target, and the stream that its instructions go to.

use crate::debug::Tracker;
use crate::mc::{self, Anchor, Builder, Expr, Label, Opcode, Reference, SymbolId};
use crate::mir::{BlockId, FrameRow, Function, Handler, Inst, JumpTableId, Operand, Reg, generic};
use crate::support::diagnostic::Result;

/// No row that a code generator uses has more.
const MOST_OPERANDS: usize = 6;

/// The chunk of one function. Its first labels are those of the blocks, and then two for each jump table.
pub(crate) struct Stream<'a, 'm> {
    pub(crate) out: &'a mut Builder<'m>,
    pub(crate) function: &'a Function,
    /// Whether a symbol is defined here, but may yet be replaced by another definition.
    pub(crate) is_replaceable: &'a dyn Fn(SymbolId) -> bool,
    /// Under `-g`.
    pub(crate) tracker: Option<Box<Tracker<'a>>>,
}

impl Stream<'_, '_> {
    /// Says which of the function's instructions the code that follows is for.
    #[inline]
    pub(crate) fn begin(&mut self, inst: &Inst) {
        self.out.set_origin(self.function.notes.offset(inst.origin));
        if let Some(tracker) = &mut self.tracker {
            tracker.before(inst, self.out);
        }
    }

    pub(crate) fn block_label(&self, block: BlockId) -> Label {
        Label(block.0)
    }

    /// What inline assembly calls a block. Text can name only a symbol.
    pub(crate) fn asm_label(&self, block: BlockId) -> SymbolId {
        self.out.intern(&format!(".Lgoto.{}.{}", self.function.symbol.0, block.0))
    }

    pub(crate) fn table_label(&self, table: JumpTableId) -> Label {
        Label(self.function.blocks.len() as u32 + 2 * table.0)
    }

    /// A label for the target to define, if the table's entries count from a place in the code.
    pub(crate) fn table_anchor(table: Label) -> Label {
        Label(table.0 + 1)
    }

    #[inline]
    pub(crate) fn operand(&self, operand: Operand) -> mc::Operand {
        match operand {
            Operand::Reg(Reg::Physical(reg), _) => reg.into(),
            Operand::Imm(value) => value.into(),
            Operand::Block(block) | Operand::Handler(Handler { pad: block, .. }) => self.block_label(block).into(),
            Operand::Symbol { symbol, offset, modifier } => {
                Reference { anchor: symbol.into(), addend: offset, modifier }.into()
            }
            Operand::JumpTable(table, modifier) => {
                Reference { modifier, ..Reference::to(self.table_label(table)) }.into()
            }
            // No encoding holds it.
            Operand::Spared(_) => 0.into(),
            Operand::Reg(Reg::Virtual(_), _) | Operand::Slot(_) => unreachable!("{operand:?} survived until emission"),
        }
    }

    /// Emits a row of the machine's own table with these operands.
    #[inline]
    pub(crate) fn inst(&mut self, opcode: Opcode, operands: &[Operand]) {
        if let [Operand::Symbol { symbol, offset: 0, .. }] = *operands
            && self.out.is_text()
            && let Some(alias) = self.alias_to_call(symbol)
        {
            return self.out.inst(opcode, &[alias.into()]);
        }
        let mut converted = [mc::Operand::Imm(0); MOST_OPERANDS];
        converted.iter_mut().zip(operands).for_each(|(to, &from)| *to = self.operand(from));
        self.out.inst(opcode, &converted[..operands.len()]);
    }

    /// Another name for a callee whose own llvm-mc would refuse. An alias of a definition would bypass its replacement.
    fn alias_to_call(&mut self, symbol: SymbolId) -> Option<Label> {
        let is_callable = self.out.machine().isa.is_callable(&self.out.name(symbol));
        (!is_callable && !(self.is_replaceable)(symbol)).then(|| {
            let alias = self.out.temporary("callee");
            self.out.set(alias, Reference::to(symbol));
            alias
        })
    }
}

/// How the entries of a jump table are stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TableFormat {
    /// In bytes.
    pub(crate) size: u8,
    /// What an entry counts from, unless it is an address.
    pub(crate) base: Option<Anchor>,
}

impl TableFormat {
    pub(crate) fn entry(self, block: Label) -> Expr {
        self.base.map_or(Reference::to(block).into(), |base| Expr::difference(block, base))
    }
}

/// A part of emitting a body that is the same for every target.
pub(crate) enum SharedStep<'a> {
    /// Defines the labels of a block.
    Block(BlockId),
    /// With the symbols for the labels that it may jump to.
    InlineAsm(&'a Inst, &'a [SymbolId]),
    /// Follows data that the target has put among the code.
    Pool,
    /// Follows the code of an instruction, or of several that go together.
    Emitted(&'a [Inst]),
}

/// What some lines of assembly are for.
#[derive(Clone, Copy)]
pub(crate) enum Emitted<'a> {
    Labels,
    /// One instruction, or several that go together.
    Code(&'a [Inst]),
    Pool,
}

/// A table that an ABI unwinds with in place of `.eh_frame`. It has one row for each function.
pub(crate) trait UnwindIndex {
    /// Without a row, unwinding stops at the function.
    fn begin(&self, body: Option<&FrameRow>, out: &mut Builder);

    /// Names the function's personality routine, and goes to where that finds its table.
    fn begin_table(&self, personality: SymbolId, out: &mut Builder);

    /// How that table refers to a type, in four bytes. Its filters hold such references too, instead of numbers.
    fn type_reference(&self, ty: SymbolId) -> Reference;

    fn end(&self, out: &mut Builder);
}

pub(crate) trait Emission {
    /// Emits every block. A target that puts data among its code does this itself.
    fn emit_body(
        &self,
        stream: &mut Stream,
        shared: &mut dyn FnMut(SharedStep, &mut Stream) -> Result<()>,
    ) -> Result<()> {
        let function = stream.function;
        for (index, &block) in function.layout.iter().enumerate() {
            shared(SharedStep::Block(block), stream)?;
            let mut insts = function.code(index);
            while let [inst, ..] = insts {
                stream.begin(inst);
                let count = if inst.opcode == generic::INLINE_ASM {
                    let exits = insts[1..].iter().map_while(Inst::as_asm_exit);
                    let labels: Vec<_> = exits.map(|(_, to)| stream.asm_label(to)).collect();
                    shared(SharedStep::InlineAsm(inst, &labels), stream).map(|()| 1 + labels.len())?
                } else {
                    self.emit(insts, stream)
                };
                shared(SharedStep::Emitted(&insts[..count]), stream)?;
                insts = &insts[count..];
            }
        }
        Ok(())
    }

    /// Emits the first of `insts`, the rest of a block, and as many more as go with it. Returns how many that was.
    /// The generic instructions that it sees are `COPY` and `JUMP`.
    fn emit(&self, insts: &[Inst], stream: &mut Stream) -> usize;

    /// The format of the table that an indirect branch uses. `None` if the branch has emitted the table itself.
    fn table_format(&self, branch: &Inst, table: Label, function: &Function) -> Option<TableFormat>;

    fn unwind_index(&self) -> Option<&dyn UnwindIndex> {
        None
    }

    /// How an operand of inline assembly is written, under a modifier such as the `z` of `${0:z}` or under none.
    /// Under `m` it is a register with an address. `None` if the modifier does not suit it.
    fn asm_operand(&self, operand: Operand, modifier: &str) -> Option<String>;
}
