//! `seldag mc`, the assembler.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{Errors, Tool, files, report};
use crate::mc::{self, Format, Machine, Style};
use crate::support::diagnostic::{Diagnostic, Severity, printable};
use crate::{combine, rules, targets};

/// Assemble text, or disassemble a list of bytes (like llvm-mc)
#[derive(clap::Parser)]
pub(super) struct Mc {
    /// The input file, or - for standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// The output file, or - for standard output
    #[arg(short, default_value = "-", value_name = "FILE")]
    output: PathBuf,
    /// The target, such as riscv32 or thumbv6m-none-eabi
    #[arg(long, aliases = ["mtriple", "arch"], required = true)]
    triple: String,
    #[command(flatten)]
    processor: Processor,
    /// The ABI that the object's header names, such as lp64d; by default, the one that suits the features
    #[arg(long, value_name = "ABI")]
    target_abi: Option<String>,
    /// A folder in which `.include` and `.incbin` look, after the working folder; may be repeated
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value = "asm")]
    filetype: FileType,
    /// Show each instruction's bytes and fixup in a comment
    #[arg(long)]
    show_encoding: bool,
    /// Print immediates in hexadecimal
    #[arg(long)]
    print_imm_hex: bool,
    /// Accept compressed instructions, but compress none automatically (as -mattr=+no-compress)
    #[arg(long)]
    riscv_no_compress: bool,
    /// Turn a conditional branch to an unknown target into an inverted branch over a jump (as -mattr=+long-branches)
    #[arg(long)]
    riscv_long_branches: bool,
    /// Read assembly text (the default)
    #[arg(long, overrides_with = "disassemble")]
    assemble: bool,
    /// Read bytes such as `0x13 0x05`, and print their instructions
    #[arg(long)]
    disassemble: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FileType {
    /// Assembly text
    Asm,
    /// An ELF object
    Obj,
    /// Nothing: only check the input
    Null,
}

// The flags that `mc` and `objdump` share.
#[derive(clap::Args)]
pub(super) struct Processor {
    /// The processor, which turns on its features
    #[arg(long, default_value = "generic")]
    mcpu: String,
    /// Features to turn on or off, such as +m,-c
    #[arg(long, value_name = "FEATURES")]
    mattr: Vec<String>,
    /// Add the instructions that this file declares
    #[arg(long, value_name = "FILE")]
    pub(super) rules: Vec<PathBuf>,
    /// Print each instruction as it is encoded: compressed, and under no alias
    #[arg(long)]
    riscv_no_aliases: bool,
    /// Printer options; no-aliases is the same as -riscv-no-aliases
    #[arg(short = 'M', long, value_delimiter = ',', value_parser = ["no-aliases"], value_name = "OPTIONS")]
    disassembler_options: Vec<String>,
}

impl Processor {
    /// Applies `-mcpu`, `extra` and then `-mattr`.
    pub(super) fn configure(&self, machine: Machine, extra: &[&str]) -> Result<Machine, Diagnostic> {
        let lists: Vec<_> = extra.iter().map(|list| list.to_string()).chain(self.mattr.clone()).collect();
        let (machine, ignored) = machine.configured(&self.mcpu, &lists)?;
        ignored.iter().for_each(report);
        Ok(machine)
    }

    pub(super) fn style(&self, hexadecimal: bool) -> Style {
        Style { aliases: !self.riscv_no_aliases && self.disassembler_options.is_empty(), hexadecimal }
    }
}

impl Tool for Mc {
    const LLVM_NAME: Option<&str> = Some("llvm-mc");

    fn run(self) -> Result<ExitCode, Errors> {
        let switches = [(self.riscv_no_compress, "+no-compress"), (self.riscv_long_branches, "+long-branches")];
        let switches: Vec<_> = switches.into_iter().filter_map(|(is_on, feature)| is_on.then_some(feature)).collect();
        let machine = rules::declare(targets::machine(&self.triple)?, &combine::read_rules(&self.processor.rules)?)?;
        let machine = self.processor.configure(machine, &switches)?.for_abi(self.target_abi.as_deref())?;
        let format = match self.filetype {
            FileType::Obj => Format::Object,
            _ => Format::Text { style: self.processor.style(self.print_imm_hex), show_encoding: self.show_encoding },
        };
        let source = files::read_source(&self.input)?;
        let (output, warnings) = if self.disassemble && !self.assemble {
            mc::disassemble(&source, machine, format)?
        } else {
            let setup = mc::Setup { include_folders: &self.include_folders, ..Default::default() };
            mc::assemble_with(&source, machine, format, setup)?
        };
        // Other assemblers print the text of `.print` on standard output, where it would spoil an object.
        let is_taken = self.filetype == FileType::Obj && self.output == Path::new("-");
        let (printed, warnings): (Vec<_>, Vec<_>) =
            warnings.iter().partition(|remark| remark.severity == Severity::Note && !is_taken);
        warnings.into_iter().for_each(report);
        if !printed.is_empty() {
            let lines: Vec<_> = printed.iter().map(|note| format!("{}\n", printable(&note.message))).collect();
            files::write_output(Path::new("-"), lines.concat().into_bytes())?;
        }
        if self.filetype != FileType::Null {
            files::write_output(&self.output, output)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
