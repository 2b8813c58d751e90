//! `seldag objdump`, which lists ELF files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use super::mc::Processor;
use super::{Errors, Tool, files, report};
use crate::mc::{ElfFile, Request, list};
use crate::support::diagnostic::Diagnostic;
use crate::support::source::Source;
use crate::{combine, targets};

/// List the code, symbols, relocations or contents of ELF files (like llvm-objdump)
#[derive(clap::Parser)]
#[command(disable_help_flag = true)]
pub(super) struct Objdump {
    /// The objects or executables, or - for standard input
    #[arg(default_value = "a.out")]
    inputs: Vec<PathBuf>,
    /// Disassemble the executable sections
    #[arg(short, long)]
    disassemble: bool,
    /// Disassemble only these symbols
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    disassemble_symbols: Vec<String>,
    /// Disassemble runs of zeros too
    #[arg(short = 'z', long)]
    disassemble_zeroes: bool,
    /// List the relocations; with -d, among the instructions
    #[arg(short, long)]
    reloc: bool,
    /// List the bytes of each section
    #[arg(short = 's', long)]
    full_contents: bool,
    /// List the symbols
    #[arg(short = 't', long)]
    syms: bool,
    /// List the sections
    #[arg(short = 'h', long, alias = "headers")]
    section_headers: bool,
    /// Look only at this section
    #[arg(short = 'j', long, value_name = "NAME")]
    section: Vec<String>,
    /// The target, when it is not the file's
    #[arg(long)]
    triple: Option<String>,
    #[command(flatten)]
    processor: Processor,
    /// Leave out each instruction's bytes
    #[arg(long)]
    no_show_raw_insn: bool,
    /// Leave out each instruction's address
    #[arg(long, alias = "no-addresses")]
    no_leading_addr: bool,
    /// Print immediates in decimal
    #[arg(long)]
    no_print_imm_hex: bool,
    /// Print immediates in hexadecimal (the default)
    #[arg(long, overrides_with = "no_print_imm_hex")]
    print_imm_hex: bool,
    /// Print help
    #[arg(long, action = clap::ArgAction::Help)]
    help: Option<bool>,
}

impl Objdump {
    fn list(&self, path: &Path, request: &Request, rules: &[Arc<Source>]) -> Result<(), Diagnostic> {
        let (name, bytes) = (files::input_name(path), files::read_bytes(path)?);
        let file = ElfFile::named(&name, &bytes)?;
        let machine = targets::machine_to_list(&name, &file, self.triple.as_deref(), rules)?;
        files::print(list(&name, &file, self.processor.configure(machine, &[])?, request))?;

        let symbols = request.only_symbols.iter().filter(|symbol| !file.defines(symbol)).map(|it| ("symbol", it));
        let sections =
            request.only_sections.iter().filter(|section| !file.has_section(section)).map(|it| ("section", it));
        for (what, missing) in symbols.chain(sections) {
            report(&Diagnostic::warning(format!("`{name}` has no {what} `{missing}`")));
        }
        Ok(())
    }
}

impl Tool for Objdump {
    const LLVM_NAME: Option<&str> = Some("llvm-objdump");

    fn run(self) -> Result<ExitCode, Errors> {
        let request = Request {
            section_headers: self.section_headers,
            symbols: self.syms,
            relocations: self.reloc,
            contents: self.full_contents,
            code: self.disassemble || !self.disassemble_symbols.is_empty(),
            only_sections: self.section.clone(),
            only_symbols: self.disassemble_symbols.clone(),
            raw_bytes: !self.no_show_raw_insn,
            leading_addresses: !self.no_leading_addr,
            skips_zeros: !self.disassemble_zeroes,
            style: self.processor.style(self.print_imm_hex || !self.no_print_imm_hex),
        };
        if !(request.section_headers || request.symbols || request.relocations || request.contents || request.code) {
            return Err(Diagnostic::error("nothing to list").help("give at least one of -d, -r, -s, -t and -h").into());
        }
        let rules = combine::read_rules(&self.processor.rules)?;
        let errors: Vec<_> = self.inputs.iter().filter_map(|path| self.list(path, &request, &rules).err()).collect();
        if errors.is_empty() { Ok(ExitCode::SUCCESS) } else { Err(errors.into()) }
    }
}
