//! Expressions, with the operators and precedence of GNU assembly.

use std::ops::RangeInclusive;

use super::parser::is_name_byte;
use super::{Mistake, Parsed, Parser};
use crate::mc::expr::Value;
use crate::mc::fixup::Known;
use crate::mc::{Anchor, Expr, Modifier, Operand, Operator, Reference};

/// The most symbols and open parentheses in one expression. It bounds the depth of every walk over one.
const MOST_TERMS: u32 = 200;

/// An integer of at most `bits` bits, in any base.
pub(super) fn literal(word: &str, bits: u32) -> Result<u128, String> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    // Headers shared with C leave suffixes on their constants.
    let number = u128::from_str_radix(digits.trim_end_matches(['u', 'U', 'l', 'L']), radix).ok();
    let number = number.filter(|number| number.unbounded_shr(bits) == 0);
    number.ok_or_else(|| format!("`{word}` is not a base-{radix} integer of at most {bits} bits"))
}

impl Parser<'_, '_> {
    pub(crate) fn expression(&mut self) -> Parsed<Expr> {
        self.terms_left = MOST_TERMS;
        self.binary(0)
    }

    /// An expression whose value is already known.
    pub(crate) fn constant(&mut self) -> Parsed<i64> {
        let start = self.position();
        let expr = self.expression()?;
        self.known_number(&expr)
            .ok_or_else(|| Mistake::expected(start, "a constant whose value is known at this point"))
    }

    pub(crate) fn known_number(&self, expr: &Expr) -> Option<i64> {
        expr.evaluate(self.scope).ok().and_then(Value::number)
    }

    pub(crate) fn constant_in(&mut self, range: RangeInclusive<i64>) -> Parsed<i64> {
        let start = self.position();
        let value = self.constant()?;
        if range.contains(&value) {
            return Ok(value);
        }
        Err(Mistake::new(start, format!("expected an integer in the range [{}, {}]", range.start(), range.end())))
    }

    pub(super) fn unsigned(&mut self) -> Parsed<u32> {
        Ok(self.constant_in(0..=u32::MAX.into())? as u32)
    }

    /// Whether an expression comes next that is a number, and does not start with a name that was set to one.
    pub(crate) fn is_at_literal_number(&mut self) -> bool {
        let start = self.position();
        let is_named = self.name().is_ok();
        self.rewind(start);
        let is_literal = !is_named && self.constant().is_ok();
        self.rewind(start);
        is_literal
    }

    /// The relocation operators that may be written in this operand, each with its text before and after a symbol.
    fn operators(&self) -> impl Iterator<Item = &'static (Modifier, &'static str, &'static str)> + use<> {
        let takes_idle = self.fixups.iter().any(|fixup| fixup.takes_idle_operator);
        let all = self.out.machine().isa.dialect().modifiers.iter();
        all.filter(move |operator| takes_idle || operator.0 != Modifier::NONE)
    }

    /// An expression, perhaps under a relocation operator that is written before it.
    pub(super) fn modified(&mut self) -> Parsed<(Modifier, Expr)> {
        let first = self.rest().bytes().next();
        let mut candidates = self.operators().filter(|operator| first.is_some() && operator.1.bytes().next() == first);
        let Some(&(modifier, _, closing)) = candidates.find(|operator| self.eat(operator.1)) else {
            return Ok((Modifier::NONE, self.expression()?));
        };
        let expr = self.expression()?;
        self.expect(closing)?;
        Ok((modifier, expr))
    }

    /// Any expression as a reference under `modifier`.
    pub(crate) fn reference(&mut self, modifier: Modifier, expr: Expr) -> Reference {
        match expr {
            Expr::Ref(reference) if modifier == Modifier::NONE => reference,
            Expr::Ref(reference) if reference.modifier == Modifier::NONE => Reference { modifier, ..reference },
            _ => Reference { modifier, ..Reference::to(self.out.label_for(expr)) },
        }
    }

    /// A numeric operand, after an optional `#`: a number if its value is known, or else a reference.
    pub(crate) fn value(&mut self) -> Parsed<Operand> {
        let is_marked = self.text[..self.at].trim_ascii_end().ends_with('#') || self.eat("#");
        let (start, plain) = (self.position(), self.fixups.iter().find(|fixup| fixup.modifier == Modifier::NONE));
        if !is_marked && plain.is_none_or(|fixup| fixup.shuns_registers) && self.is_at_register() {
            return Err(Mistake::expected(start, "a value, not a register"));
        }
        let (modifier, expr) = self.modified()?;
        let fixup = self.fixups.iter().find(|fixup| fixup.modifier == modifier);
        let value = expr.evaluate(self.scope).ok().filter(|value| value.modifier == Modifier::NONE);
        match (value.and_then(Value::number), fixup) {
            (_, Some(fixup)) if fixup.is_read_apart => return Err(Mistake::expected(start, "")),
            (Some(number), _) if modifier == Modifier::NONE => return Ok(Operand::Imm(number)),
            (Some(number), Some(fixup)) if fixup.known == Known::IfConstant => {
                return Ok(Operand::Imm((fixup.value)(number, 0)));
            }
            (Some(_), Some(_)) => return Err(Mistake::new(start, "this operator needs a symbol, not a number")),
            _ => {}
        }
        // A lone address is no number, but a difference may be one after layout, and so may what follows a `#`.
        let is_address = value.is_some_and(|value| value.minus.is_none()) && !is_marked;
        let is_plain = modifier == Modifier::NONE && !matches!(expr, Expr::Ref(it) if it.modifier != Modifier::NONE);
        let modifier = if is_plain && fixup.is_none() && !is_address { Modifier::CONSTANT } else { modifier };
        Ok(Operand::Ref(self.reference(modifier, expr)))
    }

    /// Reads operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Parsed<Expr> {
        let mut left = self.unary()?;
        loop {
            let (start, rest) = (self.position(), self.rest());
            if matches!(rest.as_bytes(), [] | [b',' | b'(' | b')' | b']', ..]) {
                return Ok(left);
            }
            let next = Operator::SPELLINGS.iter().find(|entry| rest.starts_with(entry.0));
            let Some(&(spelling, operator, strength)) = next.filter(|entry| entry.2 > floor) else { return Ok(left) };
            self.at += spelling.len();
            let right = self.binary(strength)?;
            if matches!(operator, Operator::Divide | Operator::Remainder) && right == Expr::Number(0) {
                return Err(Mistake::new(start, "this expression divides by zero"));
            }
            left = Expr::binary(operator, left, right);
            if matches!(left, Expr::Binary(..)) {
                self.spend_terms(1)?;
            }
        }
    }

    fn spend_terms(&mut self, count: u32) -> Parsed<()> {
        let too_long =
            || Mistake::new(self.at, format!("an expression may have at most {MOST_TERMS} symbols and levels"));
        self.terms_left = self.terms_left.checked_sub(count).ok_or_else(too_long)?;
        Ok(())
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let (start, rest) = (self.position(), self.rest());
        match rest.as_bytes() {
            &[sign @ (b'(' | b'+' | b'-' | b'~' | b'!'), ..] => {
                self.at += 1;
                self.spend_terms(1)?;
                let inner = if sign == b'(' { self.binary(0)? } else { self.unary()? };
                let expr = match sign {
                    b'(' => self.expect(")").map(|()| inner)?,
                    b'-' => Expr::binary(Operator::Subtract, 0.into(), inner),
                    b'~' => Expr::binary(Operator::Xor, inner, (-1).into()),
                    b'!' => Expr::binary(Operator::And, Expr::binary(Operator::Equal, inner, 0.into()), 1.into()),
                    _ => inner,
                };
                self.terms_left += u32::from(!matches!(expr, Expr::Binary(..)));
                Ok(expr)
            }
            [b'0'..=b'9', ..] => self.number(),
            [b'\'', b' '..=b'~', ..] => {
                self.at += 1;
                let byte = self.character()?;
                self.at += usize::from(self.text[self.at..].starts_with('\''));
                Ok(i64::from(byte).into())
            }
            &[first, ..] if first == b'"' || is_name_byte(first) => self.named(),
            _ => Err(Mistake::expected(start, "an expression")),
        }
    }

    /// An integer, or a numbered label such as `1b`.
    fn number(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let word = self.word();
        if let Some(number) = word.strip_suffix(['b', 'f']).and_then(|digits| digits.parse().ok()) {
            let label = if word.ends_with('f') {
                Some(self.scope.next_numbered(self.out, number))
            } else {
                self.scope.last_numbered(number)
            };
            let label = label.ok_or_else(|| Mistake::new(start, format!("no label `{number}:` comes before this")))?;
            return Ok(Reference::to(label).into());
        }
        Ok((literal(word, 64).map_err(|message| Mistake::new(start, message))? as i64).into())
    }

    fn named(&mut self) -> Parsed<Expr> {
        let is_quoted = self.rest().starts_with('"');
        let name = self.name()?;
        if name == "." && !is_quoted {
            return Ok(Reference::to(self.scope.here(self.out)).into());
        }
        let symbol = self.out.intern(&name);
        if let Some(value) = self.scope.mention(symbol).cloned() {
            self.spend_terms(value.operators())?;
            return Ok(value);
        }
        let mut suffixes = self.operators().filter(|operator| operator.1.is_empty());
        let modifier = suffixes.find(|operator| self.eat(operator.2)).map_or(Modifier::NONE, |operator| operator.0);
        Ok(Reference { anchor: Anchor::Symbol(symbol), addend: 0, modifier }.into())
    }
}
