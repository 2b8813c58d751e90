//! Arithmetic on addresses, such as the difference of two labels.

use super::{Anchor, Modifier, Reference};
use crate::support::bits::{fits_signed, fits_unsigned};

/// The most nodes that one evaluation visits, definitions included. It bounds recursion and ends cycles.
const FUEL: u32 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    Number(i64),
    Ref(Reference),
    Binary(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Both,
    Either,
}

impl Operator {
    /// Each spelling, before any that starts it, and how tightly it binds in GNU assembly.
    #[rustfmt::skip]
    pub(super) const SPELLINGS: [(&str, Self, u8); 19] = [
        ("||", Self::Either, 1), ("&&", Self::Both, 2),
        ("<<", Self::ShiftLeft, 6), (">>", Self::ShiftRight, 6),
        ("==", Self::Equal, 3), ("!=", Self::Unequal, 3), ("<>", Self::Unequal, 3),
        ("<=", Self::LessOrEqual, 3), (">=", Self::GreaterOrEqual, 3), ("<", Self::Less, 3), (">", Self::Greater, 3),
        ("+", Self::Add, 4), ("-", Self::Subtract, 4),
        ("|", Self::Or, 5), ("&", Self::And, 5), ("^", Self::Xor, 5),
        ("*", Self::Multiply, 6), ("/", Self::Divide, 6), ("%", Self::Remainder, 6),
    ];

    /// `None` on a division by zero. A true comparison is -1, as in GNU assembly.
    fn apply(self, left: i64, right: i64) -> Option<i64> {
        let distance = u32::try_from(right).unwrap_or(u32::MAX);
        Some(match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return None,
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::ShiftLeft => left.unbounded_shl(distance),
            Self::ShiftRight => (left as u64).unbounded_shr(distance) as i64,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::Equal => -i64::from(left == right),
            Self::Unequal => -i64::from(left != right),
            Self::Less => -i64::from(left < right),
            Self::LessOrEqual => -i64::from(left <= right),
            Self::Greater => -i64::from(left > right),
            Self::GreaterOrEqual => -i64::from(left >= right),
            Self::Both => i64::from(left != 0 && right != 0),
            Self::Either => i64::from(left != 0 || right != 0),
        })
    }
}

impl From<i64> for Expr {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<Reference> for Expr {
    fn from(reference: Reference) -> Self {
        Self::Ref(reference)
    }
}

/// `modifier(plus - minus + addend)`: as much as relocations can say.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Value {
    pub(super) plus: Option<Anchor>,
    pub(super) minus: Option<Anchor>,
    pub(super) addend: i64,
    pub(super) modifier: Modifier,
}

impl Value {
    pub(super) fn number(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.addend)
    }
}

/// What is known about anchors while an expression is evaluated.
pub(super) trait Environment {
    /// What `anchor` was set to, if it may be replaced by that.
    fn definition(&self, anchor: Anchor) -> Option<&Expr>;
    fn distance(&self, to: Anchor, from: Anchor) -> Option<i64>;
}

impl Expr {
    /// Folds numbers together, and into addends.
    pub(crate) fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let offset = |reference: Reference, by: i64| {
            let addend = operator.apply(reference.addend.into(), by)?.try_into().ok()?;
            Some(Self::Ref(Reference { addend, ..reference }))
        };
        let folded = match (operator, &left, &right) {
            (_, &Self::Number(left), &Self::Number(right)) => operator.apply(left, right).map(Self::Number),
            (Operator::Add | Operator::Subtract, &Self::Ref(reference), &Self::Number(by))
            | (Operator::Add, &Self::Number(by), &Self::Ref(reference)) => offset(reference, by),
            _ => None,
        };
        folded.unwrap_or_else(|| Self::Binary(operator, Box::new([left, right])))
    }

    pub(crate) fn difference(to: impl Into<Anchor>, from: impl Into<Anchor>) -> Self {
        Self::binary(Operator::Subtract, Reference::to(to).into(), Reference::to(from).into())
    }

    pub(super) fn operators(&self) -> u32 {
        match self {
            Self::Binary(_, sides) => 1 + sides[0].operators() + sides[1].operators(),
            _ => 0,
        }
    }

    pub(super) fn for_each_reference(&mut self, visit: &mut impl FnMut(&mut Reference)) {
        match self {
            Self::Number(_) => {}
            Self::Ref(reference) => visit(reference),
            Self::Binary(_, sides) => sides.iter_mut().for_each(|side| side.for_each_reference(visit)),
        }
    }

    pub(super) fn evaluate(&self, known: &impl Environment) -> Result<Value, &'static str> {
        self.evaluate_within(known, &mut { FUEL })
    }

    fn evaluate_within(&self, known: &impl Environment, fuel: &mut u32) -> Result<Value, &'static str> {
        *fuel = fuel.checked_sub(1).ok_or("this expression depends on itself, or on too many others")?;
        match *self {
            Self::Number(addend) => Ok(Value { addend, ..Value::default() }),
            Self::Ref(Reference { anchor, addend, modifier }) => {
                let base = match known.definition(anchor) {
                    Some(definition) => definition.evaluate_within(known, fuel)?,
                    None => Value { plus: Some(anchor), ..Value::default() },
                };
                let modifier = if modifier == Modifier::NONE { base.modifier } else { modifier };
                Ok(Value { addend: base.addend.wrapping_add(addend.into()), modifier, ..base })
            }
            Self::Binary(operator, ref sides) => {
                combine(operator, sides[0].evaluate_within(known, fuel)?, sides[1].evaluate_within(known, fuel)?, known)
            }
        }
    }
}

fn combine(operator: Operator, left: Value, right: Value, known: &impl Environment) -> Result<Value, &'static str> {
    const NOT_RELOCATABLE: &str =
        "this expression needs a value that only the linker knows, and no relocation computes it";
    let (mut added, mut subtracted) = match operator {
        _ if right.modifier != Modifier::NONE => return Err(NOT_RELOCATABLE),
        Operator::Add => ([left.plus, right.plus], [left.minus, right.minus]),
        Operator::Subtract => ([left.plus, right.minus], [left.minus, right.plus]),
        _ if left.number().is_some() && right.number().is_some() => ([None; 2], [None; 2]),
        _ => return Err(NOT_RELOCATABLE),
    };
    let mut addend = operator.apply(left.addend, right.addend).ok_or("this expression divides by zero")?;
    for (to, from) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        if left.modifier == Modifier::NONE
            && let (Some(plus), Some(minus)) = (added[to], subtracted[from])
            && let Some(distance) = if plus == minus { Some(0) } else { known.distance(plus, minus) }
        {
            addend = addend.wrapping_add(distance);
            (added[to], subtracted[from]) = (None, None);
        }
    }
    let only = |anchors: [Option<Anchor>; 2]| match anchors {
        [Some(_), Some(_)] => Err(NOT_RELOCATABLE),
        [first, second] => Ok(first.or(second)),
    };
    Ok(Value { plus: only(added)?, minus: only(subtracted)?, addend, modifier: left.modifier })
}

/// Data may be signed or unsigned.
pub(super) fn check_data(number: i64, size: u8) -> Result<(), String> {
    let bits = 8 * u32::from(size);
    if fits_signed(number, bits) || fits_unsigned(number, bits) {
        return Ok(());
    }
    Err(format!("{number} is not in the range [{}, {}]", -1i64 << (bits - 1), (1i64 << bits) - 1))
}
