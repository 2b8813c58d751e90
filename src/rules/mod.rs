//! The rule language, which combines and selection patterns share. `docs/rules.md` describes it.
//!
//! Text is parsed (`syntax`), checked into [`Form`]s (`check`), and indexed by root operation ([`RuleSet`]).
//! That one form drives the matcher, the proof and the trace.

mod check;
mod expr;
mod matcher;
mod order;
pub(crate) mod prove;
mod rule;
mod set;
mod syntax;

pub(crate) use expr::{Advisor, Expr, Property, Question};
pub(crate) use matcher::{Approach, Match, Matcher, Miss};
pub(crate) use rule::*;
pub(crate) use set::{Dialect, RuleSet};
