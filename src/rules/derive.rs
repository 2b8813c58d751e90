//! Writes the selection patterns that follow from an instruction's meaning, as a user would write them.

use super::expr::{FUNCTIONS, Function, Property};
use super::meaning::{Action, Argument, Effect, Kind, Meaning, Place, Register, TermId};
use super::{Dialect, Expr};
use crate::dag::{Cond, Op, Shape, Type};
use crate::mc::{Access, Opcode, OperandClass, Row};
use crate::support::bits::low_mask;

/// Each way to fill the operands that are a choice of words gives patterns of its own.
const MOST_CHOICES: usize = 256;
/// A term that is used twice is written out twice, and a pattern has few nodes.
const MOST_NODES: u32 = 64;

type Written<T = String> = Result<T, String>;

/// The text of each case, or why there is none. Unless only the `plainest` are wanted, a shift is matched with the mask on
/// its amount as well as without.
pub(crate) fn cases(dialect: &Dialect, opcode: Opcode, plainest: bool) -> Written<Vec<String>> {
    // An instruction that the machine lacks may work on types that it lacks too.
    let is_lacking = !dialect.features.contains(dialect.table[opcode].needs);
    written_cases(dialect, opcode, plainest).or_else(|why| if is_lacking { Ok(Vec::new()) } else { Err(why) })
}

fn written_cases(dialect: &Dialect, opcode: Opcode, plainest: bool) -> Written<Vec<String>> {
    let row = &dialect.table[opcode];
    let mut cases = Vec::new();
    for arguments in fillings(row)? {
        let meaning = Meaning::of(dialect.table, dialect.word, opcode, &arguments).map_err(|error| error.message)?;
        for keeps_masks in [false, true].into_iter().take(if plainest { 1 } else { 2 }) {
            let writer = || Writer {
                dialect,
                row,
                meaning: &meaning,
                keeps_masks,
                plainest,
                numbers: Vec::new(),
                guards: Vec::new(),
                nodes: 0,
            };
            for root in writer().roots()? {
                let case = writer().case(root, &arguments)?;
                cases.extend(Some(case).filter(|case| !cases.contains(case)));
            }
        }
    }
    Ok(cases)
}

/// The arguments of `row`, once for each way to fill its choices. Any other number is the value of its own position.
pub(super) fn fillings(row: &Row) -> Written<Vec<Vec<Argument>>> {
    let mut all = vec![Vec::new()];
    for (position, kind) in (0..).zip(row.operands()) {
        let ways = match kind.class {
            OperandClass::Reg(..) => vec![Argument::Register(None)],
            OperandClass::Choice(words) => {
                let distinct =
                    words.iter().enumerate().filter(|&(index, word)| words[..index].iter().all(|it| it.1 != word.1));
                distinct.map(|(_, word)| Argument::Number(Expr::Int(word.1.into()))).collect()
            }
            _ => vec![Argument::Number(Expr::Of(Property::Value, position))],
        };
        if all.len() * ways.len() > MOST_CHOICES {
            return Err(format!("its operands allow more than {MOST_CHOICES} choices of words"));
        }
        all = all
            .iter()
            .flat_map(|first| ways.iter().map(move |way| [&first[..], std::slice::from_ref(way)].concat()))
            .collect();
    }
    Ok(all)
}

/// What a pattern starts with.
#[derive(Clone, Copy)]
enum Root {
    Value(TermId),
    Store { value: TermId, address: TermId },
    Branch(TermId),
}

struct Writer<'a> {
    dialect: &'a Dialect,
    row: &'a Row,
    meaning: &'a Meaning,
    keeps_masks: bool,
    plainest: bool,
    /// For each immediate so far, its position and how it follows from a matched constant.
    numbers: Vec<(u8, String)>,
    guards: Vec<String>,
    nodes: u32,
}

impl Writer<'_> {
    fn roots(&self) -> Written<Vec<Root>> {
        let is_flag = |action: &&Action| matches!(action.effect, Effect::Write(Place::Flag(_), _));
        // A division that traps does so only where the pattern is undefined.
        let divides = self
            .meaning
            .terms
            .iter()
            .any(|it| matches!(it.kind, Kind::Operation(Op::UDiv | Op::SDiv | Op::URem | Op::SRem, ..)));
        let is_guard = |action: &&Action| self.plainest && divides && matches!(action.effect, Effect::Trap);
        let actions: Vec<_> = self.meaning.actions.iter().filter(|it| !is_flag(it) && !is_guard(it)).collect();
        let result = self.row.operands().iter().position(|kind| kind.access().is_some_and(|it| it != Access::Read));
        match actions[..] {
            [
                &Action { condition: None, effect: Effect::Write(Place::Register(Register::Operand(written)), value) },
            ] => {
                if result != Some(written.into()) {
                    return Err("its syntax has a result that its meaning does not write".into());
                }
                Ok(self.values(value).into_iter().map(Root::Value).collect())
            }
            [&Action { condition: None, effect: Effect::Store { value, address } }] => {
                Ok(vec![Root::Store { value, address }])
            }
            [&Action { condition: Some(condition), effect: Effect::Jump(_) }] => Ok(vec![Root::Branch(condition)]),
            _ => Err("it does not always do just one thing: write one operand, or store one value".into()),
        }
    }

    /// The terms that a register with `value` in it holds: itself, or a narrower one that it extends as the target does.
    fn values(&self, value: TermId) -> Vec<TermId> {
        let Kind::Operation(op @ (Op::ZeroExtend | Op::SignExtend), ref operands, _) = self.meaning.terms[value].kind
        else {
            return vec![value];
        };
        let inner = &self.meaning.terms[operands[0]];
        let is_held = self.dialect.holder(inner.ty).is_some_and(|holder| op == Op::SignExtend || !holder.is_extended);
        match inner.kind {
            Kind::Load(_) if is_held => vec![operands[0], value],
            Kind::Operation(..) if is_held => vec![operands[0]],
            _ => vec![value],
        }
    }

    fn case(mut self, root: Root, arguments: &[Argument]) -> Written {
        let pattern = match root {
            Root::Value(value) if matches!(self.meaning.terms[value].kind, Kind::Number(_) | Kind::Read(_)) => {
                return Err("it computes nothing, and the target itself makes constants and copies".into());
            }
            Root::Value(value) => self.term(value, None)?,
            Root::Branch(condition) => format!("(brcond {})", self.term(condition, None)?),
            Root::Store { value, address } => {
                let ty = self.meaning.terms[value].ty;
                format!("(store:{ty} {}, {})", self.low_bits(value)?, self.address(address)?)
            }
        };
        let loads = self.meaning.terms.iter().filter(|it| matches!(it.kind, Kind::Load(_))).count();
        if loads > pattern.matches("(load:").count() {
            return Err("it loads a value that its result does not use".into());
        }
        let input =
            |((position, kind), argument): ((u8, &&crate::mc::OperandKind), &Argument)| match (kind.class, argument) {
                (OperandClass::Reg(Access::Write, _), _) => None,
                (OperandClass::Reg(..), _) => Some(self.register(position)),
                (_, Argument::Number(Expr::Int(chosen))) => Some(chosen.to_string()),
                _ if matches!(root, Root::Branch(_)) && !kind.fixups.is_empty() => Some("destination".into()),
                _ => Some(
                    self.numbers
                        .iter()
                        .find(|number| number.0 == position)
                        .map_or("0".into(), |number| number.1.clone()),
                ),
            };
        let inputs: Vec<_> = (0..).zip(self.row.operands()).zip(arguments).filter_map(input).collect();
        let guards: String = self.guards.iter().map(|guard| format!(" {guard}")).collect();
        Ok(format!("{pattern} => ({} {}){guards}", self.row.name, inputs.join(", ")))
    }

    /// A name that starts in lower case, and that the language has no other use for.
    fn register(&self, position: u8) -> String {
        self.row.operands()[usize::from(position)].name.to_lowercase()
    }

    /// `implied` is the type that its place in the pattern gives it.
    fn term(&mut self, id: TermId, implied: Option<Type>) -> Written {
        let (terms, ty) = (&self.meaning.terms, self.meaning.terms[id].ty);
        self.nodes += 1;
        match &terms[id].kind {
            _ if self.nodes > MOST_NODES => Err("its meaning is too large for a pattern".into()),
            Kind::Number(number) => self.number(number, ty),
            Kind::Read(Place::Register(Register::Operand(position))) => {
                Ok(format!("{}{}", self.register(*position), self.tag(ty, implied)?))
            }
            Kind::Load(address) => Ok(format!("(load:{} {})", self.legal(ty)?, self.address(*address)?)),
            Kind::Operation(op @ (Op::ZeroExtend | Op::SignExtend), operands, _) => {
                self.extension(*op, ty, operands[0])
            }
            Kind::Operation(op, operands, attribute) => self.operation(*op, (ty, implied), operands, attribute),
            Kind::Read(_) | Kind::Pc | Kind::Undefined => {
                Err("its result depends on more than its operands and memory".into())
            }
        }
    }

    fn tag(&self, ty: Type, implied: Option<Type>) -> Written {
        Ok(if implied == Some(ty) { String::new() } else { format!(":{}", self.legal(ty)?) })
    }

    fn legal(&self, ty: Type) -> Written<Type> {
        self.dialect.holder(ty).map(|_| ty).ok_or_else(|| format!("it works on an {ty}, which is not a legal type"))
    }

    fn operation(
        &mut self,
        mut op: Op,
        (ty, implied): (Type, Option<Type>),
        operands: &[TermId],
        attribute: &Expr,
    ) -> Written {
        let terms = &self.meaning.terms;
        let number = |id: TermId| if let Kind::Number(number) = &terms[id].kind { Some(number) } else { None };
        let mut operands = operands.to_vec();
        let mut attribute = match (op, attribute) {
            (Op::SetCc | Op::FSetCc | Op::SignExtendInReg, &Expr::Int(value)) => Some(value as i64),
            (Op::SetCc | Op::FSetCc | Op::SignExtendInReg, _) => {
                return Err(format!("an immediate says what its `{}` does", op.name()));
            }
            (_, Expr::Int(0)) => None,
            _ => return Err(format!("its `{}` need not round to the nearest", op.name())),
        };
        // The combiner keeps constants on the right, and adds where it could subtract one.
        if (op.commutes() || op == Op::SetCc) && number(operands[0]).is_some() {
            operands.swap(0, 1);
            attribute = attribute.and_then(Cond::from_code).map(|cond| cond.swapped() as i64);
        }
        if let (Op::Shl | Op::Srl | Op::Sra, false) = (op, self.keeps_masks)
            && let Kind::Operation(Op::And, masked, _) = &terms[operands[1]].kind
            && matches!(number(masked[1]), Some(&Expr::Int(mask)) if !mask & i128::from(ty.bits().next_power_of_two() - 1) == 0)
        {
            // Where the mask matters, the pattern is poison.
            operands[1] = masked[0];
        }
        let mut items = Vec::new();
        for (position, &operand) in operands.iter().enumerate() {
            items.push(match number(operand) {
                Some(subtrahend) if op == Op::Sub && position == 1 => {
                    op = Op::Add;
                    self.number(&Expr::of(Function::Negate, [subtrahend.clone()]), ty)?
                }
                _ => self
                    .term(operand, Some(ty).filter(|_| matches!(op.shape(), Shape::Uniform(_) | Shape::InRegister)))?,
            });
        }
        items.extend(attribute.map(|value| {
            Cond::from_code(value).filter(|_| op == Op::SetCc).map_or(value.to_string(), |it| it.name().into())
        }));
        // A comparison gives 0 or 1 at any width.
        let tag = if matches!(op, Op::SetCc | Op::FSetCc) { String::new() } else { self.tag(ty, implied)? };
        Ok(format!("({}{tag} {})", op.name(), items.join(", ")))
    }

    fn extension(&mut self, op: Op, ty: Type, inner: TermId) -> Written {
        let narrow = self.meaning.terms[inner].ty;
        Ok(match self.meaning.terms[inner].kind {
            Kind::Load(address) => format!("({}:{ty} (load:{narrow} {}))", op.name(), self.address(address)?),
            Kind::Operation(Op::SetCc | Op::FSetCc, ..) if op == Op::ZeroExtend => self.term(inner, None)?,
            _ if self.dialect.holder(narrow).is_some() => format!("({}:{ty} {})", op.name(), self.term(inner, None)?),
            _ if op == Op::ZeroExtend => {
                format!("(and:{ty} {}, {:#x})", self.low_bits(inner)?, low_mask(narrow.bits()))
            }
            _ => format!("(sign_extend_inreg:{ty} {}, {})", self.low_bits(inner)?, narrow.bits()),
        })
    }

    /// A value of any type whose low bits are those of `id`.
    fn low_bits(&mut self, id: TermId) -> Written {
        match &self.meaning.terms[id].kind {
            Kind::Read(Place::Register(Register::Operand(position))) => Ok(self.register(*position)),
            Kind::Operation(Op::Truncate, operands, _) => self.term(operands[0], None),
            _ => self.term(id, None),
        }
    }

    /// A constant is better off as the offset of an ordinary access than in an index register.
    fn address(&mut self, id: TermId) -> Written {
        if let Kind::Operation(Op::Add, operands, _) = &self.meaning.terms[id].kind
            && let [Kind::Read(_), Kind::Read(Place::Register(Register::Operand(_)))] =
                [0, 1].map(|at| &self.meaning.terms[operands[at]].kind)
        {
            for &operand in operands {
                let name = self.low_bits(operand)?;
                self.guards.push(format!("when !is_constant({name})"));
            }
        }
        self.term(id, Some(self.dialect.word))
    }

    /// Matches a constant, guesses the immediate that gives it, and has a guard check the guess.
    fn number(&mut self, number: &Expr, ty: Type) -> Written {
        if let Expr::Int(value) = *number {
            return Ok((Function::SignExtend.apply([value, ty.bits().into()]) as i64).to_string());
        }
        if let Some(known) = self.spelled(number) {
            return Ok(known);
        }
        let name =
            format!("C{}", if self.numbers.is_empty() { String::new() } else { (self.numbers.len() + 1).to_string() });
        let guess =
            undone(number, name.clone()).ok_or("an immediate cannot be worked out from the constant that it gives")?;
        self.numbers.push(guess);
        if !matches!(number, Expr::Of(..)) {
            let value = self.spelled(number).ok_or("two immediates make one constant")?;
            self.guards.push(format!("if sext({value}, {}) == {name}", ty.bits()));
        }
        Ok(name)
    }

    /// The text of a number, if each immediate in it has been worked out.
    fn spelled(&self, number: &Expr) -> Option<String> {
        match number {
            Expr::Int(value) => u64::try_from(value.abs()).is_ok().then(|| value.to_string()),
            Expr::Of(_, position) => {
                self.numbers.iter().find(|known| known.0 == *position).map(|known| known.1.clone())
            }
            Expr::Apply(function, arguments) => {
                let name = FUNCTIONS.iter().find(|entry| entry.2 == *function)?.0;
                let arguments: Vec<_> = arguments.iter().map(|it| self.spelled(it)).collect::<Option<_>>()?;
                Some(match &arguments[..] {
                    _ if name.starts_with(char::is_alphabetic) => format!("{name}({})", arguments.join(", ")),
                    [left, right] => format!("({left} {name} {right})"),
                    _ => format!("({name}{})", arguments[0]),
                })
            }
            _ => None,
        }
    }
}

/// The immediate in `number`, and a guess at it from `value`, the text of what `number` comes to.
fn undone(number: &Expr, value: String) -> Option<(u8, String)> {
    let Expr::Apply(function, arguments) = number else {
        return if let Expr::Of(_, position) = *number { Some((position, value)) } else { None };
    };
    match (function, &arguments[..]) {
        (Function::Negate, [inner]) => undone(inner, format!("-{value}")),
        (Function::Complement, [inner]) => undone(inner, format!("~{value}")),
        (Function::Mask, [inner]) => undone(inner, format!("popcount({value})")),
        (Function::ShiftLeft, [Expr::Int(1), inner]) => undone(inner, format!("ctz({value})")),
        (Function::ShiftLeft, [inner, Expr::Int(amount)]) => undone(inner, format!("({value} >> {amount})")),
        (Function::Add, [inner, Expr::Int(other)] | [Expr::Int(other), inner]) => {
            undone(inner, format!("({value} - {other})"))
        }
        (Function::Subtract, [inner, Expr::Int(other)]) => undone(inner, format!("({value} + {other})")),
        (Function::Subtract, [Expr::Int(other), inner]) => undone(inner, format!("({other} - {value})")),
        (Function::Multiply, [inner, Expr::Int(other)] | [Expr::Int(other), inner]) => {
            undone(inner, format!("({value} / {other})"))
        }
        (Function::SignExtend, [inner, Expr::Int(bits)]) => undone(inner, format!("zext({value}, {bits})")),
        (Function::And | Function::ZeroExtend, [inner, Expr::Int(_)]) => undone(inner, value),
        _ => None,
    }
}
