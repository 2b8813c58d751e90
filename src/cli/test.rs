//! `seldag test`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::{Errors, Tool, files};
use crate::suite::{self, Cause, Runner, Status, quote_path};
use crate::support::diagnostic::Diagnostic;
use crate::support::files::failure;
use crate::targets::{self, INSTRUCTION_SETS};

/// How many causes of failures a summary lists.
const MOST_CAUSES: usize = 10;

/// Each status, its tag beside a test and its words in the summary.
const WORDING: [(Status, &str, &str); 6] = [
    (Status::Passed, "PASS", "passed"),
    (Status::Updated, "UPDATED", "updated"),
    (Status::FailedAsExpected, "XFAIL", "failed as expected"),
    (Status::Unsupported, "UNSUPPORTED", "unsupported"),
    (Status::PassedUnexpectedly, "XPASS", "passed despite XFAIL"),
    (Status::Failed, "FAIL", "failed"),
];

/// Run or update tests that carry their commands in RUN lines
///
/// In a RUN line, llc, llvm-mc, llvm-objdump, FileCheck and seldag mean this program.
#[derive(clap::Parser)]
pub(super) struct Test {
    /// Test files, or folders to search for .ll, .s and .test files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Rewrite CHECK lines from today's output; within a folder, hand-written checks are left alone
    #[arg(short, long)]
    update: bool,
    /// Run only the tests whose path matches
    #[arg(long, value_name = "REGEX")]
    filter: Option<regex::Regex>,
    /// How many tests to run at once [default: one per core]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The time limit of each test; 0 for none
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
    /// Make a name true in REQUIRES, UNSUPPORTED and XFAIL lines
    #[arg(long = "feature", value_name = "NAME,...", value_delimiter = ',')]
    features: Vec<String>,
    /// The target of llc and llvm-mc where neither a flag nor the module names one
    #[arg(long, value_name = "TRIPLE")]
    default_triple: Option<String>,
    /// List every test, not only those that need a look
    #[arg(short, long)]
    verbose: bool,
}

impl Tool for Test {
    fn run(self) -> Result<ExitCode, Errors> {
        let mut tests = suite::discover(&self.paths)?;
        if tests.is_empty() {
            return Err(Diagnostic::error("found no tests").help("a test is a .ll, .s or .test file").into());
        }
        tests.retain(|test| self.filter.as_ref().is_none_or(|filter| filter.is_match(&test.path.to_string_lossy())));
        if tests.is_empty() {
            return Err(Diagnostic::error("no test's path matches the filter").into());
        }
        let mut features: Vec<_> = built_in_features().chain(self.features.iter().cloned()).collect();
        if let Some(triple) = &self.default_triple {
            targets::machine(triple)?;
            features.extend(["default_triple".into(), format!("target={triple}")]);
        }
        let runner = Runner {
            seldag: std::env::current_exe().map_err(|error| failure("find", "seldag's own executable", &error))?,
            time_limit: (self.timeout > 0).then(|| Duration::from_secs(self.timeout)),
            features,
            default_triple: self.default_triple.clone(),
            update: self.update,
            llc_flags: Vec::new(),
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build();
        let pool = pool.map_err(|error| Diagnostic::error(format!("cannot start threads: {error}")))?;

        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} tests, {eta} left").expect("a valid template");
        let progress = ProgressBar::new(tests.len() as u64).with_style(style);
        let run = |test: &suite::Test| {
            let suite::Report { status, details, cause } = runner.run(test);
            if self.verbose || status.is_failure() || !details.is_empty() {
                let (_, tag, _) = WORDING.iter().find(|wording| wording.0 == status).expect("every status is worded");
                let gap = if details.is_empty() { "" } else { "\n" };
                progress.suspend(|| files::print(format!("{tag}: {}\n{details}{gap}", test.path.display())))?;
            }
            progress.inc(1);
            Ok((status, cause))
        };
        let outcomes: Result<Vec<_>, Diagnostic> = pool.install(|| tests.par_iter().with_max_len(1).map(run).collect());
        progress.finish_and_clear();

        let (statuses, causes): (Vec<_>, Vec<_>) = outcomes?.into_iter().unzip();
        files::print(self.summary(&tests, &statuses, &causes))?;
        Ok(if statuses.iter().any(|status| status.is_failure()) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

impl Test {
    fn summary(&self, tests: &[suite::Test], statuses: &[Status], causes: &[Option<Cause>]) -> String {
        let program = quote_path(std::env::args_os().next().unwrap_or_default().as_ref());
        let features = self.features.iter().map(|name| ("feature", name));
        let flags = features.chain(self.default_triple.iter().map(|triple| ("default-triple", triple)));
        let flags: String = flags.map(|(flag, value)| format!(" --{flag}={}", quote_path(value.as_ref()))).collect();
        let failed = tests.iter().zip(statuses).filter(|(_, status)| status.is_failure());
        let commands: String =
            failed.map(|(test, _)| format!("  {program} test{flags} {}\n", quote_path(&test.path))).collect();
        let counts = WORDING.iter().filter_map(|(status, _, words)| {
            let count = statuses.iter().filter(|&other| other == status).count();
            (count > 0).then(|| format!("{count} {words}"))
        });
        let heading = if commands.is_empty() { "" } else { "To run a failed test again:\n" };
        format!("{heading}{commands}{}{}\n", by_cause(tests, causes), counts.collect::<Vec<_>>().join(", "))
    }
}

/// The commonest first. A lone failure needs no summary.
fn by_cause(tests: &[suite::Test], causes: &[Option<Cause>]) -> String {
    let mut groups = BTreeMap::new();
    for (test, cause) in tests.iter().zip(causes) {
        cause.iter().for_each(|cause| groups.entry(cause).or_insert((0, &test.path)).0 += 1);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|&(_, (count, _))| Reverse(count));
    let (mut failures, mut targets) = (Vec::new(), Vec::new());
    for (cause, (count, first)) in groups {
        match cause {
            Cause::Other(why) => failures.push((count, format!("{why} (as in {})", first.display()))),
            Cause::ForeignTarget(target) => targets.push(format!("{target} ({count})")),
        }
    }
    let total = |failures: &[(usize, String)]| failures.iter().map(|(count, _)| count).sum::<usize>();
    if failures.len() > MOST_CAUSES {
        let rest = failures.split_off(MOST_CAUSES - 1);
        failures.push((total(&rest), format!("for {} other causes", rest.len())));
    }
    let mut text = String::new();
    if total(&failures) > 1 {
        text += "Failures by cause:\n";
        text.extend(failures.iter().map(|(count, why)| format!("{count:6}  {why}\n")));
    }
    if !targets.is_empty() {
        text += &format!("Unsupported targets: {}\n", targets.join(", "));
    }
    text
}

/// `asserts` is how LLVM's tests ask for `-debug` and `-stats`, which every build of seldag has.
pub(super) fn built_in_features() -> impl Iterator<Item = String> {
    let targets = INSTRUCTION_SETS.iter().map(|isa| format!("{}-registered-target", isa.llvm_name()));
    targets.chain(["asserts".into(), format!("system-{}", std::env::consts::OS)])
}
