//! SMT-LIB text, and the bit-vector terms that it names.

use std::fmt::{self, Display, Write};

/// A bit-vector, or a truth value if it has no bits. Its text is short, so it can be repeated freely.
#[derive(Clone)]
pub(super) struct Term {
    text: String,
    pub(super) bits: u32,
}

impl Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Term {
    /// The low `bits` bits of `value`.
    pub(super) fn literal(value: impl Into<i128>, bits: u32) -> Self {
        Self { text: format!("(_ bv{} {bits})", value.into() as u128 & u128::MAX >> (128 - bits)), bits }
    }

    pub(super) fn never() -> Self {
        Self { text: "false".into(), bits: 0 }
    }

    pub(super) fn zero(&self) -> Self {
        Self::literal(0, self.bits)
    }

    /// Holds if the bit at `position` is set.
    pub(super) fn has_bit(&self, position: u32) -> String {
        format!("(= ((_ extract {position} {position}) {self}) #b1)")
    }
}

#[derive(Default)]
pub(super) struct Script {
    pub(super) text: String,
    names: u32,
    /// Each use of a function that the solver knows nothing of: its name, its arguments and its result.
    opaque: Vec<(String, Vec<Term>, Term)>,
}

impl Script {
    /// A term that the solver may choose.
    pub(super) fn declare(&mut self, bits: u32) -> Term {
        let (name, sort) = self.name(bits);
        let _ = writeln!(self.text, "(declare-const {name} {sort})");
        name
    }

    /// It is an equation, since z3 takes quadratic time to read a chain of `define-fun`.
    pub(super) fn define(&mut self, bits: u32, body: impl Display) -> Term {
        let name = self.declare(bits);
        self.assume(format_args!("(= {name} {body})"));
        name
    }

    /// The result of a function of which only this is known: equal arguments give equal results.
    pub(super) fn opaque(&mut self, name: &str, arguments: &[&Term], bits: u32) -> Term {
        let name = format!("{name} {bits} {:?}", Vec::from_iter(arguments.iter().map(|it| it.bits)));
        let result = self.declare(bits);
        for (_, earlier, its_result) in self.opaque.iter().filter(|it| it.0 == name) {
            let same: String =
                earlier.iter().zip(arguments).map(|(one, other)| format!(" (= {one} {other})")).collect();
            let _ = writeln!(self.text, "(assert (=> (and{same}) (= {result} {its_result})))");
        }
        self.opaque.push((name, arguments.iter().map(|&it| it.clone()).collect(), result.clone()));
        result
    }

    /// `bits` bits of `term`, from the one at `lowest` up.
    pub(super) fn extract(&mut self, term: &Term, lowest: u32, bits: u32) -> Term {
        self.define(bits, format_args!("((_ extract {} {lowest}) {term})", lowest + bits - 1))
    }

    pub(super) fn concat(&mut self, high: &Term, low: &Term) -> Term {
        self.define(high.bits + low.bits, format_args!("(concat {high} {low})"))
    }

    pub(super) fn truth(&mut self, body: impl Display) -> Term {
        self.define(0, body)
    }

    pub(super) fn assume(&mut self, truth: impl Display) {
        let _ = writeln!(self.text, "(assert {truth})");
    }

    fn name(&mut self, bits: u32) -> (Term, String) {
        self.names += 1;
        let sort = if bits == 0 { "Bool".into() } else { format!("(_ BitVec {bits})") };
        (Term { text: format!("t{}", self.names), bits }, sort)
    }

    /// Truncates or sign-extends.
    pub(super) fn signed(&mut self, term: &Term, bits: u32) -> Term {
        self.resize("sign_extend", term, bits)
    }

    /// Truncates or zero-extends.
    pub(super) fn unsigned(&mut self, term: &Term, bits: u32) -> Term {
        self.resize("zero_extend", term, bits)
    }

    fn resize(&mut self, extend: &str, term: &Term, bits: u32) -> Term {
        match bits.checked_sub(term.bits) {
            Some(0) => term.clone(),
            Some(more) => self.define(bits, format_args!("((_ {extend} {more}) {term})")),
            None => self.define(bits, format_args!("((_ extract {} 0) {term})", bits - 1)),
        }
    }

    /// 1 if `truth` holds, or else 0.
    pub(super) fn flag(&mut self, bits: u32, truth: impl Display) -> Term {
        self.define(bits, format_args!("(ite {truth} {} {})", Term::literal(1, bits), Term::literal(0, bits)))
    }

    /// The number that goes with the first truth that holds.
    pub(super) fn first(&mut self, bits: u32, cases: impl Iterator<Item = (String, i128)>, otherwise: i128) -> Term {
        let cases: Vec<_> =
            cases.map(|(truth, value)| format!("(ite {truth} {} ", Term::literal(value, bits))).collect();
        let (otherwise, brackets) = (Term::literal(otherwise, bits), ")".repeat(cases.len()));
        self.define(bits, format_args!("{}{otherwise}{brackets}", cases.concat()))
    }

    /// How many bits of `term` are set, in 8 bits.
    pub(super) fn count_ones(&mut self, term: &Term) -> Term {
        let bit = |position| format!(" ((_ zero_extend 7) ((_ extract {position} {position}) {term}))");
        self.define(8, format_args!("(bvadd #x00{})", (0..term.bits).map(bit).collect::<String>()))
    }
}
