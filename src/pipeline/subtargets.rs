//! Works out, from the flags and the module, which machine each function is compiled for.

use std::sync::{Arc, OnceLock};

use super::Options;
use super::options::RelocationModel;
use super::triple::System;
use crate::hooks::{self, Backend, Legality, Settings, Target};
use crate::ir::verdicts::{Subject, Verdict, Verdicts};
use crate::ir::{FunctionAttributes, FunctionFlags, Module, Outline};
use crate::mc::{Features, Machine};
use crate::mir::Rewrite;
use crate::rules::{self, RuleSet};
use crate::support::diagnostic::{Diagnostic, Problem, Severity, Span, suggestion};
use crate::support::source::Source;
use crate::{combine, targets};

/// A target with one set of features, and the rules for it.
pub(super) struct Subtarget {
    pub(super) target: Box<dyn Target>,
    pub(super) rules: RuleSet,
    /// The target's, with what the user's instructions add.
    pub(super) legality: Legality,
}

impl Subtarget {
    pub(super) fn rule_names(&self) -> impl Iterator<Item = &str> + Clone {
        let optional = Rewrite::all(self.target.rewrites()).filter(|rewrite| rewrite.is_optional);
        let rules = self.rules.rules.iter().map(|rule| &*rule.name).chain(combine::built_in_names());
        rules.chain(optional.flat_map(|rewrite| [rewrite.name, rewrite.pass]))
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
    pub(super) verdicts: Verdicts,
    system: System,
    user_rules: Vec<Arc<Source>>,
}

impl Architecture {
    pub(super) fn choose(source: &Source, outline: &Outline, options: &Options) -> Result<Self, Diagnostic> {
        let own = outline.triple.as_ref().map(|(triple, span)| (targets::machine(triple), *span));
        let default = options.default_triple.as_ref().filter(|_| own.is_none() && options.march.is_none());
        let triple = options.mtriple.as_ref().or(default);
        let machine = match (options.march.as_ref().or(triple), &own) {
            (Some(flag), _) => targets::machine(flag)?,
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
        let (name, backend) = (machine.isa.llvm_name(), targets::backend(machine)?);
        let is_same = |own: &Machine| own.isa.llvm_name() == name && machine.features.contains(own.features);
        let is_foreign = own.is_some_and(|(own, _)| !own.as_ref().is_ok_and(is_same));
        let verdicts = targets::verdicts(backend);
        let system = match (triple, &outline.triple) {
            (Some(flag), _) => System::new(flag, verdicts)?,
            (None, Some((triple, span))) if !is_foreign => {
                let locate = |diagnostic| source.locate(Problem::new(*span, diagnostic));
                match System::new(triple, verdicts) {
                    Ok(system) => System { warnings: system.warnings.into_iter().map(locate).collect(), ..system },
                    // With the flag, a module for any system is compiled for bare metal.
                    Err(_) if options.march.is_some() => System::default(),
                    Err(error) => return Err(locate(error)),
                }
            }
            _ => System::default(),
        };
        let user_rules = options.rule_files()?;
        Ok(Self { backend, machine: rules::declare(machine, &user_rules)?, is_foreign, verdicts, system, user_rules })
    }
}

pub(super) struct Subtargets {
    pub(super) all: Vec<Subtarget>,
    /// For each function with a body, in order, its position in `all`.
    pub(super) chosen: Vec<usize>,
    /// The one with the features of `machine`, if it is needed and is not among `all`.
    common: OnceLock<Subtarget>,
    /// What the file as a whole declares: the features that all its functions have, since a linker may use them in any.
    pub(super) machine: Machine,
    pub(super) is_position_independent: bool,
    pub(super) warnings: Vec<Diagnostic>,
    /// The features in no row of the table that have had their warning.
    reported: Vec<String>,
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
            common: OnceLock::new(),
            machine: architecture.machine,
            is_position_independent,
            warnings: architecture.system.warnings.clone(),
            reported: Vec::new(),
        };
        let known = architecture.machine.table().features;
        for item in options
            .mattr
            .iter()
            .flat_map(|list| Features::default().apply(list, known))
            .filter(|item| !item.starts_with('-'))
        {
            let hint = suggestion(item.trim_start_matches('+'), known.iter().map(|feature| feature.name));
            this.warnings.push(Diagnostic::warning(format!("the feature `{item}` is unknown and is ignored{hint}")));
            this.reported.push(item.trim_start_matches('+').into());
        }
        let thread_local = || module.globals.iter().find(|global| global.thread_local.is_some());
        let is_emulated = options.emulates_thread_locals || architecture.system.emulates_thread_locals;
        if let Some(global) = is_emulated.then(thread_local).flatten() {
            let problem = Problem::error(global.span, "this system emulates thread-locals, which is not supported");
            return Err(source.locate(problem.help("compile without -femulated-tls, or for Android 29 or later")));
        }

        let mut seen = Vec::new();
        for (_, global, function) in module.defined_functions() {
            let FunctionAttributes { target_cpu, target_features, target_abi, flags, .. } = function.attributes;
            let key = (flags & FunctionFlags::NO_IMPLICIT_FLOAT, [target_cpu, target_features, target_abi]);
            let position = match seen.iter().find(|(other, _)| *other == key) {
                Some(&(_, position)) => position,
                None => {
                    let request = Request { source, span: global.span, module, architecture, options };
                    let position = this.add(request, &function.attributes)?;
                    seen.push((key, position));
                    position
                }
            };
            this.chosen.push(position);
        }
        let request = Request { source, span: Span::at(0), module, architecture, options };
        if this.all.is_empty() {
            this.add(request, &FunctionAttributes::default())?;
        }
        let features = this.all.iter().map(|subtarget| subtarget.target.features());
        this.machine.features = features.reduce(|common, next| common - (common - next)).expect("there is one");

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

    /// The subtarget for the compiler's own routines, which any function may call.
    pub(super) fn common(
        &self,
        source: &Source,
        module: &Module,
        architecture: &Architecture,
        options: &Options,
    ) -> Result<&Subtarget, Diagnostic> {
        if let Some(position) = self.position_of(self.machine.features) {
            return Ok(&self.all[position]);
        }
        let request = Request { source, span: Span::at(0), module, architecture, options };
        let target_abi = module.defined_functions().find_map(|(_, _, function)| function.attributes.target_abi);
        let attributes = FunctionAttributes { target_abi, ..FunctionAttributes::default() };
        let features = self.machine.features.settled(self.machine.table().features);
        let subtarget = request.with_rules(self.create(request, &attributes, features, &[])?)?;
        Ok(self.common.get_or_init(|| subtarget))
    }

    fn position_of(&self, features: Features) -> Option<usize> {
        self.all.iter().position(|subtarget| subtarget.target.features() == features)
    }

    /// The position of the subtarget for a function with these attributes.
    fn add(&mut self, request: Request, attributes: &FunctionAttributes) -> Result<usize, Diagnostic> {
        let Request { module, architecture, options, .. } = request;
        let (base, verdicts) = (architecture.machine, architecture.verdicts);
        let mut machine = match &options.mcpu {
            Some(cpu) => base.with_cpu(cpu)?,
            None => request.own(attributes.target_cpu).and_then(|cpu| base.with_cpu(cpu).ok()).unwrap_or(base),
        };
        let of_module = |&(name, value): &(&str, &str)| match verdicts.get(Subject::ModuleFlag, name) {
            Some(Verdict::ListsFeatures(list)) if attributes.target_features.is_none() => Some(list(value)),
            _ => None,
        };
        let of_module = module.flags.all.iter().find_map(of_module);
        let lists = attributes.target_features.or(options.default_features.as_deref()).or(of_module.as_deref());
        let lists = request.own(lists).into_iter();
        let lists = lists.chain(options.mattr.iter().map(String::as_str));
        let mut unknown = Vec::new();
        for list in lists.chain(architecture.system.features.iter().copied()) {
            for item in machine.features.apply(list, base.table().features) {
                let name = item.trim_start_matches(['+', '-']);
                unknown.retain(|earlier| *earlier != name);
                unknown.extend(Some(name).filter(|_| !item.starts_with('-')));
            }
        }
        for &name in &unknown {
            match verdicts.complaint(Subject::Feature, name, "") {
                Some(error) if error.severity == Severity::Error => return Err(request.locate(error)),
                Some(warning) if !self.reported.iter().any(|earlier| earlier == name) => {
                    self.warnings.push(request.locate(warning));
                    self.reported.push(name.into());
                }
                _ => {}
            }
        }
        // Of what the triple turns on, only an optional extension can be turned off.
        let features = machine.features | (base.features - base.isa.listed_features());
        let target = self.create(request, attributes, features, &unknown)?;
        if let Some(position) = self.position_of(target.features()) {
            return Ok(position);
        }
        let abi = base.isa.abi_name(target.features());
        if let Some(first) = self.all.first().map(|it| base.isa.abi_name(it.target.features())).filter(|it| *it != abi)
        {
            let error = Diagnostic::error(format!("this function's ABI is `{abi}`, but an earlier one's is `{first}`"));
            return Err(request.locate(error.help("give the whole module one, with -target-abi")));
        }
        self.all.push(request.with_rules(target)?);
        Ok(self.all.len() - 1)
    }

    fn create(
        &self,
        request: Request,
        attributes: &FunctionAttributes,
        features: Features,
        unknown_features: &[&str],
    ) -> Result<Box<dyn Target>, Diagnostic> {
        let Request { module, architecture, options, .. } = request;
        let abi = options.target_abi.as_deref().or(request.own(attributes.target_abi.or(module.flags.target_abi)));
        let settings = Settings {
            features,
            additions: architecture.machine.additions,
            unknown_features,
            abi: abi.filter(|abi| !abi.is_empty()),
            code_model: options.code_model.as_deref().or(request.own(module.flags.code_model)),
            is_position_independent: self.is_position_independent,
            is_linux: architecture.system.is_linux,
            forbids_implicit_float: attributes.flags.contains(FunctionFlags::NO_IMPLICIT_FLOAT),
        };
        (architecture.backend.create)(&settings).map_err(|why| request.locate(Diagnostic::error(why)))
    }
}

/// What a subtarget is made from, besides a function's attributes.
#[derive(Clone, Copy)]
struct Request<'a> {
    source: &'a Source,
    /// Of the function that needs it.
    span: Span,
    module: &'a Module<'a>,
    architecture: &'a Architecture,
    options: &'a Options,
}

impl Request<'_> {
    /// Something that the module says of its machine, unless that is not the machine being compiled for.
    fn own(self, text: Option<&str>) -> Option<&str> {
        text.filter(|_| !self.architecture.is_foreign)
    }

    fn with_rules(self, target: Box<dyn Target>) -> Result<Subtarget, Diagnostic> {
        let rules = combine::load_rules(&*target, &self.architecture.user_rules)?;
        let is_allowed = |name: &str| !self.options.trace.disabled().any(|(disabled, _)| disabled == name);
        Ok(Subtarget { legality: hooks::legality(&*target, &rules, is_allowed), target, rules })
    }

    fn locate(self, diagnostic: Diagnostic) -> Diagnostic {
        self.source.locate(Problem::new(self.span, diagnostic))
    }
}
