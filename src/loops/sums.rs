//! Takes an address apart into a sum of counters and of values that the loop does not change.
//!
//! The sum is in the width of an address. A narrower operation is a part of it only if its flags say that it does not
//! wrap, so that it may as well be done on extended operands. Where they are wrong, the address is poison anyway.

use smallvec::SmallVec;

use super::Rewriter;
use super::shape::Loop;
use crate::dag::Extension;
use crate::ir::{BinaryOp, CastOp, Flags, GepIndex, Inst, Operand, Type, ValueId};
use crate::support::bits::sign_extend;

/// How many instructions may go into one address.
const MOST_STEPS: u32 = 12;

/// An integer, and how it gets to the width of an address: `Any` if it is at least that wide.
type Widened = (Operand, Extension);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Term {
    /// A counter, or an invariant.
    value: Widened,
    /// An invariant that it is multiplied by.
    factor: Option<Widened>,
    coefficient: i64,
}

#[derive(Clone, PartialEq)]
pub(super) struct Sum {
    pub(super) base: Operand,
    terms: SmallVec<[Term; 2]>,
}

/// The constant and the indices of an address.
pub(super) type Distance = (i64, SmallVec<[GepIndex; 2]>);

struct Reader<'a> {
    rewriter: &'a Rewriter<'a>,
    current: &'a Loop,
    terms: SmallVec<[Term; 2]>,
    offset: i64,
    steps: u32,
}

fn constant((operand, extension): Widened) -> Option<i64> {
    if extension == Extension::Zero { operand.unsigned().map(|value| value as i64) } else { operand.signed() }
}

fn keeps_range(flags: Flags, extension: Extension) -> bool {
    match extension {
        Extension::Any => true,
        Extension::Sign => flags.intersects(Flags::NSW | Flags::DISJOINT),
        Extension::Zero => flags.intersects(Flags::NUW | Flags::DISJOINT),
    }
}

impl Reader<'_> {
    fn pointer(&mut self, operand: Operand) -> Option<Operand> {
        let (body, is_variable) = (self.rewriter.body, self.current.variable(operand).is_some());
        self.steps += 1;
        match operand {
            Operand::Global(global, offset) => {
                self.offset = self.offset.wrapping_add(offset);
                Some(Operand::Global(global, 0))
            }
            Operand::Local(value)
                if let Inst::Gep { base, offset, indices } = body[value].inst
                    && (is_variable || indices.is_empty())
                    && self.steps <= MOST_STEPS =>
            {
                self.offset = self.offset.wrapping_add(offset);
                for index in &body[indices] {
                    self.add(self.widened(index.value, Extension::Sign), None, index.scale as i64)?;
                }
                self.pointer(base)
            }
            _ => (!is_variable).then_some(operand),
        }
    }

    fn widened(&self, operand: Operand, extension: Extension) -> Widened {
        (operand, if self.rewriter.bits(operand) < self.rewriter.word { extension } else { Extension::Any })
    }

    fn add(&mut self, value: Widened, factor: Option<Widened>, coefficient: i64) -> Option<()> {
        let (operand, extension) = value;
        self.steps += 1;
        if self.steps > MOST_STEPS || self.rewriter.bits(operand) > 64 {
            return None;
        }
        if let Some(number) = constant(value) {
            let product = number.wrapping_mul(coefficient);
            match factor {
                Some(factor) => self.terms.push(Term { value: factor, factor: None, coefficient: product }),
                None => self.offset = self.offset.wrapping_add(product),
            }
            return Some(());
        }
        if let Some(follower) = self.current.followers.iter().find(|it| Operand::Local(it.phi) == operand)
            && extension == Extension::Any
        {
            self.add((Operand::Local(follower.leader), extension), factor, coefficient)?;
            return self.add((Operand::int(64, follower.distance as u64), extension), factor, coefficient);
        }
        let counts = self.current.counter(operand).is_some_and(|counter| keeps_range(counter.flags, extension));
        let Some(variable) = self.current.variable(operand).filter(|_| !counts) else {
            self.terms.push(Term { value, factor, coefficient });
            return Some(());
        };
        match self.rewriter.body[variable].inst {
            Inst::Binary { op, flags, lhs, rhs } if keeps_range(flags, extension) => {
                let [left, right] = [lhs, rhs].map(|side| (side, extension));
                let [left, right] = if op == BinaryOp::Mul && self.current.variable(rhs).is_some() {
                    [right, left]
                } else {
                    [left, right]
                };
                match (op, constant(right)) {
                    (BinaryOp::Add | BinaryOp::Or, _) if op == BinaryOp::Add || flags.contains(Flags::DISJOINT) => {
                        self.add(left, factor, coefficient)?;
                        self.add(right, factor, coefficient)
                    }
                    (BinaryOp::Sub, _) => {
                        self.add(left, factor, coefficient)?;
                        self.add(right, factor, coefficient.wrapping_neg())
                    }
                    (BinaryOp::Shl, Some(amount @ 0..63)) => self.add(left, factor, coefficient << amount),
                    (BinaryOp::Mul, Some(number)) => self.add(left, factor, coefficient.wrapping_mul(number)),
                    (BinaryOp::Mul, None) if factor.is_none() && self.current.variable(right.0).is_none() => {
                        self.add(left, Some(right), coefficient)
                    }
                    _ => None,
                }
            }
            Inst::Cast { op, flags, value: inner } => {
                let inner_extension = match op {
                    CastOp::SExt if extension != Extension::Zero => Extension::Sign,
                    CastOp::ZExt if flags.contains(Flags::NNEG) && !self.steps_unsigned(inner) => Extension::Sign,
                    CastOp::ZExt => Extension::Zero,
                    CastOp::Trunc if keeps_range(flags, extension) => extension,
                    _ => return None,
                };
                self.add(self.widened(inner, inner_extension), factor, coefficient)
            }
            _ => None,
        }
    }

    /// Whether `operand` is a counter that is known not to wrap as an unsigned number.
    fn steps_unsigned(&self, operand: Operand) -> bool {
        self.current.counter(operand).is_some_and(|counter| counter.flags.contains(Flags::NUW))
    }
}

impl Sum {
    /// What each turn adds, if that is a constant.
    pub(super) fn stride(&self, current: &Loop, word: u32) -> Option<i64> {
        let mut counted = self.terms.iter().filter_map(|term| Some((term, current.counter(term.value.0)?)));
        let total = counted.try_fold(0i64, |total, (term, counter)| {
            let step = constant((counter.step, term.value.1)).filter(|_| term.factor.is_none())?;
            Some(total.wrapping_add(step.wrapping_mul(term.coefficient)))
        });
        total.map(|total| sign_extend(total as u64, word))
    }

    /// About how many instructions its first value takes.
    pub(super) fn start_cost(&self, current: &Loop) -> i32 {
        let is_constant = |term: &&Term| current.counter(term.value.0).is_some_and(|it| it.start.signed().is_some());
        self.terms.iter().filter(|term| !is_constant(term)).map(|term| 1 + i32::from(term.coefficient != 1)).sum()
    }
}

impl Rewriter<'_> {
    pub(super) fn bits(&self, operand: Operand) -> u32 {
        self.module.types.bits(self.body.type_of(self.module, operand))
    }

    /// An address as a sum and a constant, if some counter is in it.
    pub(super) fn as_sum(&self, current: &Loop, address: ValueId) -> Option<(Sum, i64)> {
        let mut reader = Reader { rewriter: self, current, terms: SmallVec::new(), offset: 0, steps: 0 };
        let base = reader.pointer(Operand::Local(address))?;
        let Reader { terms, offset, .. } = reader;
        let is_counted = terms.iter().any(|term| current.counter(term.value.0).is_some());
        is_counted.then(|| (Sum { base, terms }, sign_extend(offset as u64, self.word)))
    }

    /// How far `sum` is from its base on the first turn, and how far each turn takes it.
    pub(super) fn start_and_step(&mut self, current: &Loop, sum: &Sum) -> [Distance; 2] {
        let mut distances = [Distance::default(), Distance::default()];
        for &term in &sum.terms {
            let (operand, extension) = term.value;
            let values = current.counter(operand).map_or([Some(operand), None], |it| [it.start, it.step].map(Some));
            for (distance, value) in distances.iter_mut().zip(values) {
                value
                    .into_iter()
                    .for_each(|value| self.extend(current, distance, Term { value: (value, extension), ..term }));
            }
        }
        distances
    }

    /// Adds a term of invariants to `distance`.
    fn extend(&mut self, current: &Loop, distance: &mut Distance, Term { value, factor, coefficient }: Term) {
        let (index, scale) = match (constant(value), factor) {
            (Some(number), None) => return distance.0 = distance.0.wrapping_add(number.wrapping_mul(coefficient)),
            (Some(number), Some(factor)) => (self.as_word(current, factor), number.wrapping_mul(coefficient)),
            (None, None) => (self.as_word(current, value), coefficient),
            (None, Some(factor)) => {
                let [lhs, rhs] = [value, factor].map(|side| self.as_word(current, side));
                let product = Inst::Binary { op: BinaryOp::Mul, flags: Flags::empty(), lhs, rhs };
                (self.before_loop(current, Type::Int(self.word), product), coefficient)
            }
        };
        distance.1.extend((scale != 0).then_some(GepIndex { value: index, scale: scale as u64 }));
    }

    fn as_word(&mut self, current: &Loop, (value, extension): Widened) -> Operand {
        let op = match extension {
            Extension::Any if self.bits(value) == self.word => return value,
            Extension::Any => CastOp::Trunc,
            Extension::Sign => CastOp::SExt,
            Extension::Zero => CastOp::ZExt,
        };
        self.before_loop(current, Type::Int(self.word), Inst::Cast { op, flags: Flags::empty(), value })
    }
}
