//! Type legalization: turns each integer that no register can hold into parts that registers can.
//!
//! A narrow integer becomes one part of the next legal type, and a wide one a run of words, the lowest first.
//! The bits of the last part above the integer's width are arbitrary until an operation needs them extended.

use smallvec::{SmallVec, smallvec};

use super::{expand, library};
use crate::dag::{Dag, Detail, Extension, Known, Node, NodeId, Op, OpSet, Order, Type};
use crate::hooks::Context;
use crate::mir::Frame;
use crate::support::index::{Idx, IndexVec};

pub(super) type Parts = SmallVec<[NodeId; 4]>;

const PIECE_MOVES: OpSet = OpSet::of(&[Op::BuildPair, Op::ExtractElement]);

/// Scratch space, kept from block to block.
#[derive(Default)]
pub(crate) struct TypeLegalizer {
    order: Order,
    parts: IndexVec<NodeId, Option<Parts>>,
    /// The nodes that have been split.
    done: Vec<NodeId>,
}

impl TypeLegalizer {
    #[inline]
    pub(crate) fn run(&mut self, dag: &mut Dag, context: &Context, frame: &mut Frame) {
        let is_suspect = dag.may_have_integers_besides(context.legality.types.iter().map(|&(ty, _)| ty))
            || dag.ops_seen().meets(PIECE_MOVES);
        let is_legal = |node| context.legality.is_legal(dag[node].ty) && !moves_integer_pieces(dag, node);
        if is_suspect && !dag.live_nodes().all(is_legal) {
            self.split_all(dag, context, frame);
        }
    }

    fn split_all(&mut self, dag: &mut Dag, context: &Context, frame: &mut Frame) {
        self.parts.reset(None, dag.len());
        let mut splitter = Splitter { dag, context, frame, parts: &mut self.parts, done: &mut self.done };
        for &node in self.order.topological(splitter.dag) {
            splitter.visit(node);
        }

        for &node in &self.done {
            if let Some(&[replacement]) = self.parts[node].as_deref()
                && context.legality.is_legal(dag[node].ty)
            {
                dag.replace_uses(node, replacement);
            }
        }
        // Users come later in the list, so each node is unused by the time it is reached.
        for node in self.done.drain(..).rev() {
            if dag.is_live(node) && dag.use_count(node) == 0 {
                dag.remove(node);
            }
        }
        dag.remove_unused();
    }
}

/// Such a node becomes shifts even where both of its types are legal.
fn moves_integer_pieces(dag: &Dag, node: NodeId) -> bool {
    PIECE_MOVES.contains(dag[node].op) && !dag[node].ty.is_float() && !dag[dag.operand(node, 0)].ty.is_float()
}

pub(super) struct Splitter<'a> {
    pub(super) dag: &'a mut Dag,
    pub(super) context: &'a Context<'a>,
    frame: &'a mut Frame,
    parts: &'a mut IndexVec<NodeId, Option<Parts>>,
    done: &'a mut Vec<NodeId>,
}

impl Splitter<'_> {
    #[inline]
    fn visit(&mut self, node: NodeId) {
        let is_legal = |node| self.context.legality.is_legal(self.dag[node].ty);
        if !is_legal(node) || !self.dag.operands(node).all(is_legal) || moves_integer_pieces(self.dag, node) {
            self.split_once(node);
        }
    }

    #[inline(never)]
    fn split_once(&mut self, node: NodeId) {
        self.parts.grow(None, self.dag.len());
        if self.parts[node].is_none() {
            if !self.dag[node].op.is_leaf() {
                self.dag.position_at(node);
            }
            self.parts[node] = Some(self.split(node));
            self.done.push(node);
        }
    }

    pub(super) fn parts(&mut self, node: NodeId) -> Parts {
        if !matches!(self.parts.get(node.index()), Some(Some(_))) {
            self.visit(node);
        }
        match self.parts.get(node.index()).and_then(Option::as_deref).unwrap_or(&[node]) {
            &[only] => Parts::from_buf_and_len([only; 4], 1),
            parts => Parts::from_slice(parts),
        }
    }

    /// The parts of `node`, with the spare bits of the last one filled.
    pub(super) fn extended(&mut self, node: NodeId, extension: Extension) -> Parts {
        let mut parts = self.parts(node);
        let last = parts.len() - 1;
        let used = self.dag[node].ty.bits() - last as u32 * self.dag[parts[0]].ty.bits();
        parts[last] = self.dag.extend_in_register(extension, used, parts[last]);
        parts
    }

    /// Cuts or extends parts whose spare bits are filled, to make those of a value of type `ty`.
    pub(super) fn resized(&mut self, mut parts: Parts, extension: Extension, ty: Type) -> Parts {
        let (part, count) = self.context.legality.registers_for(ty);
        parts.truncate(count as usize);
        parts[0] = self.dag.resize(extension, part, parts[0]);
        if parts.len() < count as usize {
            let filler = match extension {
                Extension::Any => self.dag.undef(part),
                Extension::Zero => self.dag.constant(part, 0),
                Extension::Sign => self.dag.sign_mask(parts[parts.len() - 1]),
            };
            parts.resize(count as usize, filler);
        }
        parts
    }

    /// A legal value that is zero just when `node` is.
    fn condition(&mut self, node: NodeId) -> NodeId {
        let parts = self.extended(node, Extension::Zero);
        self.reduce(Op::Or, &parts)
    }

    pub(super) fn reduce(&mut self, op: Op, values: &[NodeId]) -> NodeId {
        values[1..].iter().fold(values[0], |so_far, &value| self.dag.binary(op, so_far, value))
    }

    /// Has the library do the work of `node` on two runs of words.
    pub(super) fn call_library(&mut self, node: NodeId, left: &[NodeId], right: &[NodeId]) -> Parts {
        let (op, word) = (self.dag[node].op, self.context.legality.word);
        let operands = [left, right].map(|words| self.dag.concatenate(words));
        let words =
            |dag: &mut Dag, result| (0..left.len() as u32).map(|index| dag.piece(word, result, index)).collect();
        let result = match library::divide_once(self.dag, self.context, self.frame, node, operands) {
            Some(library::SharedDivision { own, partner, for_partner }) => {
                self.parts[partner] = Some(words(self.dag, for_partner));
                self.done.push(partner);
                own
            }
            None => library::call(self.dag, self.context, self.frame, op, operands),
        };
        words(self.dag, result)
    }

    /// Splits the simpler nodes that [`expand::expand`] makes of `node`.
    pub(super) fn expand(&mut self, node: NodeId) -> Parts {
        let first = self.dag.len();
        let expanded = expand::expand(self.dag, self.context, node);
        (first..self.dag.len()).for_each(|new| self.visit(NodeId::new(new)));
        self.parts(expanded)
    }

    fn split(&mut self, node: NodeId) -> Parts {
        let Node { op, ty, detail, .. } = self.dag[node];
        let (part, count) = self.context.legality.registers_for(ty);
        let operand = |splitter: &Self, position| splitter.dag.operand(node, position);
        match op {
            Op::Constant => {
                let value = if ty == Type::I1 { self.dag[node].int() & 1 } else { self.dag[node].int() };
                (0..count).map(|index| self.dag.constant(part, value >> (index * part.bits()).min(63))).collect()
            }
            Op::Undef => smallvec![self.dag.undef(part); count as usize],
            Op::Freeze => self.parts(operand(self, 0)).into_iter().map(|part| self.dag.unary(op, part)).collect(),
            Op::And | Op::Or | Op::Xor => {
                let [left, right] = self.bitwise_operands(node, 0);
                left.into_iter().zip(right).map(|(left, right)| self.dag.binary(op, left, right)).collect()
            }
            Op::Select => {
                let condition = self.condition(operand(self, 0));
                let [left, right] = self.bitwise_operands(node, 1);
                left.into_iter().zip(right).map(|(left, right)| self.dag.select(condition, left, right)).collect()
            }
            Op::ZeroExtend | Op::SignExtend | Op::AnyExtend | Op::Truncate => {
                let extension = [Extension::Zero, Extension::Sign].into_iter().find(|it| it.op() == op);
                let parts = self.extended(operand(self, 0), extension.unwrap_or_default());
                self.resized(parts, extension.unwrap_or_default(), ty)
            }
            Op::SignExtendInReg => {
                let (mut parts, bits) = (self.parts(operand(self, 0)), self.dag[node].int() as u32);
                let last = (bits - 1) / part.bits();
                parts.truncate(last as usize + 1);
                let top = &mut parts[last as usize];
                *top = self.dag.extend_in_register(Extension::Sign, bits - last * part.bits(), *top);
                self.resized(parts, Extension::Sign, ty)
            }
            Op::Bitcast if ty.is_float() => {
                let parts = self.parts(operand(self, 0));
                smallvec![self.dag.node(Op::BuildPair, ty, &parts, Detail::None)]
            }
            Op::Bitcast => (0..count).map(|index| self.dag.piece(part, self.dag.operand(node, 0), index)).collect(),
            Op::Load => self.load(node),
            Op::Store => self.store(node),
            Op::BrCond => {
                let condition = self.condition(operand(self, 0));
                self.dag.effect(op, &[condition], detail);
                Parts::new()
            }
            Op::BuildPair => self.build_pair(node),
            Op::ExtractElement => self.extract_element(node),
            Op::Shl | Op::Srl | Op::Sra => self.shift(node),
            _ => self.arithmetic(node),
        }
    }

    /// The parts of two operands. A constant takes the extension that the other has, so that the result keeps it.
    fn bitwise_operands(&mut self, node: NodeId, first: usize) -> [Parts; 2] {
        let operands = [first, first + 1].map(|position| self.dag.operand(node, position));
        let bits = self.dag[node].ty.bits();
        let is_signed = operands.iter().any(|&operand| {
            let part = self.parts(operand)[0];
            let known = self.dag[part].known;
            self.dag[part].op != Op::Constant
                && known.is_extended(Extension::Sign, bits)
                && !known.is_extended(Extension::Zero, bits)
        });
        operands.map(|operand| match self.dag.signed_value(operand) {
            Some(value) if bits < 32 && !(value == -1 && bits > 1 && self.dag[node].op == Op::Xor) => {
                self.extended(operand, if is_signed { Extension::Sign } else { Extension::Zero })
            }
            _ => self.parts(operand),
        })
    }

    fn load(&mut self, node: NodeId) -> Parts {
        let (Node { ty, known, .. }, memory) = (self.dag[node].clone(), self.dag[node].memory());
        let (part, _) = self.context.legality.registers_for(ty);
        let (address, bytes) = (self.dag.operand(node, 0), u32::from(memory.bytes));
        let load = |offset: u32| {
            let (address, left) = (self.dag.offset(address, offset), bytes - offset);
            let piece =
                memory.part(offset, left.min(part.bytes())).extending(memory.sign_extends && left < part.bytes());
            self.dag.load(part, address, piece)
        };
        let parts: Parts = (0..bytes).step_by(part.bytes() as usize).map(load).collect();
        self.dag.assume(parts[0], Known::from_bits(part.bits(), known.zeros, known.ones));
        self.resized(parts, memory.extension(), ty)
    }

    fn store(&mut self, node: NodeId) -> Parts {
        let ([value, address], memory) = (self.dag.inputs(node), self.dag[node].memory());
        let (parts, bytes) = (self.parts(value), u32::from(memory.bytes));
        let step = self.dag[parts[0]].ty.bytes();
        for (offset, part) in (0..bytes).step_by(step as usize).zip(parts) {
            let address = self.dag.offset(address, offset);
            self.dag.store(part, address, memory.part(offset, step.min(bytes - offset)));
        }
        Parts::new()
    }
}
