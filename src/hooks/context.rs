//! A target with its rules, as the stages see it while they work on one function.

use super::{Absorbed, Legality, Target};
use crate::dag::{Op, Type};
use crate::mc::{Spellings, Symbols};
use crate::mir::{self, Function, Goal};
use crate::rules::{Advisor, Dialect, Holder, Matcher, Question, RuleSet};

/// What every target answers when a rule asks `target.NAME(...)`, with the number of arguments.
const QUESTIONS: [(&str, usize); 6] = [
    ("supports", 2),
    ("should_form_rotate", 1),
    ("is_cheap_immediate", 2),
    ("prefers_sign_extension", 0),
    ("scales_operands", 0),
    ("chains_comparisons", 0),
];

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) target: &'a dyn Target,
    pub(crate) legality: &'a Legality,
    pub(crate) rules: &'a RuleSet,
    pub(crate) symbols: &'a Symbols,
    pub(crate) modifiers: Spellings,
    pub(crate) goal: Goal,
}

impl<'a> Context<'a> {
    pub(crate) fn code_printer(&self, function: &'a Function) -> mir::Printer<'a> {
        mir::Printer { function, table: self.target.instructions(), modifiers: self.modifiers, symbols: self.symbols }
    }

    pub(crate) fn matcher(&self) -> Matcher<'_> {
        Matcher { rules: self.rules, advisor: self, goal: self.goal, progress: None }
    }
}

/// The names that rules may use on `target`.
pub(crate) fn dialect(target: &dyn Target) -> Dialect {
    let holder = |&(ty, _): &(Type, _)| Holder {
        ty,
        registers: target.classes()[usize::from(target.class_of(ty).0)].order.iter().copied().collect(),
        is_extended: !target.takes_any_bits(ty),
        is_boxed: target.is_boxed(ty),
    };
    Dialect {
        table: target.instructions(),
        features: target.features(),
        word: target.legality().word,
        types: target.legality().types.iter().map(holder).collect(),
        hooks: [&QUESTIONS, target.questions()].concat(),
        relocations: target.relocations(),
    }
}

/// What `target` can select, with the instructions of the user's that `is_allowed` lets it use.
pub(crate) fn legality(target: &dyn Target, rules: &RuleSet, is_allowed: impl Fn(&str) -> bool) -> Legality {
    let mut legality = target.legality().clone();
    rules.added_operations().filter(|(rule, ..)| is_allowed(&rule.name)).for_each(|(_, op, ty)| legality.add(op, ty));
    legality
}

impl Advisor for Context<'_> {
    fn answer(&self, question: &Question) -> i64 {
        let Question { dag, node, arguments, .. } = *question;
        let op = || Op::ALL.get(arguments[0] as usize).copied().unwrap_or(Op::Undef);
        let supports = |op, width: i64| {
            let ty = Type::Int(width as u16);
            self.legality.is_legal(ty) && self.legality.supports(op, ty)
        };
        i64::from(match question.name {
            "supports" => supports(op(), arguments[1]),
            "should_form_rotate" => {
                (supports(Op::Rotl, arguments[0]) || supports(Op::Rotr, arguments[0]))
                    && self.target.should_form_rotate(dag, node)
            }
            "is_cheap_immediate" => self.target.is_cheap_immediate(op(), dag[node].ty.bits(), arguments[1]),
            "prefers_sign_extension" => self.legality.prefers_sign_extension,
            "scales_operands" => self.target.scales_operands(),
            "chains_comparisons" => self.target.absorbs(Op::And, Absorbed::Comparison),
            _ => return self.target.answer(question),
        })
    }
}
