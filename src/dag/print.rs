//! Nodes as text, in the form that LLVM's `-debug` output has.

use std::fmt::{self, Write};

use super::{Dag, Detail, Memory, NodeId, Op, Ordering};
use crate::mc::Symbols;

#[derive(Clone, Copy)]
pub(crate) struct Printer<'a> {
    pub(crate) dag: &'a Dag,
    pub(crate) symbols: &'a Symbols,
}

impl Printer<'_> {
    /// `t7: i64 = shl Constant:i64<1>, t6`
    pub(crate) fn node(self, id: NodeId) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let node = &self.dag[id];
            let has_both = node.op.is_chained() && node.ty.bits() > 0;
            write!(f, "{id}: {}{} = {}", node.ty, if has_both { ",ch" } else { "" }, node.op.name())?;
            self.detail(id, f)?;
            let mut separator = " ";
            if node.op.is_chained() && node.op != Op::EntryToken {
                write!(f, " {}", self.dag.previous_effect(id))?;
                separator = ", ";
            }
            for operand in self.dag.operands(id) {
                write!(f, "{}{}", std::mem::replace(&mut separator, ", "), self.operand(operand))?;
            }
            if node.op == Op::SetCc { write!(f, ", set{}", node.cond().name()) } else { Ok(()) }
        })
    }

    /// A constant or an address in full, and any other node by its number.
    pub(crate) fn operand(self, id: NodeId) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            if !self.is_inline(id) {
                return write!(f, "{id}");
            }
            write!(f, "{}:{}", self.dag[id].op.name(), self.dag[id].ty)?;
            self.detail(id, f)
        })
    }

    pub(crate) fn is_inline(self, id: NodeId) -> bool {
        self.dag[id].op.is_leaf() && self.dag[id].op != Op::CopyFromReg
    }

    fn detail(self, id: NodeId, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let node = &self.dag[id];
        match node.detail {
            Detail::None | Detail::Call(_) | Detail::Asm(_) => Ok(()),
            Detail::Int(_) if node.op == Op::SetCc => Ok(()),
            Detail::Int(value) => write!(f, "<{value}>"),
            Detail::Memory(memory) => write!(f, "<{}>", describe(memory)),
            Detail::Rmw(memory, op) => write!(f, "<{op:?}, {}>", describe(memory)),
            Detail::Fence(ordering) => write!(f, "<{ordering:?}>"),
            Detail::Math(function) => write!(f, "<{}>", function.name()),
            Detail::Symbol(address) => write!(f, "<@{}>", self.symbols.name(address.symbol)),
            Detail::Slot(slot) => write!(f, "<{}>", slot.0),
            Detail::Reg(reg) => write!(f, "<{reg}>"),
            Detail::Blocks(only, other) if only == other => write!(f, "<{only}>"),
            Detail::Blocks(taken, otherwise) => write!(f, "<{taken}, {otherwise}>"),
            Detail::Table(table) => write!(f, "<{table}>"),
        }
    }
}

fn describe(memory: Memory) -> String {
    let sign = if memory.sign_extends { "sext " } else { "" };
    let mut text =
        format!("{}{sign}i{}, align {}", if memory.volatile { "volatile " } else { "" }, memory.bits(), memory.align());
    if memory.ordering != Ordering::NotAtomic {
        let _ = write!(text, ", {:?}", memory.ordering);
    }
    text
}
