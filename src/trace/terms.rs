//! A few nodes as one expression, written as a rule would write it: `(xor (shl 1, t6), -1)`.

use crate::dag::{Dag, Detail, NodeId, Op, Printer};

/// How many levels below its root a term shows at most.
const DEPTH: u32 = 3;

/// Says which operands to write out. The others go by their names.
type Opens<'a> = &'a dyn Fn(NodeId) -> bool;

/// Spells an operand that is not written out.
pub(super) type Namer = fn(Printer, NodeId) -> String;

pub(super) fn term(printer: Printer, root: NodeId, opens: Opens) -> String {
    term_with(name, printer, root, opens)
}

pub(super) fn term_with(name: Namer, printer: Printer, root: NodeId, opens: Opens) -> String {
    write(name, printer, root, opens, DEPTH)
}

/// An operand as the text of a node has it, so that the page can give a constant one spelling in both.
pub(super) fn name_as_in_node(printer: Printer, id: NodeId) -> String {
    printer.operand(id).to_string()
}

/// A constant's value, an address, or a node's number.
pub(super) fn name(printer: Printer, id: NodeId) -> String {
    match printer.dag.signed_value(id) {
        Some(value @ -4096..4096) => value.to_string(),
        Some(value) => format!("{:#x}", value as u64 & printer.dag[id].ty.mask()),
        None => printer.operand(id).to_string(),
    }
}

/// The operands that [`term`] writes out.
pub(super) fn opened(dag: &Dag, root: NodeId, opens: Opens) -> Vec<NodeId> {
    let (mut all, mut level) = (Vec::new(), vec![root]);
    for _ in 0..DEPTH {
        level =
            level.iter().flat_map(|&id| dag.operands(id)).filter(|&id| !dag[id].op.is_leaf() && opens(id)).collect();
        all.extend(&level);
    }
    all
}

fn write(name: Namer, printer: Printer, id: NodeId, opens: Opens, depth: u32) -> String {
    let node = &printer.dag[id];
    if node.op.is_leaf() {
        return name(printer, id);
    }
    let operand =
        |id| if depth > 0 && opens(id) { write(name, printer, id, opens, depth - 1) } else { name(printer, id) };
    let attribute = match node.detail {
        Detail::Int(_) if node.op == Op::SetCc => Some(node.cond().name().into()),
        Detail::Int(value) => Some(value.to_string()),
        Detail::Math(function) => Some(function.name().into()),
        Detail::Memory(memory) => Some(format!("i{}", memory.bits())),
        _ => None,
    };
    let items: Vec<_> = printer.dag.operands(id).map(operand).chain(attribute).collect();
    format!("({}{}{})", node.op.name(), if items.is_empty() { "" } else { " " }, items.join(", "))
}
