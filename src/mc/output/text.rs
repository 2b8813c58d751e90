//! Directives and encodings as text, laid out as llc lays them out.

use object::elf::SHF_MERGE;

use super::builder::COMMENT_COLUMN;
use super::event::{Event, Filler, Item, Site};
use super::{Attribute, Binding, Chunk, SymbolKind, Visibility};
use crate::mc::section::{FLAG_LETTERS, KIND_NAMES};
use crate::mc::{Encoded, Expr, Printer, Section};
use crate::support::bits::{fits_signed, low_mask};

/// Leaves out each directive that enters the section that the chunk before had ended in.
pub(super) fn join(chunks: &[Chunk]) -> String {
    let mut text = String::with_capacity(chunks.iter().map(|chunk| chunk.text.len()).sum());
    let mut current = None;
    for chunk in chunks {
        match &chunk.opening {
            Some((section, directive)) if Some(section) == current => {
                text.extend([&chunk.text[..directive.start], &chunk.text[directive.end..]]);
            }
            _ => text.push_str(&chunk.text),
        }
        current = chunk.closing.as_ref().or(current);
    }
    text
}

impl Printer<'_> {
    pub(crate) fn comment(&mut self, text: impl std::fmt::Display) -> &mut Self {
        let marker = self.machine.isa.dialect().comment;
        self.text(marker).text(" ").text(&text.to_string().replace(['\n', '\r'], " "))
    }

    fn directive(&mut self, name: &str) -> &mut Self {
        self.text("\t").text(name).text("\t")
    }

    pub(super) fn event(&mut self, event: &Event) {
        let isa = self.machine.isa;
        match *event {
            Event::Section(ref section) => match section.subsection {
                0 => self.section(section),
                number => self.section(&section.in_subsection(0)).text("\n").directive(".subsection").display(number),
            },
            Event::Mapping { .. } | Event::FrameSections(_) | Event::Frame(_) | Event::Location(_) => {
                unreachable!("only objects record this")
            }
            Event::Define(anchor) => self.anchor(anchor).text(":"),
            Event::Set(anchor, ref value) => self.directive(".set").anchor(anchor).text(", ").expr(value),
            Event::Binding(symbol, Binding::Local) => self.directive(".local").symbol(symbol),
            Event::Binding(symbol, Binding::Global) => self.directive(".globl").symbol(symbol),
            Event::Binding(symbol, Binding::Weak) => self.directive(".weak").symbol(symbol),
            Event::Visibility(symbol, Visibility::Internal) => self.directive(".internal").symbol(symbol),
            Event::Visibility(symbol, Visibility::Hidden) => self.directive(".hidden").symbol(symbol),
            Event::Visibility(symbol, Visibility::Protected) => self.directive(".protected").symbol(symbol),
            Event::Kind(symbol, kind) => {
                let name = SymbolKind::NAMES.iter().find(|entry| entry.1 == kind).expect("every kind has a name").0;
                self.directive(".type").symbol(symbol).text(",").display(isa.dialect().type_prefix).text(name)
            }
            Event::Size(symbol, ref size) => self.directive(".size").symbol(symbol).text(", ").expr(size),
            Event::Common { symbol, size, align } => {
                self.directive(".comm").symbol(symbol).display(format_args!(",{size},{align}"))
            }
            Event::WeakReference(alias, target) => self.directive(".weakref").symbol(alias).text(", ").symbol(target),
            Event::Relocation(ref stated) => {
                let name = isa.relocation_name(stated.kind).expect("the relocation was asked for by name");
                self.directive(".reloc").expr(&stated.at).text(", ").text(name);
                stated.target.iter().fold(self, |printer, target| printer.text(", ").expr(target))
            }
            Event::File(ref name) => self.directive(".file").string(name.as_bytes()),
            Event::Attribute(tag, ref value) => {
                let section = isa.elf().and_then(|elf| elf.attributes.as_ref()).expect("the target has attributes");
                self.directive(section.directive).display(tag).text(", ");
                match value {
                    Attribute::Number(number) => self.display(number),
                    Attribute::Text(text) => self.string(text.as_bytes()),
                    Attribute::Both(number, text) => self.display(number).text(", ").string(text.as_bytes()),
                }
            }
            Event::Item(ref item) => self.item(item),
        };
    }

    fn item(&mut self, item: &Item) -> &mut Self {
        match *item {
            Item::Inst(_) => unreachable!("an instruction is printed from its operands"),
            Item::Relocation { .. } => unreachable!("only objects record this"),
            Item::Data { size, ref value } => {
                let bits = 8 * u32::from(size);
                let names = self.machine.isa.dialect().data;
                self.directive(names[size.ilog2() as usize]);
                match *value {
                    Expr::Number(number) if !fits_signed(number, bits) => self.display(number as u64 & low_mask(bits)),
                    _ => self.expr(value),
                }
            }
            Item::Leb128 { signed, ref value } => {
                self.directive(if signed { ".sleb128" } else { ".uleb128" }).expr(value)
            }
            Item::Fill { count, byte: 0 } => self.directive(".zero").display(count),
            Item::Fill { count, byte } => self.directive(".space").display(format_args!("{count}, {byte}")),
            Item::Align { bytes, fill, limit } => {
                let name = match fill {
                    Some(Filler { size: 2, .. }) => ".p2alignw",
                    Some(Filler { size: 4, .. }) => ".p2alignl",
                    _ => ".p2align",
                };
                self.directive(name).display(bytes.ilog2());
                match (fill.map(|fill| fill.value), limit) {
                    (None, None) => self,
                    (Some(fill), None) => self.display(format_args!(", {fill:#x}")),
                    (None, Some(limit)) => self.display(format_args!(", , {limit}")),
                    (Some(fill), Some(limit)) => self.display(format_args!(", {fill:#x}, {limit}")),
                }
            }
            Item::Advance { ref to, fill } => self.directive(".org").expr(to).text(", ").display(fill),
        }
    }

    fn section(&mut self, section: &Section) -> &mut Self {
        if matches!(&*section.name, ".text" | ".data" | ".bss") && *section == Section::named(section.name.clone()) {
            return self.text("\t").text(&section.name);
        }
        self.directive(".section").name(&section.name).text(",\"");
        self.out.extend(FLAG_LETTERS.iter().filter(|letter| section.has(letter.1)).map(|letter| letter.0));
        self.out.extend([section.linked_to.map(|_| 'o'), section.group.map(|_| 'G')].into_iter().flatten());
        let prefix = self.machine.isa.dialect().type_prefix;
        self.text("\",").display(prefix);
        match KIND_NAMES.iter().find(|entry| entry.1 == section.kind) {
            Some((name, _)) => self.text(name),
            None => self.display(format_args!("{:#x}", section.kind.0)),
        };
        if section.has(SHF_MERGE) {
            self.text(",").display(section.entry_size);
        }
        if let Some(symbol) = section.linked_to {
            self.text(",").symbol(symbol);
        }
        if let Some(signature) = section.group {
            self.text(",").symbol(signature).text(if section.is_comdat { ",comdat" } else { "" });
        }
        if let Some(number) = section.unique {
            self.text(",unique,").display(number);
        }
        self
    }

    /// The comment of `-show-encoding`, where `A` marks what a fixup will fill in.
    pub(super) fn encoding(&mut self, code: Encoded, site: Option<&Site>) {
        let row = |site: &Site| &self.machine.table()[site.opcode];
        let offset = site.map_or(0, |site| row(site).relocation_offset(site.operand.into()));
        let mut pending = site.map_or(0, |site| row(site).patched_bits(site.operand.into()));
        // As in llvm-mc, a scattered field marks the whole instruction.
        if pending.count_ones() + pending.leading_zeros() + pending.trailing_zeros() < u128::BITS {
            pending = u128::MAX;
        }
        let bytes = code.bits.to_le_bytes().into_iter().zip(pending.to_le_bytes()).take(code.size);
        let bytes = bytes.map(|(byte, pending)| match (byte, pending) {
            (_, 0) => format!("{byte:#04x}"),
            (0, 0xff) => "A".into(),
            (_, 0xff) => format!("{byte:#04x}'A'"),
            _ => {
                let digit = |bit: u8| if pending >> bit & 1 == 1 { 'A' } else { (b'0' + (byte >> bit & 1)).into() };
                "0b".chars().chain((0..8).rev().map(digit)).collect()
            }
        });
        self.pad_to(COMMENT_COLUMN + 8).comment(format_args!("encoding: [{}]", bytes.collect::<Vec<_>>().join(",")));
        if let Some(site) = site {
            self.text("\n").pad_to(COMMENT_COLUMN).comment(format_args!("  fixup A - offset: {offset}, value: "));
            self.reference(site.target).text(", kind: ").text(site.fixup.name);
        }
    }
}
