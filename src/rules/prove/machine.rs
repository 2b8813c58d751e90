//! Runs the instructions of a selection pattern on the solver's terms, by their meanings and in the order they are emitted.

use std::array;

use super::encoder::Encoder;
use super::script::Term;
use crate::dag::{Op, Type};
use crate::mc::{self, Access, Effects, Opcode, OperandClass};
use crate::rules::expr::{Function, Property};
use crate::rules::meaning::{Argument, BOX, Effect, Kind, Meaning, Place, QUIET_NAN, Register};
use crate::rules::{Expr, Output, Slot, Template, Test};
use crate::support::index::IndexVec;

/// Why a pattern cannot be put to the solver.
pub(super) type Stated<T> = Result<T, String>;

/// The two halves of a register. On a narrower machine, the bits that it lacks are never read.
pub(super) type Contents = [Term; 2];

#[derive(Clone)]
pub(super) enum Operand {
    Register(Contents),
    Number(Expr),
}

impl Operand {
    /// Whether it depends on where its instruction is.
    fn is_relative(&self) -> bool {
        matches!(self, Self::Number(number) if number.any(&|part| matches!(part, Expr::Here)))
    }
}

/// What the instructions have done besides writing their operands.
#[derive(Default)]
pub(super) struct Deeds {
    /// The address and the value of each access.
    pub(super) loads: Vec<[Term; 2]>,
    pub(super) stores: Vec<[Term; 2]>,
    /// When a jump is taken, and when the program stops.
    pub(super) jumps: Vec<Term>,
    pub(super) traps: Vec<Term>,
    /// When something happens that no pattern asks for.
    pub(super) strays: Vec<(Term, &'static str)>,
}

pub(super) struct Machine<'a> {
    pub(super) encoder: Encoder<'a>,
    pub(super) flags: [Term; 4],
    pub(super) deeds: Deeds,
    /// The outputs of the pattern's fragments, and the flags that each gives.
    pub(super) outputs: Vec<((Slot, u8), Operand)>,
    pub(super) given_flags: Vec<(Slot, [Term; 4])>,
    /// The registers that the matched nodes, and the outputs that have been emitted, are in.
    held: Vec<(Template, Operand)>,
}

impl<'a> Machine<'a> {
    pub(super) fn new(mut encoder: Encoder<'a>) -> Self {
        let flags = array::from_fn(|_| encoder.script.declare(1));
        Self { encoder, flags, deeds: Deeds::default(), outputs: Vec::new(), given_flags: Vec::new(), held: Vec::new() }
    }

    pub(super) fn anything(&mut self) -> Contents {
        array::from_fn(|_| self.encoder.script.declare(64))
    }

    pub(super) fn forget_flags(&mut self) {
        self.flags = array::from_fn(|_| self.encoder.script.declare(1));
    }

    /// A register that holds `value` as the target keeps a `ty`.
    fn holding(&mut self, value: &Term, ty: Type) -> Contents {
        let holder = self.encoder.rules.dialect.holder(ty);
        let script = &mut self.encoder.script;
        let whole = match value.bits {
            128 => value.clone(),
            _ if holder.is_some_and(|holder| holder.is_extended) => script.signed(value, 128),
            bits if holder.is_some_and(|holder| holder.is_boxed) => {
                script.concat(&Term::literal(-1, 128 - bits), value)
            }
            bits => {
                let above = script.declare(128 - bits);
                script.concat(&above, value)
            }
        };
        [0, 64].map(|lowest| script.extract(&whole, lowest, 64))
    }

    /// The low `bits` bits of an operand.
    pub(super) fn bits_of(&mut self, operand: &Operand, bits: u32) -> Term {
        match operand {
            Operand::Number(number) => self.encoder.low_bits(number, bits),
            Operand::Register([low, high]) if bits > 64 => self.encoder.script.concat(high, low),
            Operand::Register([low, _]) => self.encoder.script.unsigned(low, bits),
        }
    }

    /// As the emitter passes it on: in 64 bits.
    fn immediate(&self, number: &Expr) -> Operand {
        let whole = Expr::of(Function::SignExtend, [number.clone(), Expr::Int(64)]);
        Operand::Number(self.encoder.constant(&whole).map_or(whole, Expr::Int))
    }

    pub(super) fn operand(&mut self, template: &Template) -> Stated<Operand> {
        let is_it = |held: &Template| match (held, template) {
            (Template::Matched(one), Template::Matched(other))
            | (Template::Labelled(one), Template::Labelled(other)) => one == other,
            (Template::Output(slot, one), Template::Output(its_slot, other)) => (slot, one) == (its_slot, other),
            _ => false,
        };
        if let Some((_, operand)) = self.held.iter().rfind(|(held, _)| is_it(held)) {
            return Ok(operand.clone());
        }
        let (instance, dialect) = (self.encoder.instance, &self.encoder.rules.dialect);
        let (value, ty) = match *template {
            Template::Matched(slot) | Template::Slot(slot) => {
                let value = self.encoder.nodes[usize::from(slot)].term.clone();
                let operand = Operand::Register(self.holding(&value, instance.types[usize::from(slot)]));
                self.held.push((Template::Matched(slot), operand.clone()));
                return Ok(operand);
            }
            Template::Output(slot, position) => {
                let operand = self
                    .outputs
                    .iter()
                    .find(|it| it.0 == (slot, position))
                    .expect("its fragment has given it")
                    .1
                    .clone();
                if self.output_kind(slot, position) != Output::Number && self.may_set_flags(slot, position) {
                    self.forget_flags();
                }
                self.held.push((Template::Output(slot, position), operand.clone()));
                return Ok(operand);
            }
            Template::Immediate(ref number) => return Ok(self.immediate(number)),
            Template::Symbol(ref symbol) => return Ok(self.immediate(&symbol.value)),
            Template::Destination => return Ok(Operand::Number(Expr::Here)),
            Template::Instruction { .. } => {
                return self.run(template)?.ok_or_else(|| "an instruction in it writes no register".into());
            }
            Template::Register(reg) if Some(reg) == dialect.table.zero => (Term::literal(0, 128), Type::Float(128)),
            Template::Register(_) => return Ok(Operand::Register(self.anything())),
            Template::Constant(ty, ref number) => (self.encoder.low_bits(number, instance.width(ty)), instance.ty(ty)),
            Template::Address(slot, ref offset) => {
                let sum = Expr::of(Function::Add, [Expr::Of(Property::Value, slot), offset.clone()]);
                (self.encoder.low_bits(&sum, dialect.word.bits()), dialect.word)
            }
            _ => unreachable!("{template:?} is no operand"),
        };
        Ok(Operand::Register(self.holding(&value, ty)))
    }

    fn output_kind(&self, slot: Slot, position: u8) -> Output {
        let Test::Fragment(fragment, _) = self.encoder.instance.form.steps[usize::from(slot)].test else {
            unreachable!("only a fragment has outputs")
        };
        self.encoder.rules[fragment].heading.outputs[usize::from(position)]
    }

    /// Whether emitting an output of a fragment may change the flags.
    fn may_set_flags(&self, slot: Slot, position: u8) -> bool {
        let (rules, step) = (self.encoder.rules, self.encoder.instance.form.steps[usize::from(slot)]);
        let Test::Fragment(fragment, _) = step.test else { return false };
        let sets = |part: &Template| match part {
            Template::Instruction { opcode, .. } => rules.dialect.table[*opcode].effects.contains(Effects::SETS_FLAGS),
            Template::Output(..) => true,
            _ => false,
        };
        let mut forms = rules.members(fragment).flat_map(|id| rules.forms(&rules[id]));
        forms.any(|form| form.result.parts()[usize::from(position)].any(&sets))
    }

    /// Emits an instruction, or the flags that a fragment gives. Returns the register that it writes first.
    pub(super) fn run(&mut self, template: &Template) -> Stated<Option<Operand>> {
        let (opcode, inputs, label) = match template {
            Template::Instruction { opcode, operands, label, .. } => (*opcode, operands, label),
            Template::Output(slot, _)
                if let Some((_, flags)) = self.given_flags.iter().find(|given| given.0 == *slot) =>
            {
                self.flags = flags.clone();
                return Ok(None);
            }
            _ => return Ok(None),
        };
        let reads_flags = self.encoder.rules.dialect.table[opcode].effects.contains(Effects::READS_FLAGS);
        let (inputs, setter) = inputs.split_at(inputs.len() - usize::from(reads_flags));
        let inputs: Vec<_> = inputs.iter().map(|input| self.operand(input)).collect::<Stated<_>>()?;
        setter.iter().try_for_each(|setter| self.run(setter).map(drop))?;
        let result = self.execute(opcode, inputs)?;
        self.held.extend(label.zip(result.clone()).map(|(label, result)| (Template::Labelled(label), result)));
        Ok(result)
    }

    fn execute(&mut self, opcode: Opcode, inputs: Vec<Operand>) -> Stated<Option<Operand>> {
        let dialect = &self.encoder.rules.dialect;
        let (row, mut inputs) = (&dialect.table[opcode], inputs.into_iter());
        let operand = |kind: &&crate::mc::OperandKind| match kind.access() {
            Some(Access::Write) => Operand::Register(self.anything()),
            _ => inputs.next().expect("the pattern gives every input"),
        };
        let mut operands: Vec<_> = row.operands().iter().map(operand).collect();
        let meaning = Meaning::of(dialect.table, dialect.word, opcode, &arguments(&operands));
        let meaning = meaning
            .map_err(|error| format!("the meaning of `{}` cannot be worked out: {}", row.name, error.message))?;
        let contents = |at: usize| match row.operands()[at].class {
            OperandClass::Reg(_, view) => Some(view.contents),
            _ => None,
        };
        for (at, operand) in operands.iter_mut().enumerate() {
            if let (Some(mc::Contents::Boxed { checked: true }), Operand::Register([low, _])) = (contents(at), operand)
            {
                let [least, nan] = [BOX, BOX | u64::from(QUIET_NAN)].map(|bits| Term::literal(bits, 64));
                *low = self.encoder.script.define(64, format_args!("(ite (bvuge {low} {least}) {low} {nan})"));
            }
        }
        let mut terms = self.terms(&meaning, &operands);
        for action in &meaning.actions {
            if let Effect::Write(Place::Register(Register::Operand(at)), value) = action.effect
                && let (Some(mc::Contents::Boxed { .. }), 32) = (contents(at.into()), terms[value].bits)
            {
                terms[value] = self.encoder.script.concat(&Term::literal(-1, 32), &terms[value]);
            }
        }
        // Later passes take an instruction that sets one flag to spoil them all.
        if row.effects.contains(Effects::SETS_FLAGS) {
            self.forget_flags();
        }

        for action in &meaning.actions {
            let happens = action
                .condition
                .map(|condition| format!("(distinct {} {})", terms[condition], terms[condition].zero()));
            let script = &mut self.encoder.script;
            let happens = script.truth(happens.as_deref().unwrap_or("true"));
            let mut update = |old: &mut Term, new: &Term| {
                let new = script.unsigned(new, old.bits);
                *old = if action.condition.is_none() {
                    new
                } else {
                    script.define(old.bits, format_args!("(ite {happens} {new} {old})"))
                };
            };
            match action.effect {
                Effect::Write(Place::Flag(flag), value) => update(&mut self.flags[usize::from(flag)], &terms[value]),
                Effect::Write(
                    place @ (Place::Register(Register::Operand(at)) | Place::High(Register::Operand(at))),
                    value,
                ) => {
                    let Operand::Register([low, high]) = &mut operands[usize::from(at)] else {
                        return Err("it writes a number".into());
                    };
                    if let Place::Register(_) = place {
                        update(low, &terms[value]);
                    }
                    update(high, &if let Place::High(_) = place { terms[value].clone() } else { Term::literal(0, 64) });
                }
                Effect::Write(..) => {
                    self.deeds.strays.push((happens, "the instructions write a register that is not theirs"))
                }
                Effect::Store { value, address } => {
                    let is_skipped = self.encoder.script.truth(format_args!("(not {happens})"));
                    self.deeds.strays.push((is_skipped, "the instructions skip their store"));
                    self.deeds.stores.push([terms[address].clone(), terms[value].clone()]);
                }
                Effect::Jump(_) => self.deeds.jumps.push(happens),
                Effect::Trap => self.deeds.traps.push(happens),
                Effect::Unknown => return Err(format!("the meaning of `{}` is not stated", row.name)),
            }
        }
        let result = row.operands().iter().position(|kind| kind.access().is_some_and(|access| access != Access::Read));
        Ok(result.map(|position| operands.swap_remove(position)))
    }

    /// The value of each term of a meaning, in the present state.
    pub(super) fn terms(
        &mut self,
        meaning: &Meaning,
        operands: &[Operand],
    ) -> IndexVec<crate::rules::meaning::TermId, Term> {
        let mut terms: IndexVec<_, Term> = IndexVec::default();
        let mut own_address = None;
        for term in meaning.terms.iter() {
            let bits = term.ty.bits();
            let value = match &term.kind {
                Kind::Number(number) => self.encoder.low_bits(number, bits),
                Kind::Pc if operands.iter().any(Operand::is_relative) => self.encoder.low_bits(&Expr::Here, bits),
                // Nothing says how far it lies from the pattern's other instructions.
                Kind::Pc => own_address.get_or_insert_with(|| self.encoder.script.declare(bits)).clone(),
                Kind::Read(Place::Flag(flag)) => self.flags[usize::from(*flag)].clone(),
                Kind::Read(Place::Register(Register::Operand(at))) => self.bits_of(&operands[usize::from(*at)], bits),
                Kind::Read(Place::High(Register::Operand(at)))
                    if let Operand::Register([_, high]) = &operands[usize::from(*at)] =>
                {
                    self.encoder.script.unsigned(high, bits)
                }
                Kind::Read(_) | Kind::Undefined => self.encoder.script.declare(bits),
                Kind::Load(address) => {
                    let value = self.encoder.script.declare(bits);
                    self.deeds.loads.push([terms[*address].clone(), value.clone()]);
                    value
                }
                Kind::Operation(op, inputs, attribute) => {
                    let inputs: Vec<_> = inputs.iter().map(|&input| terms[input].clone()).collect();
                    let attribute = self.attribute(*op, attribute, bits);
                    self.encoder.script.total(*op, bits, &inputs, &attribute)
                }
            };
            terms.push(value);
        }
        terms
    }

    /// A condition or a number of bits that an immediate gives must be one that the operation takes.
    fn attribute(&mut self, op: Op, attribute: &Expr, bits: u32) -> Term {
        if !matches!(attribute, Expr::Int(_)) && matches!(op, Op::SetCc | Op::FSetCc | Op::SignExtendInReg) {
            let [least, most] = match op {
                Op::SetCc => [0, crate::dag::Cond::ALL.len() as i128 - 1],
                Op::FSetCc => [0, 15],
                _ => [1, bits.into()],
            };
            let bounds = [(Function::Less, least), (Function::Greater, most)];
            let is_outside = Expr::of(
                Function::Either,
                bounds.map(|(is, bound)| Expr::of(is, [attribute.clone(), Expr::Int(bound)])),
            );
            let is_outside = self.encoder.holds(&is_outside);
            self.deeds.strays.push((is_outside, "an instruction is given a condition or a width that has no meaning"));
        }
        self.encoder.low_bits(attribute, 8)
    }
}

pub(super) fn arguments(operands: &[Operand]) -> Vec<Argument> {
    let argument = |operand: &Operand| match operand {
        Operand::Register(_) => Argument::Register(None),
        Operand::Number(number) => Argument::Number(number.clone()),
    };
    operands.iter().map(argument).collect()
}
