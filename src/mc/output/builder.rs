//! Fills one chunk, in the manner of an assembler's directives.

use std::any::Any;
use std::borrow::Cow;

use object::elf::RelocationType;

use super::event::{Event, Filler, Item, Recorded, Site};
use super::frames::OpenFrame;
use super::region::Region;
use super::stated_relocations::StatedRelocation;
use super::{Attribute, Binding, Chunk, Format, Location, Module, SymbolKind, Visibility};
use crate::mc::asm::Scope;
use crate::mc::print::{LabelName, Names};
use crate::mc::{Anchor, Encoded, Expr, Features, Forms, Label, Machine, Opcode, Operand, Printer, Section};
use crate::mc::{Row, SymbolId, Table, leb128};

/// The column of a comment that follows a statement.
pub(super) const COMMENT_COLUMN: usize = 40;

pub(crate) struct Builder<'a> {
    pub(in crate::mc) module: &'a Module<'a>,
    table: &'static Table,
    /// `None` while nothing is compressed.
    pairs: Option<&'static Forms>,
    features: Features,
    names: Names<'a>,
    /// How many there are of each stem.
    temporaries: Vec<(&'static str, u32)>,
    origin: u32,
    /// Whether the last contents of the section were instructions.
    in_code: Option<bool>,
    /// Counts the times that the distance from earlier bytes became unknown, and the bytes since.
    position: (u32, u64),
    pub(super) chunk: Chunk,
    pub(super) open_frames: Vec<OpenFrame>,
    pub(super) region: Option<Region<dyn Any>>,
    /// That of its latest `.loc`.
    pub(in crate::mc) location: Option<Location>,
    /// What its inline assembly has defined.
    pub(in crate::mc) scope: Option<Box<Scope>>,
}

impl<'a> Builder<'a> {
    pub(in crate::mc) fn new(module: &'a Module<'a>, number: Option<u32>) -> Self {
        let Machine { isa, features, .. } = module.machine;
        Self {
            module,
            table: module.machine.table(),
            pairs: isa.compresses(features).then(|| isa.forms()),
            features,
            names: Names { symbols: module.symbols, labels: Default::default(), chunk: number },
            temporaries: Vec::new(),
            origin: 0,
            in_code: None,
            position: (0, 0),
            chunk: Chunk { features, ..Chunk::default() },
            open_frames: Vec::new(),
            region: None,
            location: None,
            scope: None,
        }
    }

    pub(crate) fn finish(mut self) -> Chunk {
        if let Some(mut scope) = self.scope.take() {
            scope.finish(&mut self);
            self.chunk.warnings = scope.warnings;
        }
        self.abandon_frames();
        self.abandon_region();
        self.set_features(self.module.machine.features);
        Chunk { label_count: self.names.labels.len() as u32, ..self.chunk }
    }

    /// Makes room for about this many instructions, and for this many labels among them.
    pub(crate) fn expect(&mut self, insts: usize, labels: usize) {
        self.names.labels.reserve(labels + 2);
        if self.is_text() {
            self.chunk.text.reserve(20 * insts);
        } else {
            self.chunk.bytes.reserve(4 * insts + 16);
            self.chunk.events.reserve(2 * labels + 12);
        }
    }

    /// With the features that now apply.
    pub(crate) fn machine(&self) -> Machine {
        Machine { features: self.features, ..self.module.machine }
    }

    /// Whether comments and `directive` have any effect.
    pub(crate) fn is_text(&self) -> bool {
        matches!(self.module.format, Format::Text { .. })
    }

    /// Sets the byte of the input that errors in what follows will point at.
    #[inline]
    pub(crate) fn set_origin(&mut self, offset: u32) {
        self.origin = offset;
    }

    pub(in crate::mc) fn origin(&self) -> u32 {
        self.origin
    }

    /// Makes an error of the file, at the current origin.
    pub(crate) fn refuse(&mut self, message: impl Into<String>) {
        self.chunk.errors.push((self.origin, message.into()));
    }

    /// Takes back the latest refusal, if it has the current origin, for the assembler to report with its statement.
    pub(in crate::mc) fn take_refusal(&mut self) -> Option<String> {
        self.chunk.errors.pop_if(|error| error.0 == self.origin).map(|error| error.1)
    }

    /// Changes the features until the end of the chunk.
    pub(crate) fn set_features(&mut self, features: Features) {
        let isa = self.module.machine.isa;
        if self.is_text() && features != self.features {
            isa.feature_directives(self.features, features).iter().for_each(|line| self.directive(line));
        }
        self.assume_features(features);
    }

    /// Like `set_features`, for a caller that prints the directive itself.
    pub(crate) fn assume_features(&mut self, features: Features) {
        let isa = self.module.machine.isa;
        self.features = features;
        self.pairs = isa.compresses(features).then(|| isa.forms());
        self.chunk.features = self.chunk.features | features;
    }

    /// Like `assume_features`, for a directive that speaks for the whole file.
    pub(crate) fn declare_features(&mut self, features: Features) {
        self.assume_features(features);
        self.chunk.declared_features = Some(features);
    }

    pub(crate) fn intern(&self, name: &str) -> SymbolId {
        self.module.symbols.intern(name)
    }

    pub(crate) fn name(&self, symbol: SymbolId) -> Cow<'_, str> {
        self.module.symbols.name(symbol)
    }

    /// The symbol of eight bytes of read-only data that hold `bits`. The module defines it, once for all its chunks.
    pub(crate) fn pooled(&mut self, bits: u64) -> SymbolId {
        self.chunk.pooled.push(bits);
        self.intern(&format!(".Lpool${bits:x}"))
    }

    /// A label such as `.LBB0_7`, for the stem `BB` and the number 7. Labels are numbered as they are made.
    pub(crate) fn label(&mut self, stem: &'static str, number: u32) -> Label {
        self.names.labels.push(LabelName::Numbered(stem, number))
    }

    /// A label with the next number of its stem, which must be one that `label` is never given.
    pub(crate) fn temporary(&mut self, stem: &'static str) -> Label {
        let index = self.temporaries.iter().position(|known| known.0 == stem).unwrap_or_else(|| {
            self.temporaries.push((stem, 0));
            self.temporaries.len() - 1
        });
        self.temporaries[index].1 += 1;
        self.label(stem, self.temporaries[index].1 - 1)
    }

    /// A private symbol's name that differs for each `number` and in each chunk.
    pub(in crate::mc) fn private_name(&self, number: u64) -> String {
        self.names.chunk.map_or_else(|| format!(".LL{number}"), |chunk| format!(".LL{chunk}_{number}"))
    }

    /// A temporary that is defined at this point.
    pub(crate) fn here(&mut self, stem: &'static str) -> Label {
        let label = self.temporary(stem);
        self.define(label);
        label
    }

    /// A label at this point, for a table that an object has and text leaves to its assembler.
    pub(crate) fn unprinted_label(&mut self) -> Label {
        let label = self.label("", 0);
        self.record(Event::Define(label.into()));
        label
    }

    /// A label that stands for `value`, so that an operand can hold any expression.
    pub(crate) fn label_for(&mut self, value: Expr) -> Label {
        let label = self.names.labels.push(LabelName::Inline(Box::new(value.clone())));
        if !self.is_text() {
            self.emit(Event::Set(label.into(), value));
        }
        label
    }

    pub(crate) fn section(&mut self, section: Section) {
        if self.chunk.closing.as_ref() == Some(&section) {
            return;
        }
        let start = self.chunk.text.len();
        self.chunk.has_subsections |= section.subsection != 0;
        self.emit(Event::Section(section.clone().into()));
        self.chunk.opening.get_or_insert_with(|| (section.clone(), start..self.chunk.text.len()));
        self.chunk.closing = Some(section);
        self.in_code = None;
        self.lose_position();
    }

    /// Says that the chunk starts in `section` without being told to, as a file does in `.text`.
    pub(in crate::mc) fn assume_section(&mut self, section: Section) {
        self.chunk.closing = Some(section);
    }

    /// Enters a section because a directive does, so that text need not say it.
    pub(crate) fn imply_section(&mut self, section: Section) {
        if self.is_text() {
            self.assume_section(section);
            self.lose_position();
        } else {
            self.section(section);
        }
    }

    pub(crate) fn current_section(&self) -> Option<&Section> {
        self.chunk.closing.as_ref()
    }

    /// Gives a symbol or a label the current address.
    pub(crate) fn define(&mut self, anchor: impl Into<Anchor>) {
        self.emit(Event::Define(anchor.into()));
    }

    /// Makes `symbol` an alias. Unless it is given its own, it takes the kind and size of the symbol that it names.
    pub(crate) fn set(&mut self, symbol: impl Into<Anchor>, value: impl Into<Expr>) {
        self.emit(Event::Set(symbol.into(), value.into()));
    }

    /// Without one, a defined symbol is local and any other is global.
    pub(crate) fn binding(&mut self, symbol: SymbolId, binding: Binding) {
        self.emit(Event::Binding(symbol, binding));
    }

    pub(crate) fn visibility(&mut self, symbol: SymbolId, visibility: Visibility) {
        self.emit(Event::Visibility(symbol, visibility));
    }

    pub(crate) fn kind(&mut self, symbol: SymbolId, kind: SymbolKind) {
        self.emit(Event::Kind(symbol, kind));
    }

    pub(crate) fn size(&mut self, symbol: SymbolId, size: impl Into<Expr>) {
        self.emit(Event::Size(symbol, size.into()));
    }

    /// Zeros that the linker allocates or, for a symbol already bound as local, that go in `.bss`.
    pub(crate) fn common(&mut self, symbol: SymbolId, size: u64, align: u64) {
        self.emit(Event::Common { symbol, size, align });
    }

    pub(in crate::mc) fn weak_reference(&mut self, alias: SymbolId, target: SymbolId) {
        self.emit(Event::WeakReference(alias, target));
    }

    /// Asks for a relocation at an address, or at an offset in this section.
    pub(in crate::mc) fn relocation(&mut self, at: Expr, kind: RelocationType, target: Option<Expr>) {
        self.emit(Event::Relocation(Box::new(StatedRelocation { at, kind, target })));
    }

    pub(crate) fn file(&mut self, name: &str) {
        self.emit(Event::File(name.into()));
    }

    pub(crate) fn attribute(&mut self, tag: u32, value: Attribute) {
        self.emit(Event::Attribute(tag, value));
    }

    /// Pads to a multiple of `bytes`, a power of two: code with no-ops, and data with zeros.
    pub(crate) fn align(&mut self, bytes: u64) {
        self.align_with(bytes, None, None);
    }

    pub(in crate::mc) fn align_with(&mut self, bytes: u64, fill: Option<Filler>, limit: Option<u64>) {
        if bytes > 1 {
            self.emit(Event::Item(Item::Align { bytes, fill, limit }));
            self.lose_position();
        }
    }

    pub(in crate::mc) fn advance(&mut self, to: Expr, fill: u8) {
        self.add_contents(false, 0);
        self.emit(Event::Item(Item::Advance { to, fill }));
        self.lose_position();
    }

    /// Emits an instruction, compressed if it can be. The row must take the operands, and at most one is symbolic.
    pub(crate) fn inst(&mut self, opcode: Opcode, operands: &[Operand]) {
        match self.pairs.and_then(|pairs| pairs.compress(opcode, operands, self.features)) {
            Some(short) => self.exact_inst(short.opcode, &short.operands),
            None => self.exact_inst(opcode, operands),
        }
    }

    /// Emits an instruction without compressing it. Text cannot say so, and its assembler still may.
    pub(crate) fn exact_inst(&mut self, opcode: Opcode, operands: &[Operand]) {
        let (row, features) = (&self.table[opcode], self.features);
        let code = row.encode(operands, features).unwrap_or_else(|index| {
            panic!("{} cannot take {:?} as its operand {index}", row.name, operands[index]);
        });
        let site = Site::of(row, opcode, operands, code, features);
        self.add_contents(true, code.size as u64);
        if site.as_ref().is_some_and(|site| site.fixup.widens || site.shrinks(self.module.machine.isa)) {
            self.lose_position();
        }
        match (self.module.format, site) {
            (Format::Object, None) => code.write(&mut self.chunk.bytes),
            (Format::Object, Some(site)) => self.emit(Event::Item(Item::Inst(site))),
            (Format::Text { show_encoding, .. }, site) => self.print(|printer| {
                printer.text("\t").inst(opcode, operands);
                if show_encoding {
                    printer.encoding(code, site.as_ref());
                }
            }),
        }
    }

    /// Emits an instruction that no row describes. Text shows `directive`.
    pub(crate) fn raw_inst(&mut self, code: Encoded, directive: &str) {
        self.add_contents(true, code.size as u64);
        if self.is_text() { self.directive(directive) } else { code.write(&mut self.chunk.bytes) }
    }

    /// Emits an instruction whose `row` is in no table, and whose name is a directive that text shows before it. One
    /// operand is symbolic, and the row `like` has an operand of the same name in the same bits.
    pub(crate) fn unlisted_inst(&mut self, row: &Row, operands: &[Operand], like: Opcode) {
        let code = row.encode(operands, self.features).expect("the row takes its operands");
        let mut site = Site::of(row, like, operands, code, self.features).expect("an operand is symbolic");
        let name = row.operands()[usize::from(site.operand)].name;
        let operand = self.table[like].operands().iter().position(|kind| kind.name == name);
        site.operand = operand.expect("both rows have the operand") as u8;
        self.add_contents(true, code.size as u64);
        if site.shrinks(self.module.machine.isa) {
            self.lose_position();
        }
        self.print(|printer| printer.text("\t").text(row.name).text("\t").row(row, operands));
        self.record(Event::Item(Item::Inst(site)));
    }

    /// Emits bytes, which text shows as a string.
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.add_contents(false, bytes.len() as u64);
        self.chunk.bytes.extend_from_slice(if self.is_text() { &[] } else { bytes });
        self.print(|printer| match bytes {
            [string @ .., 0] => _ = printer.text("\t.asciz\t").string(string),
            _ => _ = printer.text("\t.ascii\t").string(bytes),
        });
    }

    pub(crate) fn zeros(&mut self, count: u64) {
        self.fill(count, 0);
    }

    pub(crate) fn fill(&mut self, count: u64, byte: u8) {
        if count > 0 {
            self.add_contents(false, count);
            self.emit(Event::Item(Item::Fill { count, byte }));
        }
    }

    /// Emits a value of 1, 2, 4 or 8 bytes. A plain number is cut to that size.
    pub(crate) fn data(&mut self, size: u8, value: impl Into<Expr>) {
        assert!(matches!(size, 1 | 2 | 4 | 8), "no data has {size} bytes");
        self.add_contents(false, size.into());
        match value.into() {
            Expr::Number(number) if !self.is_text() => {
                Encoded { bits: number as u128, size: size.into() }.write(&mut self.chunk.bytes);
            }
            value => self.emit(Event::Item(Item::Data { size, value })),
        }
    }

    /// Like `data`, for a value that only a directive of the target's own can say.
    pub(crate) fn data_as(&mut self, size: u8, value: impl Into<Expr>, directive: impl FnOnce(&mut Printer)) {
        self.add_contents(false, size.into());
        self.print(directive);
        self.record(Event::Item(Item::Data { size, value: value.into() }));
    }

    pub(crate) fn leb128(&mut self, signed: bool, value: Expr) {
        if let Expr::Number(number) = value {
            let size = leb128::size(number, signed);
            self.add_contents(false, size);
            return match self.is_text() {
                true => self.emit(Event::Item(Item::Leb128 { signed, value })),
                false => leb128::write_padded(&mut self.chunk.bytes, number, signed, size),
            };
        }
        self.add_contents(false, 0);
        self.emit(Event::Item(Item::Leb128 { signed, value }));
        self.lose_position();
    }

    /// Gives an object a relocation here that changes no byte.
    pub(crate) fn mark(&mut self, kind: RelocationType, symbol: SymbolId) {
        self.record(Event::Item(Item::Relocation { kind, target: symbol.into(), addend: 0 }));
    }

    /// A line of text that means nothing to an object, such as `.syntax unified`.
    pub(crate) fn directive(&mut self, text: &str) {
        self.print(|printer| _ = printer.text("\t").text(text));
    }

    /// Adds a comment to the line just printed.
    pub(crate) fn comment(&mut self, text: impl std::fmt::Display) {
        self.chunk.text.pop();
        self.print(|printer| _ = printer.pad_to(COMMENT_COLUMN).comment(text));
    }

    /// How much text there is, to give to `comment_since`.
    pub(crate) fn text_length(&self) -> usize {
        self.chunk.text.len()
    }

    /// Offers each line from `start` on for a comment.
    pub(crate) fn comment_since(&mut self, start: usize, mut comment: impl FnMut(&str) -> Option<String>) {
        for line in self.chunk.text.split_off(start).lines() {
            self.chunk.text.extend([line, "\n"]);
            comment(line).into_iter().for_each(|text| self.comment(text));
        }
    }

    /// Two positions with the same first part are a known distance apart.
    pub(in crate::mc) fn position(&self) -> (u32, u64) {
        self.position
    }

    fn lose_position(&mut self) {
        self.position = (self.position.0 + 1, 0);
    }

    /// Has an object record an `Event::Mapping` where its next contents start, after any padding.
    pub(super) fn announce_next_contents(&mut self) {
        self.in_code = None;
    }

    #[inline]
    fn add_contents(&mut self, is_code: bool, size: u64) {
        self.position.1 = self.position.1.wrapping_add(size);
        if self.in_code != Some(is_code) {
            self.in_code = Some(is_code);
            if !self.is_text() {
                self.emit(Event::Mapping { is_code });
            }
        }
    }

    #[inline]
    fn emit(&mut self, event: Event) {
        if self.is_text() {
            self.print(|printer| printer.event(&event));
        } else {
            self.record(event);
        }
    }

    /// Keeps an event for layout, if this is an object.
    #[inline]
    pub(super) fn record(&mut self, event: Event) {
        if !self.is_text() {
            self.chunk.events.push(Recorded { offset: self.chunk.bytes.len(), origin: self.origin, event });
        }
    }

    /// Prints one line, if this is text.
    pub(crate) fn print(&mut self, line: impl FnOnce(&mut Printer)) {
        if let Format::Text { style, .. } = self.module.format {
            let machine = self.machine();
            line(&mut Printer { names: Some(&self.names), ..Printer::new(&mut self.chunk.text, machine, style) });
            self.chunk.text.push('\n');
        }
    }
}
