//! Machine code to text.

use super::{Error, MachineOptions, Output};
use crate::mc::{self, ElfFile, Format, Request, Style};
use crate::support::diagnostic::Diagnostic;
use crate::targets;

/// Lists the code of an ELF file, or decodes bare instructions.
///
/// ```
/// let output = seldag::Disassembler::new().triple("riscv32").disassemble_bytes(&[0x13, 0x05, 0x10, 0x00])?;
/// assert_eq!(output.contents, "\tli\ta0, 1\n");
/// # Ok::<(), seldag::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Disassembler {
    triple: Option<String>,
    machine: MachineOptions,
    no_aliases: bool,
}

impl Disassembler {
    /// Takes the target from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The target, such as `riscv32`. Bare instructions need one.
    pub fn triple(mut self, triple: &str) -> Self {
        self.triple = Some(triple.into());
        self
    }

    /// The processor, which turns on its features.
    pub fn cpu(mut self, cpu: &str) -> Self {
        self.machine.cpu = cpu.into();
        self
    }

    /// Features to turn on or off, such as `-c`. Every standard extension is on to begin with.
    pub fn features(mut self, features: &str) -> Self {
        self.machine.features.push(features.into());
        self
    }

    /// Adds the features and instructions that the text of a `.rules` file declares, as `-rules` does. `name` stands for
    /// the file in messages.
    pub fn rules(mut self, name: &str, text: impl AsRef<[u8]>) -> Self {
        self.machine.rules.add(name, text.as_ref());
        self
    }

    /// Whether to prefer aliases such as `mv`, and to expand compressed instructions. This is the default.
    pub fn aliases(mut self, is_on: bool) -> Self {
        self.no_aliases = !is_on;
        self
    }

    /// Lists the code and the relocations of an object or an executable called `name`, as `seldag objdump -dr` does.
    ///
    /// # Errors
    ///
    /// The file is not ELF, is damaged, or is for an unknown target.
    pub fn disassemble_elf(&self, name: &str, elf: &[u8]) -> Result<Output<String>, Error> {
        let file = ElfFile::named(name, elf).map_err(Error::one)?;
        let rules = self.machine.rules.decode().map_err(Error::one)?;
        let base = targets::machine_to_list(name, &file, self.triple.as_deref(), &rules).map_err(Error::one)?;
        let (machine, ignored) = self.machine.configure(base)?;
        let request = Request::code(Style { aliases: !self.no_aliases, hexadecimal: true });
        Ok(Output::new(mc::list(name, &file, machine, &request), ignored))
    }

    /// Prints one instruction to a line. Bytes that are no instruction are skipped, with a warning.
    ///
    /// # Errors
    ///
    /// The target or the processor is unknown, or no [target](Self::triple) was given.
    pub fn disassemble_bytes(&self, code: &[u8]) -> Result<Output<String>, Error> {
        let triple = self.triple.as_deref().ok_or_else(|| Diagnostic::error("bare instructions need a triple"));
        let base = triple.and_then(|triple| self.machine.base(triple)).map_err(Error::one)?;
        let (machine, mut warnings) = self.machine.configure(base.with_listed_features())?;
        let style = Style { aliases: !self.no_aliases, hexadecimal: false };
        let (text, invalid) =
            mc::disassemble_bytes(code, machine, Format::Text { style, show_encoding: false }).map_err(Error::one)?;
        warnings.extend(invalid);
        Ok(Output::new(text, warnings).into_text())
    }
}
