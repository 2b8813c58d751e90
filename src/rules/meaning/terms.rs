//! The values in a meaning, and their types.

use smallvec::SmallVec;

use super::float::{ROUNDINGS, rounds};
use super::scope::{Elaborator, Scope, Value};
use super::{BOX, Kind, Place, QUIET_NAN, Register, TermId};
use crate::dag::{Cond, Op, Shape, Type};
use crate::mc::PhysReg;
use crate::rules::Expr;
use crate::rules::check::unknown;
use crate::rules::expr::{FUNCTIONS, Function};
use crate::rules::outline::FLAGS;
use crate::support::diagnostic::{Problem, Result, Span};
use crate::syntax::{self, Term, TermForm, Word};

/// The type that a term's surroundings ask for.
#[derive(Clone, Copy)]
pub(super) enum Want {
    /// A tag further out says so, and registers are cut to it.
    Firm(Type),
    /// It holds unless the term's own operands say otherwise.
    Hint(Type),
}

impl Want {
    fn ty(self) -> Type {
        let (Self::Firm(ty) | Self::Hint(ty)) = self;
        ty
    }
}

impl Elaborator<'_> {
    pub(super) fn typed<'a>(&mut self, term: &'a Term<'a>, scope: &Scope<'a>, ty: Type) -> Result<TermId> {
        let value = self.value(term, scope, Some(Want::Hint(ty)))?;
        self.at_type(value, ty, term.span)
    }

    /// An integer with at least the bits of `ty`. A register is read whole.
    pub(super) fn at_least<'a>(&mut self, term: &'a Term<'a>, scope: &Scope<'a>, ty: Type) -> Result<TermId> {
        let value = self.value(term, scope, Some(Want::Hint(ty)))?;
        let own = self.own_type(&value).unwrap_or(self.word);
        self.at_type(value, if is_wider(own, ty) { own } else { ty }, term.span)
    }

    pub(super) fn number<'a>(&mut self, term: &'a Term<'a>, scope: &Scope<'a>) -> Result<Expr> {
        self.value(term, scope, None)?.into_number(term.span)
    }

    /// An integer of any width, which counts as true unless it is zero.
    pub(super) fn truth<'a>(&mut self, term: &'a Term<'a>, scope: &Scope<'a>) -> Result<TermId> {
        let value = self.value(term, scope, None)?;
        self.as_truth(value, term.span)
    }

    pub(super) fn as_truth(&mut self, value: Value, span: Span) -> Result<TermId> {
        let ty = self.own_type(&value).map_or(Type::I1, Type::as_int);
        match value {
            Value::Number(number) => {
                Ok(self.add(ty, Kind::Number(Expr::of(Function::Unequal, [number, Expr::Int(0)]))))
            }
            _ => self.at_type(value, ty, span),
        }
    }

    /// As [`Self::at_type`], but any wider integer loses its upper bits.
    pub(super) fn cut(&mut self, value: Value, ty: Type, span: Span) -> Result<TermId> {
        match value {
            Value::Term(id) if is_wider(self.meaning.terms[id].ty, ty) => {
                Ok(self.add_operation(Op::Truncate, ty, &[id]))
            }
            _ => self.at_type(value, ty, span),
        }
    }

    fn at_type(&mut self, value: Value, ty: Type, span: Span) -> Result<TermId> {
        let has = match value {
            Value::Number(number) if !ty.is_float() => return Ok(self.add(ty, Kind::Number(number))),
            Value::Number(_) => return Err(Problem::error(span, format!("this is a number, but an {ty} is needed"))),
            Value::Place(place, whole) if whole == ty || is_wider(whole, ty) && ty != Type::I1 => {
                return Ok(self.read(place, ty));
            }
            Value::Term(id) if self.meaning.terms[id].ty == ty => return Ok(id),
            Value::Term(id) => self.meaning.terms[id].ty,
            Value::Place(_, whole) => whole,
        };
        let way = match has.is_float() || ty.is_float() {
            true => "`bitcast` or another conversion",
            false if has.bits() < ty.bits() => "`zero_extend` or `sign_extend`",
            false => "`truncate`",
        };
        Err(Problem::error(span, format!("this is an {has}, but an {ty} is needed"))
            .help(format!("convert it with {way}")))
    }

    fn read(&mut self, place: Place, ty: Type) -> TermId {
        match (place, self.table.counter) {
            (Place::Register(Register::Fixed(reg)), _) if Some(reg) == self.table.zero => {
                self.add(ty, Kind::Number(Expr::Int(0)))
            }
            (Place::Register(Register::Fixed(reg)), Some((counter, ahead))) if reg == counter => {
                let address = self.pc_plus(ahead);
                if ty == self.word { address } else { self.add_operation(Op::Truncate, ty, &[address]) }
            }
            (Place::Register(Register::Fixed(reg)), _) if ty.bits() == 32 && self.boxed.contains(&(reg, true)) => {
                let whole = [Kind::Read(place), Kind::Number(Expr::Int(BOX.into()))].map(|it| self.add(Type::I64, it));
                let is_boxed = Kind::Operation(Op::SetCc, whole[..].into(), Expr::Int(Cond::Uge as i128));
                let (is_boxed, low) = (self.add(Type::I1, is_boxed), self.add(ty, Kind::Read(place)));
                let nan = self.add(Type::I32, Kind::Number(Expr::Int(QUIET_NAN.into())));
                let nan = self.add_operation(Op::Bitcast, ty, &[nan]);
                self.add_operation(Op::Select, ty, &[is_boxed, low, nan])
            }
            _ => self.add(ty, Kind::Read(place)),
        }
    }

    fn own_type(&self, value: &Value) -> Option<Type> {
        match *value {
            Value::Number(_) => None,
            Value::Place(_, ty) => Some(ty),
            Value::Term(id) => Some(self.meaning.terms[id].ty),
        }
    }

    /// A tag is a type, a number of bits, or the name of something that has a type.
    pub(super) fn tagged_type<'a>(&self, term: &Term<'a>, scope: &Scope<'a>) -> Result<Option<Type>> {
        let Some(tag) = term.tags.first().map(|&tag| scope.row.word(tag)) else { return Ok(None) };
        let ty = match (tag.text, scope.lookup(tag.text)) {
            (_, Some(&Value::Number(Expr::Int(bits @ 1..=64)))) => Some(Type::Int(bits as u16)),
            (_, Some(Value::Number(_))) => {
                return Err(Problem::error(tag.span, "this is not a fixed number of bits, from 1 to 64"));
            }
            (_, Some(value)) => self.own_type(value),
            ("type", _) => Some(scope.ty),
            ("word" | "xlen", _) => Some(self.word),
            (name, _) => Type::named(name).filter(|ty| ty.bits() <= 64),
        };
        ty.map(Some).ok_or_else(|| unknown("type", tag, ["type", "word"]))
    }

    pub(super) fn value<'a>(&mut self, term: &'a Term<'a>, scope: &Scope<'a>, want: Option<Want>) -> Result<Value> {
        self.spend(1, term.span)?;
        let (head, tag) = (scope.row.word(term.head), self.tagged_type(term, scope)?);
        let want = tag.map(Want::Firm).or(want);
        let value = match (head.text, &term.items[..]) {
            (text, []) if let (TermForm::Atom, Some(value)) = (term.form, syntax::number(text)) => {
                Value::Number(Expr::Int(value.into()))
            }
            (name, []) if let Some(value) = scope.lookup(name) => value.clone(),
            (name, items) if self.is_defined(name) => {
                let arguments = items.iter().map(|item| self.value(item, scope, None)).collect::<Result<_>>()?;
                self.defined_value(head, arguments, want.map(Want::ty))?
            }
            (_, []) if term.form == TermForm::Atom => self.atom(head, scope, want)?,
            ("case", [index, choices @ ..]) if !choices.is_empty() => {
                let index = self.number(index, scope)?;
                self.case(index, choices, scope, want)?
            }
            ("load", [address]) => {
                let (ty, address) = (self.access_type(term, scope)?, self.typed(address, scope, self.word)?);
                Value::Term(self.add(ty, Kind::Load(address)))
            }
            ("high" | "number" | "register", [operand]) => self.register_function(head, operand, scope)?,
            _ if term.form == TermForm::Call => self.call(term, scope)?,
            _ => self.operation(term, scope, want)?,
        };
        if let Value::Number(number) = &value {
            self.spend(number.size(), term.span)?;
        }
        let Some(ty) = tag else { return Ok(value) };
        self.cut(value, ty, term.span).map(Value::Term)
    }

    fn atom(&mut self, word: Word, scope: &Scope, want: Option<Want>) -> Result<Value> {
        Ok(match word.text {
            text if let Some(cond) = Cond::named(text) => Value::Number(Expr::Int(cond as i128)),
            "xlen" | "word" => Value::Number(Expr::Int(self.word.bits().into())),
            "width" => Value::Number(Expr::Int(scope.ty.bits().into())),
            "pc" => Value::Term(self.add(self.word, Kind::Pc)),
            "next" => Value::Term(self.pc_plus(self.size)),
            "undef" => Value::Term(self.add(want.map_or(self.word, Want::ty), Kind::Undefined)),
            text if let Some(flag) = FLAGS.iter().position(|&flag| flag == text) => {
                Value::Place(Place::Flag(flag as u8), Type::I1)
            }
            text if let Some(name) = text.strip_prefix('$') => {
                let reg = self.table.register(name).ok_or_else(|| unknown("register", word, []))?;
                Value::Place(Place::Register(Register::Fixed(reg)), self.word)
            }
            _ => return Err(unknown("operand", word, scope.names.iter().map(|entry| entry.0).chain(FLAGS))),
        })
    }

    /// `high(r)` is the upper half of a register of 128 bits, `number(r)` its number, and `register(n)` the reverse.
    fn register_function<'a>(&mut self, head: Word, operand: &'a Term<'a>, scope: &Scope<'a>) -> Result<Value> {
        match (head.text, self.value(operand, scope, None)?) {
            ("high", Value::Place(Place::Register(register), _)) => Ok(Value::Place(Place::High(register), Type::I64)),
            ("number", Value::Place(Place::Register(Register::Fixed(reg)), _)) => {
                Ok(Value::Number(Expr::Int(reg.0.into())))
            }
            ("register", Value::Number(Expr::Int(number)))
                if let Some(reg) =
                    u16::try_from(number).ok().map(PhysReg).filter(|&reg| self.table.has_register(reg)) =>
            {
                Ok(Value::Place(Place::Register(Register::Fixed(reg)), self.word))
            }
            _ => Err(Problem::error(operand.span, format!("`{}` cannot be taken of this", head.text))),
        }
    }

    /// An operator or a function on numbers.
    fn call<'a>(&mut self, term: &'a Term<'a>, scope: &Scope<'a>) -> Result<Value> {
        let head = scope.row.word(term.head);
        if let ("width", [subject]) = (head.text, &term.items[..]) {
            let value = self.value(subject, scope, None)?;
            return Ok(Value::Number(Expr::Int(self.own_type(&value).unwrap_or(self.word).bits().into())));
        }
        let function = Function::named(head.text, term.items.len());
        let function = function.ok_or_else(|| unknown("function", head, FUNCTIONS.iter().map(|it| it.0)))?;
        let arguments: Vec<_> = term.items.iter().map(|item| self.number(item, scope)).collect::<Result<_>>()?;
        Ok(Value::Number(Expr::of(function, arguments)))
    }

    /// The choice at `index`, counted from 0, or the last for any other number. Only that one is looked at if the index
    /// is known.
    fn case<'a>(
        &mut self,
        index: Expr,
        choices: &'a [Term<'a>],
        scope: &Scope<'a>,
        want: Option<Want>,
    ) -> Result<Value> {
        if let Expr::Int(index) = index {
            return self.value(Expr::pick(index, choices), scope, want);
        }
        let values: Vec<_> = choices.iter().map(|choice| self.value(choice, scope, want)).collect::<Result<_>>()?;
        if let Ok(numbers) = values.iter().map(|value| value.clone().into_number(choices[0].span)).collect() {
            return Ok(Value::Number(Expr::Case(Box::new(index), numbers)));
        }
        let (ty, mut terms) = self.alike(values, choices, want)?;
        let mut chosen = terms.pop().expect("there is a choice");
        for (position, &term) in terms.iter().enumerate().rev() {
            let is_it = Expr::of(Function::Equal, [index.clone(), Expr::Int(position as i128)]);
            let is_it = self.add(Type::I1, Kind::Number(is_it));
            chosen = self.add_operation(Op::Select, ty, &[is_it, term, chosen]);
        }
        Ok(Value::Term(chosen))
    }

    /// Gives some values one type.
    fn alike(
        &mut self,
        values: Vec<Value>,
        terms: &[Term],
        want: Option<Want>,
    ) -> Result<(Type, SmallVec<[TermId; 3]>)> {
        let first = |is_term| {
            values.iter().filter(|it| matches!(it, Value::Term(_)) == is_term).find_map(|it| self.own_type(it))
        };
        let ty = match want {
            Some(Want::Firm(ty)) => ty,
            _ => first(true).or(first(false)).or(want.map(Want::ty)).unwrap_or(self.word),
        };
        let typed = values.into_iter().zip(terms).map(|(value, term)| self.at_type(value, ty, term.span));
        Ok((ty, typed.collect::<Result<_>>()?))
    }

    fn operands<'a>(
        &mut self,
        terms: &'a [Term<'a>],
        scope: &Scope<'a>,
        want: Option<Want>,
    ) -> Result<(Type, SmallVec<[TermId; 3]>)> {
        let values = terms.iter().map(|term| self.value(term, scope, want)).collect::<Result<_>>()?;
        self.alike(values, terms, want)
    }

    fn operation<'a>(&mut self, term: &'a Term<'a>, scope: &Scope<'a>, want: Option<Want>) -> Result<Value> {
        let head = scope.row.word(term.head);
        let op = Op::named(head.text).ok_or_else(|| unknown("operation", head, Op::ALL.iter().map(|op| op.name())))?;
        let (count, attributes) = match (op.shape().arity(), op) {
            (_, Op::Load) => (1, 0),
            (Some(arity), _) if !matches!(op, Op::Freeze | Op::AnyExtend) => arity,
            _ => return Err(Problem::error(head.span, format!("a value in a meaning cannot be `{}`", head.text))),
        };
        if term.items.len() != count + attributes && !(rounds(op) && term.items.len() == count + 1) {
            let message = format!("`{}` takes {} operands, not {}", head.text, count + attributes, term.items.len());
            return Err(Problem::error(term.span, message));
        }
        let (terms, wanted) = (&term.items[..count], want.map(Want::ty));
        let attribute = term.items.get(count).map_or(Ok(Expr::Int(0)), |it| self.number(it, scope))?;
        let refusal = || Problem::error(term.items[count].span, format!("`{}` cannot take this number", head.text));
        if rounds(op) && matches!(attribute, Expr::Int(way) if !(0..ROUNDINGS.len() as i128).contains(&way)) {
            return Err(refusal());
        }
        let (ty, operands) = match op.shape() {
            Shape::Convert => return self.conversion((op, attribute), &terms[0], scope, wanted).map(Value::Term),
            Shape::Compare => {
                (wanted.filter(|ty| !ty.is_float()).unwrap_or(Type::I1), self.operands(terms, scope, None)?.1)
            }
            Shape::Select => {
                let condition = self.value(&terms[0], scope, None)?;
                if let Value::Number(number) = condition {
                    return self.case(Expr::of(Function::Not, [number]), &terms[1..], scope, want);
                }
                let (condition, (ty, mut operands)) =
                    (self.as_truth(condition, terms[0].span)?, self.operands(&terms[1..], scope, want)?);
                operands.insert(0, condition);
                (ty, operands)
            }
            _ => self.operands(terms, scope, want)?,
        };
        let input = self.meaning.terms[operands[0]].ty;
        if !op.takes(ty, input) || op == Op::Bswap && !ty.bits().is_multiple_of(8) {
            return Err(Problem::error(term.span, format!("`{}` does not work on an {input}", head.text)));
        }
        let allowed = match op {
            Op::SetCc => 0..Cond::ALL.len() as i128,
            Op::FSetCc => 0..16,
            Op::SignExtendInReg => 1..i128::from(ty.bits()) + 1,
            _ => 0..ROUNDINGS.len() as i128,
        };
        if matches!(attribute, Expr::Int(value) if !allowed.contains(&value)) {
            return Err(refusal());
        }
        Ok(Value::Term(self.add(ty, Kind::Operation(op, operands, attribute))))
    }

    /// Between integers, it extends, truncates or does nothing, as the two types require.
    fn conversion<'a>(
        &mut self,
        (op, rounding): (Op, Expr),
        term: &'a Term<'a>,
        scope: &Scope<'a>,
        wanted: Option<Type>,
    ) -> Result<TermId> {
        let value = self.value(term, scope, None)?;
        let is_resize = op.is_arithmetic();
        let ty = wanted.or(is_resize.then_some(self.word));
        let ty = ty.ok_or_else(|| {
            Problem::error(term.span, "the type to convert this to is unclear")
                .help(format!("tag it: `({}:f32 ...)`", op.name()))
        })?;
        let input =
            self.own_type(&value).unwrap_or(if is_resize || op == Op::Bitcast { ty.as_int() } else { self.word });
        if is_resize && !ty.is_float() && !input.is_float() && input.bits() >= ty.bits() {
            let whole = self.at_type(value, input, term.span)?;
            return self.cut(Value::Term(whole), ty, term.span);
        }
        if !op.takes(ty, input) {
            return Err(Problem::error(term.span, format!("`{}` cannot make an {ty} of an {input}", op.name())));
        }
        let operand = self.at_type(value, input, term.span)?;
        Ok(self.add(ty, Kind::Operation(op, [operand][..].into(), rounding)))
    }
}

fn is_wider(has: Type, wanted: Type) -> bool {
    !has.is_float() && !wanted.is_float() && has.bits() > wanted.bits()
}
