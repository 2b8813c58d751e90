//! Assembly text to an object.

use super::{Error, Output, RuleTexts};
use crate::mc::{self, Format};
use crate::rules::declare;
use crate::support::source::Source;
use crate::targets;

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
    cpu: String,
    features: Vec<String>,
    rules: RuleTexts,
}

impl Assembler {
    /// Assembles for a target such as `riscv32` or `thumbv6m-none-eabi`, with no optional feature.
    pub fn new(triple: &str) -> Self {
        Self { triple: triple.into(), cpu: String::new(), features: Vec::new(), rules: RuleTexts::default() }
    }

    /// The processor, which turns on its features.
    pub fn cpu(mut self, cpu: &str) -> Self {
        self.cpu = cpu.into();
        self
    }

    /// Features to turn on or off, such as `+m,-c`, after the processor's and those of earlier calls.
    pub fn features(mut self, features: &str) -> Self {
        self.features.push(features.into());
        self
    }

    /// Adds the features and instructions that the text of a `.rules` file declares, as `-rules` does. `name` stands for
    /// the file in messages.
    pub fn rules(mut self, name: &str, text: impl AsRef<[u8]>) -> Self {
        self.rules.add(name, text.as_ref());
        self
    }

    /// Makes a relocatable ELF object. Diagnostics call the input `name`. `.include` and `.incbin` read files, from
    /// the working folder.
    ///
    /// # Errors
    ///
    /// The target or the processor is unknown, or the text is wrong. Every bad statement is reported.
    pub fn assemble(&self, name: &str, text: impl AsRef<[u8]>) -> Result<Output<Vec<u8>>, Error> {
        let machine = targets::machine(&self.triple)
            .and_then(|base| declare(base, &self.rules.decode()?)?.configured(&self.cpu, &self.features));
        let (machine, ignored) = machine.map_err(Error::one)?;
        let source = Source::decode(name, text.as_ref().into()).map_err(Error::one)?;
        match mc::assemble(&source, machine, Format::Object) {
            Ok((object, warnings)) => Ok(Output::new(object, [ignored, warnings].concat())),
            Err(errors) => Err(Error([ignored, errors].concat())),
        }
    }
}
