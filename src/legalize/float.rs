//! Softening: replaces each operation on floats that the target has no instruction for, mostly by a call.
//!
//! A float that no register holds is an integer wherever it is loaded, stored, selected or passed, so only operations
//! and the bitcasts around them have its type. Each replacement ends in such a bitcast, which the next one cancels.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{float_bits, library};
use crate::dag::outcome::{ANY, EQUAL, GREATER, LESS, UNORDERED};
use crate::dag::{Cond, Dag, Detail, Extension, Node, NodeId, Op, OpSet, Order, Type};
use crate::hooks::{Answer, Context, Legality, LibraryCall};
use crate::ir::MathFunction::{Llrint, Llround, Lrint, Lround};
use crate::mir::{Frame, Goal, SlotKind};
use crate::trace::{Kind, Trace};

const SINGLE: Type = Type::Float(32);

/// The ways of rounding to a whole number that a conversion may have.
const ROUNDINGS: OpSet = OpSet::of(&[Op::FFloor, Op::FCeil, Op::FTrunc, Op::FRound, Op::FRoundEven, Op::FRint]);

/// The conditions that one routine decides, and how its result compares with zero when they hold.
const COMPARISONS: [(u8, &str, Cond); 6] = [
    (EQUAL, "eq", Cond::Eq),
    (GREATER, "gt", Cond::Gt),
    (GREATER | EQUAL, "ge", Cond::Ge),
    (LESS, "lt", Cond::Lt),
    (LESS | EQUAL, "le", Cond::Le),
    (UNORDERED, "unord", Cond::Ne),
];

#[inline]
pub(crate) fn soften_floats(dag: &mut Dag, context: &Context, frame: &mut Frame, trace: &mut Trace) {
    if dag.ops_seen().meets(OpSet::FLOAT) && dag.live_nodes().any(|node| is_soft(dag, context.legality, node)) {
        Softener { dag, context, frame, singles: FxHashMap::default() }.soften_all(trace);
    }
}

fn is_soft(dag: &Dag, legality: &Legality, node: NodeId) -> bool {
    let Node { op, ty, .. } = dag[node];
    let input = || &dag[dag.operand(node, 0)];
    match op {
        Op::Bitcast => input().op == Op::Bitcast,
        _ => OpSet::FLOAT.contains(op) && !has_instruction(legality, op, ty, input().ty),
    }
}

fn has_instruction(legality: &Legality, op: Op, ty: Type, input: Type) -> bool {
    let serves = |ty: Type| if ty.is_float() { legality.supports(op, ty) } else { legality.is_legal(ty) };
    serves(ty) && serves(input) && (op != Op::FpExtend || ty.bits() == 2 * input.bits())
}

/// libgcc's name for a format.
fn mode(ty: Type) -> &'static str {
    ["hf", "sf", "df", "tf"][(ty.bits() / 16).ilog2() as usize]
}

/// The narrowest integer with the bits of `ty` that libgcc converts.
fn convertible(ty: Type) -> Type {
    Type::int(ty.bits().next_power_of_two().max(32))
}

struct Softener<'a> {
    dag: &'a mut Dag,
    context: &'a Context<'a>,
    frame: &'a mut Frame,
    /// The float that each half has been extended to.
    singles: FxHashMap<NodeId, NodeId>,
}

impl Softener<'_> {
    #[inline(never)]
    fn soften_all(&mut self, trace: &mut Trace) {
        let mut order = Order::default();
        let runs = Vec::from_iter(order.as_in_source(self.dag).split_inclusive(|&node| self.dag[node].op.is_chained()));
        let mut stack_arguments = None;
        for run in runs {
            // A call that needs memory goes on the chain before the next effect or, if that is a part of another call
            // whose arguments are being copied to the stack, before the first of those.
            let next = run[run.len() - 1];
            stack_arguments = stack_arguments
                .filter(|&start| self.dag[start].origin == self.dag[next].origin)
                .or(self.is_argument_area(next).then_some(next));
            for &node in run {
                if self.dag.is_live(node) && is_soft(self.dag, self.context.legality, node) && !self.is_absorbed(node) {
                    self.dag.position_at(stack_arguments.unwrap_or(next));
                    self.dag.set_origin(self.dag[node].origin);
                    let (replacement, is_cast) = (self.soften(node), self.dag[node].op == Op::Bitcast);
                    self.dag.replace(node, replacement);
                    if !is_cast {
                        trace.rewrote(self.dag, Kind::Legalization, "soften_float", [node, replacement]);
                    }
                }
            }
        }
        self.dag.remove_unused();
    }

    fn is_argument_area(&self, node: NodeId) -> bool {
        matches!(self.dag[node].detail, Detail::Slot(slot) if self.frame.slots[slot].kind == SlotKind::Outgoing)
    }

    fn soften(&mut self, node: NodeId) -> NodeId {
        let (Node { op, ty, detail, .. }, operands) = (self.dag[node].clone(), self.dag.operand_list(node));
        match (op, detail) {
            (Op::Bitcast, _) => self.dag.bitcast(ty, operands[0]),
            (Op::FNeg | Op::FAbs, _) => float_bits::change_sign(self.dag, op, operands[0]),
            (Op::FSetCc, Detail::Int(outcomes)) => self.compare(ty, outcomes as u8, [operands[0], operands[1]]),
            (Op::FpExtend | Op::FpRound, _) => self.convert(ty, operands[0]),
            (Op::FpToSint | Op::FpToUint, _) => self.float_to_int(ty, operands[0], op == Op::FpToSint),
            (Op::SintToFp | Op::UintToFp, _) => self.int_to_float(ty, operands[0], op == Op::SintToFp),
            (Op::FPowi, _) => self.call_on_floats(ty, &operands, |format| format!("__powi{}2", mode(format))),
            (_, Detail::Math(function @ (Lround | Llround | Lrint | Llrint))) if self.rounds_to(ty, operands[0]) => {
                let way = if matches!(function, Lround | Llround) { Op::FRound } else { Op::FRint };
                self.rounded(way, ty, operands[0])
            }
            _ if ROUNDINGS.contains(op)
                && self.context.goal == Goal::Speed
                && self.rounds_to(ty.as_int(), operands[0]) =>
            {
                self.round_by_converting(op, operands[0])
            }
            (_, Detail::Math(function)) => self.call_math(ty, function.name(), &operands),
            _ => self.arithmetic(op, &operands),
        }
    }

    fn has_instruction(&self, op: Op, ty: Type, input: NodeId) -> bool {
        has_instruction(self.context.legality, op, ty, self.dag[input].ty)
    }

    /// Whether one instruction can round `value` in any way and give an `integer`.
    fn rounds_to(&self, integer: Type, value: NodeId) -> bool {
        self.context.target.conversions_round() && self.has_instruction(Op::FpToSint, integer, value)
    }

    /// Whether `node` is a rounding that each of its users does as it converts.
    fn is_absorbed(&self, node: NodeId) -> bool {
        let absorbs = |user: NodeId| {
            matches!(self.dag[user].op, Op::FpToSint | Op::FpToUint) && self.rounds_to(self.dag[user].ty, node)
        };
        ROUNDINGS.contains(self.dag[node].op) && self.dag.users(node).all(absorbs)
    }

    fn rounded(&mut self, way: Op, integer: Type, value: NodeId) -> NodeId {
        let whole = self.dag.unary(way, value);
        self.dag.convert(Op::FpToSint, integer, whole)
    }

    /// A float that is too large to have a fraction stays as it is, and any other fits an integer of its own width.
    fn round_by_converting(&mut self, way: Op, value: NodeId) -> NodeId {
        // Without the `freeze`, the rounding in here would be the very node that is being replaced.
        let (ty, value) = (self.dag[value].ty, self.dag.node(Op::Freeze, self.dag[value].ty, &[value], Detail::None));
        let integer = self.rounded(way, ty.as_int(), value);
        let whole = self.dag.convert(Op::SintToFp, ty, integer);
        let whole = self.dag.binary(Op::FCopySign, whole, value);
        let fraction = ty.float_fields().0;
        let limit = self.dag.constant(ty.as_int(), ty.power_of_two_bits(fraction.into()) as i64);
        let operands = [self.dag.unary(Op::FAbs, value), self.dag.float_of(limit)];
        let is_small = self.compare(self.context.legality.boolean(), LESS, operands);
        self.dag.select(is_small, whole, value)
    }

    fn call(&mut self, result: Type, name: &str, arguments: &[NodeId]) -> NodeId {
        LibraryCall { name, arguments, result, is_pure: true }.make(self.dag, self.context, self.frame)
    }

    /// No routine works on a half, so it is computed as a float.
    fn at_least_single(&mut self, value: NodeId) -> NodeId {
        match self.singles.get(&value) {
            _ if self.dag[value].ty != Type::Float(16) => value,
            Some(&single) if self.dag.is_live(single) => single,
            _ => {
                let single = self.change_format(SINGLE, value);
                self.singles.insert(value, single);
                single
            }
        }
    }

    /// Calls the routine that `name` gives for the format of the first operand.
    fn call_on_floats(&mut self, ty: Type, operands: &[NodeId], name: impl Fn(Type) -> String) -> NodeId {
        let operands: SmallVec<[_; 3]> = operands.iter().map(|&operand| self.at_least_single(operand)).collect();
        let format = self.dag[operands[0]].ty;
        let result = self.call(if ty.is_float() { format } else { ty }, &name(format), &operands);
        self.convert(ty, result)
    }

    fn call_math(&mut self, ty: Type, stem: &str, operands: &[NodeId]) -> NodeId {
        self.call_on_floats(ty, operands, |format| format!("{stem}{}", format.c_suffix()))
    }

    /// An operation whose operands and result have one format.
    fn arithmetic(&mut self, op: Op, operands: &[NodeId]) -> NodeId {
        let ty = self.dag[operands[0]].ty;
        match op {
            _ if self.has_instruction(op, ty, operands[0]) => self.dag.node(op, ty, operands, Detail::None),
            _ if ty.bits() == 16 => {
                // Rounding a fused result to a float on the way to a half could move it onto a tie.
                let wider = if op == Op::Fma { Type::Float(64) } else { SINGLE };
                let operands: SmallVec<[_; 3]> = operands.iter().map(|&operand| self.convert(wider, operand)).collect();
                let result = self.arithmetic(op, &operands);
                self.convert(ty, result)
            }
            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv => {
                self.call_on_floats(ty, operands, |format| format!("__{}{}3", &op.name()[1..], mode(format)))
            }
            Op::FRem => self.call_math(ty, "fmod", operands),
            Op::Fma => self.call_math(ty, "fma", operands),
            Op::FMinNum => self.call_math(ty, "fmin", operands),
            Op::FMaxNum => self.call_math(ty, "fmax", operands),
            _ => self.call_math(ty, &op.name()[1..], operands),
        }
    }

    fn compare(&mut self, ty: Type, outcomes: u8, operands: [NodeId; 2]) -> NodeId {
        let operands = operands.map(|operand| self.at_least_single(operand));
        if self.has_instruction(Op::FSetCc, ty, operands[0]) {
            return self.dag.node(Op::FSetCc, ty, &operands, Detail::Int(outcomes.into()));
        }
        let decides = |&&(decided, ..): &&(u8, _, _)| decided == outcomes || decided == ANY - outcomes;
        let Some(&(decided, stem, cond)) = COMPARISONS.iter().find(decides) else {
            let [equal, unordered] = [EQUAL, UNORDERED].map(|outcome| self.compare(ty, outcome, operands));
            let either = self.dag.binary(Op::Or, equal, unordered);
            return self.dag.with_constant(Op::Xor, either, outcomes != EQUAL | UNORDERED);
        };
        let name = format!("__{stem}{}2", mode(self.dag[operands[0]].ty));
        let order = self.call(Type::I32, &name, &operands);
        let cond = if self.context.target.library().routine(&name).1 == Answer::Boolean { Cond::Ne } else { cond };
        self.dag.compare_with(ty, order, if decided == outcomes { cond } else { cond.inverse() }, 0)
    }

    /// From one format to another, or to the same.
    fn convert(&mut self, to: Type, value: NodeId) -> NodeId {
        let value = if to.bits() >= 32 { self.at_least_single(value) } else { value };
        self.change_format(to, value)
    }

    fn change_format(&mut self, to: Type, value: NodeId) -> NodeId {
        let from = self.dag[value].ty;
        let (op, stem) = if from.bits() < to.bits() { (Op::FpExtend, "extend") } else { (Op::FpRound, "trunc") };
        match from == to {
            true => value,
            false if self.has_instruction(op, to, value) => self.dag.convert(op, to, value),
            false => self.call(to, &format!("__{stem}{}{}2", mode(from), mode(to)), &[value]),
        }
    }

    fn float_to_int(&mut self, to: Type, value: NodeId, is_signed: bool) -> NodeId {
        if to.bits() > 2 * self.context.legality.word.bits() {
            return float_bits::to_wide_int(self.dag, self.context.legality.boolean(), value, to);
        }
        let (value, integer) = (self.at_least_single(value), convertible(to));
        let (op, stem) = if is_signed || to != integer { (Op::FpToSint, "fix") } else { (Op::FpToUint, "fixuns") };
        let result = if self.has_instruction(op, integer, value) {
            self.dag.convert(op, integer, value)
        } else {
            let name = format!("__{stem}{}{}", mode(self.dag[value].ty), library::integer_mode(integer));
            self.call(integer, &name, &[value])
        };
        self.dag.resize(Extension::Any, to, result)
    }

    fn int_to_float(&mut self, to: Type, value: NodeId, is_signed: bool) -> NodeId {
        let from = self.dag[value].ty;
        if from.bits() > 2 * self.context.legality.word.bits() || to.bits() == 16 {
            return float_bits::from_int(self.dag, self.context.legality.boolean(), value, to, is_signed);
        }
        let (extension, op, stem) = match is_signed {
            true => (Extension::Sign, Op::SintToFp, "float"),
            false => (Extension::Zero, Op::UintToFp, "floatun"),
        };
        let value = self.dag.resize(extension, convertible(from), value);
        if self.has_instruction(op, to, value) {
            return self.dag.convert(op, to, value);
        }
        self.call(to, &format!("__{stem}{}{}", library::integer_mode(convertible(from)), mode(to)), &[value])
    }
}
