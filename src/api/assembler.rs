//! Assembly text to an object.

use super::{Error, MachineOptions, Output};
use crate::mc::{self, Format};
use crate::support::source::Source;

/// Assembles text in the syntax of GNU as, as `seldag mc -filetype=obj` does.
///
/// ```
/// let output = seldag::Assembler::new("riscv32").features("+c").assemble("start.s", "li a0, 1\nret")?;
/// assert!(output.contents.starts_with(b"\x7fELF"));
/// # Ok::<(), seldag::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Assembler {
    triple: String,
    machine: MachineOptions,
}

impl Assembler {
    /// Assembles for a target such as `riscv32` or `thumbv6m-none-eabi`, with no optional feature.
    pub fn new(triple: &str) -> Self {
        Self { triple: triple.into(), machine: MachineOptions::default() }
    }

    /// The processor, which turns on its features.
    pub fn cpu(mut self, cpu: &str) -> Self {
        self.machine.cpu = cpu.into();
        self
    }

    /// Features to turn on or off, such as `+m,-c`, after the processor's and those of earlier calls.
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

    /// Makes a relocatable ELF object. Diagnostics call the input `name`. `.include` and `.incbin` read files, from
    /// the working folder.
    ///
    /// # Errors
    ///
    /// The target or the processor is unknown, or the text is wrong. Every bad statement is reported.
    pub fn assemble(&self, name: &str, text: impl AsRef<[u8]>) -> Result<Output<Vec<u8>>, Error> {
        let base = self.machine.base(&self.triple).map_err(Error::one)?;
        let (machine, ignored) = self.machine.configure(base)?;
        let source = Source::decode(name, text.as_ref().into()).map_err(Error::one)?;
        match mc::assemble(&source, machine, Format::Object) {
            Ok((object, warnings)) => Ok(Output::new(object, [ignored, warnings].concat())),
            Err(errors) => Err(Error([ignored, errors].concat())),
        }
    }
}
