//! The rule language, which combines, selection patterns and the meanings of instructions share. `docs/rules.md` and
//! `docs/instructions.md` describe it.
//!
//! A rule's text is checked into [`Form`]s (`check`), which a [`RuleSet`] indexes by their root operation. That one form
//! drives the matcher, the proof and the trace.

mod check;
mod declare;
mod derive;
mod expr;
mod index;
mod load;
mod matcher;
pub(crate) mod meaning;
mod order;
mod outline;
mod pattern;
pub(crate) mod prove;
mod rule;
mod set;

pub(crate) use declare::declare;
pub(crate) use derive::cases as derived_cases;
pub(crate) use expr::{Advisor, Expr, Property, Question};
pub(crate) use load::{RuleFile, is_reserved, rule_files};
pub(crate) use matcher::{Approach, Match, Matcher, Miss, Progress};
pub(crate) use outline::{Case, Heading, Output};
pub(crate) use pattern::{Pattern, Step, Test, Transfer};
pub(crate) use rule::*;
pub(crate) use set::{Dialect, Holder, RuleSet};
