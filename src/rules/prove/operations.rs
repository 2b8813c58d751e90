//! The DAG's operations for the solver, with their poison and their undefined behaviour. Whatever rounds a float is opaque,
//! so two sides agree there only if they are the same operation on the same values.

use super::script::{Script, Term};
use crate::dag::{Cond, Op, Type};

#[derive(Clone)]
pub(super) struct Value {
    pub(super) term: Term,
    pub(super) is_poison: Term,
}

impl Value {
    pub(super) fn definite(term: Term) -> Self {
        Self { term, is_poison: Term::never() }
    }
}

impl Script {
    /// `attribute` is a number of 8 bits.
    pub(super) fn operation(&mut self, op: Op, width: u32, operands: &[Value], attribute: &Term) -> Value {
        let [a, b, c] = std::array::from_fn(|position| &operands[position.min(operands.len() - 1)]);
        let any: String = operands.iter().map(|operand| format!(" {}", operand.is_poison)).collect();
        let is_poison = match op {
            Op::AddParts | Op::SubParts | Op::SetCcParts => {
                let [left, right] = [0, 2].map(|low| self.concat(&operands[low + 1].term, &operands[low].term));
                let (whole, width) = match op {
                    Op::AddParts => (Op::Add, left.bits),
                    Op::SubParts => (Op::Sub, left.bits),
                    _ => (Op::SetCc, width),
                };
                return Value::definite(self.bits_of(whole, width, [&left, &right, &right], attribute));
            }
            Op::Freeze => {
                let chosen = self.declare(width);
                return Value::definite(self.define(width, format_args!("(ite {} {chosen} {})", a.is_poison, a.term)));
            }
            Op::Select => {
                let is_false = format!("(= {} {})", a.term, a.term.zero());
                format!("(or {} (ite {is_false} {} {}))", a.is_poison, c.is_poison, b.is_poison)
            }
            Op::Shl | Op::Srl | Op::Sra => format!("(or{any} (bvuge {} {}))", b.term, Term::literal(width, width)),
            Op::Bswap if !width.is_multiple_of(8) => "true".into(),
            // The IR leaves open what these give, and machines differ.
            Op::FpToSint | Op::FpToUint => format!("(or{any} {})", is_nan(&a.term)),
            Op::FMinNum | Op::FMaxNum if a.term.to_string() != b.term.to_string() => {
                format!("(or{any} {} {})", is_signalling(&a.term), is_signalling(&b.term))
            }
            _ => format!("(or false{any})"),
        };
        Value {
            term: self.bits_of(op, width, [&a.term, &b.term, &c.term], attribute),
            is_poison: self.truth(is_poison),
        }
    }

    /// What `op` gives in an instruction's meaning, where it is total. The solver's own division differs only in giving 1
    /// for a negative number over zero.
    pub(super) fn total(&mut self, op: Op, width: u32, operands: &[Term], attribute: &Term) -> Term {
        let [a, b, c] = std::array::from_fn(|position| &operands[position.min(operands.len() - 1)]);
        let bits = self.bits_of(op, width, [a, b, c], attribute);
        if op != Op::SDiv {
            return bits;
        }
        self.define(width, format_args!("(ite (= {b} {}) {} {bits})", b.zero(), Term::literal(-1, width)))
    }

    fn bits_of(&mut self, op: Op, width: u32, [a, b, c]: [&Term; 3], attribute: &Term) -> Term {
        let plain = |name: &str| format!("({name} {a} {b})");
        let choice = |relation: &str| format!("(ite ({relation} {a} {b}) {a} {b})");
        let upper_half = |whole: String| format!("((_ extract {} {width}) {whole})", 2 * width - 1);
        let high_product =
            |extend: &str| upper_half(format!("(bvmul ((_ {extend} {width}) {a}) ((_ {extend} {width}) {b}))"));
        let funnel = |shift: &str, low: &Term, amount: &Term| {
            let turn = format!("((_ zero_extend {width}) (bvurem {amount} {}))", Term::literal(width, width));
            format!("({shift} (concat {a} {low}) {turn})")
        };
        let lower_half = |whole: String| format!("((_ extract {} 0) {whole})", width - 1);
        let reversed = |size: u32| {
            let piece = |index: u32| format!("((_ extract {} {}) {a})", index * size + size - 1, index * size);
            (1..width / size).fold(piece(0), |high, index| format!("(concat {high} {})", piece(index)))
        };
        let body = match op {
            Op::Add => plain("bvadd"),
            Op::Sub => plain("bvsub"),
            Op::Mul => plain("bvmul"),
            Op::MulHighUnsigned => high_product("zero_extend"),
            Op::MulHighSigned => high_product("sign_extend"),
            Op::UDiv => plain("bvudiv"),
            Op::SDiv => plain("bvsdiv"),
            Op::URem => plain("bvurem"),
            Op::SRem => plain("bvsrem"),
            Op::And => plain("bvand"),
            Op::Or => plain("bvor"),
            Op::Xor => plain("bvxor"),
            Op::Shl => plain("bvshl"),
            Op::Srl => plain("bvlshr"),
            Op::Sra => plain("bvashr"),
            Op::Rotl => upper_half(funnel("bvshl", a, b)),
            Op::Rotr => lower_half(funnel("bvlshr", a, b)),
            Op::Fshl => upper_half(funnel("bvshl", b, c)),
            Op::Fshr => lower_half(funnel("bvlshr", b, c)),
            Op::SMin => choice("bvslt"),
            Op::SMax => choice("bvsgt"),
            Op::UMin => choice("bvult"),
            Op::UMax => choice("bvugt"),
            Op::Abs => format!("(ite {} (bvneg {a}) {a})", a.has_bit(width - 1)),
            Op::Bswap if width.is_multiple_of(8) => reversed(8),
            Op::Bitreverse => reversed(1),
            Op::Select => format!("(ite (= {a} {}) {c} {b})", a.zero()),
            Op::AnyExtend => format!("(concat {} {a})", self.declare(width - a.bits)),
            Op::ZeroExtend | Op::Truncate | Op::Bswap => return self.unsigned(a, width),
            Op::SignExtend => return self.signed(a, width),
            Op::SignExtendInReg => {
                let unused = format!("(bvsub {} {})", Term::literal(width, width), self.unsigned(attribute, width));
                format!("(bvashr (bvshl {a} {unused}) {unused})")
            }
            Op::Ctlz | Op::Cttz => {
                let case =
                    |zeros: u32| (a.has_bit(if op == Op::Cttz { zeros } else { width - 1 - zeros }), zeros.into());
                return self.first(width, (0..width).map(case), width.into());
            }
            Op::Ctpop => {
                let count = self.count_ones(a);
                return self.unsigned(&count, width);
            }
            Op::SetCc => {
                let case = |&cond: &Cond| {
                    format!(" (and (= {attribute} {}) {})", Term::literal(cond as u8, 8), plain(relation(cond)))
                };
                return self.flag(width, format_args!("(or{})", Cond::ALL.iter().map(case).collect::<String>()));
            }
            Op::Bitcast => return a.clone(),
            Op::FNeg => format!("(bvxor {a} {})", Term::literal(1i128 << (width - 1), width)),
            Op::FAbs => format!("(bvand {a} {})", Term::literal(!(1i128 << (width - 1)), width)),
            Op::FCopySign => format!("(concat ((_ extract {0} {0}) {b}) {1})", width - 1, magnitude(a)),
            Op::FSetCc => {
                let are_zeros =
                    format!("(= (bvor {} {}) {})", magnitude(a), magnitude(b), Term::literal(0, a.bits - 1));
                let [equal, greater, less, unordered] = [0, 1, 2, 3].map(|outcome| attribute.has_bit(outcome));
                let ordered =
                    format!("(ite (or (= {a} {b}) {are_zeros}) {equal} (ite {} {less} {greater}))", precedes(a, b));
                return self.flag(width, format_args!("(ite (or {} {}) {unordered} {ordered})", is_nan(a), is_nan(b)));
            }
            Op::FMinNum | Op::FMaxNum => {
                let nan = quiet_nan(a);
                let fails = format!("(or {} {} (and {} {}))", is_signalling(a), is_signalling(b), is_nan(a), is_nan(b));
                let first_wins = if op == Op::FMinNum { precedes(a, b) } else { precedes(b, a) };
                format!("(ite {fails} {nan} (ite (and (not {}) (or {} {first_wins})) {a} {b}))", is_nan(a), is_nan(b))
            }
            Op::FClass => {
                let least_normal = Term::literal(1i128 << fraction_bits(a), a.bits - 1);
                let infinity = Term::literal(-1i128 << fraction_bits(a), a.bits - 1);
                let sizes = [
                    format!("(= {} {infinity})", magnitude(a)),
                    format!("(bvuge {} {least_normal})", magnitude(a)),
                    format!("(distinct {} {})", magnitude(a), infinity.zero()),
                    "true".into(),
                ];
                let numbers = sizes.into_iter().zip(0..).flat_map(|(size, rank)| {
                    [(format!("(and {} {size})", a.has_bit(a.bits - 1)), 1 << rank), (size, 0x80 >> rank)]
                });
                return self.first(
                    width,
                    [(is_signalling(a), 0x100), (is_nan(a), 0x200)].into_iter().chain(numbers),
                    0,
                );
            }
            Op::FTrunc => {
                let (bits, bias) = (fraction_bits(a), Type::Float(a.bits as u16).exponent_bias());
                let [shift, bias, fraction, sign] = [bits.into(), bias.into(), (1 << bits) - 1, 1i128 << (width - 1)]
                    .map(|it| Term::literal(it, width));
                let exponent = format!("(bvlshr (concat #b0 {}) {shift})", magnitude(a));
                let kept = format!(
                    "(ite (bvult {exponent} {bias}) {sign} (bvnot (bvlshr {fraction} (bvsub {exponent} {bias}))))"
                );
                format!("(ite {} {} (bvand {a} {kept}))", is_nan(a), quiet_nan(a))
            }
            Op::FFloor | Op::FCeil | Op::FRound | Op::FRoundEven | Op::FRint | Op::FNearbyInt => {
                format!("(ite {} {} {})", is_nan(a), quiet_nan(a), self.opaque(op.name(), &[a], width))
            }
            Op::FpToSint | Op::FpToUint => {
                let whole = self.bits_of(Op::FTrunc, a.bits, [a; 3], attribute);
                return self.opaque(op.name(), &[&whole], width);
            }
            // Rounding to the nearest takes no notice of the sign. That of a NaN is open in the IR.
            Op::FMul => {
                let sign = self.define(1, format_args!("((_ extract {0} {0}) (bvxor {a} {b}))", width - 1));
                let noticed = self.define(1, format_args!("(ite (= {attribute} {}) #b0 {sign})", attribute.zero()));
                let [first, second] = [a, b].map(|factor| self.define(width - 1, magnitude(factor)));
                format!(
                    "(concat {sign} {})",
                    self.opaque(op.name(), &[&first, &second, attribute, &noticed], width - 1)
                )
            }
            // The factors commute.
            Op::Fma => {
                let [least, greatest] = ["bvult", "bvugt"].map(|relation| self.define(width, choice(relation)));
                return self.opaque(op.name(), &[&least, &greatest, c, attribute], width);
            }
            _ => return self.opaque(op.name(), &[a, b, c, attribute], width),
        };
        self.define(width, body)
    }
}

fn fraction_bits(float: &Term) -> u32 {
    Type::Float(float.bits as u16).float_fields().0
}

fn magnitude(float: &Term) -> String {
    format!("((_ extract {} 0) {float})", float.bits - 2)
}

fn is_nan(float: &Term) -> String {
    format!("(bvugt {} {})", magnitude(float), Term::literal(-1i128 << fraction_bits(float), float.bits - 1))
}

fn quiet_nan(like: &Term) -> Term {
    Term::literal((-1i128 << (fraction_bits(like) - 1)) & i128::MAX >> (128 - like.bits), like.bits)
}

fn is_signalling(float: &Term) -> String {
    format!("(and {} (not {}))", is_nan(float), float.has_bit(fraction_bits(float) - 1))
}

/// The order of floats that are no NaNs, in which -0 comes before +0.
fn precedes(a: &Term, b: &Term) -> String {
    format!("(ite (and {} {}) (bvugt {a} {b}) (bvslt {a} {b}))", a.has_bit(a.bits - 1), b.has_bit(b.bits - 1))
}

/// When a division has undefined behaviour. No other operation ever has.
pub(super) fn undefined_when(op: Op, operands: &[Value]) -> Option<String> {
    let (Op::UDiv | Op::URem | Op::SDiv | Op::SRem, [a, b]) = (op, operands) else { return None };
    let width = a.term.bits;
    let by_zero = format!("(or {} (= {} {}))", b.is_poison, b.term, b.term.zero());
    let is_lowest = format!("(or {} (= {} {}))", a.is_poison, a.term, Term::literal(1i128 << (width - 1), width));
    let overflows = format!("(and {is_lowest} (= {} {}))", b.term, Term::literal(-1, width));
    Some(if matches!(op, Op::SDiv | Op::SRem) { format!("(or {by_zero} {overflows})") } else { by_zero })
}

fn relation(cond: Cond) -> &'static str {
    match cond {
        Cond::Eq => "=",
        Cond::Ne => "distinct",
        Cond::Lt => "bvslt",
        Cond::Ge => "bvsge",
        Cond::Gt => "bvsgt",
        Cond::Le => "bvsle",
        Cond::Ult => "bvult",
        Cond::Uge => "bvuge",
        Cond::Ugt => "bvugt",
        Cond::Ule => "bvule",
    }
}
