//! Machine IR as text, for people to read.
//!
//! An instruction shows its operands in their order. `=` marks a definition and `=&` an early one; a use that is
//! tied to operand 0 ends with `(tied 0)`.

use std::fmt;

use super::{BlockId, Function, Inst, Operand, Reg, Role, SlotKind, generic};
use crate::mc::{Effects, Modifier, Spellings, Symbols, Table};

/// Displays a function, and gives the text of its parts.
#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub(crate) function: &'a Function,
    pub(crate) table: &'a Table,
    pub(crate) modifiers: Spellings,
    pub(crate) symbols: &'a Symbols,
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Printer<'_> {
    pub(crate) fn inst(&self, inst: &Inst) -> String {
        let row = self.table.get(inst.opcode);
        let name = match inst.opcode {
            generic::COPY => "COPY",
            generic::IMPLICIT_DEF => "IMPLICIT_DEF",
            generic::JUMP => "JUMP",
            generic::UNREACHABLE => "UNREACHABLE",
            generic::INLINE_ASM => "INLINE_ASM",
            generic::ASM_EXIT => "ASM_EXIT",
            generic::ENTRY => "ENTRY",
            _ => row.map_or("?", |row| row.name),
        };
        let mut operands: Vec<_> = inst.operands.iter().map(|&operand| self.operand(operand)).collect();
        if let (generic::INLINE_ASM, Some(&Operand::Imm(index))) = (inst.opcode, inst.operands.first())
            && let Some(assembly) = self.function.inline_asm.get(index as usize)
        {
            operands[0] = format!("{:?}", assembly.template);
        }
        let is_volatile = row.is_some_and(|row| (inst.effects - row.effects).contains(Effects::ORDERED));
        let text = format!("{}{name} {}", if is_volatile { "ordered " } else { "" }, list(operands));
        text.trim_end().into()
    }

    fn operand(&self, operand: Operand) -> String {
        let modified = |text: String, modifier: Modifier| match self.modifiers.iter().find(|it| it.0 == modifier) {
            Some((_, before, after)) if modifier != Modifier::NONE => format!("{before}{text}{after}"),
            _ => text,
        };
        match operand {
            Operand::Reg(reg, role) => {
                let name = match reg {
                    Reg::Virtual(reg) => reg.to_string(),
                    Reg::Physical(reg) => self.table.register_name(reg),
                };
                match role {
                    Role::Use => name,
                    Role::Tied(to) => format!("{name}(tied {to})"),
                    Role::Hinted(to) => format!("{name}(hint {to})"),
                    Role::Def => format!("={name}"),
                    Role::EarlyDef => format!("=&{name}"),
                    Role::Spoiled => format!("~{name}"),
                }
            }
            Operand::Imm(value) => value.to_string(),
            Operand::Block(block) => block.to_string(),
            Operand::Handler(handler) => format!("unwind {}({})", handler.pad, handler.action),
            Operand::Spared(words) => {
                let names = Operand::spared_registers(words).iter().map(|reg| self.table.register_name(reg));
                format!("spares({})", names.collect::<Vec<_>>().join(" "))
            }
            Operand::Slot(slot) => slot.to_string(),
            Operand::Symbol { symbol, offset, modifier } => {
                let offset = if offset == 0 { String::new() } else { format!("{offset:+}") };
                modified(format!("@{}{offset}", self.symbols.name(symbol)), modifier)
            }
            Operand::JumpTable(table, modifier) => modified(table.to_string(), modifier),
        }
    }

    fn write_block(&self, f: &mut fmt::Formatter<'_>, id: BlockId) -> fmt::Result {
        let block = &self.function.blocks[id];
        write!(f, "{id}:")?;
        if let Some(address) = block.address {
            write!(f, "  ; at @{}", self.symbols.name(address))?;
        }
        if block.successors.len() > 1 {
            let total: f32 = block.successors.iter().map(|edge| edge.weight).sum();
            let edges = block.successors.iter().map(|edge| format!("{} {:.0}%", edge.to, 100.0 * edge.weight / total));
            write!(f, "  ; to {}", list(edges))?;
        }
        writeln!(f)?;
        for phi in &block.phis {
            let inputs = phi.inputs.iter().map(|(from, input)| format!("[{input}, {from}]"));
            writeln!(f, "  PHI ={}, {}", phi.result, list(inputs))?;
        }
        block.insts.iter().try_for_each(|inst| writeln!(f, "  {}", self.inst(inst)))
    }
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let function = self.function;
        writeln!(f, "function @{}", self.symbols.name(function.symbol))?;
        for (id, slot) in function.frame.slots.entries() {
            let kind = match slot.kind {
                SlotKind::Local => "local".into(),
                SlotKind::Spill => "spill".into(),
                SlotKind::Incoming(offset) => format!("incoming at {offset}"),
                SlotKind::Outgoing => "outgoing".into(),
                SlotKind::Dynamic => "dynamic".into(),
            };
            writeln!(f, "  {id}: {kind}, size {}, align {}", slot.size, slot.align)?;
        }
        for (id, table) in function.jump_tables.entries() {
            writeln!(f, "  {id}: {}", list(&table.blocks))?;
        }
        function.layout.iter().try_for_each(|&block| self.write_block(f, block))
    }
}
