//! The rule language, which combines and selection patterns share. `docs/rules.md` describes it.
//!
//! Text is parsed (`syntax`), checked into [`Form`]s (`check`), and indexed by root operation ([`RuleSet`]).
//! That one form drives the matcher, the proof and the trace.

mod check;
mod expr;
mod matcher;
pub(crate) mod meaning;
mod order;
mod outline;
pub(crate) mod prove;
mod rule;
mod set;

pub(crate) use expr::{Advisor, Expr, Property, Question};
pub(crate) use matcher::{Approach, Match, Matcher, Miss};
pub(crate) use rule::*;
pub(crate) use set::{Dialect, RuleSet};
