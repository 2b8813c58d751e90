//! Everything in a module but its functions: variables, aliases, declarations, constructors and module assembly.

use std::borrow::Cow;

use object::elf::{NT_GNU_PROPERTY_TYPE_0, SHF_ALLOC, SHF_MERGE, SHF_STRINGS, SHT_NOBITS, SHT_PROGBITS, SectionType};

use super::clusters::Cluster;
use super::sections::{Contents, members};
use super::{Unit, declare, global_symbol, label_symbol};
use crate::hooks::{Property, Target};
use crate::ir::{self, Address, Datum, Global, GlobalId, GlobalKind, Linkage, Operand, Shape, Type, Variable};
use crate::mc::{Attribute, Builder, Chunk, Expr, Operator, Reference, Section, SymbolId, SymbolKind};
use crate::support::diagnostic::{Problem, Result};

/// A constructor of this priority goes in the plain section, which runs last.
const DEFAULT_PRIORITY: u64 = 65535;

impl Unit<'_> {
    /// The chunk of the build attributes that depend on the module. It goes before any assembly, which may change them.
    pub(crate) fn build_attributes(&self, target: &dyn Target) -> Chunk {
        let mut out = self.output.chunk(0);
        for (tag, value) in target.build_attributes(&self.module.flags) {
            out.attribute(tag, Attribute::Number(value));
        }
        out.finish()
    }

    /// The chunk of `.note.gnu.property`.
    pub(crate) fn property_note(&self, target: &dyn Target) -> Chunk {
        let Some(Property { kind, bits }) = target.property(&self.module.flags) else { return Chunk::default() };
        let (mut out, word) = (self.output.chunk(0), self.module.types.size(Type::Ptr));
        out.section(Section { flags: SHF_ALLOC, ..Section::named(".note.gnu.property") });
        out.align(word);
        // The property is padded to a word.
        let property = &[kind, 4, bits, 0][..2 + word as usize / 4];
        let header = [4, 4 * property.len() as u32, NT_GNU_PROPERTY_TYPE_0.0];
        header.into_iter().for_each(|field| out.data(4, i64::from(field)));
        out.bytes(b"GNU\0");
        property.iter().for_each(|&field| out.data(4, i64::from(field)));
        out.finish()
    }

    /// The chunk that goes between the header and the functions.
    pub(crate) fn module_asm(&self) -> Result<Chunk> {
        let Some(&(_, first)) = self.module.asm.first() else { return Ok(Chunk::default()) };
        let lines: Vec<&str> = self.module.asm.iter().map(|line| &*line.0).collect();
        self.output.assemble(&lines.join("\n"), first)
    }

    /// The chunk that goes after the functions.
    pub(crate) fn data(&self, target: &dyn Target) -> Result<Chunk> {
        let mut out = self.output.chunk(0);
        // An assembler must have seen a symbol before a section is linked to it.
        let globals =
            |are_linked| self.module.globals.entries().filter(move |it| it.1.associated.is_some() == are_linked);
        for (id, global) in globals(false).chain(globals(true)) {
            let symbol = global_symbol(id);
            out.set_origin(global.span.start);
            match (&*global.name, &global.kind) {
                ("llvm.global_ctors", _) => self.constructors(&mut out, global, ".init_array")?,
                ("llvm.global_dtors", _) => self.constructors(&mut out, global, ".fini_array")?,
                _ if is_for_compiler(global) => {}
                _ if !global.is_definition() => declare(&mut out, symbol, global),
                _ if let Some(cluster) = self.clusters.holding(id) => {
                    if cluster.members[0].id == id {
                        self.cluster(&mut out, cluster, target)?;
                    }
                }
                (_, GlobalKind::Variable(variable)) => self.variable(&mut out, id, variable, 1, target)?,
                (_, &GlobalKind::Alias { target, offset, size }) => {
                    declare(&mut out, symbol, global);
                    out.set(symbol, offset_from(global_symbol(target), offset));
                    if self.module.globals[target].function().is_some() {
                        out.kind(symbol, SymbolKind::Function);
                    } else {
                        out.size(symbol, size as i64);
                    }
                }
                (_, GlobalKind::Function(_)) => {}
            }
        }
        strings(&mut out, ".deplibs", Section::DEPENDENT_LIBRARIES, &self.module.libraries);
        strings(&mut out, ".GCC.command.line", SHT_PROGBITS, &self.module.command_lines);
        // Without this, a linker assumes that the stack must be executable.
        out.section(Section::named(".note.GNU-stack"));
        Ok(out.finish())
    }

    fn cluster(&self, out: &mut Builder, cluster: &Cluster, target: &dyn Target) -> Result<()> {
        let mut least_align = cluster.members.iter().map(|member| member.align).fold(1, u64::max);
        for member in &cluster.members {
            let global = &self.module.globals[member.id];
            let GlobalKind::Variable(variable) = &global.kind else { unreachable!("a cluster holds variables") };
            out.set_origin(global.span.start);
            self.variable(out, member.id, variable, std::mem::replace(&mut least_align, 1), target)?;
        }
        Ok(())
    }

    fn variable(
        &self,
        out: &mut Builder,
        id: GlobalId,
        variable: &Variable,
        least_align: u64,
        target: &dyn Target,
    ) -> Result<()> {
        let (global, symbol) = (&self.module.globals[id], global_symbol(id));
        let value = variable.initializer.expect("a definition has an initializer");
        let size = self.module.types.size(variable.ty);
        let align = self.module.definition_align(global, variable).max(least_align);
        out.kind(symbol, SymbolKind::Object);
        let contents = classify(self.module, value, global)?;
        if global.linkage == Linkage::Common && global.thread_local.is_none() {
            if contents != Contents::Zeros {
                return Err(Problem::error(global.span, "a `common` variable must have a value that is zero"));
            }
            declare(out, symbol, global);
            out.common(symbol, size.max(1), align);
            return Ok(());
        }
        let section = self.sections.variable(id, variable, contents, align);
        if section.kind == SHT_NOBITS && contents != Contents::Zeros {
            return Err(Problem::error(global.span, format!("section `{}` can hold only zeros", section.name)));
        }
        out.section(section);
        declare(out, symbol, global);
        if global.linkage == Linkage::Common {
            out.binding(symbol, crate::mc::Binding::Weak);
        }
        out.align(align);
        out.define(symbol);
        self.local_symbol(id).into_iter().for_each(|local| out.define(local));
        let stubs = (variable.has_local_equivalent && self.is_position_independent).then_some((id, target));
        self.value(out, value, global, stubs)?;
        out.size(symbol, size as i64);
        Ok(())
    }

    /// `stubs` is the variable being written and its target, if a stub may stand in for a function that it counts to.
    fn value(
        &self,
        out: &mut Builder,
        value: Operand,
        owner: &Global,
        stubs: Option<(GlobalId, &dyn Target)>,
    ) -> Result<()> {
        let symbol = |address| match address {
            Address::Global(global) => self.local_symbol(global).unwrap_or(global_symbol(global)),
            Address::Label(label) => label_symbol(self.module, label),
        };
        let mut offset = 0;
        self.module.flatten(value, owner.span, &mut |datum| {
            match datum {
                Datum::Zeros(count) => out.zeros(count),
                Datum::Bytes { bytes, unit } if unit == 1 || !out.is_text() => out.bytes(bytes),
                Datum::Bytes { bytes, unit } => {
                    for number in bytes.chunks(unit.into()) {
                        out.data(unit, number.iter().rev().fold(0, |high, &byte| high << 8 | i64::from(byte)));
                    }
                }
                Datum::Relocation { size, plus, minus: None, addend } => {
                    out.data(size, offset_from(symbol(plus), addend))
                }
                Datum::Relocation { size, plus, minus: Some(minus), addend } => {
                    let to_stub = stubs.and_then(|(id, target)| self.distance_to_stub(out, datum, id, offset, target));
                    let (plus, minus) = (offset_from(symbol(plus), addend), Reference::to(symbol(minus)));
                    out.data(size, to_stub.unwrap_or_else(|| Expr::binary(Operator::Subtract, plus, minus.into())));
                }
            }
            offset += datum.size();
        })
    }

    /// For a `datum` at `offset` in the variable `id` that counts from that variable to a function. No linker can give
    /// the distance to a function of another library, but it can give that to the function's stub in this one.
    fn distance_to_stub(
        &self,
        out: &mut Builder,
        datum: Datum,
        id: GlobalId,
        offset: u64,
        target: &dyn Target,
    ) -> Option<Expr> {
        let Datum::Relocation { size: 4, plus: Address::Global(function), minus: Some(Address::Global(base)), addend } =
            datum
        else {
            return None;
        };
        let base_offset = match self.module.globals[base].kind {
            GlobalKind::Alias { target, offset, .. } if target == id => offset,
            _ if base == id => 0,
            _ => return None,
        };
        let addend = addend.wrapping_add_unsigned(offset).wrapping_sub(base_offset).try_into().ok()?;
        if matches!(self.module.globals[function].kind, GlobalKind::Variable(_)) {
            return None;
        }
        target.distance_to_stub(Reference { addend, ..Reference::to(global_symbol(function)) }, out.here("here"))
    }

    /// Each member of `list` is a priority, a function, and perhaps a global that it stands or falls with.
    fn constructors(&self, out: &mut Builder, list: &Global, section: &str) -> Result<()> {
        let module = self.module;
        for member in members(module, list) {
            let fields =
                if module.type_of(member).is_scalar() { 0 } else { module.types.member_count(module.type_of(member)) };
            let field = |index| (index < fields).then(|| module.member(member, index)).flatten();
            let (Some(priority), Some(function)) = (field(0).and_then(Operand::unsigned), field(1)) else {
                return Err(Problem::error(list.span, "each member must hold a priority and a function"));
            };
            let owner = match field(2) {
                Some(Operand::Global(owner, _)) => Some(&module.globals[owner]),
                _ => None,
            };
            if matches!(function, Operand::Zero(_)) || owner.is_some_and(|owner| !owner.is_definition()) {
                continue;
            }
            let name = if priority == DEFAULT_PRIORITY { section.to_owned() } else { format!("{section}.{priority}") };
            out.section(self.sections.in_group_of(owner, Section::named(name)));
            out.align(module.types.align(Type::Ptr));
            self.value(out, function, list, None)?;
        }
        Ok(())
    }
}

/// Whether it is an intrinsic, a list such as `llvm.used`, or something else that no object holds.
pub(super) fn is_for_compiler(global: &Global) -> bool {
    global.name.starts_with("llvm.") && (global.linkage == Linkage::Appending || global.function().is_some())
        || global.section.as_deref() == Some("llvm.metadata")
}

/// A section that is not loaded and holds `all`, each with a NUL after it.
fn strings(out: &mut Builder, name: &'static str, kind: SectionType, all: &[Cow<str>]) {
    for text in all {
        out.section(Section { kind, flags: SHF_MERGE | SHF_STRINGS, entry_size: 1, ..Section::named(name) });
        out.bytes(&[text.as_bytes(), &[0]].concat());
    }
}

fn offset_from(symbol: SymbolId, offset: i64) -> Expr {
    match i32::try_from(offset) {
        Ok(addend) => Reference { addend, ..Reference::to(symbol) }.into(),
        Err(_) => Expr::binary(Operator::Add, Reference::to(symbol).into(), offset.into()),
    }
}

pub(super) fn classify(module: &ir::Module, value: Operand, owner: &Global) -> Result<Contents> {
    let ty = module.type_of(value);
    let unit = match ty {
        Type::Aggregate(id) => match module.types[id].shape {
            Shape::Array { element: Type::Int(bits @ (8 | 16 | 32)), .. } => Some(u64::from(bits / 8)),
            _ => None,
        },
        _ => None,
    };
    let (mut has_numbers, mut has_addresses) = (false, false);
    let (mut zero_characters, mut ends_in_zero) = (0, false);
    module.flatten(value, owner.span, &mut |datum| match (datum, unit) {
        (Datum::Relocation { .. }, _) => has_addresses = true,
        (Datum::Zeros(count), Some(unit)) => (zero_characters, ends_in_zero) = (zero_characters + count / unit, true),
        (Datum::Zeros(_), None) => {}
        (Datum::Bytes { bytes, .. }, _) => {
            has_numbers = true;
            for character in unit.into_iter().flat_map(|unit| bytes.chunks(unit as usize)) {
                ends_in_zero = character.iter().all(|&byte| byte == 0);
                zero_characters += u64::from(ends_in_zero);
            }
        }
    })?;
    let is_constant = matches!(owner.kind, GlobalKind::Variable(Variable { constant: true, .. }));
    Ok(match unit {
        _ if has_addresses => Contents::Addresses,
        Some(unit)
            if zero_characters == 1 && ends_in_zero && (has_numbers || is_constant && owner.section.is_none()) =>
        {
            Contents::String(unit)
        }
        _ if has_numbers => Contents::Numbers,
        _ => Contents::Zeros,
    })
}
