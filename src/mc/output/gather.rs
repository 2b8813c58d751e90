//! Sorts the contents of all chunks into sections, and what they say about symbols into one table.

use indexmap::IndexMap;
use object::elf::{SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHT_NOBITS};
use rustc_hash::FxBuildHasher;

use super::event::{Event, Item, Recorded};
use super::frames::{Frame, FrameSections, Mark};
use super::stated_relocations::StatedRelocation;
use super::subsections::take_runs;
use super::weak_references::WeakReferences;
use super::{Attribute, Binding, Chunk, Location, Module, SymbolKind, Visibility};
use crate::mc::section::Identity;
use crate::mc::{Anchor, Elf, Expr, Features, Label, Machine, Section, SymbolId, Symbols};
use crate::support::diagnostic::{Problem, Span};
use crate::support::index::IndexVec;

pub(super) struct Object<'a> {
    /// With every feature that any chunk used.
    pub(super) machine: Machine,
    /// The features that the file as a whole declares, which a linker may use anywhere in it.
    pub(super) declared_features: Features,
    pub(super) elf: &'static Elf,
    pub(super) names: &'a Symbols,
    pub(super) sections: IndexMap<Identity, Contents, FxBuildHasher>,
    pub(super) symbols: IndexVec<SymbolId, Symbol>,
    /// In the order of their first mention, which does not depend on their ids.
    pub(super) mentioned: Vec<SymbolId>,
    /// The labels of all chunks, numbered anew.
    pub(super) labels: IndexVec<Label, Definition>,
    pub(super) files: Vec<String>,
    pub(super) attributes: IndexMap<u32, Attribute, FxBuildHasher>,
    pub(super) frames: Vec<Frame>,
    pub(super) frame_sections: FrameSections,
    /// Those of the line table.
    pub(super) rows: Vec<(Place, Location)>,
    /// Each with the section and the origin of its directive.
    pub(super) stated_relocations: Vec<(StatedRelocation, usize, u32)>,
}

/// A section's final bytes, with the items that lie among them.
pub(super) struct Contents {
    pub(super) section: Section,
    /// Where it was first entered.
    pub(super) origin: u32,
    pub(super) align: u64,
    pub(super) bytes: Vec<u8>,
    pub(super) items: Vec<Slot>,
    /// The total size of the first so many items; one longer than `items`.
    pub(super) growth: Vec<u64>,
    /// How many of the first so many items the linker may shorten; one longer than `items`.
    pub(super) shrinkable: Vec<u32>,
    /// Where instructions (true) and data (false) start.
    pub(super) mappings: Vec<(Place, bool)>,
}

pub(super) struct Slot {
    /// How many final bytes come before it.
    pub(super) offset: usize,
    pub(super) origin: u32,
    pub(super) item: Item,
}

/// A point in a section, after so many of its final bytes and items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) section: u32,
    pub(super) items: u32,
    pub(super) offset: usize,
}

#[derive(Clone, Default)]
pub(super) enum Definition {
    #[default]
    Missing,
    At(Place),
    Equal(Box<Expr>),
    Common {
        align: u64,
    },
}

#[derive(Clone, Default)]
pub(super) struct Symbol {
    /// Where it was defined or else first mentioned; `None` if it never was.
    pub(super) origin: Option<u32>,
    pub(super) definition: Definition,
    pub(super) binding: Option<Binding>,
    pub(super) visibility: Option<Visibility>,
    pub(super) kind: Option<SymbolKind>,
    pub(super) size: Option<Expr>,
    /// It has the name of a section, and stands for its start.
    pub(super) is_section: bool,
}

impl Contents {
    /// Whether the linker will cut down the padding that aligns to `bytes` after the first `items` items.
    pub(super) fn linker_aligns(&self, items: usize, bytes: u64, machine: Machine) -> bool {
        self.shrinkable[items] > 0 && bytes > machine.isa.code_unit(machine.features)
    }
}

impl<'a> Object<'a> {
    pub(super) fn gather(module: &Module<'a>, chunks: Vec<Chunk>) -> Result<Self, Vec<Problem>> {
        let features = chunks.iter().fold(module.machine.features, |all, chunk| all | chunk.features);
        let mut object = Self {
            machine: Machine { features, ..module.machine },
            declared_features: chunks
                .iter()
                .rev()
                .find_map(|it| it.declared_features)
                .unwrap_or(module.machine.features),
            elf: module.machine.isa.elf().expect("the module checked for an object format"),
            names: module.symbols,
            sections: IndexMap::default(),
            symbols: IndexVec::filled(Symbol::default(), module.symbols.count()),
            mentioned: Vec::new(),
            labels: IndexVec::default(),
            files: Vec::new(),
            attributes: IndexMap::default(),
            frames: Vec::new(),
            frame_sections: FrameSections { eh_frame: true, debug_frame: false },
            rows: Vec::new(),
            stated_relocations: Vec::new(),
        };
        // Room that is never used costs nothing, where growing would touch each page twice.
        let text = object.enter(Section::named(".text"), 0);
        object.sections[text].items.reserve(chunks.iter().map(|chunk| chunk.events.len()).sum());
        object.sections[text].bytes.reserve(chunks.iter().map(|chunk| chunk.bytes.len()).sum());
        object.labels.reserve(chunks.iter().map(|chunk| chunk.label_count as usize).sum());
        let mut problems = Vec::new();
        let mut gatherer = Gatherer {
            section: text,
            object: &mut object,
            first_label: 0,
            origin: 0,
            location: None,
            weak_references: WeakReferences::default(),
        };
        gatherer.add_chunks(chunks, &mut problems);
        let Gatherer { weak_references, .. } = gatherer;
        object.resolve_weak_references(&weak_references, &mut problems);
        object.define_section_names();
        if problems.is_empty() { Ok(object) } else { Err(problems) }
    }

    /// Debug information refers to a section by its name, as in `.word .debug_abbrev`. A name without a dot is left to
    /// the linker, since a program may use it for something else.
    fn define_section_names(&mut self) {
        for &id in &self.mentioned {
            let symbol = &mut self.symbols[id];
            if let (Definition::Missing, None) = (&symbol.definition, symbol.binding)
                && let Some(name) = Some(self.names.name(id)).filter(|name| name.starts_with('.'))
                && let Some(section) = self.sections.get_index_of(&Section::named(name.into_owned()).identity())
            {
                symbol.definition = Definition::At(Place { section: section as u32, items: 0, offset: 0 });
                symbol.is_section = true;
            }
        }
    }

    /// The position of `section`. One that is described twice gets what suits both descriptions.
    pub(super) fn enter(&mut self, section: Section, origin: u32) -> usize {
        let entry = self.sections.entry(section.identity());
        let index = entry.index();
        let known = &mut entry
            .or_insert_with(|| Contents {
                section: section.clone(),
                origin,
                align: 1,
                bytes: Vec::new(),
                items: Vec::new(),
                growth: Vec::new(),
                shrinkable: vec![0],
                mappings: Vec::new(),
            })
            .section;
        let merging = SHF_MERGE.0 | SHF_STRINGS.0;
        let merges_alike = (known.flags.0 ^ section.flags.0) & merging == 0 && known.entry_size == section.entry_size;
        known.flags.0 |= section.flags.0;
        if !merges_alike {
            (known.flags.0, known.entry_size) = (known.flags.0 & !merging, 0);
        }
        if known.kind == SHT_NOBITS {
            known.kind = section.kind;
        }
        index
    }

    pub(super) fn definition(&self, anchor: Anchor) -> &Definition {
        match anchor {
            Anchor::Symbol(symbol) => &self.symbols[symbol].definition,
            Anchor::Label(label) => &self.labels[label],
        }
    }
}

struct Gatherer<'a, 'm> {
    object: &'a mut Object<'m>,
    section: usize,
    /// The new number of the current chunk's label 0.
    first_label: u32,
    origin: u32,
    /// That of a `.loc` which no contents have followed yet.
    location: Option<Location>,
    weak_references: WeakReferences,
}

impl Gatherer<'_, '_> {
    fn add_chunks(&mut self, chunks: Vec<Chunk>, problems: &mut Vec<Problem>) {
        let mut postponed = Vec::new();
        for mut chunk in chunks {
            self.first_label = self.object.labels.len() as u32;
            self.object.labels.grow(Definition::Missing, (self.first_label + chunk.label_count) as usize);
            if chunk.has_subsections {
                postponed.extend(take_runs(&mut chunk).into_iter().map(|run| (run, self.first_label)));
            }
            self.add_contents(chunk.events, &chunk.bytes, problems);
        }
        postponed.sort_by_key(|(run, _)| run.subsection);
        for (run, first_label) in postponed {
            self.first_label = first_label;
            self.add_contents(run.events, &run.bytes, problems);
        }
    }

    fn add_contents(&mut self, events: Vec<Recorded>, bytes: &[u8], problems: &mut Vec<Problem>) {
        let mut copied = 0;
        for Recorded { offset, origin, event } in events {
            self.contents().bytes.extend_from_slice(&bytes[copied..offset]);
            (copied, self.origin) = (offset, origin);
            if let Err(problem) = self.add_event(event) {
                problems.push(problem);
            }
        }
        self.contents().bytes.extend_from_slice(&bytes[copied..]);
    }

    fn contents(&mut self) -> &mut Contents {
        &mut self.object.sections[self.section]
    }

    fn here(&self) -> Place {
        let contents = &self.object.sections[self.section];
        Place { section: self.section as u32, items: contents.items.len() as u32, offset: contents.bytes.len() }
    }

    fn symbol(&mut self, id: SymbolId) -> &mut Symbol {
        let symbol = &mut self.object.symbols[id];
        if symbol.origin.is_none() {
            symbol.origin = Some(self.origin);
            self.object.mentioned.push(id);
        }
        symbol
    }

    /// Notes the mention of a symbol, or renumbers a label.
    fn adopt(&mut self, anchor: &mut Anchor) {
        match anchor {
            Anchor::Symbol(symbol) => _ = self.symbol(*symbol),
            Anchor::Label(label) => label.0 += self.first_label,
        }
    }

    fn adopt_all(&mut self, expr: &mut Expr) {
        expr.for_each_reference(&mut |reference| self.adopt(&mut reference.anchor));
    }

    fn add_event(&mut self, event: Event) -> Result<(), Problem> {
        match event {
            Event::Section(section) => {
                section.linked_to.into_iter().for_each(|symbol| _ = self.symbol(symbol));
                let entered = self.object.enter(*section, self.origin);
                self.location = self.location.filter(|_| entered == self.section);
                self.section = entered;
            }
            Event::Mapping { is_code } => {
                self.add_row();
                let (here, Machine { isa, features, .. }) = (self.here(), self.object.machine);
                let contents = self.contents();
                if is_code {
                    contents.align = contents.align.max(isa.code_unit(features));
                }
                let was_code = contents.mappings.last().map(|mapping| mapping.1);
                if was_code != Some(is_code) && (is_code || was_code.is_some() || contents.section.has(SHF_EXECINSTR)) {
                    contents.mappings.push((here, is_code));
                }
            }
            Event::Define(anchor) => self.define(anchor, Definition::At(self.here()))?,
            Event::Set(anchor, mut value) => {
                self.adopt_all(&mut value);
                self.define(anchor, Definition::Equal(Box::new(value)))?;
            }
            Event::Binding(symbol, binding) => {
                let known = &mut self.symbol(symbol).binding;
                if (*known, binding) != (Some(Binding::Weak), Binding::Global) {
                    *known = Some(binding);
                }
            }
            Event::Visibility(symbol, visibility) => self.symbol(symbol).visibility = Some(visibility),
            Event::Kind(symbol, kind) => self.symbol(symbol).kind = Some(kind),
            Event::Size(symbol, mut size) => {
                self.adopt_all(&mut size);
                self.symbol(symbol).size = Some(size);
            }
            Event::Common { symbol, size, align } => self.add_common(symbol, size, align)?,
            Event::WeakReference(alias, target) => {
                if self.weak_references.insert(alias, (target, self.origin)).is_some_and(|earlier| earlier.0 != target)
                {
                    let message = format!("`{}` is already defined", self.object.names.name(alias));
                    return Err(Problem::error(Span::at(self.origin), message));
                }
            }
            Event::Relocation(mut stated) => {
                stated.expressions().for_each(|expr| self.adopt_all(expr));
                self.object.stated_relocations.push((*stated, self.section, self.origin));
            }
            Event::File(name) => self.object.files.push(name),
            Event::Attribute(tag, value) => _ = self.object.attributes.insert(tag, value),
            Event::Item(item) => self.add_item(item),
            Event::FrameSections(sections) => self.object.frame_sections = sections,
            Event::Frame(frame) => self.add_frame(*frame)?,
            Event::Location(location) => {
                self.add_row();
                self.location = Some(location);
            }
        }
        Ok(())
    }

    fn add_row(&mut self) {
        if let Some(location) = self.location.take() {
            self.object.rows.push((self.here(), location));
        }
    }

    fn add_frame(&mut self, mut frame: Frame) -> Result<(), Problem> {
        frame.start.0 += self.first_label;
        frame.end.0 += self.first_label;
        frame.pointers().for_each(|pointer| self.adopt(&mut pointer.target));
        for (_, mark) in &mut frame.marks {
            match mark {
                Mark::Advance(label) => label.0 += self.first_label,
                // It moves to its place when the table is written.
                Mark::Symbol(symbol) => self.define((*symbol).into(), Definition::At(self.here()))?,
            }
        }
        self.object.frames.push(frame);
        Ok(())
    }

    fn define(&mut self, anchor: Anchor, definition: Definition) -> Result<(), Problem> {
        let origin = self.origin;
        match anchor {
            Anchor::Label(label) => self.object.labels[Label(label.0 + self.first_label)] = definition,
            Anchor::Symbol(id) => {
                let symbol = self.symbol(id);
                if !matches!(
                    (&symbol.definition, &definition),
                    (Definition::Missing, _) | (Definition::Equal(_), Definition::Equal(_))
                ) {
                    let message = format!("`{}` is already defined", self.object.names.name(id));
                    return Err(Problem::error(Span::at(origin), message));
                }
                (symbol.definition, symbol.origin) = (definition, Some(origin));
            }
        }
        Ok(())
    }

    fn add_common(&mut self, id: SymbolId, size: u64, align: u64) -> Result<(), Problem> {
        let symbol = self.symbol(id);
        (symbol.kind, symbol.size) = (Some(SymbolKind::Object), Some(Expr::Number(size as i64)));
        if *symbol.binding.get_or_insert(Binding::Global) != Binding::Local {
            return self.define(id.into(), Definition::Common { align });
        }
        let bss = self.object.enter(Section::named(".bss"), self.origin);
        let previous = std::mem::replace(&mut self.section, bss);
        self.add_item(Item::Align { bytes: align, fill: None, limit: None });
        let place = self.here();
        self.add_item(Item::Fill { count: size, byte: 0 });
        self.section = previous;
        self.define(id.into(), Definition::At(place))
    }

    fn add_item(&mut self, mut item: Item) {
        let (machine, origin) = (self.object.machine, self.origin);
        let mut shrinks = false;
        match &mut item {
            Item::Inst(site) => {
                self.adopt(&mut site.target.anchor);
                shrinks = site.shrinks(machine.isa);
                if site.fixup.thread_local
                    && let Anchor::Symbol(symbol) = site.target.anchor
                {
                    self.symbol(symbol).kind = Some(SymbolKind::ThreadLocal);
                }
            }
            Item::Data { value, .. } | Item::Leb128 { value, .. } | Item::Advance { to: value, .. } => {
                self.adopt_all(value);
                value.for_each_reference(&mut |reference| match reference.anchor {
                    Anchor::Symbol(symbol) if machine.isa.is_thread_local(reference.modifier) => {
                        self.symbol(symbol).kind = Some(SymbolKind::ThreadLocal);
                    }
                    _ => {}
                });
            }
            &mut Item::Align { bytes, .. } => {
                let contents = self.contents();
                contents.align = contents.align.max(bytes);
                shrinks = contents.linker_aligns(contents.items.len(), bytes, machine);
            }
            Item::Relocation { target, .. } => self.adopt(target),
            Item::Fill { .. } => {}
        }
        let contents = self.contents();
        contents.shrinkable.push(contents.shrinkable[contents.items.len()] + u32::from(shrinks));
        contents.items.push(Slot { offset: contents.bytes.len(), origin, item });
    }
}
