//! The command line: one file per subcommand, listed in [`SUBCOMMANDS`].
//!
//! A subcommand is a `clap::Parser` that implements [`Tool`]. Only the chosen one's parser is built.

mod bisect;
mod cc;
mod comparison;
mod compilation;
mod completions;
mod filecheck;
mod files;
mod flags;
mod inert_flags;
#[cfg(unix)]
mod interruptions;
mod llc;
mod mc;
mod objdump;
mod prove;
mod reduce;
mod rules;
mod run;
mod test;
mod trial;
mod view;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use crate::support::activity;
use crate::support::diagnostic::{Diagnostic, INTERNAL_FAULT, suggestion};

#[rustfmt::skip]
const SUBCOMMANDS: &[Subcommand] = &[
    Subcommand::of::<cc::Cc>("cc"),
    Subcommand::of::<cc::Cxx>("c++"),
    Subcommand::of::<llc::Llc>("llc"),
    Subcommand::of::<mc::Mc>("mc"),
    Subcommand::of::<objdump::Objdump>("objdump"),
    Subcommand::of::<filecheck::FileCheck>("filecheck"),
    Subcommand::of::<test::Test>("test"),
    Subcommand::of::<run::Run>("run"),
    Subcommand::of::<rules::Rules>("rules"),
    Subcommand::of::<view::View>("view"),
    Subcommand::of::<bisect::Bisect>("bisect"),
    Subcommand::of::<reduce::Reduce>("reduce"),
    Subcommand::of::<prove::Prove>("prove"),
    Subcommand::of::<completions::Completions>("completions"),
];

/// A subcommand's flags, and its work. The type's doc comment is its `--help`.
trait Tool: clap::Parser {
    /// The LLVM tool that this stands in for. A link of that name runs this subcommand.
    const LLVM_NAME: Option<&str> = None;
    /// The exit status for a bad command line and for every [`Errors`].
    const ERROR_STATUS: u8 = 1;
    /// Its arguments are another program's, so all but a lone `--help` arrive as they were typed. Since a build system
    /// wants a compiler's name to be one word, a link named `seldag-NAME` runs it.
    const IS_DRIVER: bool = false;

    fn run(self) -> Result<ExitCode, Errors>;
}

/// Why a subcommand stopped. `?` makes one from a diagnostic or from several.
struct Errors(Vec<Diagnostic>);

impl From<Diagnostic> for Errors {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl From<Vec<Diagnostic>> for Errors {
    fn from(errors: Vec<Diagnostic>) -> Self {
        Self(errors)
    }
}

/// A [`Tool`] with its type erased.
struct Subcommand {
    name: &'static str,
    llvm_name: Option<&'static str>,
    error_status: u8,
    is_driver: bool,
    parser: fn() -> clap::Command,
    run: fn(&clap::ArgMatches) -> Result<ExitCode, Errors>,
}

impl Subcommand {
    const fn of<T: Tool>(name: &'static str) -> Self {
        Self {
            name,
            llvm_name: T::LLVM_NAME,
            error_status: T::ERROR_STATUS,
            is_driver: T::IS_DRIVER,
            parser: T::command,
            run: |matches| T::from_arg_matches(matches).expect("the matches come from this parser").run(),
        }
    }

    /// Also finds the tool in a name with a version, such as `llc-22`.
    fn standing_in_for(program: &str) -> Option<&'static Self> {
        let tool = program.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-');
        let is_link_to =
            |subcommand: &Self| subcommand.is_driver && tool.strip_prefix("seldag-") == Some(subcommand.name);
        SUBCOMMANDS.iter().find(|subcommand| subcommand.llvm_name == Some(tool) || is_link_to(subcommand))
    }

    fn parser(&self) -> clap::Command {
        (self.parser)().name(self.name).version(env!("CARGO_PKG_VERSION")).args_override_self(true)
    }

    fn execute(&self, called_as: String, arguments: impl Iterator<Item = OsString>) -> ExitCode {
        let mut parser = self.parser().bin_name(called_as).display_name("seldag").no_binary_name(true);
        parser.build();
        let arguments = Vec::from_iter(arguments);
        let is_help = matches!(&arguments[..], [only] if only == "-h" || only == "-help" || only == "--help");
        let end_of_flags = (self.is_driver && !is_help).then(|| "--".into());
        let outcome = flags::normalize(&parser, end_of_flags.into_iter().chain(arguments))
            .map_err(Errors::from)
            .and_then(|arguments| match parser.try_get_matches_from(arguments) {
                Ok(matches) => (self.run)(&matches),
                Err(message) => Ok(print_usage(&message, self.error_status)),
            });
        outcome.unwrap_or_else(|Errors(errors)| {
            errors.iter().for_each(report);
            ExitCode::from(self.error_status)
        })
    }
}

/// The parser of the whole command, for the overview and for completions.
fn overview() -> clap::Command {
    clap::Command::new("seldag")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help("Flags are spelled as LLVM spells them: -flag or --flag, then `=value` or ` value`.")
        .arg_required_else_help(true)
        .subcommand_required(true)
        .subcommands(SUBCOMMANDS.iter().map(Subcommand::parser))
}

/// Prints clap's help, version or complaint.
fn print_usage(message: &clap::Error, error_status: u8) -> ExitCode {
    let _ = message.print();
    ExitCode::from(if message.use_stderr() { error_status } else { 0 })
}

/// Prints an error or a warning. A closed standard error is no reason to stop.
fn report(diagnostic: &Diagnostic) {
    let _ = std::io::stderr().write_all(format!("{diagnostic}\n").as_bytes());
}

/// Ends the process from whichever thread panicked, before any output is written.
fn report_internal_fault(panic: &std::panic::PanicHookInfo) {
    let what = panic.payload_as_str().unwrap_or("no message");
    let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
    let command: Vec<_> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let mut fault = Diagnostic::error(format!("{INTERNAL_FAULT} {}{place}: {what}", env!("CARGO_PKG_VERSION")));
    fault.notes.extend(activity::describe().map(|activity| format!("note: {activity}")));
    let mut fault = fault.help(format!(
        "this is a bug; please send seldag's maintainers this message and the input of `{}`",
        command.join(" ")
    ));
    let backtrace = std::backtrace::Backtrace::capture();
    if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
        fault.notes.push(format!("note: backtrace:\n{backtrace}"));
    }
    report(&fault);
    std::process::exit(1);
}

/// The `main` of the `seldag` binary. It is no part of the library's interface.
#[doc(hidden)]
pub fn command_line() -> ExitCode {
    std::panic::set_hook(Box::new(report_internal_fault));
    let mut arguments = std::env::args_os();
    let program = arguments.next().unwrap_or_default();
    let program = Path::new(&program).file_stem().unwrap_or_default().to_string_lossy();
    if let Some(subcommand) = Subcommand::standing_in_for(&program) {
        return subcommand.execute(program.into_owned(), arguments);
    }

    let first = arguments.next().map(|word| word.to_string_lossy().into_owned());
    let name = first.as_deref().unwrap_or_default();
    let named = SUBCOMMANDS.iter().find(|subcommand| subcommand.name == name);
    if let Some(subcommand) = named.or_else(|| Subcommand::standing_in_for(name)) {
        return subcommand.execute(format!("seldag {}", subcommand.name), arguments);
    }
    let request = match name {
        "-help" => Some("--help"),
        "-version" => Some("--version"),
        "" => None,
        "help" | "-h" | "--help" | "-V" | "--version" => Some(name),
        _ => {
            let nearest = suggestion(name, SUBCOMMANDS.iter().map(|subcommand| subcommand.name));
            report(
                &Diagnostic::error(format!("unknown subcommand `{name}`{nearest}")).help("`seldag --help` lists them"),
            );
            return ExitCode::FAILURE;
        }
    };
    let words = ["seldag"].into_iter().chain(request).map(OsString::from).chain(arguments);
    overview().try_get_matches_from(words).map_or_else(|message| print_usage(&message, 1), |_| ExitCode::FAILURE)
}

/// Runs a subcommand in this process and returns its errors. It exists only for the fuzzers in `fuzz/`.
#[cfg(fuzzing)]
#[doc(hidden)]
pub fn run_subcommand(name: &str, arguments: &[&str]) -> Vec<Diagnostic> {
    let subcommand = SUBCOMMANDS.iter().find(|subcommand| subcommand.name == name).expect("a known subcommand");
    let matches = subcommand.parser().no_binary_name(true).get_matches_from(arguments);
    (subcommand.run)(&matches).map_or_else(|Errors(errors)| errors, |_| Vec::new())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_parser_is_consistent() {
        super::overview().debug_assert();
    }
}
