//! A module: everything in an IR file but the insides of its functions.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::intrinsic::IntrinsicRow;
use super::parse::{DebugRoots, Names, unquote};
use super::pool::Pool;
use super::verdicts::{Subject, Verdicts};
use super::{Constant, FunctionAttributes, FunctionFlags, Hardening, Operand, ParamAttributes, Type, Types};
use crate::support::diagnostic::{Diagnostic, Problem, Result, Severity, Span};
use crate::support::index::{IndexVec, index_type};

index_type! {
    /// A variable, function or alias, numbered in source order.
    GlobalId, "@"
}

index_type! {
    /// A block whose address is taken somewhere in the module. They are numbered by function, then by name.
    LabelId, "label"
}

pub(crate) struct Module<'s> {
    /// The source that every `Span` points into.
    pub(crate) text: &'s str,
    pub(crate) source_filename: Option<Cow<'s, str>>,
    pub(crate) types: Types,
    /// Each `module asm` line.
    pub(crate) asm: Vec<(Cow<'s, str>, Span)>,
    pub(crate) globals: IndexVec<GlobalId, Global<'s>>,
    pub(crate) labels: IndexVec<LabelId, Label<'s>>,
    pub(crate) flags: ModuleFlags<'s>,
    /// From `!llvm.dependent-libraries`: what the linker is to link as well.
    pub(crate) libraries: Vec<Cow<'s, str>>,
    /// From `!llvm.commandline`.
    pub(crate) command_lines: Vec<Cow<'s, str>>,
    pub(crate) debug: DebugRoots<'s>,
    /// It names its producer or its data layout, or some function has `uwtable`. Other IR is written by hand, and leaves
    /// `nounwind` out without meaning anything by it.
    pub(super) minds_unwinding: bool,
    pub(super) verdicts: Verdicts,
    /// For each name that has drawn a warning, its first place. Threads add to them as they read bodies.
    pub(super) warnings: Mutex<FxHashMap<(Subject, String), (Span, Diagnostic)>>,
    pub(super) constants: Pool<(Type, Constant)>,
    pub(super) names: Names<'s>,
}

/// From `!llvm.module.flags`.
#[derive(Debug, Default)]
pub(crate) struct ModuleFlags<'s> {
    /// Each name, and its value as text. A list gives its first string.
    pub(crate) all: Vec<(&'s str, &'s str)>,
    pub(crate) target_abi: Option<&'s str>,
    pub(crate) pic_level: u64,
    pub(crate) pie_level: u64,
    /// `tiny`, `small`, `kernel`, `medium` or `large`.
    pub(crate) code_model: Option<&'static str>,
    pub(crate) small_data_limit: Option<u64>,
    /// For each function that does not say otherwise.
    pub(crate) hardening: Hardening,
}

impl<'s> ModuleFlags<'s> {
    pub(crate) fn text(&self, name: &str) -> Option<&'s str> {
        self.all.iter().find(|flag| flag.0 == name).map(|flag| flag.1)
    }

    pub(crate) fn number(&self, name: &str) -> Option<u64> {
        self.text(name)?.parse().ok()
    }
}

#[derive(Debug)]
pub(crate) struct Global<'s> {
    /// The symbol, with escapes decoded and a leading `\01` dropped. An unnamed `@7` is `__unnamed_7`.
    pub(crate) name: Cow<'s, str>,
    /// Of the name.
    pub(crate) span: Span,
    pub(crate) linkage: Linkage,
    pub(crate) visibility: Visibility,
    /// Set also where linkage or visibility implies it.
    pub(crate) dso_local: bool,
    /// Nothing depends on the address, so equal constants may be merged.
    pub(crate) unnamed_addr: bool,
    pub(crate) thread_local: Option<TlsModel>,
    pub(crate) section: Option<Cow<'s, str>>,
    pub(crate) comdat: Option<Comdat<'s>>,
    /// `!associated`: the linker keeps this global for as long as it keeps that one.
    pub(crate) associated: Option<GlobalId>,
    /// `!exclude`: its section is left out of the program.
    pub(crate) is_excluded: bool,
    /// In bytes, if it was written.
    pub(crate) align: Option<u64>,
    pub(crate) kind: GlobalKind<'s>,
}

#[derive(Debug)]
pub(crate) enum GlobalKind<'s> {
    Variable(Variable),
    Function(Function<'s>),
    /// Another name for an address inside `target`, which is defined here and is not itself an alias.
    Alias {
        target: GlobalId,
        offset: i64,
        size: u64,
    },
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) ty: Type,
    pub(crate) constant: bool,
    /// `Module::flatten` turns it into bytes.
    pub(crate) initializer: Option<Operand>,
    /// The initializer uses `dso_local_equivalent`, which lets a stub stand in for a function.
    pub(crate) has_local_equivalent: bool,
}

#[derive(Debug)]
pub(crate) struct Function<'s> {
    pub(crate) result: Param,
    pub(crate) params: Box<[Param]>,
    pub(crate) variadic: bool,
    pub(crate) attributes: FunctionAttributes<'s>,
    /// The routine that decides what an exception does in its frame.
    pub(crate) personality: Option<GlobalId>,
    pub(super) intrinsic: Option<&'static IntrinsicRow>,
    /// The braces of a definition and the text between them.
    pub(crate) body: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Param {
    pub(crate) ty: Type,
    pub(crate) attributes: ParamAttributes,
    /// Of the name, or empty.
    pub(super) name: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Linkage {
    #[default]
    External,
    ExternWeak,
    AvailableExternally,
    /// `linkonce` or `linkonce_odr`.
    LinkOnce,
    /// `weak` or `weak_odr`.
    Weak,
    Common,
    Appending,
    Internal,
    Private,
}

impl Linkage {
    /// Whether the linker keeps this definition, and takes no other in its place.
    pub(crate) fn is_strong(self) -> bool {
        matches!(self, Self::External | Self::Internal | Self::Private)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TlsModel {
    GeneralDynamic,
    LocalDynamic,
    InitialExec,
    LocalExec,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Comdat<'s> {
    pub(crate) name: Cow<'s, str>,
    /// The linker keeps one group of this name (`any`), not all of them (`nodeduplicate`).
    pub(crate) deduplicate: bool,
}

/// The target of a `blockaddress`. In the function's body, `Block::label` leads back here.
#[derive(Debug)]
pub(crate) struct Label<'s> {
    pub(crate) function: GlobalId,
    pub(crate) block: Cow<'s, str>,
    pub(super) span: Span,
}

impl<'s> Global<'s> {
    /// Whether this module emits it.
    pub(crate) fn is_definition(&self) -> bool {
        self.linkage != Linkage::AvailableExternally
            && match &self.kind {
                GlobalKind::Variable(variable) => variable.initializer.is_some(),
                GlobalKind::Function(function) => function.body.is_some(),
                GlobalKind::Alias { .. } => true,
            }
    }

    pub(crate) fn function(&self) -> Option<&Function<'s>> {
        if let GlobalKind::Function(function) = &self.kind { Some(function) } else { None }
    }
}

impl<'s> Module<'s> {
    /// The functions that code is generated for, in order.
    pub(crate) fn defined_functions(&self) -> impl Iterator<Item = (GlobalId, &Global<'s>, &Function<'s>)> + Clone {
        let globals = self.globals.iter().zip(0..).filter(|(global, _)| global.is_definition());
        globals.filter_map(|(global, id)| Some((GlobalId(id), global, global.function()?)))
    }

    /// Whether a program may unwind through a function with these flags.
    pub(crate) fn needs_unwind_table(&self, flags: FunctionFlags) -> bool {
        flags.contains(FunctionFlags::UNWIND_TABLE) || self.minds_unwinding && !flags.contains(FunctionFlags::NO_UNWIND)
    }

    /// The alignment that a variable's definition gets. The optimizer assumes this one where none is written.
    pub(crate) fn definition_align(&self, global: &Global, variable: &Variable) -> u64 {
        const LARGE: u64 = 16;
        let for_size = || if self.types.size(variable.ty) > LARGE { LARGE } else { 1 };
        global.align.unwrap_or_else(|| self.types.preferred_align(variable.ty).max(for_size()))
    }

    /// Looks `name` up in the table of verdicts. A refusal is the error, and a warning is kept for [`Self::warnings`].
    #[inline]
    pub(super) fn judge(&self, subject: Subject, span: Span, name: &str, value: &str) -> Result<()> {
        let Some(complaint) = self.verdicts.complaint(subject, name, value) else { return Ok(()) };
        if complaint.severity == Severity::Error {
            return Err(Problem::new(span, complaint));
        }
        self.keep_warning((subject, name.into()), span, complaint);
        Ok(())
    }

    /// Keeps a warning about metadata for [`Self::warnings`], once for each message.
    pub(crate) fn warn(&self, span: Span, warning: Diagnostic) {
        self.keep_warning((Subject::Metadata, warning.message().into()), span, warning);
    }

    fn keep_warning(&self, key: (Subject, String), span: Span, warning: Diagnostic) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        let (first, _) = warnings.entry(key).or_insert((span, warning));
        if span.start < first.start {
            *first = span;
        }
    }

    /// One for each name that is ignored in what has been read so far, in source order.
    pub(crate) fn warnings(&self) -> Vec<Problem> {
        let mut all = Vec::from_iter(self.warnings.lock().unwrap_or_else(PoisonError::into_inner).values().cloned());
        all.sort_by_key(|(span, _)| span.start);
        all.into_iter().map(|(span, warning)| Problem::new(span, warning)).collect()
    }

    /// The string at `span`, without its quotes and escapes.
    pub(crate) fn string(&self, span: Span) -> Cow<'s, str> {
        unquote(self.source(span))
    }

    /// Where each block's first instruction is, and the block's name unless that is a number.
    pub(crate) fn block_names(&self, body: &super::Body) -> Vec<(u32, Option<String>)> {
        let name = |label: &str| (!label.bytes().all(|byte| byte.is_ascii_digit())).then(|| unquote(label).into());
        body.blocks.iter().map(|block| (body[block.first].offset, name(self.source(block.name)))).collect()
    }

    pub(crate) fn source(&self, span: Span) -> &'s str {
        &self.text[span.start as usize..span.end as usize]
    }
}
