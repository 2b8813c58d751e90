//! The constraints of inline assembly: reads them, and decides what kind of place each operand gets.
//!
//! A constraint has one or more alternatives, divided by `|`, and each of those is a run of codes. All the operands
//! of a statement take the alternative with the same number.

use crate::dag::Type;
use crate::hooks::{Constraint, Context};
use crate::mc::PhysReg;

/// One constraint, and what is known of the operand that it is for.
pub(super) struct Request<'a> {
    pub(super) text: &'a str,
    /// That of the operand's value, unless no register could hold it.
    pub(super) ty: Option<Type>,
    pub(super) number: Option<i64>,
    pub(super) is_symbol: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Number(i64),
    Symbol,
    /// One of the labels of an `asm goto`.
    Label,
    Memory,
    /// `count` registers that each hold a `held`.
    Registers {
        held: Type,
        count: u32,
        first: Choice,
    },
    /// That of the output with this number.
    Tied(usize),
    Condition(i64),
}

#[derive(Clone, Copy)]
pub(super) enum Choice {
    Any,
    /// A second register is the one after the first.
    Named(PhysReg),
    Among(&'static [PhysReg]),
}

impl<'a> Request<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, ty: None, number: None, is_symbol: false }
    }

    fn body(&self) -> &'a str {
        self.text.trim_start_matches(['=', '&', '*', '%'])
    }

    fn has_prefix(&self, prefix: char) -> bool {
        self.text[..self.text.len() - self.body().len()].contains(prefix)
    }

    pub(super) fn is_output(&self) -> bool {
        self.has_prefix('=')
    }

    pub(super) fn is_early(&self) -> bool {
        self.has_prefix('&')
    }

    /// The operand is in memory, and the argument is its address.
    pub(super) fn is_indirect(&self) -> bool {
        self.has_prefix('*')
    }

    pub(super) fn is_label(&self) -> bool {
        self.text == "!i"
    }

    /// The codes of an alternative. A constraint with only one has it for every number.
    fn codes(&self, alternative: usize) -> impl Iterator<Item = &'a str> {
        let body = self.body();
        let mut rest = if body.contains('|') { body.split('|').nth(alternative).unwrap_or_default() } else { body };
        std::iter::from_fn(move || {
            let length = match rest.as_bytes().first()? {
                b'{' => rest.find('}')? + 1,
                b'0'..=b'9' => rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len()),
                b'^' => 3,
                b'@' => rest.len(),
                _ => 1,
            };
            let code;
            (code, rest) = rest.split_at_checked(length)?;
            Some(code.trim_start_matches('^'))
        })
    }

    /// How much work it takes to get the operand to or from `place`.
    fn price(&self, place: Place) -> u32 {
        match place {
            Place::Memory if self.is_indirect() => 3 * u32::from(self.is_output()),
            Place::Memory => 6,
            Place::Registers { held, .. } => 1 + u32::from(self.ty.is_some_and(|ty| ty.is_float() != held.is_float())),
            _ => 0,
        }
    }
}

/// The places of the cheapest alternative that suits every operand. The error is a constraint that the first fails.
pub(super) fn choose<'a>(requests: &[Request<'a>], context: &Context) -> Result<Vec<Place>, &'a str> {
    let attempt = |alternative: usize| {
        let mut places: Vec<Place> = Vec::with_capacity(requests.len());
        for request in requests {
            let options = request.codes(alternative).filter_map(|code| place(request, code, &places, context));
            let best =
                if request.is_label() { Some(Place::Label) } else { options.min_by_key(|&it| request.price(it)) };
            places.push(best.ok_or(request.text)?);
        }
        Ok(places)
    };
    let count = requests.iter().map(|request| request.text.split('|').count()).max().unwrap_or(1);
    let price = |places: &[Place]| requests.iter().zip(places).map(|(request, &it)| request.price(it)).sum::<u32>();
    let best = (0..count).map(attempt).min_by_key(|outcome| outcome.as_deref().map_or(u32::MAX, price));
    best.expect("there is an alternative")
}

/// The place that one code offers. `earlier` has those of the operands before this one.
fn place(request: &Request, code: &str, earlier: &[Place], context: &Context) -> Option<Place> {
    let (target, word) = (context.target, context.legality.word);
    let (is_output, is_wide) = (request.is_output(), request.ty.is_some_and(|ty| ty.bits() > word.bits()));
    let registers = |constraint| in_registers(request.ty?, constraint, context);
    let symbol = request.is_symbol.then_some(Place::Symbol);
    let memory = (request.is_indirect() || !is_output).then_some(Place::Memory);
    let name = code.strip_prefix('{').and_then(|name| name.strip_suffix('}'));
    match target.constraint(name.filter(|name| name.starts_with('@')).unwrap_or(code), is_wide) {
        Some(Constraint::Symbol) => return symbol,
        Some(Constraint::Condition(condition)) => {
            let fits = request.ty.is_some_and(|ty| !ty.is_float()) && !is_wide;
            return (is_output && fits).then_some(Place::Condition(condition));
        }
        Some(constraint) => return registers(constraint),
        None => {}
    }
    match code {
        _ if let Some(name) = name => {
            let register = target.instructions().register(name)?;
            in_register(request.ty?, register, Choice::Named(register), context)
        }
        _ if let Ok(output) = code.parse::<usize>() => {
            let fits = match *earlier.get(output).filter(|_| !is_output)? {
                Place::Registers { held, count, .. } => request.ty?.bits() <= count * held.bits(),
                place => matches!(place, Place::Memory),
            };
            let is_taken = earlier.iter().any(|place| matches!(*place, Place::Tied(other) if other == output));
            (fits && !is_taken).then_some(Place::Tied(output))
        }
        "r" => registers(Constraint::Integer),
        "m" | "o" | "Q" | "A" => memory,
        "n" => request.number.map(Place::Number),
        "s" => symbol,
        "i" => request.number.map(Place::Number).or(symbol),
        "X" => {
            let float = request.ty.filter(|ty| ty.is_float()).and_then(|_| registers(Constraint::Float));
            request.number.map(Place::Number).or(symbol).or(float).or(registers(Constraint::Integer)).or(memory)
        }
        _ => request.number.filter(|&number| target.takes_constant(code, number)).map(Place::Number),
    }
}

fn float_for(ty: Type) -> Type {
    Type::Float(ty.bits().next_power_of_two().max(16) as u16)
}

fn in_registers(ty: Type, constraint: Constraint, context: &Context) -> Option<Place> {
    let word = context.legality.word;
    let words = ty.bits().div_ceil(word.bits());
    let (held, count, first) = match constraint {
        Constraint::Integer if words <= 2 => (word, words, Choice::Any),
        Constraint::Pair(firsts) if words <= 2 => (word, 2, Choice::Among(firsts)),
        Constraint::Float if context.legality.is_legal(float_for(ty)) => (float_for(ty), 1, Choice::Any),
        Constraint::Among(all) => {
            let place = in_register(ty, all[0], Choice::Among(all), context);
            return place.filter(|place| matches!(place, Place::Registers { count: 1, .. }));
        }
        _ => return None,
    };
    Some(Place::Registers { held, count, first })
}

/// How a `ty` is held in `register` or in one like it.
fn in_register(ty: Type, register: PhysReg, first: Choice, context: &Context) -> Option<Place> {
    let Context { target, legality, .. } = context;
    let is_for = |ty, register| target.classes()[usize::from(target.class_of(ty).0)].order.contains(&register);
    let (float, word) = (float_for(ty), legality.word);
    let (held, count) = match ty.bits().div_ceil(word.bits()) {
        _ if legality.is_legal(float) && is_for(float, register) => (float, 1),
        1 if target.can_hold_integer(register) => (word, 1),
        2 if is_for(word, register) && is_for(word, PhysReg(register.0 + 1)) => (word, 2),
        _ => return None,
    };
    Some(Place::Registers { held, count, first })
}
