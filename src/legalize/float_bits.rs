//! The operations on floats that are softened to work on their bits, and not to a call.

use crate::dag::{Cond, Dag, Extension, NodeId, Op, Type};

/// `fneg` or `fabs`.
pub(super) fn change_sign(dag: &mut Dag, op: Op, value: NodeId) -> NodeId {
    let width = dag[value].ty.bits();
    let bits = match op {
        Op::FNeg => dag.masked(Op::Xor, value, width - 1, width),
        _ => dag.masked(Op::And, value, 0, width - 1),
    };
    dag.float_of(bits)
}

/// Converts to an integer that no routine gives.
pub(super) fn to_wide_int(dag: &mut Dag, boolean: Type, value: NodeId, to: Type) -> NodeId {
    let (ty, bits) = (dag[value].ty, dag.bits_of(value));
    let (fraction, exponent) = ty.float_fields();
    let work = Type::int(to.bits().max(ty.bits()));
    let power = dag.with_constant(Op::Srl, bits, fraction);
    let power = dag.resize(Extension::Zero, Type::I32, power);
    let power = dag.extend_in_register(Extension::Zero, exponent, power);
    let power = dag.with_constant(Op::Sub, power, ty.exponent_bias());

    // With the significand at the very top, one shift to the right makes the integer.
    let significand = dag.resize(Extension::Any, work, bits);
    let significand = dag.with_constant(Op::Shl, significand, work.bits() - 1 - fraction);
    let significand = dag.masked(Op::Or, significand, work.bits() - 1, work.bits());
    let top = dag.constant(Type::I32, (work.bits() - 1).into());
    let amount = dag.binary(Op::Sub, top, power);
    let amount = dag.resize(Extension::Zero, work, amount);
    let magnitude = dag.binary(Op::Srl, significand, amount);
    let magnitude = dag.resize(Extension::Any, to, magnitude);

    let (negated, zero) = (dag.negate(magnitude), dag.constant(to, 0));
    let [is_negative, is_fraction] = [bits, power].map(|it| dag.compare_with(boolean, it, Cond::Lt, 0));
    let whole = dag.select(is_negative, negated, magnitude);
    dag.select(is_fraction, zero, whole)
}

/// Converts from an integer, or to a format, that no routine takes. It rounds to nearest, ties to even.
pub(super) fn from_int(dag: &mut Dag, boolean: Type, value: NodeId, to: Type, is_signed: bool) -> NodeId {
    let (result, (fraction, _)) = (to.as_int(), to.float_fields());
    let work = Type::int(dag[value].ty.bits().max(to.bits()).max(32));
    let value = dag.resize(if is_signed { Extension::Sign } else { Extension::Zero }, work, value);
    let magnitude = if is_signed { dag.unary(Op::Abs, value) } else { value };
    let zeros = dag.unary(Op::Ctlz, magnitude);
    let normal = dag.binary(Op::Shl, magnitude, zeros);

    let significand = dag.with_constant(Op::Srl, normal, work.bits() - 1 - fraction);
    let odd = dag.with_constant(Op::And, significand, 1);
    let dropped = dag.with_constant(Op::Shl, normal, fraction + 1);
    let dropped = dag.binary(Op::Or, dropped, odd);
    let half = dag.run_of_ones(work, work.bits() - 1, work.bits());
    let round_up = dag.compare(boolean, dropped, Cond::Ugt, half);

    // The significand's leading one adds 1 to the exponent, as does a carry out of the rounding.
    let zeros = dag.resize(Extension::Any, Type::I32, zeros);
    let highest = dag.constant(Type::I32, i64::from(work.bits()) - 2 + to.exponent_bias());
    let power = dag.binary(Op::Sub, highest, zeros);
    let is_infinite = dag.compare_with(boolean, power, Cond::Ge, 2 * to.exponent_bias());
    let [power, significand, round_up] =
        [power, significand, round_up].map(|it| dag.resize(Extension::Zero, result, it));
    let placed = dag.with_constant(Op::Shl, power, fraction);
    let finite = [significand, round_up].into_iter().fold(placed, |sum, term| dag.binary(Op::Add, sum, term));

    let (infinity, zero) = (dag.run_of_ones(result, fraction, result.bits() - 1), dag.constant(result, 0));
    let is_zero = dag.compare_with(boolean, value, Cond::Eq, 0);
    let mut bits = dag.select(is_infinite, infinity, finite);
    bits = dag.select(is_zero, zero, bits);
    if is_signed {
        let negated = dag.masked(Op::Or, bits, result.bits() - 1, result.bits());
        let is_negative = dag.compare_with(boolean, value, Cond::Lt, 0);
        bits = dag.select(is_negative, negated, bits);
    }
    dag.bitcast(to, bits)
}
