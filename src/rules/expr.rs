//! The arithmetic of guards and constants.
//!
//! Numbers have 128 bits, so every 64-bit value fits whether it is read as signed or unsigned. A matched
//! constant, like a mask of known bits, is sign-extended from its own width. Every function is total.

use std::fmt;

use super::{Match, Matcher, Slot, Template};
use crate::dag::{Cond, Dag, Detail, NodeId, Reach};
use crate::mc::OperandKind;
use crate::mir::Goal;
use crate::support::bits::sign_extend;

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Int(i128),
    Of(Property, Slot),
    Apply(Function, Vec<Expr>),
    /// The choice at an index, or the last for any other number.
    Case(Box<Expr>, Vec<Expr>),
    /// Whether the function's goal is at least this one.
    Goal(Goal),
    /// `target.NAME(arguments)`
    Ask(&'static str, Vec<Expr>),
    /// Whether an instruction's operand can hold the number.
    Fits(Field, Box<Expr>),
    /// The number that the fragment in a slot gives at this position.
    Output(Slot, u8),
    /// Whether an instruction's operand can hold what the fragment in a slot gives as an offset.
    Takes(Field, Slot, u8),
    /// The bytes that the node being selected loads or stores, or 1 if it does neither.
    AccessSize,
    /// The address of the instruction, which only a proof speaks of.
    Here,
}

#[derive(Clone, Copy)]
pub(crate) struct Field(pub(crate) &'static OperandKind);

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name)
    }
}

/// Something about a matched node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    Value,
    Unsigned,
    /// Its condition or number of bits.
    Attribute,
    Width,
    OneUse,
    IsConstant,
    KnownZero,
    KnownOne,
    SignBits,
    SignificantBits,
    UseCount,
    OperandCount,
    IsFloat,
    /// Whether it is to be computed into a register anyway, for a later instruction.
    IsNeeded,
    /// Whether it is a symbol whose address is fixed when the program is linked.
    IsDirect,
    /// That of a symbol or of an access, in bytes.
    Alignment,
    /// Whether it is an access that is neither volatile nor atomic.
    IsPlain,
}

pub(super) const PROPERTIES: &[(&str, Property)] = &[
    ("unsigned", Property::Unsigned),
    ("width", Property::Width),
    ("one_use", Property::OneUse),
    ("is_constant", Property::IsConstant),
    ("known_zero", Property::KnownZero),
    ("known_one", Property::KnownOne),
    ("sign_bits", Property::SignBits),
    ("significant_bits", Property::SignificantBits),
    ("use_count", Property::UseCount),
    ("is_float", Property::IsFloat),
    ("is_needed", Property::IsNeeded),
    ("is_direct", Property::IsDirect),
    ("alignment", Property::Alignment),
    ("is_plain", Property::IsPlain),
];

macro_rules! functions {
    ($($function:ident $name:literal |$($argument:ident),+| $body:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Function { $($function),* }

        /// Each function's name and number of arguments.
        pub(super) const FUNCTIONS: &[(&str, usize, Function)] =
            &[$(($name, [$(stringify!($argument)),+].len(), Function::$function)),*];

        impl Function {
            /// The one that goes by this name with so many arguments.
            pub(super) fn named(name: &str, count: usize) -> Option<Self> {
                match name {
                    $($name if count == [$(stringify!($argument)),+].len() => Some(Self::$function),)*
                    _ => None,
                }
            }

            pub(crate) fn apply(self, arguments: [i128; 2]) -> i128 {
                match self {
                    $(Self::$function => {
                        let [$($argument),+, ..] = arguments;
                        i128::from($body)
                    })*
                }
            }
        }
    };
}

functions! {
    Negate       "-"             |a| a.wrapping_neg();
    Complement   "~"             |a| !a;
    Not          "!"             |a| a == 0;
    Add          "+"             |a, b| a.wrapping_add(b);
    Subtract     "-"             |a, b| a.wrapping_sub(b);
    Multiply     "*"             |a, b| a.wrapping_mul(b);
    Divide       "/"             |a, b| a.checked_div(b).unwrap_or(0);
    Remainder    "%"             |a, b| a.checked_rem(b).unwrap_or(0);
    And          "&"             |a, b| a & b;
    Or           "|"             |a, b| a | b;
    Xor          "^"             |a, b| a ^ b;
    ShiftLeft    "<<"            |a, n| a << amount(n);
    ShiftRight   ">>"            |a, n| a >> amount(n);
    Equal        "=="            |a, b| a == b;
    Unequal      "!="            |a, b| a != b;
    Less         "<"             |a, b| a < b;
    AtMost       "<="            |a, b| a <= b;
    Greater      ">"             |a, b| a > b;
    AtLeast      ">="            |a, b| a >= b;
    Both         "&&"            |a, b| a != 0 && b != 0;
    Either       "||"            |a, b| a != 0 || b != 0;
    Min          "min"           |a, b| a.min(b);
    Max          "max"           |a, b| a.max(b);
    Mask         "mask"          |n| mask(n);
    ZeroExtend   "zext"          |a, n| a & mask(n);
    SignExtend   "sext"          |a, n| extend(a, n);
    FitsUnsigned "fits_unsigned" |a, n| a & mask(n) == a;
    FitsSigned   "fits_signed"   |a, n| extend(a, n) == a;
    Ctz          "ctz"           |a| (a as u64).trailing_zeros();
    Popcount     "popcount"      |a| (a as u64).count_ones();
    Log2         "log2"          |a| (a as u64).checked_ilog2().unwrap_or(0);
    IsPowerOf2   "is_power_of_2" |a| a > 0 && a & (a - 1) == 0;
    IsMask       "is_mask"       |a| a > 0 && a & a.wrapping_add(1) == 0;
    Inverse      "inverse"       |cc| cond(cc).inverse() as u8;
    Swapped      "swapped"       |cc| cond(cc).swapped() as u8;
    AsUnsigned   "as_unsigned"   |cc| cond(cc).unsigned() as u8;
    IsSigned     "is_signed"     |cc| cond(cc).is_signed();
    IsEquality   "is_equality"   |cc| cond(cc).is_equality();
}

fn amount(bits: i128) -> u32 {
    bits.clamp(0, 126) as u32
}

fn mask(bits: i128) -> i128 {
    (1 << amount(bits)) - 1
}

fn extend(value: i128, bits: i128) -> i128 {
    let unused = 128 - amount(bits).max(1);
    value << unused >> unused
}

fn cond(code: i128) -> Cond {
    Cond::from_code(code as i64).unwrap_or(Cond::Eq)
}

/// A rule's `target.NAME(arguments)`, about the node that it has matched.
pub(crate) struct Question<'a> {
    pub(crate) name: &'static str,
    pub(crate) arguments: &'a [i64],
    pub(crate) dag: &'a Dag,
    pub(crate) node: NodeId,
}

pub(crate) trait Advisor {
    fn answer(&self, question: &Question) -> i64;
}

impl Expr {
    /// A function of some numbers, worked out if they are known.
    pub(crate) fn of(function: Function, arguments: impl Into<Vec<Self>>) -> Self {
        let arguments = arguments.into();
        match arguments[..] {
            [Self::Int(a)] => Self::Int(function.apply([a, 0])),
            [Self::Int(a), Self::Int(b)] => Self::Int(function.apply([a, b])),
            _ => Self::Apply(function, arguments),
        }
    }

    /// What [`Self::Case`] chooses.
    pub(crate) fn pick<T>(index: i128, choices: &[T]) -> &T {
        &choices[usize::try_from(index).unwrap_or(usize::MAX).min(choices.len() - 1)]
    }

    /// The expressions that it is made of.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Self> {
        let (first, rest) = match self {
            Self::Apply(_, rest) | Self::Ask(_, rest) => (None, &rest[..]),
            Self::Case(first, rest) => (Some(&**first), &rest[..]),
            Self::Fits(_, first) => (Some(&**first), &[][..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(rest)
    }

    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().any(|part| part.any(test))
    }

    pub(crate) fn size(&self) -> u32 {
        self.parts().map(|part| 1 + part.size()).sum()
    }

    pub(crate) fn asks_target(&self) -> bool {
        self.any(&|part| matches!(part, Self::Ask(..)))
    }

    /// Most expressions, and most of their arguments, are a number or a matched constant. Those take no call.
    #[inline(always)]
    pub(crate) fn evaluate(&self, matcher: &Matcher, dag: &Dag, found: &Match) -> i128 {
        match *self {
            Self::Int(value) => value,
            Self::Of(Property::Value, slot) => dag[found.node(slot)].int().into(),
            Self::Apply(function, ref arguments) => Self::call(function, arguments, matcher, dag, found),
            _ => self.compute(matcher, dag, found),
        }
    }

    /// It is kept apart from the rarer kinds, which need a large frame.
    #[inline(never)]
    fn call(function: Function, arguments: &[Self], matcher: &Matcher, dag: &Dag, found: &Match) -> i128 {
        let first = arguments[0].evaluate(matcher, dag, found);
        function.apply([first, arguments.get(1).map_or(0, |second| second.evaluate(matcher, dag, found))])
    }

    #[inline(never)]
    fn compute(&self, matcher: &Matcher, dag: &Dag, found: &Match) -> i128 {
        let evaluate = |expr: &Self| expr.evaluate(matcher, dag, found);
        match *self {
            Self::Int(_) | Self::Apply(..) => evaluate(self),
            Self::Of(property, slot) => property.of(matcher, dag, found, slot),
            Self::Case(ref index, ref choices) => evaluate(Self::pick(evaluate(index), choices)),
            Self::Goal(goal) => (matcher.goal >= goal).into(),
            Self::Ask(name, ref arguments) => {
                let arguments: smallvec::SmallVec<[_; 4]> = arguments.iter().map(|it| evaluate(it) as i64).collect();
                let question = Question { name, arguments: &arguments, dag, node: found.node(0) };
                matcher.advisor.answer(&question).into()
            }
            Self::Fits(field, ref value) => field.0.fits(evaluate(value) as i64, matcher.rules.dialect.features).into(),
            Self::Output(slot, position) => match matcher.output(found, slot, position) {
                (Template::Immediate(value), _, found) => value.evaluate(matcher, dag, found),
                _ => unreachable!("only a number is computed with"),
            },
            Self::Takes(Field(kind), slot, position) => i128::from(match matcher.output(found, slot, position) {
                (Template::Symbol(symbol), ..) => kind.fixup(symbol.modifier).is_some(),
                // The frame's layout will bring any offset within reach.
                (_, form, _) if form.makes_slot => true,
                (Template::Immediate(value), _, found) => {
                    kind.fits(value.evaluate(matcher, dag, found) as i64, matcher.rules.dialect.features)
                }
                _ => unreachable!("an offset is a symbol or a number"),
            }),
            Self::AccessSize => match dag[found.root].detail {
                Detail::Memory(memory) => memory.bytes.into(),
                _ => 1,
            },
            Self::Here => unreachable!("only a proof speaks of an instruction's address"),
        }
    }
}

impl Property {
    fn of(self, matcher: &Matcher, dag: &Dag, found: &Match, slot: Slot) -> i128 {
        let id = found.node(slot);
        let node = &dag[id];
        let signed = |bits: u64| i128::from(sign_extend(bits, node.ty.bits().clamp(1, 64)));
        match self {
            Self::Value => node.int().into(),
            Self::Unsigned => (node.int() as u64 & node.ty.mask()).into(),
            Self::Attribute => found.attribute(dag, slot).into(),
            Self::Width => node.ty.bits().into(),
            Self::OneUse => dag.has_one_use(id).into(),
            Self::IsConstant => dag.signed_value(id).is_some().into(),
            Self::KnownZero => signed(node.known.zeros),
            Self::KnownOne => signed(node.known.ones),
            Self::SignBits => node.known.sign_bits().into(),
            Self::SignificantBits => node.known.significant_bits().into(),
            Self::UseCount => dag.use_count(id).into(),
            Self::OperandCount => dag.operand_count(id) as i128,
            Self::IsFloat => node.ty.is_float().into(),
            Self::IsNeeded => (id != found.root && matcher.progress.is_some_and(|it| it.regs[id].is_some())).into(),
            Self::IsDirect => node.address().is_some_and(|address| address.reach == Reach::Direct).into(),
            Self::Alignment => match node.detail {
                Detail::Symbol(address) => 1 << address.align_log2,
                Detail::Memory(memory) => memory.align().into(),
                _ => 1,
            },
            Self::IsPlain => matches!(node.detail, Detail::Memory(memory) if memory.is_plain()).into(),
        }
    }
}
