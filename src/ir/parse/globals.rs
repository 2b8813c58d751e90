//! Reading the top-level items that an outline found.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::attributes::{Attribute, Attributes, align_log2};
use super::constants::{Literal, LiteralKind, Typed};
use super::lexer::Name;
use super::scan::unquote;
use super::types::TypeExpr;
use super::{Outline, Reader};
use crate::ir::verdicts::Subject;
use crate::ir::{
    Comdat, DataLayout, Function, FunctionAttributes, FunctionFlags, Global, GlobalId, GlobalKind, Intrinsic, Linkage,
    Module, Operand, Param, TlsModel, Type, Types, Variable, Visibility,
};
use crate::support::diagnostic::{Problem, Result, Span};
use crate::support::source::UNDECODED;

pub(super) enum Item<'s> {
    Type(TypeExpr),
    Group(u32, Box<FunctionAttributes<'s>>),
    Global(Box<Global<'s>>),
    /// They are in the reader.
    Statements,
}

impl<'s> Outline<'s> {
    /// Reads everything but the function bodies. `default_layout` applies if the module has no `target datalayout`.
    pub(crate) fn into_module(self, default_layout: &str) -> Result<Module<'s>> {
        self.read_globals(default_layout, Module::read_item)
    }

    pub(super) fn read_globals(
        self,
        default_layout: &str,
        read_item: impl Fn(&Module<'s>, Span) -> Result<Item<'s>>,
    ) -> Result<Module<'s>> {
        let (layout, at) = self.layout.as_ref().map_or((default_layout, Span::default()), |(layout, at)| (layout, *at));
        let mut module = Module {
            text: self.text,
            types: Types::new(DataLayout::parse(layout).map_err(|message| Problem::error(at, message))?),
            labels: self.labels().into(),
            source_filename: self.source_filename,
            asm: self.asm,
            globals: Vec::with_capacity(self.globals.len()).into(),
            flags: Default::default(),
            libraries: Vec::new(),
            command_lines: Vec::new(),
            debug: Default::default(),
            minds_unwinding: self.layout.is_some(),
            verdicts: self.verdicts,
            warnings: Default::default(),
            constants: Default::default(),
            names: self.names,
        };
        for (name, list) in self.named_nodes {
            module.read_named_node(name, list)?;
            module.minds_unwinding |= module.source(name) == "!llvm.ident";
        }
        module.read_types(&self.types)?;
        let globals = self.globals.into_iter();
        for (item, body) in self.groups.into_iter().map(|group| (group, None)).chain(globals) {
            match read_item(&module, item)? {
                Item::Group(id, attributes) => module.names.groups.entry(id).or_default().merge(&attributes),
                Item::Global(mut global) => {
                    if let GlobalKind::Function(function) = &mut global.kind {
                        function.body = body;
                        module.minds_unwinding |= function.attributes.flags.contains(FunctionFlags::UNWIND_TABLE);
                    }
                    check_linkage(&global)?;
                    module.read_attachments(
                        &mut global,
                        Span { end: body.map_or(item.end, |body| body.start), ..item },
                    )?;
                    module.globals.push(*global);
                }
                Item::Type(_) | Item::Statements => unreachable!("the outline saw how this item starts"),
            }
        }
        module.resolve_aliases()?;
        Ok(module)
    }
}

/// Of a symbol or a section.
fn check_name(span: Span, name: &str) -> Result<()> {
    if name.contains(['\0', UNDECODED]) {
        return Err(Problem::error(span, "this name must be UTF-8 text with no NUL"));
    }
    Ok(())
}

fn check_linkage(global: &Global<'_>) -> Result<()> {
    let declares = matches!(global.linkage, Linkage::External | Linkage::ExternWeak | Linkage::AvailableExternally);
    let message = match global.is_definition() {
        false if !declares => "something with this linkage must be defined here",
        true if global.linkage == Linkage::ExternWeak => "something `extern_weak` cannot be defined here",
        _ => return Ok(()),
    };
    Err(Problem::error(global.span, message))
}

impl Module<'_> {
    /// A definition that uses a later one is read again after it.
    fn read_types(&mut self, definitions: &[(Name, Span)]) -> Result<()> {
        let text = self.text;
        let places: FxHashMap<_, _> = definitions.iter().zip(0..).map(|((name, _), at)| (name.key(text), at)).collect();
        let mut waiting = vec![false; definitions.len()];
        let mut stack: Vec<usize> = (0..definitions.len()).rev().collect();
        while let Some(place) = stack.pop() {
            let (name, item) = definitions[place];
            if self.names.types[&name.key(text)].is_some() {
                continue;
            }
            let mut reader = Reader::new(self);
            let Item::Type(ty) = reader.parse_item(item)? else { unreachable!("the outline saw how this item starts") };
            if reader.pending_types.is_empty() {
                self.names.types.insert(name.key(text), Some(ty));
            } else if std::mem::replace(&mut waiting[place], true) {
                return Err(Problem::error(name.span, "this type contains itself"));
            } else {
                stack.push(place);
                stack.extend(reader.pending_types.iter().map(|name| places[&name.key(text)]));
            }
        }
        Ok(())
    }

    /// Points each alias straight at a variable or a function.
    fn resolve_aliases(&mut self) -> Result<()> {
        for id in self.globals.ids() {
            let (mut path, mut end) = (Vec::new(), id);
            while let GlobalKind::Alias { target, .. } = self.globals[end].kind {
                if path.len() > self.globals.len() {
                    return Err(Problem::error(self.globals[end].span, "this alias leads back to itself"));
                }
                path.push(std::mem::replace(&mut end, target));
            }
            if !path.is_empty() && !self.globals[end].is_definition() {
                return Err(Problem::error(self.globals[id].span, "an alias must point to a definition"));
            }
            let mut total = 0i64;
            for &alias in path.iter().rev() {
                if let GlobalKind::Alias { target, offset, .. } = &mut self.globals[alias].kind {
                    total = total.wrapping_add(*offset);
                    (*target, *offset) = (end, total);
                }
            }
        }
        Ok(())
    }
}

impl<'s> Reader<'_, 's> {
    pub(super) fn group(&self, id: u32, list: Attributes) -> Result<Item<'s>> {
        Ok(Item::Group(id, Box::new(self.function_attributes(list)?)))
    }

    pub(super) fn variable(
        &mut self,
        name: Name,
        lists: [Attributes; 2],
        constant: bool,
        ty: TypeExpr,
        value: Option<Literal>,
    ) -> Result<Item<'s>> {
        let ty = ty.object();
        let initializer = value.map(|value| self.typed(ty, value)).transpose()?.map(|value| value.operand);
        let says_external = |attribute: &Attribute| matches!(*attribute, Attribute::Word(word) if self.text(word).starts_with("extern"));
        if initializer.is_none() && !self.list(lists[0]).iter().any(says_external) {
            return Err(Problem::error(name.span, "this variable needs an initializer, or `external` linkage"));
        }
        let variable = Variable { ty, constant, initializer, has_local_equivalent: self.has_local_equivalent };
        self.global(name, lists, GlobalKind::Variable(variable))
    }

    /// A global as a value, perhaps after `dso_local_equivalent` or `no_cfi`.
    pub(super) fn global_literal(&mut self, prefix: Option<Span>, name: Name) -> Literal {
        self.has_local_equivalent |= prefix.is_some_and(|prefix| self.text(prefix) == "dso_local_equivalent");
        Literal { span: name.span, kind: LiteralKind::Global(name) }
    }

    pub(super) fn alias(&self, name: Name, lists: [Attributes; 2], ty: Type, target: Operand) -> Result<Item<'s>> {
        let Operand::Global(target, offset) = target else {
            return Err(Problem::error(name.span, "an alias must point to a global, or a fixed distance into one"));
        };
        self.global(name, lists, GlobalKind::Alias { target, offset, size: self.module.types.size(ty) })
    }

    pub(super) fn function(
        &self,
        name: Name,
        [head, tail]: [Attributes; 2],
        result: TypeExpr,
        (start, variadic): (usize, bool),
        personality: Option<Typed>,
    ) -> Result<Item<'s>> {
        let param = |span, ty: TypeExpr, list, name| {
            let attributes = self.param_attributes(list, ty.pointee)?;
            self.check_attributes(span, ty.object(), attributes)?;
            self.require_small(span, ty.object())?;
            Ok(Param { ty: ty.object(), attributes, name })
        };
        let params = self.params[start..].iter().map(|written| {
            self.require_sized(written.span, written.ty.object())?;
            param(written.span, written.ty, written.attributes, written.name.map_or(Span::default(), |name| name.span))
        });
        self.check_convention(head)?;
        let personality = match personality.map(|written| (written.operand, written.span)) {
            Some((Operand::Global(id, 0), _)) => Some(id),
            Some((Operand::Global(..), span)) => return Err(Problem::error(span, "expected a function")),
            _ => None,
        };
        let mut attributes = self.function_attributes(tail)?;
        // Even if no exception leaves the function, the routine is found through its table.
        attributes.flags |= personality.map_or(FunctionFlags::empty(), |_| FunctionFlags::UNWIND_TABLE);
        let function = Function {
            result: param(name.span, result, head, Span::default())?,
            params: params.collect::<Result<_>>()?,
            variadic,
            attributes,
            personality,
            intrinsic: Intrinsic::find(&name.key(self.module.text)),
            body: None,
        };
        self.global(name, [head, tail], GlobalKind::Function(function))
    }

    fn global(&self, name: Name, lists: [Attributes; 2], kind: GlobalKind<'s>) -> Result<Item<'s>> {
        let mut global = Global {
            name: self.symbol(name)?,
            span: name.span,
            linkage: Linkage::External,
            visibility: Visibility::Default,
            dso_local: false,
            unnamed_addr: false,
            thread_local: None,
            section: None,
            comdat: None,
            associated: None,
            is_excluded: false,
            align: None,
            kind,
        };
        // An `align` before a function's name is that of its result.
        for (list, is_tail) in lists.into_iter().zip([false, true]) {
            for &attribute in self.list(list) {
                match attribute {
                    Attribute::Word(word) => self.apply_word(&mut global, name, word)?,
                    Attribute::Align(span, bytes) if is_tail => global.align = Some(1 << align_log2(span, bytes)?),
                    Attribute::Pair(key, section) if self.text(key) == "section" => {
                        let name = unquote(self.text(section));
                        check_name(section, &name)?;
                        global.section = Some(name).filter(|name| !name.is_empty());
                    }
                    Attribute::Pair(key, value) if global.function().is_none() => self.judge_pair(key, value)?,
                    _ => {}
                }
            }
        }
        global.dso_local |= matches!(global.linkage, Linkage::Internal | Linkage::Private)
            || global.visibility != Visibility::Default && global.linkage != Linkage::ExternWeak;
        Ok(Item::Global(Box::new(global)))
    }

    fn symbol(&self, name: Name) -> Result<Cow<'s, str>> {
        let key = name.key(self.module.text);
        if matches!(&*key, "" | "\u{1}") {
            return Err(Problem::error(name.span, "a symbol's name cannot be empty"));
        }
        check_name(name.span, &key)?;
        Ok(match key.strip_prefix('\u{1}') {
            Some(verbatim) => verbatim.to_string().into(),
            None if name.number != Name::TEXT => format!("__unnamed_{key}").into(),
            None => key,
        })
    }

    fn apply_word(&self, global: &mut Global<'s>, name: Name, word: Span) -> Result<()> {
        match self.split_word(word) {
            ("private", _) => global.linkage = Linkage::Private,
            ("internal", _) => global.linkage = Linkage::Internal,
            ("available_externally", _) => global.linkage = Linkage::AvailableExternally,
            ("linkonce" | "linkonce_odr", _) => global.linkage = Linkage::LinkOnce,
            ("weak" | "weak_odr", _) => global.linkage = Linkage::Weak,
            ("common", _) => global.linkage = Linkage::Common,
            ("appending", _) => global.linkage = Linkage::Appending,
            ("extern_weak", _) => global.linkage = Linkage::ExternWeak,
            ("hidden", _) => global.visibility = Visibility::Hidden,
            ("protected", _) => global.visibility = Visibility::Protected,
            ("dso_local", _) => global.dso_local = true,
            ("unnamed_addr", _) => global.unnamed_addr = true,
            ("thread_local", model) => {
                global.thread_local = Some(match model {
                    "" => TlsModel::GeneralDynamic,
                    "localdynamic" => TlsModel::LocalDynamic,
                    "initialexec" => TlsModel::InitialExec,
                    "localexec" => TlsModel::LocalExec,
                    _ => return Err(Problem::error(word, "expected `localdynamic`, `initialexec` or `localexec`")),
                });
            }
            ("comdat", group) => {
                let name = group.strip_prefix('$').map_or_else(|| name.key(self.module.text), unquote);
                let undefined = || Problem::error(word, format!("the comdat `${name}` is not defined"));
                let deduplicate = *self.module.names.comdats.get(&name).ok_or_else(undefined)?;
                global.comdat = Some(Comdat { name, deduplicate });
            }
            // Those of a function were judged with its attributes.
            (name, _) if global.function().is_none() => self.module.judge(Subject::Attribute, word, name, "")?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn global_id(&self, name: Name) -> Option<GlobalId> {
        self.module.names.globals.get(&*name.key(self.module.text)).copied()
    }
}
