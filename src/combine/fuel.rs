//! Stops combines that undo each other, and names them.

use super::Rewrite;
use crate::dag::Dag;
use crate::rules::RuleSet;
use crate::support::diagnostic::{Problem, Result};

/// How many rewrites outside the termination order each node of a block pays for.
const FUEL_PER_NODE: usize = 64;
/// The last drops show which combines take part in the cycle.
const RESERVE: usize = 256;

pub(super) struct Fuel<'a> {
    left: usize,
    cycle: Vec<Rewrite<'a>>,
}

impl<'a> Fuel<'a> {
    pub(super) fn new(dag: &Dag) -> Self {
        Self { left: FUEL_PER_NODE * dag.len() + 4 * RESERVE, cycle: Vec::new() }
    }

    #[inline]
    pub(super) fn burn(&mut self, rewrite: Rewrite<'a>, rules: &RuleSet) -> Result<()> {
        self.left -= usize::from(!rewrite.is_in_order);
        if self.left < RESERVE && self.cycle.iter().all(|seen| seen.name != rewrite.name) {
            self.cycle.push(rewrite);
        }
        if self.left == 0 { Err(endless(&mut self.cycle, rules)) } else { Ok(()) }
    }
}

/// Blames the rule that was loaded first, which is the user's if any is.
#[cold]
pub(super) fn endless(cycle: &mut [Rewrite], rules: &RuleSet) -> Problem {
    let first = (0..cycle.len()).min_by_key(|&index| cycle[index].rule.map_or(u32::MAX, |(rule, _)| rule.0));
    cycle.rotate_left(first.unwrap_or(0));
    let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|rewrite| rewrite.name).collect();
    cycle[0].blame(rules, "loops").note(format!("the cycle is {}", names.join(" -> ")))
}
