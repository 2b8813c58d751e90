//! What an instruction of a 64-bit machine does with the upper halves of its registers, as its meaning shows.

use std::sync::OnceLock;

use super::{Argument, Effect, Kind, Meaning, Place, Register, TermId, contents_type};
use crate::dag::evaluate::Operation;
use crate::dag::{Extension, Known, Op, Type, demanded};
use crate::mc::{Features, Opcode, OperandClass, Row, Table};
use crate::rules::{Expr, Property};
use crate::support::index::IndexVec;

const LOW_HALF: u64 = u32::MAX as u64;

/// Each set has a bit for each operand of the row.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Halves {
    /// The results that are extended words whenever the inputs in `sources` are.
    pub(crate) extended: u8,
    pub(crate) sources: u8,
    /// The inputs whose upper half never matters, and those where it reaches only the upper half of the first operand.
    pub(crate) ignored: u8,
    pub(crate) passed: u8,
}

/// Works out each row's [`Halves`] when they are first asked for.
pub(crate) struct HalvesTable {
    table: &'static Table,
    extension: Extension,
    rows: OnceLock<Box<[OnceLock<Box<Entry>>]>>,
}

#[derive(Default)]
struct Entry {
    /// What holds for any immediates.
    general: Halves,
    /// The meaning, if some immediates let more be said.
    particular: Option<Meaning>,
}

impl HalvesTable {
    pub(crate) fn new(table: &'static Table, extension: Extension) -> Self {
        Self { table, extension, rows: OnceLock::new() }
    }

    /// Whether a register with `value` in it holds an extended word.
    pub(crate) fn is_extended(&self, value: i64) -> bool {
        Known::constant(64, value as u64).is_extended(self.extension, 32)
    }

    /// `immediate` gives the operand at a position, if it is a number.
    #[inline]
    pub(crate) fn of(&self, opcode: Opcode, immediate: &dyn Fn(u8) -> Option<i64>) -> Halves {
        let rows = self.rows.get_or_init(|| self.table.rows().map(|_| OnceLock::new()).collect());
        let Some(position) = self.table.position(opcode) else { return Halves::default() };
        let entry = rows[position].get_or_init(|| Box::new(self.entry(opcode)));
        entry
            .particular
            .as_ref()
            .map_or(entry.general, |meaning| self.study(&self.table[opcode], meaning, immediate).halves())
    }

    #[cold]
    fn entry(&self, opcode: Opcode) -> Entry {
        let row = &self.table[opcode];
        let argument = |(position, kind): (u8, &&crate::mc::OperandKind)| match kind.class {
            OperandClass::Reg(..) => Argument::Register(None),
            _ => Argument::Number(Expr::Of(Property::Value, position)),
        };
        let meaning =
            Meaning::of(self.table, Type::I64, opcode, &Vec::from_iter((0..).zip(row.operands()).map(argument)));
        let is_stated =
            |meaning: &Meaning| !meaning.actions.iter().any(|action| matches!(action.effect, Effect::Unknown));
        let Some(meaning) = meaning.ok().filter(is_stated) else {
            return Entry {
                general: Halves { extended: self.narrow_results(row), ..Halves::default() },
                particular: None,
            };
        };
        let general = self.study(row, &meaning, &|_| None).halves();
        let differs = |end: usize| {
            let immediate = |position: u8| match row.operands()[usize::from(position)].class {
                OperandClass::Imm(number) => {
                    Some(number.range(Features::NONE).0.into_inner()).map(|(least, most)| [least, 1, most][end])
                }
                _ => None,
            };
            self.study(row, &meaning, &immediate).halves() != general
        };
        Entry { general, particular: (0..3).any(differs).then_some(meaning) }
    }

    /// The operands that name no more than the low half of a register, so that writing one extends it with zeros.
    fn narrow_results(&self, row: &Row) -> u8 {
        let is_narrow =
            |class| matches!(class, OperandClass::Reg(_, view) if contents_type(view.contents, Type::I64) == Type::I32);
        let operands =
            (0..).zip(row.operands()).filter(|(_, kind)| self.extension == Extension::Zero && is_narrow(kind.class));
        operands.fold(0, |set, (position, _)| set | 1 << position)
    }

    fn study<'a>(&self, row: &'a Row, meaning: &'a Meaning, immediate: &'a dyn Fn(u8) -> Option<i64>) -> Study<'a> {
        Study { row, meaning, immediate, extension: self.extension }
    }
}

struct Study<'a> {
    row: &'a Row,
    meaning: &'a Meaning,
    immediate: &'a dyn Fn(u8) -> Option<i64>,
    extension: Extension,
}

impl Study<'_> {
    fn halves(&self) -> Halves {
        let read =
            |kind: &Kind| if let Kind::Read(Place::Register(Register::Operand(at))) = kind { 1 << at } else { 0 };
        let inputs = self.meaning.terms.iter().fold(0, |set, term| set | read(&term.kind));
        let (mut extended, mut sources) = (self.extended(0), 0);
        if extended == 0 && inputs != 0 {
            extended = self.extended(inputs);
            let is_needed =
                |bit: &u8| inputs & bit != 0 && (inputs == *bit || self.extended(inputs & !bit) != extended);
            sources = if extended == 0 { 0 } else { (0..8).map(|at| 1 << at).filter(is_needed).sum() };
            // Each of two inputs may be enough without the other.
            sources = if extended == 0 || self.extended(sources) == extended { sources } else { inputs };
        }
        let [by_all, by_low_half] = [u64::MAX, LOW_HALF].map(|wanted| self.read_whole(wanted));
        Halves { extended, sources, ignored: inputs & !by_all, passed: by_all & !by_low_half }
    }

    fn number(&self, number: &Expr) -> Option<i128> {
        match number {
            Expr::Int(value) => Some(*value),
            Expr::Of(_, position) => (self.immediate)(*position).map(i128::from),
            Expr::Apply(function, arguments) => {
                Some(function.apply([self.number(&arguments[0])?, self.number(arguments.last()?)?]))
            }
            Expr::Case(index, choices) => self.number(Expr::pick(self.number(index)?, choices)),
            _ => None,
        }
    }

    fn constant(&self, id: TermId) -> Option<u64> {
        let term = &self.meaning.terms[id];
        if let Kind::Number(number) = &term.kind { Some(self.number(number)? as u64 & term.ty.mask()) } else { None }
    }

    /// `None` unless the DAG's analyses speak of it.
    fn operation(&self, id: TermId) -> Option<Operation> {
        let terms = &self.meaning.terms;
        let Kind::Operation(op, operands, attribute) = &terms[id].kind else { return None };
        let attribute = self.number(attribute).or((*op == Op::SetCc).then_some(-1))? as i64;
        let (width, input_width) = (terms[id].ty.bits(), terms[operands[0]].ty.bits());
        (op.is_arithmetic() && !terms[id].ty.is_float()).then_some(Operation { op: *op, width, input_width, attribute })
    }

    /// The results that are extended words, given that the inputs in `assumed` are.
    fn extended(&self, assumed: u8) -> u8 {
        let mut known = smallvec::SmallVec::<[Known; 12]>::new();
        for (id, term) in self.meaning.terms.entries() {
            let width = term.ty.bits();
            known.push(match (&term.kind, self.operation(id)) {
                _ if let Some(value) = self.constant(id) => Known::constant(width, value),
                (&Kind::Number(Expr::Of(_, at)), _)
                    if let OperandClass::Imm(number) = self.row.operands()[usize::from(at)].class =>
                {
                    let (least, most) = number.range(Features::NONE).0.into_inner();
                    let extension = if least < 0 { Extension::Sign } else { Extension::Zero };
                    Known::extended(width, extension, (64 - most.leading_zeros() + u32::from(least < 0)).min(width))
                }
                (Kind::Read(Place::Register(Register::Operand(at))), _) if assumed >> at & 1 != 0 => {
                    Known::extended(width, self.extension, 32.min(width))
                }
                (_, Some(Operation { op: Op::SetCc, .. })) => Known::at_most(width, 1),
                (Kind::Operation(Op::FSetCc, ..), _) => Known::at_most(width, 1),
                (Kind::Operation(_, operands, _), Some(operation)) => {
                    let inputs =
                        std::array::from_fn(|at| operands.get(at).map_or(Known::default(), |it| known[it.0 as usize]));
                    // The DAG's facts leave out the cases that are poison there, and defined here.
                    match operation.op {
                        Op::Shl | Op::Srl | Op::Sra if inputs[1].possible() >= width.into() => Known::nothing(width),
                        Op::UDiv | Op::SDiv | Op::URem | Op::SRem => Known::nothing(width),
                        _ => Known::after(operation, inputs),
                    }
                }
                _ => Known::nothing(width),
            });
        }
        let (mut written, mut spoiled) = (0, 0);
        for action in &self.meaning.actions {
            if let Effect::Write(Place::Register(Register::Operand(at)), value) = action.effect {
                let (value, width) = (known[value.0 as usize], self.meaning.terms[value].ty.bits());
                let widening = Operation { op: Op::ZeroExtend, width: 64, input_width: width, attribute: 0 };
                let whole = if width < 64 { Known::after(widening, [value; 3]) } else { value };
                *if action.condition.is_none() && whole.is_extended(self.extension, 32) {
                    &mut written
                } else {
                    &mut spoiled
                } |= 1 << at;
            }
        }
        written & !spoiled
    }

    /// The inputs whose upper half matters, if only the `wanted` bits of the first operand do.
    fn read_whole(&self, wanted: u64) -> u8 {
        let (mut bits, mut whole) = (IndexVec::<TermId, u64>::filled(0, self.meaning.terms.len()), 0);
        for action in &self.meaning.actions {
            action.condition.into_iter().for_each(|condition| bits[condition] = u64::MAX);
            match action.effect {
                Effect::Write(Place::Register(Register::Operand(0)), value) if action.condition.is_none() => {
                    bits[value] |= wanted
                }
                Effect::Write(place, value) => {
                    bits[value] = u64::MAX;
                    if let (Place::Register(Register::Operand(at)), Some(_)) = (place, action.condition) {
                        whole |= 1 << at;
                    }
                }
                Effect::Jump(value) => bits[value] = u64::MAX,
                Effect::Store { value, address } => (bits[value], bits[address]) = (u64::MAX, u64::MAX),
                Effect::Trap | Effect::Unknown => {}
            }
        }
        for id in self.meaning.terms.ids().rev() {
            let (term, operation) = (&self.meaning.terms[id], self.operation(id));
            let wanted = bits[id] & term.ty.mask();
            match &term.kind {
                Kind::Read(Place::Register(Register::Operand(at))) if wanted > LOW_HALF => whole |= 1 << at,
                Kind::Load(address) => bits[*address] = u64::MAX,
                Kind::Operation(_, operands, _) if wanted != 0 => {
                    let last = operands.last().and_then(|&last| self.constant(last));
                    for (position, &operand) in operands.iter().enumerate() {
                        bits[operand] |= operation
                            .map_or(u64::MAX, |operation| demanded::through(operation, position, last, wanted));
                    }
                }
                _ => {}
            }
        }
        whole
    }
}
