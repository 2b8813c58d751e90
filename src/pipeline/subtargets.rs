//! Works out, from the flags and the module, which machine each function is compiled for.

use std::sync::Arc;

use super::Options;
use super::options::RelocationModel;
use crate::hooks::{Backend, Settings, Target};
use crate::ir::{FunctionAttributes, FunctionFlags, Module, Outline};
use crate::mc::{Features, Machine};
use crate::rules::RuleSet;
use crate::support::diagnostic::{Diagnostic, Problem, Severity, Span, suggestion};
use crate::support::source::Source;
use crate::{combine, targets};

/// A target with one set of features, and the rules for it.
pub(super) struct Subtarget {
    pub(super) target: Box<dyn Target>,
    pub(super) rules: RuleSet,
}

impl Subtarget {
    pub(super) fn rule_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.rules.rules.iter().map(|rule| &*rule.name).chain(combine::built_in_names())
    }

    /// Those of its rules and of its instructions.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.rule_names().chain(self.target.instructions().rows().flat_map(|(_, row)| [row.mnemonic(), row.name]))
    }
}

/// The architecture, before any optional feature is chosen.
pub(super) struct Architecture {
    pub(super) backend: &'static Backend,
    pub(super) machine: Machine,
    /// The module was written for another instruction set, so its processors and features mean nothing here.
    is_foreign: bool,
}

impl Architecture {
    pub(super) fn choose(source: &Source, outline: &Outline, options: &Options) -> Result<Self, Diagnostic> {
        let own = outline.triple.as_ref().map(|(triple, span)| (targets::machine(triple), *span));
        let not_elf = Diagnostic::error("this system has its own object format and calling convention")
            .help("seldag writes ELF; compile the source for Linux or bare metal");
        let machine = match (options.march.as_ref().or(options.mtriple.as_ref()), &own) {
            _ if options.mtriple.as_ref().is_some_and(|triple| !is_elf(triple)) => return Err(not_elf),
            (Some(flag), _) => targets::machine(flag)?,
            (_, Some((Ok(_), span))) if outline.triple.as_ref().is_some_and(|(triple, _)| !is_elf(triple)) => {
                return Err(Diagnostic { location: Some(Box::new(source.location(*span))), ..not_elf });
            }
            (_, Some((Ok(machine), _))) => *machine,
            (_, Some((Err(error), span))) => {
                let error = Diagnostic { location: Some(Box::new(source.location(*span))), ..error.clone() };
                return Err(error.help("compile the source for one of them, with clang's or rustc's --target"));
            }
            _ => {
                let is_empty = if source.text.trim_ascii().is_empty() { "is empty, and so " } else { "" };
                let error = Diagnostic::error(format!("{} {is_empty}has no target triple", source.name));
                return Err(error.help("give one with -mtriple"));
            }
        };
        let name = machine.isa.llvm_name();
        let backend = targets::BACKENDS.iter().copied().find(|backend| backend.isa.llvm_name() == name);
        let backend =
            backend.ok_or_else(|| Diagnostic::error(format!("{name} has an assembler but no code generator")))?;
        let is_same = |own: &Machine| own.isa.llvm_name() == name && own.features == machine.features;
        Ok(Self { backend, machine, is_foreign: own.is_some_and(|(own, _)| !own.as_ref().is_ok_and(is_same)) })
    }
}

fn is_elf(triple: &str) -> bool {
    !triple.split('-').any(|word| ["apple", "macho", "windows", "uefi"].contains(&word))
}

pub(super) struct Subtargets {
    pub(super) all: Vec<Subtarget>,
    /// For each function with a body, in order, its position in `all`.
    pub(super) chosen: Vec<usize>,
    /// What the file as a whole declares: the features of its first function.
    pub(super) machine: Machine,
    pub(super) is_position_independent: bool,
    pub(super) warnings: Vec<Diagnostic>,
    user_rules: Vec<Arc<Source>>,
}

impl Subtargets {
    pub(super) fn new(
        source: &Source,
        module: &Module,
        architecture: &Architecture,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let is_position_independent =
            options.relocation_model.map_or(module.flags.pic_level > 0, |it| it == RelocationModel::Pic);
        let mut this = Self {
            all: Vec::new(),
            chosen: Vec::new(),
            machine: architecture.machine,
            is_position_independent,
            warnings: Vec::new(),
            user_rules: [combine::read_rules(&options.rules)?, options.rule_texts.clone()].concat(),
        };
        let known = architecture.machine.isa.table().features;
        for item in options
            .mattr
            .iter()
            .flat_map(|list| Features::default().apply(list, known))
            .filter(|item| !item.starts_with('-'))
        {
            let hint = suggestion(item.trim_start_matches('+'), known.iter().map(|feature| feature.name));
            let error = Diagnostic::error(format!("the feature `{item}` is unknown and is ignored{hint}"));
            this.warnings.push(Diagnostic { severity: Severity::Warning, ..error });
        }

        let mut seen = Vec::new();
        for (_, global, function) in module.defined_functions() {
            let FunctionAttributes { target_cpu, target_features, target_abi, flags, .. } = function.attributes;
            let key = (flags & FunctionFlags::NO_IMPLICIT_FLOAT, [target_cpu, target_features, target_abi]);
            let position = match seen.iter().find(|(other, _)| *other == key) {
                Some(&(_, position)) => position,
                None => {
                    let position = this
                        .add(module, architecture, options, &function.attributes)
                        .map_err(|error| at(source, global.span, error))?;
                    seen.push((key, position));
                    position
                }
            };
            this.chosen.push(position);
        }
        if this.all.is_empty() {
            this.add(module, architecture, options, &FunctionAttributes::default())
                .map_err(|error| at(source, Span::at(0), error))?;
        }
        this.machine.features = this.all[0].target.features();

        let (word, pointer) = (this.all[0].target.legality().word.bits(), module.types.layout.pointer_bits);
        if word != pointer {
            let problem = Problem::error(
                Span::at(0),
                format!("the module's pointers have {pointer} bits, but the target's have {word}"),
            );
            return Err(
                source.locate(problem.help("compile the source for this target, or remove `target datalayout`"))
            );
        }
        Ok(this)
    }

    fn add(
        &mut self,
        module: &Module,
        architecture: &Architecture,
        options: &Options,
        attributes: &FunctionAttributes,
    ) -> Result<usize, Refusal> {
        let own = |text| Option::filter(text, |_: &&str| !architecture.is_foreign);
        let base = architecture.machine;
        let mut machine = match &options.mcpu {
            Some(cpu) => base.with_cpu(cpu).map_err(Refusal::Flag)?,
            None => own(attributes.target_cpu).and_then(|cpu| base.with_cpu(cpu).ok()).unwrap_or(base),
        };
        let lists = own(attributes.target_features).into_iter().chain(options.mattr.iter().map(String::as_str));
        let mut unknown = Vec::new();
        for item in lists.flat_map(|list| machine.features.apply(list, base.isa.table().features)) {
            let name = item.trim_start_matches(['+', '-']);
            unknown.retain(|earlier| *earlier != name);
            unknown.extend(Some(name).filter(|_| !item.starts_with('-')));
        }

        let settings = Settings {
            // Of what the triple turns on, only an optional extension can be turned off.
            features: machine.features | (base.features - base.isa.listed_features()),
            unknown_features: &unknown,
            abi: options
                .target_abi
                .as_deref()
                .or(own(attributes.target_abi.or(module.flags.target_abi)))
                .filter(|abi| !abi.is_empty()),
            code_model: options.code_model.as_deref().or(own(module.flags.code_model)),
            is_position_independent: self.is_position_independent,
            forbids_implicit_float: attributes.flags.contains(FunctionFlags::NO_IMPLICIT_FLOAT),
        };
        let target = (architecture.backend.create)(&settings).map_err(Refusal::Function)?;
        if let Some(position) = self.all.iter().position(|other| other.target.features() == target.features()) {
            return Ok(position);
        }
        let rules =
            combine::load_rules(&*target, &self.user_rules, options.trace.why_not.is_some()).map_err(Refusal::Flag)?;
        self.all.push(Subtarget { target, rules });
        Ok(self.all.len() - 1)
    }
}

/// Why there is no target for a function.
enum Refusal {
    /// The cause is the same for every function.
    Flag(Diagnostic),
    Function(String),
}

fn at(source: &Source, span: Span, refusal: Refusal) -> Diagnostic {
    match refusal {
        Refusal::Flag(error) => error,
        Refusal::Function(message) => source.locate(Problem::error(span, message)),
    }
}
