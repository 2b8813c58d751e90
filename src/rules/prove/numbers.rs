//! The functions of guards and constants, for the solver.
//!
//! A number is a signed term with only as many bits as it can need, up to the language's 128. That is exact, and
//! far quicker to solve than 128 bits throughout.

use super::script::{Script, Term};
use crate::dag::Cond;
use crate::rules::expr::Function;

const MOST_BITS: u32 = 128;
/// Larger shifts and bit counts act as this one.
const LONGEST_SHIFT: u32 = 126;

pub(super) fn number(value: i128) -> Term {
    Term::literal(value, MOST_BITS + 1 - (value ^ value >> 127).leading_zeros())
}

/// The solver's name for a function whose low bits depend on the low bits of its arguments alone.
pub(super) fn modular(function: Function) -> Option<&'static str> {
    Some(match function {
        Function::Negate => "bvneg",
        Function::Complement => "bvnot",
        Function::Add => "bvadd",
        Function::Subtract => "bvsub",
        Function::Multiply => "bvmul",
        Function::And => "bvand",
        Function::Or => "bvor",
        Function::Xor => "bvxor",
        _ => return None,
    })
}

impl Script {
    /// A function of one argument ignores `b`.
    pub(super) fn apply(&mut self, function: Function, a: &Term, b: &Term) -> Term {
        use Function::*;
        let common = a.bits.max(b.bits);
        match function {
            Negate => self.at(a.bits + 1, [a], |[a]| format!("(bvneg {a})")),
            Complement => self.at(a.bits, [a], |[a]| format!("(bvnot {a})")),
            Add | Subtract | Multiply | And | Or | Xor => {
                let bits = match function {
                    Add | Subtract => common + 1,
                    Multiply => a.bits + b.bits,
                    _ => common,
                };
                self.at(bits, [a, b], |[a, b]| format!("({} {a} {b})", modular(function).unwrap_or_default()))
            }
            // Only an overflow gives a negative quotient of two negative numbers.
            Divide => self.at(common + 1, [a, b], |[a, b]| {
                let (zero, quotient) = (a.zero(), format!("(bvsdiv {a} {b})"));
                format!("(ite (or (= {b} {zero}) (bvslt (bvand {a} {b} {quotient}) {zero})) {zero} {quotient})")
            }),
            Remainder => self.at(common, [a, b], |[a, b]| format!("(ite (= {b} {0}) {0} (bvsrem {a} {b}))", a.zero())),
            Min => self.at(common, [a, b], |[a, b]| format!("(ite (bvslt {a} {b}) {a} {b})")),
            Max => self.at(common, [a, b], |[a, b]| format!("(ite (bvslt {a} {b}) {b} {a})")),

            ShiftLeft => self.shift_left(a, b, MOST_BITS.min(a.bits + longest_shift(b))),
            ShiftRight => {
                let amount = self.amount(b);
                self.at(a.bits.max(8), [a, &amount], |[a, amount]| format!("(bvashr {a} {amount})"))
            }
            Mask => {
                let above = self.apply(ShiftLeft, &number(-1), a);
                self.apply(Complement, &above, b)
            }
            ZeroExtend => {
                let mask = self.apply(Mask, b, b);
                self.apply(And, a, &mask)
            }
            SignExtend => {
                let (amount, bits) = (self.amount(b), a.bits.max(8));
                let kept = self.apply(Max, &amount, &number(1));
                let unused = self.apply(Subtract, &number(bits.into()), &kept);
                let unused = self.apply(Max, &unused, &number(0));
                self.at(bits, [a, &unused], |[a, unused]| format!("(bvashr (bvshl {a} {unused}) {unused})"))
            }
            FitsUnsigned | FitsSigned => {
                let cut = self.apply(if function == FitsSigned { SignExtend } else { ZeroExtend }, a, b);
                self.compare("=", a, &cut)
            }

            Equal => self.compare("=", a, b),
            Unequal => self.compare("distinct", a, b),
            Less => self.compare("bvslt", a, b),
            AtMost => self.compare("bvsle", a, b),
            Greater => self.compare("bvsgt", a, b),
            AtLeast => self.compare("bvsge", a, b),
            Not => self.flag(2, format_args!("(= {a} {})", a.zero())),
            Both => self.flag(2, format_args!("(and (distinct {a} {}) (distinct {b} {}))", a.zero(), b.zero())),
            Either => self.flag(2, format_args!("(or (distinct {a} {}) (distinct {b} {}))", a.zero(), b.zero())),
            IsPowerOf2 | IsMask => {
                let (zero, one) = (a.zero(), Term::literal(1, a.bits));
                let step = if function == IsMask { "bvadd" } else { "bvsub" };
                self.flag(2, format_args!("(and (bvsgt {a} {zero}) (= (bvand {a} ({step} {a} {one})) {zero}))"))
            }

            Ctz => self.first(8, (0..a.bits.min(64)).map(|bit| (a.has_bit(bit), bit.into())), 64),
            Log2 => {
                let word = self.signed(a, 64);
                self.first(8, (0..64).rev().map(|bit| (word.has_bit(bit), bit.into())), 0)
            }
            Popcount => {
                let word = self.signed(a, 64);
                self.count_ones(&word)
            }
            Inverse | Swapped | AsUnsigned | IsSigned | IsEquality => {
                let code = self.signed(a, a.bits.clamp(8, 64));
                let row = |it| (format!("(= {code} {})", Term::literal(it, code.bits)), function.apply([it, 0]));
                self.first(8, (0..Cond::ALL.len() as i128).map(row), function.apply([-1, 0]))
            }
        }
    }

    /// The choice at `index`, or the last for any other.
    pub(super) fn case(&mut self, index: &Term, choices: &[Term]) -> Term {
        let (last, others) = choices.split_last().expect("there is a choice");
        others.iter().enumerate().rfold(last.clone(), |rest, (position, choice)| {
            let is_it = self.compare("=", index, &number(position as i128));
            self.at(choice.bits.max(rest.bits), [choice, &rest], |[choice, rest]| {
                format!("(ite {} {choice} {rest})", is_it.has_bit(0))
            })
        })
    }

    /// The low `bits` bits of `a << amount`.
    pub(super) fn shift_left(&mut self, a: &Term, amount: &Term, bits: u32) -> Term {
        let amount = self.amount(amount);
        let shifted = self.at(bits.max(8), [a, &amount], |[a, amount]| format!("(bvshl {a} {amount})"));
        self.signed(&shifted, bits)
    }

    /// A number brought into the range of shifts, in 8 bits.
    fn amount(&mut self, bits: &Term) -> Term {
        let raised = self.apply(Function::Max, bits, &number(0));
        let lowered = self.apply(Function::Min, &raised, &number(LONGEST_SHIFT.into()));
        self.signed(&lowered, 8)
    }

    /// Brings the arguments to `bits` bits, and makes a term of that size from them.
    fn at<const N: usize>(&mut self, bits: u32, arguments: [&Term; N], body: impl Fn(&[Term; N]) -> String) -> Term {
        let bits = bits.min(MOST_BITS);
        let arguments = arguments.map(|argument| self.signed(argument, bits));
        self.define(bits, body(&arguments))
    }

    fn compare(&mut self, relation: &str, a: &Term, b: &Term) -> Term {
        let [a, b] = [a, b].map(|side| self.signed(side, a.bits.max(b.bits)));
        self.flag(2, format_args!("({relation} {a} {b})"))
    }
}

fn longest_shift(amount: &Term) -> u32 {
    LONGEST_SHIFT.min((1 << (amount.bits - 1).min(7)) - 1)
}
