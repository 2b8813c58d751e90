//! The time spent in each stage, for `-time-passes`.

use std::fmt;
use std::time::{Duration, Instant};

use crate::support::activity;

/// Charges each moment to one stage. When it is off, it only remembers the stage's name.
#[derive(Default)]
pub(super) struct Timer {
    stage: &'static str,
    since: Option<Instant>,
    totals: Vec<(&'static str, Duration)>,
}

impl Timer {
    pub(super) fn new(is_on: bool, stage: &'static str) -> Self {
        activity::enter_stage(stage);
        Self { stage, since: is_on.then(Instant::now), totals: Vec::new() }
    }

    /// Returns the stage that was running. The time of the stage with no name is not counted.
    #[inline]
    pub(super) fn switch_to(&mut self, stage: &'static str) -> &'static str {
        if self.since.is_some() {
            self.end_stage();
        }
        activity::enter_stage(stage);
        std::mem::replace(&mut self.stage, stage)
    }

    #[cold]
    fn end_stage(&mut self) {
        let now = Instant::now();
        let spent = self.since.replace(now).map(|since| now - since);
        self.charge(self.stage, spent.unwrap_or_default());
    }

    pub(super) fn absorb(&mut self, other: Self) {
        other.totals.into_iter().for_each(|(stage, spent)| self.charge(stage, spent));
    }

    fn charge(&mut self, stage: &'static str, spent: Duration) {
        match self.totals.iter_mut().find(|total| total.0 == stage) {
            Some(total) => total.1 += spent,
            None if stage.is_empty() => {}
            None => self.totals.push((stage, spent)),
        }
    }
}

impl fmt::Display for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole: Duration = self.totals.iter().map(|total| total.1).sum();
        writeln!(f, "Time in each stage, summed over the threads:")?;
        self.totals.iter().chain(&[("total", whole)]).try_for_each(|(stage, spent)| {
            writeln!(f, "{:10.3} ms {:5.1}%  {stage}", spent.as_secs_f64() * 1e3, 100.0 * spent.div_duration_f64(whole))
        })
    }
}
