//! Switches: groups the cases into ranges, bit tests and jump tables, and searches among those.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Builder;
use crate::dag::{Cond, Extension, NodeId, Op};
use crate::ir::{self, Case, FunctionFlags, Operand};
use crate::mir::{BlockId, Goal};
use crate::support::bits::{low_mask, sign_extend};
use crate::support::diagnostic::Result;
use crate::support::index::Idx;

/// The fewest ranges that are worth a table, and the most that are tested one after another.
const TABLE_THRESHOLD: usize = 5;
const LONGEST_CHAIN: usize = 3;
/// How far past a gap a table's search goes on, which keeps the search linear.
const LOOKAHEAD: usize = 32;

/// Consecutive values, read as unsigned, that go to one block.
#[derive(Clone, Copy)]
struct Range {
    low: u64,
    high: u64,
    to: BlockId,
    weight: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Compare,
    Bits,
    Table,
}

#[derive(Clone, Copy)]
struct Cluster<'a> {
    method: Method,
    ranges: &'a [Range],
}

impl Cluster<'_> {
    fn bounds(self) -> (u64, u64) {
        (self.ranges[0].low, self.ranges[self.ranges.len() - 1].high)
    }

    fn weight(self) -> f32 {
        weight_of(self.ranges)
    }
}

fn weight_of(ranges: &[Range]) -> f32 {
    ranges.iter().map(|range| range.weight).sum()
}

/// What every test of one switch needs.
#[derive(Clone, Copy)]
struct Switch {
    value: Operand,
    /// `None` when no other value can occur.
    default: Option<BlockId>,
    default_weight: f32,
}

impl Builder<'_, '_> {
    pub(super) fn switch(
        &mut self,
        value: Operand,
        (default, weight): (ir::BlockId, Option<u32>),
        cases: &[Case],
    ) -> Result<()> {
        // An edge to a block with phis gets a block of its own, where just that edge's values are computed.
        let handovers = self.plan.handovers(self.source).chunk_by(|one, next| one.0 == next.0);
        let edges: IndexMap<_, _, FxBuildHasher> =
            handovers.map(|phis| (phis[0].0, (self.new_block(), phis))).collect();
        let way_to = |block: ir::BlockId| edges.get(&block).map_or(BlockId(block.0), |edge| edge.0);
        let weigh = |block, own: u32| match weight {
            Some(_) => own as f32 + 0.01,
            None if self.plan.is_cold[block] => 0.001,
            None => 1.0,
        };
        let default_weight = weigh(default, weight.unwrap_or(0));

        let range = |case: &Case| {
            let number = case.value.unsigned()?;
            Some(Range { low: number, high: number, to: way_to(case.target), weight: weigh(case.target, case.weight) })
        };
        let cases = || cases.iter().filter(|case| case.target != default);
        match cases().map(range).collect::<Option<Vec<_>>>().filter(|ranges| !ranges.is_empty()) {
            Some(ranges) => {
                let is_impossible = matches!(self.body[self.body[default].first].inst, ir::Inst::Unreachable);
                self.has_lost_edges = true;
                let switch = Switch { value, default: (!is_impossible).then(|| way_to(default)), default_weight };
                let (node, ranges) = (self.subject(switch)?, merge(ranges));
                let bounds = (0, self.dag[node].known.possible());
                self.search(switch, &self.clusters(&ranges), bounds)?;
            }
            None => {
                for case in cases() {
                    let (left, right, next) = (self.value(value)?, self.value(case.value)?, self.new_block());
                    let is_it = self.dag.compare(self.boolean, left, Cond::Eq, right);
                    self.branch(is_it, [way_to(case.target), next], 0.5)?;
                    self.begin(next);
                }
                self.jump(way_to(default))?;
            }
        }

        for (to, (block, phis)) in edges {
            self.begin(block);
            self.phi_inputs.clear();
            self.prepare_phi_inputs(phis)?;
            self.jump(BlockId::new(to.index()))?;
        }
        Ok(())
    }

    /// The value that is switched on, zero-extended to a register if it is narrower.
    fn subject(&mut self, switch: Switch) -> Result<NodeId> {
        let value = self.value(switch.value)?;
        let (register, count) = self.context.legality.registers_for(self.dag[value].ty);
        Ok(if count == 1 { self.dag.resize(Extension::Zero, register, value) } else { value })
    }

    /// Takes the longest table or bit test that starts at each range in turn.
    fn clusters<'r>(&self, mut ranges: &'r [Range]) -> Vec<Cluster<'r>> {
        let allows_tables = !self.signature.attributes.flags.contains(FunctionFlags::NO_JUMP_TABLES);
        let sparsest = if self.context.goal >= Goal::Size { 2.5 } else { 10.0 };
        let mut clusters = Vec::new();
        while let Some(first) = ranges.first() {
            let mut table = 0;
            for (count, last) in (1..).zip(ranges).take_while(|_| allows_tables) {
                if (last.high - first.low) as f64 <= sparsest * count as f64 {
                    table = count;
                } else if count > table + LOOKAHEAD {
                    break;
                }
            }
            let near = ranges.iter().take_while(|last| last.high - first.low < self.word.bits().into()).count();
            let bits = (3..=near).rev().find(|&count| is_worth_bit_tests(&ranges[..count])).unwrap_or(0);
            let (method, count) = match bits {
                _ if table >= TABLE_THRESHOLD && table > bits => (Method::Table, table),
                0 => (Method::Compare, 1),
                _ => (Method::Bits, bits),
            };
            clusters.push(Cluster { method, ranges: &ranges[..count] });
            ranges = &ranges[count..];
        }
        clusters
    }

    /// Finds the cluster of a value that is known to lie within `bounds`.
    fn search(&mut self, switch: Switch, clusters: &[Cluster], bounds: (u64, u64)) -> Result<()> {
        let total = |clusters: &[Cluster]| clusters.iter().map(|cluster| cluster.weight()).sum::<f32>();
        if clusters.len() > LONGEST_CHAIN && self.context.goal < Goal::MinSize {
            let (lower, upper) = clusters.split_at(clusters.len() / 2);
            let (pivot, halves, subject) =
                (upper[0].bounds().0, [self.new_block(), self.new_block()], self.subject(switch)?);
            let is_lower = self.dag.compare_with(self.boolean, subject, Cond::Ult, pivot as i64);
            self.branch(is_lower, halves, total(lower) / total(clusters))?;
            let half = Switch { default_weight: switch.default_weight / 2.0, ..switch };
            self.begin(halves[0]);
            self.search(half, lower, (bounds.0, pivot - 1))?;
            self.begin(halves[1]);
            return self.search(half, upper, (pivot, bounds.1));
        }

        let mut clusters = clusters.to_vec();
        clusters.sort_by(|one, other| other.weight().total_cmp(&one.weight()));
        let mut left = total(&clusters) + switch.default_weight;
        for (number, &cluster) in (1..).zip(&clusters) {
            let is_last = number == clusters.len();
            let next = if is_last { switch.default } else { Some(self.new_block()) };
            self.test(switch, cluster, bounds, next, (cluster.weight() / left).clamp(0.001, 0.999))?;
            left -= cluster.weight();
            next.filter(|_| !is_last).into_iter().for_each(|next| self.begin(next));
        }
        Ok(())
    }

    /// Dispatches the values of one cluster, and sends those outside it to `next`, if any can be.
    fn test(
        &mut self,
        switch: Switch,
        cluster: Cluster,
        bounds: (u64, u64),
        next: Option<BlockId>,
        chance: f32,
    ) -> Result<()> {
        let (mut low, high) = cluster.bounds();
        // Starting at zero saves the subtraction. It is only right if no other cluster's values lie below.
        let is_alone = next == switch.default;
        let spare =
            if cluster.method == Method::Bits { u64::from(self.word.bits() - 1).saturating_sub(high - low) } else { 1 };
        if cluster.method != Method::Compare && is_alone && low <= spare {
            low = 0;
        }
        let subject = self.subject(switch)?;
        let (ty, index) = (self.dag[subject].ty, self.dag.with_constant(Op::Sub, subject, low as i64));
        let next = next.filter(|_| low > bounds.0 || high < bounds.1);
        let is_inside = match () {
            _ if low == high => self.dag.compare_with(self.boolean, subject, Cond::Eq, low as i64),
            _ if low <= bounds.0 => self.dag.compare_with(self.boolean, subject, Cond::Ule, high as i64),
            _ if high >= bounds.1 => self.dag.compare_with(self.boolean, subject, Cond::Uge, low as i64),
            _ => self.dag.compare_with(self.boolean, index, Cond::Ule, (high - low) as i64),
        };
        if cluster.method == Method::Compare {
            return self.branch(is_inside, [cluster.ranges[0].to, next.unwrap_or(cluster.ranges[0].to)], chance);
        }

        let (piece, _) = self.context.legality.registers_for(ty);
        let index = self.dag.resize(Extension::Any, piece, index);
        let index_register = self.write_register(index);
        let index = |builder: &mut Self| {
            let index = builder.read_register(index_register, piece);
            // It is in range by now, so either extension will do.
            builder.dag.resize(
                if builder.context.legality.prefers_sign_extension { Extension::Sign } else { Extension::Zero },
                builder.word,
                index,
            )
        };
        let inside = self.new_block();
        self.branch(is_inside, [inside, next.unwrap_or(inside)], chance)?;
        self.begin(inside);
        let gap = switch.default.unwrap_or(cluster.ranges[0].to);
        if cluster.method == Method::Table {
            let mut blocks = vec![gap; (high - low + 1) as usize];
            for range in cluster.ranges {
                blocks[(range.low - low) as usize..=(range.high - low) as usize].fill(range.to);
            }
            let index = index(self);
            return self.branch_indirectly(Op::BrTable, index, blocks);
        }

        let targets = targets_of(cluster.ranges);
        for (number, &to) in (1..).zip(&targets) {
            let own = cluster.ranges.iter().filter(|range| range.to == to);
            let mask =
                own.fold(0, |mask, range| mask | low_mask((range.high - range.low + 1) as u32) << (range.low - low));
            let (mask, index) = (self.dag.constant(self.word, sign_extend(mask, self.word.bits())), index(self));
            let shifted = self.dag.binary(Op::Srl, mask, index);
            let bit = self.dag.with_constant(Op::And, shifted, 1);
            let otherwise = if number == targets.len() { switch.default.unwrap_or(to) } else { self.new_block() };
            self.branch(bit, [to, otherwise], 0.5)?;
            if number < targets.len() {
                self.begin(otherwise);
            }
        }
        Ok(())
    }
}

/// Sorts ranges, and joins the neighbours that go the same way.
fn merge(mut ranges: Vec<Range>) -> Vec<Range> {
    ranges.sort_unstable_by_key(|range| range.low);
    ranges.dedup_by(|next, kept| {
        let joins = next.to == kept.to && next.low - 1 == kept.high;
        if joins {
            (kept.high, kept.weight) = (next.high, kept.weight + next.weight);
        }
        joins
    });
    ranges
}

fn targets_of(ranges: &[Range]) -> Vec<BlockId> {
    let mut targets: Vec<_> = ranges.iter().map(|range| range.to).collect();
    targets.sort_unstable();
    targets.dedup();
    targets
}

/// Each destination takes a test of its own, and all share a range check.
fn is_worth_bit_tests(ranges: &[Range]) -> bool {
    let compares: usize = ranges.iter().map(|range| if range.low == range.high { 1 } else { 2 }).sum();
    let targets = targets_of(ranges).len();
    targets <= 3 && compares >= 2 * targets + 2
}
