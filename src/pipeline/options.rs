//! How a module is to be compiled. The fields are the flags of `seldag llc`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, FromArgMatches, ValueEnum};

use crate::support::source::Source;
use crate::trace;

pub(crate) const MOST_THREADS: u16 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum FileType {
    /// Assembly text
    Asm,
    /// An ELF object
    Obj,
    /// Nothing
    Null,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum RelocationModel {
    Static,
    Pic,
}

#[derive(Clone, Debug, Args)]
pub(crate) struct Options {
    /// The target triple [default: the module's]
    #[arg(long, value_name = "TRIPLE")]
    pub(crate) mtriple: Option<String>,
    /// The triple if neither a flag nor the module names a target, for `seldag test`
    #[arg(long, value_name = "TRIPLE", hide = true)]
    pub(crate) default_triple: Option<String>,
    /// The architecture, in place of the triple's first word
    #[arg(long, value_name = "NAME")]
    pub(crate) march: Option<String>,
    /// The processor [default: each function's]
    #[arg(long, value_name = "NAME")]
    pub(crate) mcpu: Option<String>,
    /// Features to turn on or off, after each function's own
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    pub(crate) mattr: Vec<String>,
    /// The calling convention [default: the module's]
    #[arg(long, value_name = "NAME")]
    pub(crate) target_abi: Option<String>,
    /// 0 compiles fastest; 1, 2 and 3 optimize alike
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = level)]
    pub(crate) level: u8,
    /// What to write
    #[arg(long, value_name = "TYPE", default_value = "asm")]
    pub(crate) filetype: FileType,
    /// How far apart code and data may be [default: the module's]
    #[arg(long, value_name = "MODEL", value_parser = ["tiny", "small", "medlow", "medium", "medany", "large"])]
    pub(crate) code_model: Option<String>,
    /// Whether the code may be loaded anywhere [default: pic if the module has a PIC level]
    #[arg(long, value_name = "MODEL")]
    pub(crate) relocation_model: Option<RelocationModel>,
    /// Put each function in a section of its own
    #[arg(long)]
    pub(crate) function_sections: bool,
    /// Put each variable in a section of its own
    #[arg(long)]
    pub(crate) data_sections: bool,
    /// List the size of each function's frame in `.stack_sizes`, unless it is dynamic
    #[arg(long)]
    pub(crate) stack_size_section: bool,
    /// Print instructions as they are encoded: compressed, and with no aliases
    #[arg(long, visible_alias = "riscv-no-aliases")]
    pub(crate) no_aliases: bool,
    /// Start each block with llc's comments: its number, its name in the IR and its loops
    #[arg(long)]
    pub(crate) asm_verbose: bool,
    /// Print each instruction's bytes beside it
    #[arg(long)]
    pub(crate) show_mc_encoding: bool,
    /// A folder in which inline assembly's `.include` and `.incbin` look, after the working folder; may be repeated
    #[arg(short = 'I', value_name = "FOLDER")]
    pub(crate) include_folders: Vec<PathBuf>,
    /// Combines and selection patterns to try before the built-in ones; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(crate) rules: Vec<PathBuf>,
    /// More rules, which the library was given as text.
    #[arg(skip)]
    pub(crate) rule_texts: Vec<Arc<Source>>,
    /// The features of a function that states none, and of a module without functions.
    #[arg(skip)]
    pub(crate) default_features: Option<String>,
    /// The system finds thread-locals by a call, whatever its triple.
    #[arg(skip)]
    pub(crate) emulates_thread_locals: bool,
    #[arg(skip)]
    pub(crate) forbids_outlining: bool,
    /// How many functions to compile at once; the output is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=i64::from(MOST_THREADS)))]
    pub(crate) threads: Option<u16>,

    /// Check the machine code after every pass, and the allocation of registers
    #[arg(long, help_heading = "Debugging")]
    pub(crate) verify_machineinstrs: bool,
    /// Evaluate both sides of each combine on edge and random values
    #[arg(long, help_heading = "Debugging")]
    pub(crate) verify_combines: bool,
    /// Report the time spent in each stage
    #[arg(long, help_heading = "Debugging")]
    pub(crate) time_passes: bool,
    /// Panic in the register allocator, to show how an internal fault is reported
    #[arg(long, hide = true)]
    pub(crate) trigger_fault: bool,
    #[command(flatten)]
    pub(crate) trace: trace::Options,
}

fn level(text: &str) -> Result<u8, &'static str> {
    match text {
        "s" | "z" => Err("give that level to clang, which marks each function `optsize` or `minsize`"),
        _ => text.parse().ok().filter(|level| *level <= 3).ok_or("a level is 0, 1, 2 or 3"),
    }
}

impl Default for Options {
    /// Those of a command line with no flags.
    fn default() -> Self {
        let matches = Self::augment_args(clap::Command::new("")).try_get_matches_from([""]);
        matches.and_then(|matches| Self::from_arg_matches(&matches)).expect("no flag is required")
    }
}

impl Options {
    /// Reads the files of rules now, for a tool that needs them more than once: a pipe can be read only once.
    pub(crate) fn read_rules(&mut self) -> Result<(), crate::support::diagnostic::Diagnostic> {
        self.rule_texts = self.rule_files()?;
        self.rules.clear();
        Ok(())
    }

    /// The user's files of rules.
    pub(crate) fn rule_files(&self) -> Result<Vec<Arc<Source>>, crate::support::diagnostic::Diagnostic> {
        Ok([crate::combine::read_rules(&self.rules)?, self.rule_texts.clone()].concat())
    }
}
