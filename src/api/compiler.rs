//! IR to assembly or an object.

use std::path::Path;

use super::{Error, Output, RuleTexts};
use crate::pipeline::{self, FileType, Options, RelocationModel};
use crate::support::files;
use crate::support::source::Source;
use crate::trace;

/// How hard to optimize. The attributes `optsize` and `minsize` in the IR ask for small code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OptLevel {
    /// No combines and no optional passes.
    O0,
    /// Everything. This is the default.
    O2,
}

/// How far apart code and data may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CodeModel {
    /// Also called `medlow`.
    Small,
    /// Also called `medany`.
    Medium,
}

/// Compiles LLVM IR text. Each option is a flag of `seldag llc`, and has its default.
///
/// Names of targets, features and rules are checked when something is compiled.
///
/// ```
/// use seldag::Compiler;
///
/// let compiler = Compiler::new().triple("riscv64").features("+m,+c").function_sections(true);
/// let output = compiler.compile_to_object("zero.ll", "define i64 @zero() { ret i64 0 }")?;
/// assert!(output.contents.starts_with(b"\x7fELF"));
/// # Ok::<(), seldag::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    options: Options,
    /// The name and the contents of each.
    rule_files: RuleTexts,
}

impl Compiler {
    /// Compiles for the target and the features that the module names.
    pub fn new() -> Self {
        Self::default()
    }

    /// The target, such as `riscv32` or `thumbv6m-none-eabi`, in place of the module's.
    pub fn triple(mut self, triple: &str) -> Self {
        self.options.mtriple = Some(triple.into());
        self
    }

    /// The processor, in place of each function's.
    pub fn cpu(mut self, cpu: &str) -> Self {
        self.options.mcpu = Some(cpu.into());
        self
    }

    /// Features to turn on or off, such as `+m,-c`, after each function's own and those of earlier calls.
    pub fn features(mut self, features: &str) -> Self {
        self.options.mattr.push(features.into());
        self
    }

    /// The calling convention, such as `ilp32`, in place of the module's.
    pub fn abi(mut self, abi: &str) -> Self {
        self.options.target_abi = Some(abi.into());
        self
    }

    /// How hard to optimize.
    pub fn opt_level(mut self, level: OptLevel) -> Self {
        self.options.level = match level {
            OptLevel::O0 => 0,
            OptLevel::O2 => 2,
        };
        self
    }

    /// The code model, in place of the module's.
    pub fn code_model(mut self, model: CodeModel) -> Self {
        let name = match model {
            CodeModel::Small => "small",
            CodeModel::Medium => "medium",
        };
        self.options.code_model = Some(name.into());
        self
    }

    /// Whether the code may be loaded anywhere. By default it may if the module has a PIC level.
    pub fn position_independent(mut self, is_on: bool) -> Self {
        self.options.relocation_model = Some(if is_on { RelocationModel::Pic } else { RelocationModel::Static });
        self
    }

    /// Whether each function gets a section of its own.
    pub fn function_sections(mut self, is_on: bool) -> Self {
        self.options.function_sections = is_on;
        self
    }

    /// Whether each variable gets a section of its own.
    pub fn data_sections(mut self, is_on: bool) -> Self {
        self.options.data_sections = is_on;
        self
    }

    /// How many functions to compile at once. The output is the same for any number.
    ///
    /// 0, the default, is one for each core. Threads are started for a large module only, and end with the call. With
    /// 1, all work is done on the calling thread.
    pub fn threads(mut self, count: usize) -> Self {
        self.options.threads = Some(count.min(pipeline::MOST_THREADS.into()) as u16);
        self
    }

    /// Adds combines and selection patterns, to be tried before the built-in ones and after those of earlier calls.
    /// Diagnostics and the trace call the text `name`.
    pub fn rules(mut self, name: &str, text: impl AsRef<[u8]>) -> Self {
        self.rule_files.add(name, text.as_ref());
        self
    }

    /// Adds the [rules](Self::rules) in a file.
    ///
    /// # Errors
    ///
    /// The file is read at once, which may fail.
    pub fn rules_file(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        let text = files::read(path.as_ref()).map_err(Error::one)?;
        Ok(self.rules(&path.as_ref().to_string_lossy(), text))
    }

    /// Turns a combine or a selection pattern off: everywhere with `NAME`, or in one function with `NAME@FUNCTION`.
    pub fn disable_rule(mut self, name: &str) -> Self {
        self.options.trace.disable_rule.push(name.into());
        self
    }

    /// Whether to check each combine by evaluating it, and the machine code after every pass. It is slow.
    pub fn verify(mut self, is_on: bool) -> Self {
        (self.options.verify_combines, self.options.verify_machineinstrs) = (is_on, is_on);
        self
    }

    /// Whether to record each decision in [`Output::trace`]. It is slow, and does not change the code.
    pub fn trace(mut self, is_on: bool) -> Self {
        self.options.trace.explain = is_on;
        self
    }

    /// Compiles a module to assembly text. Diagnostics call the input `name`.
    ///
    /// # Errors
    ///
    /// The IR, the rules or an option is wrong, or asks for something that seldag does not support.
    pub fn compile_to_assembly(&self, name: &str, ir: impl AsRef<[u8]>) -> Result<Output<String>, Error> {
        self.compile(name, ir.as_ref(), FileType::Asm).map(Output::into_text)
    }

    /// Compiles a module to a relocatable ELF object. Diagnostics call the input `name`.
    ///
    /// # Errors
    ///
    /// As for [`Self::compile_to_assembly`].
    pub fn compile_to_object(&self, name: &str, ir: impl AsRef<[u8]>) -> Result<Output<Vec<u8>>, Error> {
        self.compile(name, ir.as_ref(), FileType::Obj)
    }

    fn compile(&self, name: &str, ir: &[u8], filetype: FileType) -> Result<Output<Vec<u8>>, Error> {
        let options =
            Options { filetype, rule_texts: self.rule_files.decode().map_err(Error::one)?, ..self.options.clone() };
        let compiled =
            pipeline::compile(&Source::decode(name, ir.into()).map_err(Error::one)?, &options).map_err(Error)?;
        Ok(Output { trace: trace::decisions(&compiled.records), ..Output::new(compiled.contents, compiled.warnings) })
    }
}
