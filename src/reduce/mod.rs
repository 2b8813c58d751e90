//! Shrinks a module for as long as a test finds it interesting.
//!
//! A pass numbers the places where it could make its kind of change, and makes those that it is told to. The search
//! asks for all of them, then for halves, quarters and so on, so the tests that it needs grow with what must stay, and
//! only with the logarithm of what can go.
//!
//! The compiler's reader verifies each candidate before the test sees it. What LLVM checks beyond that, such as the
//! rules of debug information, each pass keeps true by itself.

mod annotations;
mod control;
mod globals;
mod module;
mod text;
mod values;

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};

use self::module::Module;
use crate::support::diagnostic::Diagnostic;
use crate::support::source::Source;

/// What it does, in the words of a progress report, and the doing of it.
type Pass = (&'static str, fn(&mut Module, &mut Choice));

/// These are repeated for as long as they help, since the others have too many places in a large module.
const COARSE: &[Pass] = &[
    ("removing metadata", annotations::all_metadata),
    ("removing debug information", annotations::debug_information),
    ("removing functions", globals::bodies),
    ("removing unused globals", globals::unused),
    ("removing blocks", control::blocks),
    ("leaving loops", control::loops),
    ("joining blocks", control::joins),
    ("removing instructions", values::to_zero),
    ("removing initializers", globals::initializers),
    ("removing unused globals", globals::unused),
];

const FINE: &[Pass] = &[
    ("removing branches", control::edges),
    ("bypassing blocks", control::bypasses),
    ("joining blocks", control::joins),
    ("bypassing instructions", values::to_operand::<0>),
    ("bypassing instructions", values::to_operand::<1>),
    ("returning early", values::to_result),
    ("making parameters", values::to_parameter),
    ("making constants", values::to_one),
    ("removing parameters", values::parameters),
    ("removing addresses", globals::addresses),
    ("removing personalities", annotations::personalities),
    ("removing attributes", annotations::attributes),
    ("removing metadata", annotations::attachments),
    ("removing metadata", annotations::fields),
    ("removing metadata", annotations::entries),
    ("removing settings", globals::settings),
    ("simplifying types", globals::fields),
];

/// Tells a pass, place by place, whether to make its change there.
#[derive(Default)]
struct Choice {
    chosen: Range<usize>,
    seen: usize,
    taken: usize,
}

impl Choice {
    fn take(&mut self) -> bool {
        let is_chosen = self.chosen.contains(&self.seen);
        self.seen += 1;
        self.taken += usize::from(is_chosen);
        is_chosen
    }
}

pub(crate) trait Test {
    /// A candidate that is interesting becomes the best so far.
    fn is_interesting(&mut self, candidate: &str) -> Result<bool, Diagnostic>;

    /// Called after a pass that has made progress.
    fn report(&mut self, pass: &str);
}

pub(crate) struct Reducer {
    best: Module,
    /// The hashes of the candidates so far. None is tested twice.
    tried: FxHashSet<u64>,
}

impl Reducer {
    pub(crate) fn new(source: &Source) -> Result<Self, Diagnostic> {
        let best = Module::read(&source.text).map_err(|problem| source.locate(problem))?;
        Ok(Self { best, tried: FxHashSet::default() })
    }

    /// Returns false at once if the input stops being interesting when only its comments and layout change.
    pub(crate) fn run(mut self, test: &mut dyn Test) -> Result<bool, Diagnostic> {
        if !self.attempt(self.best.clone(), test)? {
            return Ok(false);
        }
        loop {
            while self.round(COARSE, test)? {}
            if !self.round(FINE, test)? {
                return Ok(true);
            }
        }
    }

    fn round(&mut self, passes: &[Pass], test: &mut dyn Test) -> Result<bool, Diagnostic> {
        let mut has_shrunk = false;
        for pass in passes {
            if self.search(pass, test)? {
                test.report(pass.0);
                has_shrunk = true;
            }
        }
        Ok(has_shrunk)
    }

    /// It goes backward, so that uses go before definitions and the places yet to be tried keep their numbers.
    fn search(&mut self, pass: &Pass, test: &mut dyn Test) -> Result<bool, Diagnostic> {
        let (mut size, mut has_shrunk) = (self.places(pass), false);
        while size > 0 {
            let mut end = self.places(pass);
            while end > 0 {
                let start = end.saturating_sub(size);
                let (mut candidate, mut choice) =
                    (self.best.clone(), Choice { chosen: start..end, ..Choice::default() });
                pass.1(&mut candidate, &mut choice);
                globals::sweep_metadata(&mut candidate);
                has_shrunk |= choice.taken > 0 && self.attempt(candidate, test)?;
                end = start;
            }
            size = if size == 1 { 0 } else { size.min(self.places(pass)).div_ceil(2) };
        }
        Ok(has_shrunk)
    }

    fn places(&self, pass: &Pass) -> usize {
        let mut choice = Choice::default();
        pass.1(&mut self.best.clone(), &mut choice);
        choice.seen
    }

    fn attempt(&mut self, candidate: Module, test: &mut dyn Test) -> Result<bool, Diagnostic> {
        let text = candidate.to_string();
        let is_new = self.tried.insert(FxBuildHasher.hash_one(&text));
        let is_better = is_new && module::verify(&text).is_ok() && test.is_interesting(&text)?;
        if is_better {
            self.best = candidate;
        }
        Ok(is_better)
    }
}
