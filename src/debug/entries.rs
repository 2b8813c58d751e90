//! The tree of entries in `.debug_info`.
//!
//! A node gets its entry, in that of its scope, when something first refers to it, and gets its attributes later from a
//! queue. So types may refer to each other in any way without recursion here.

use std::collections::VecDeque;

use gimli::constants::*;
use gimli::write::{Address, AttributeValue, DwarfUnit, LineProgram, LineString, UnitEntryId};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::expression::{Base, Piece};
use super::tracker::Findings;
use super::{DebugInfo, MOST_DEPTH, too_deep};
use crate::ir::{Fields, GlobalId, Node};
use crate::support::diagnostic::{Problem, Result};

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) id: UnitEntryId,
    depth: u32,
}

pub(super) struct Entries<'a> {
    pub(super) info: &'a DebugInfo<'a>,
    pub(super) dwarf: DwarfUnit,
    pub(super) root: Entry,
    known: FxHashMap<Node, Entry>,
    queue: VecDeque<(Entry, Node)>,
    /// What each subprogram or block declares, parameters first.
    pub(super) locals: FxHashMap<Node, Vec<Node>>,
    /// The subprograms whose own entries describe their code. The others are abstract.
    pub(super) concrete: FxHashSet<Node>,
    /// Attributes that refer to a variable, if it turns out to have an entry.
    pub(super) bounds: Vec<(Entry, DwAt, Node)>,
    /// Lists may be shared, so without a limit a small input could ask for a vast output.
    fuel: usize,
}

impl<'a> Entries<'a> {
    /// All the compile units become one, because an assembler makes only one line table.
    pub(super) fn describe(info: &'a DebugInfo<'a>, functions: Vec<Findings>) -> Result<DwarfUnit> {
        let mut dwarf = DwarfUnit::new(info.encoding);
        dwarf.unit.line_program = placeholder_lines(info.encoding);
        let mut entries = Self {
            info,
            root: Entry { id: dwarf.unit.root(), depth: 0 },
            dwarf,
            known: FxHashMap::default(),
            queue: VecDeque::new(),
            locals: FxHashMap::default(),
            concrete: FxHashSet::default(),
            bounds: Vec::new(),
            fuel: info.module.text.len().max(1 << 16),
        };
        let units = info.units.iter().map(|&unit| info.module.fields(unit)).collect::<Result<Vec<_>>>()?;
        entries.describe_unit(&units)?;
        entries.describe_functions(functions)?;
        entries.describe_globals(&units)?;
        while let Some((entry, node)) = entries.queue.pop_front() {
            entries.fill(entry, &info.module.fields(node)?)?;
        }
        for (entry, name, variable) in std::mem::take(&mut entries.bounds) {
            if let Some(variable) = entries.known.get(&variable) {
                entries.set(entry, name, AttributeValue::UnitRef(variable.id));
            }
        }
        Ok(entries.dwarf)
    }

    fn describe_unit(&mut self, units: &[Fields]) -> Result<()> {
        let (info, root) = (self.info, self.root);
        let (first, file) = (&units[0], info.module.fields_of(units[0].require("file")?, "DIFile")?);
        let strings = [
            (DW_AT_producer, first.get("producer")),
            (DW_AT_name, file.get("filename")),
            (DW_AT_comp_dir, file.get("directory")),
        ];
        for (name, value) in strings {
            value.map_or(Ok(()), |value| self.set_string(root, name, value))?;
        }
        // A debugger that expects another language can show what is written in C, but not the other way round.
        let languages = || units.iter().filter_map(|unit| unit.get("language"));
        let is_c = |language: &&str| language.trim_end_matches(|c: char| c.is_ascii_digit()) == "DW_LANG_C";
        if let Some(language) = languages().find(|language| !is_c(language)).or(languages().next()) {
            self.set_constant(root, DW_AT_language, language);
        }
        self.set(root, DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
        Ok(())
    }

    /// Describes the global variables, and whatever else the units list.
    fn describe_globals(&mut self, units: &[Fields]) -> Result<()> {
        const LISTS: [&str; 3] = ["enums", "retainedTypes", "imports"];
        #[rustfmt::skip]
        const OTHER_FIELDS: [&str; 12] = [
            "language", "file", "producer", "emissionKind", "globals",
            // These say nothing that a debugger needs, or choose among indexes and encodings.
            "isOptimized", "flags", "runtimeVersion", "splitDebugInlining", "nameTableKind", "debugInfoForProfiling",
            "rangesBaseAddress",
        ];
        let (info, module) = (self.info, self.info.module);
        let mut homes = FxHashMap::default();
        for &(id, value) in module.debug.attachments.iter().filter(|it| module.globals[it.0].function().is_none()) {
            homes.insert(module.resolve(value)?, id);
        }
        let mut variables = IndexMap::<Node, Vec<Piece>, FxBuildHasher>::default();
        for unit in units {
            info.check_fields(unit, &[&LISTS[..], &OTHER_FIELDS].concat());
            for value in module.list(unit.get("globals"))? {
                let (variable, piece) = self.global_piece(value, homes.remove(&module.resolve(value)?))?;
                variables.entry(variable).or_default().push(piece);
            }
            for name in LISTS {
                module.list(unit.get(name))?.try_for_each(|value| self.entry_of(value).map(|_| ()))?;
            }
        }
        // The optimizer lists no new node when it splits a variable or moves one into another.
        for &(id, value) in &module.debug.attachments {
            if homes.remove(&module.resolve(value)?).is_some()
                && let (variable, piece) = self.global_piece(value, Some(id))?
                && let Some(pieces) = variables.get_mut(&variable)
            {
                pieces.push(piece);
            }
        }
        for (variable, mut pieces) in variables {
            let Some(entry) = self.entry(variable)? else { continue };
            // The node of a variable that has been split stays in the list, with neither an address nor a value.
            let is_empty = |expression| module.fields_of(expression, "DIExpression").is_ok_and(|it| it.all.is_empty());
            pieces.retain(|piece| !matches!(piece.base, Base::Nothing) || !is_empty(piece.operations));
            self.set_global_location(entry, &pieces)?;
        }
        Ok(())
    }

    /// The variable that a `DIGlobalVariableExpression` is of, and the piece of it that is at `home`.
    fn global_piece(&self, value: &'a str, home: Option<GlobalId>) -> Result<(Node, Piece<'a>)> {
        let fields = self.info.module.fields_of(value, "DIGlobalVariableExpression")?;
        self.info.check_fields(&fields, &["var", "expr"]);
        let expression = fields.require("expr")?;
        let piece = Piece { base: self.base(home), operations: expression, fragment: expression };
        Ok((self.info.module.resolve(fields.require("var")?)?, piece))
    }

    fn set_global_location(&mut self, entry: Entry, pieces: &[Piece]) -> Result<()> {
        let module = self.info.module;
        // A constant may be wider than the stack of an expression.
        if let [Piece { base: Base::Nothing, operations, .. }] = pieces
            && let [(_, "DW_OP_constu"), (_, value), (_, "DW_OP_stack_value")] =
                module.fields_of(operations, "DIExpression")?.all[..]
        {
            self.set(entry, DW_AT_const_value, AttributeValue::Udata(module.numeric(value)?));
        } else if let Some(location) = self.info.location(pieces)? {
            self.set(entry, DW_AT_location, AttributeValue::Exprloc(location));
        }
        Ok(())
    }

    pub(super) fn base(&self, global: Option<GlobalId>) -> Base {
        match global.map(|id| (&self.info.module.globals[id], (self.info.symbol_of)(id))) {
            Some((global, symbol)) if global.is_definition() && global.thread_local.is_some() => {
                Base::ThreadLocal(symbol)
            }
            Some((global, symbol)) if global.is_definition() => Base::Symbol(symbol),
            _ => Base::Nothing,
        }
    }

    pub(super) fn entry_of(&mut self, value: &str) -> Result<Option<Entry>> {
        self.entry(self.info.module.resolve(value)?)
    }

    /// The one entry of a node, unless it is left out. It is made if need be, as are those of the scopes around it.
    pub(super) fn entry(&mut self, node: Node) -> Result<Option<Entry>> {
        if let Some(&known) = self.known.get(&node) {
            return Ok(Some(known));
        }
        let module = self.info.module;
        let (mut path, mut next, mut parent) = (SmallVec::<[_; 4]>::new(), Some(node), self.root);
        while let Some(node) = next {
            if let Some(&known) = self.known.get(&node) {
                parent = known;
                break;
            }
            if path.len() > MOST_DEPTH as usize {
                return Err(too_deep(node));
            }
            let fields = module.fields(node)?;
            // The definition of a member stands outside its class.
            let is_outside = fields.kind == "DISubprogram" && fields.get("declaration").is_some();
            next = fields.get("scope").filter(|_| !is_outside).map(|scope| module.resolve(scope)).transpose()?;
            let is_passed_over = match fields.kind {
                "DIFile" | "DICompileUnit" | "DILexicalBlockFile" => true,
                "DILexicalBlock" => !self.locals.contains_key(&node),
                _ => false,
            };
            path.push((node, if is_passed_over { None } else { self.tag(&fields) }));
        }
        let mut made = None;
        for (node, tag) in path.into_iter().rev() {
            made = tag.map(|tag| self.add_later(parent, tag, node)).transpose()?;
            parent = made.unwrap_or(parent);
            // One that is passed over is not noted, so that the next walk also gets to the scope around it.
            self.known.extend(made.map(|entry| (node, entry)));
        }
        Ok(made)
    }

    /// Makes entries for the items of a list that `parent` has.
    pub(super) fn add_children(&mut self, parent: Entry, list: &str) -> Result<()> {
        let module = self.info.module;
        for value in module.list(Some(list))?.filter(|&value| value != "null") {
            let node = module.resolve(value)?;
            self.spend(node)?;
            let fields = module.fields(node)?;
            match self.tag(&fields) {
                Some(DW_TAG_member | DW_TAG_variable) if fields.has_flag("flags", "DIFlagStaticMember") => {
                    self.entry(node)?;
                }
                // In a variant part, a member is what one variant holds.
                Some(DW_TAG_member) if self.tag_of(parent) == DW_TAG_variant_part => {
                    let variant = self.add(parent, DW_TAG_variant, node)?;
                    self.set_discriminant(variant, &fields)?;
                    self.add_later(variant, DW_TAG_member, node)?;
                }
                // Several parents may list the same node of these kinds, and each needs an entry of its own.
                Some(
                    tag @ (DW_TAG_member
                    | DW_TAG_inheritance
                    | DW_TAG_friend
                    | DW_TAG_variant_part
                    | DW_TAG_enumerator
                    | DW_TAG_subrange_type
                    | DW_TAG_template_type_parameter
                    | DW_TAG_template_value_parameter
                    | DW_TAG_GNU_template_template_param
                    | DW_TAG_GNU_template_parameter_pack),
                ) => _ = self.add_later(parent, tag, node)?,
                Some(_) => _ = self.entry(node)?,
                None => {}
            }
        }
        Ok(())
    }

    /// `None`, with a warning, for a node that is left out.
    fn tag(&self, fields: &Fields) -> Option<DwTag> {
        let usual = match fields.kind {
            "DIBasicType" => Some(DW_TAG_base_type),
            "DIDerivedType" | "DICompositeType" | "DIImportedEntity" => None,
            "DISubroutineType" => Some(DW_TAG_subroutine_type),
            "DIEnumerator" => Some(DW_TAG_enumerator),
            "DISubrange" => Some(DW_TAG_subrange_type),
            "DITemplateTypeParameter" => Some(DW_TAG_template_type_parameter),
            "DITemplateValueParameter" => Some(DW_TAG_template_value_parameter),
            "DINamespace" => Some(DW_TAG_namespace),
            "DIModule" => Some(DW_TAG_module),
            "DISubprogram" => Some(DW_TAG_subprogram),
            "DILexicalBlock" => Some(DW_TAG_lexical_block),
            "DILabel" => Some(DW_TAG_label),
            "DILocalVariable" if fields.get("arg").is_some_and(|number| number != "0") => Some(DW_TAG_formal_parameter),
            "DILocalVariable" | "DIGlobalVariable" => Some(DW_TAG_variable),
            kind => {
                self.info.ignore_word(kind);
                return None;
            }
        };
        let tag = fields.get("tag").map_or(usual, |word| self.info.constants.get(word).map(DwTag));
        let tag = tag.filter(|&tag| tag != DW_TAG_null);
        if tag.is_none() {
            self.info.ignore(fields.node.span(), format_args!("a `!{}` without a known tag", fields.kind));
        }
        tag
    }

    fn spend(&mut self, cause: Node) -> Result<()> {
        let message = "the debug information would have more entries than the module has bytes";
        self.fuel = self.fuel.checked_sub(1).ok_or_else(|| Problem::error(cause.span(), message))?;
        Ok(())
    }

    /// A new entry, with no attributes. Errors point at `cause`.
    pub(super) fn add(&mut self, parent: Entry, tag: DwTag, cause: Node) -> Result<Entry> {
        self.spend(cause)?;
        if parent.depth > MOST_DEPTH {
            return Err(too_deep(cause));
        }
        Ok(Entry { id: self.dwarf.unit.add(parent.id, tag), depth: parent.depth + 1 })
    }

    /// A new entry, which will get the attributes of `node`.
    pub(super) fn add_later(&mut self, parent: Entry, tag: DwTag, node: Node) -> Result<Entry> {
        let entry = self.add(parent, tag, node)?;
        self.queue.push_back((entry, node));
        Ok(entry)
    }

    pub(super) fn tag_of(&self, entry: Entry) -> DwTag {
        self.dwarf.unit.get(entry.id).tag()
    }

    pub(super) fn set(&mut self, entry: Entry, name: DwAt, value: AttributeValue) {
        self.dwarf.unit.get_mut(entry.id).set(name, value);
    }
}

/// gimli gives a unit a `DW_AT_stmt_list` only if it has a line program of its own that is not empty.
pub(super) fn placeholder_lines(encoding: gimli::Encoding) -> LineProgram {
    let name = || LineString::String(b"-".into());
    let mut program = LineProgram::new(encoding, gimli::LineEncoding::default(), name(), None, name(), None);
    program.begin_sequence(None);
    program.end_sequence(0);
    program
}
