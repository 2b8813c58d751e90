//! `.eh_frame` and `.debug_frame`: an entry (FDE) for each frame, and a common entry (CIE) for each kind of frame.

use gimli::constants::*;
use object::elf::SHF_ALLOC;
use rustc_hash::FxHashMap;

use super::appendix::Appendix;
use super::frames::{Common, DATA_ALIGNMENT, EncodedPointer, Frame, Mark, pointer_size};
use super::gather::{Definition, Object, Place};
use crate::mc::{Label, Section, leb128};
use crate::support::diagnostic::{Problem, Span};

/// How `.eh_frame` holds the address of code.
const CODE_POINTER: DwEhPe = DwEhPe(DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0);

/// Each form of an advance: its opcode, the bytes after that, and the first distance that is too long for it.
const ADVANCES: [(DwCfa, u8, u64); 4] = [
    (DW_CFA_advance_loc, 0, 1 << 6),
    (DW_CFA_advance_loc1, 1, 1 << 8),
    (DW_CFA_advance_loc2, 2, 1 << 16),
    (DW_CFA_advance_loc4, 4, 1 << 32),
];

impl Object<'_> {
    pub(super) fn add_frame_tables(&mut self) -> Result<(), Problem> {
        let frames = std::mem::take(&mut self.frames);
        let Some(first) = frames.first() else { return Ok(()) };
        // `.eh_frame` comes last, so that it gets the symbols of `.cfi_label`.
        let tables = [
            (self.frame_sections.debug_frame, Section::named(".debug_frame")),
            (self.frame_sections.eh_frame, Section { flags: SHF_ALLOC, ..Section::named(".eh_frame") }),
        ];
        for (_, section) in tables.into_iter().filter(|table| table.0) {
            let (is_loaded, align) = (section.has(SHF_ALLOC), self.machine.address_size().into());
            let out = Appendix::new(self, section, align, first.origin);
            let mut table = FrameTable { start: out.bytes.len(), out, is_loaded, common_entries: FxHashMap::default() };
            for (index, frame) in frames.iter().enumerate() {
                let is_last = index + 1 == frames.len();
                table.add(frame, is_last).map_err(|message| Problem::error(Span::at(frame.origin), message))?;
            }
            table.out.finish();
        }
        Ok(())
    }
}

struct FrameTable<'a, 'm> {
    out: Appendix<'a, 'm>,
    /// How many bytes the section had before.
    start: usize,
    /// Whether this is `.eh_frame`, which the program itself reads.
    is_loaded: bool,
    /// The offset and the label of the entry for each kind of frame and encoding of its language-specific data.
    common_entries: FxHashMap<(Common, Option<DwEhPe>), (usize, Label)>,
}

impl FrameTable<'_, '_> {
    fn place(&self, label: Label) -> Place {
        self.out.object.place(label.into()).expect("a frame's labels are defined")
    }

    fn add(&mut self, frame: &Frame, is_last: bool) -> Result<(), String> {
        let (common_offset, common_label) = self.common_entry(frame)?;
        let entry = self.out.begin_length();
        let size = if self.is_loaded { 4 } else { self.out.address_size() };
        if self.is_loaded {
            self.out.number(4, (entry - common_offset) as u64);
        } else {
            self.out.pointer(4, false, common_label.into())?;
        }
        self.out.pointer(size, self.is_loaded, frame.start.into())?;
        let (length, is_rigid) = self.out.distance(self.place(frame.end), self.place(frame.start));
        if !is_rigid {
            self.out.relocate_distance(|linker| linker.differences[size.ilog2() as usize], frame.end, frame.start);
        }
        self.out.number(size, if is_rigid { length } else { 0 });
        if self.is_loaded {
            self.out.unsigned(frame.lsda.map_or(0, |lsda| self.size_of(lsda)));
            frame.lsda.map_or(Ok(()), |lsda| self.pointer(lsda))?;
        }
        self.instructions(frame)?;
        self.end_entry(entry, is_last);
        Ok(())
    }

    fn instructions(&mut self, frame: &Frame) -> Result<(), String> {
        let (mut copied, mut previous) = (0, frame.start);
        for &(offset, mark) in &frame.marks {
            self.out.bytes.extend_from_slice(&frame.instructions[copied..offset]);
            copied = offset;
            match mark {
                Mark::Advance(label) => self.advance(label, std::mem::replace(&mut previous, label))?,
                Mark::Symbol(symbol) => self.out.object.symbols[symbol].definition = Definition::At(self.out.here()),
            }
        }
        self.out.bytes.extend_from_slice(&frame.instructions[copied..]);
        Ok(())
    }

    /// A linker only shortens code, so the form that holds the distance as assembled will do.
    fn advance(&mut self, to: Label, from: Label) -> Result<(), String> {
        let (distance, is_rigid) = self.out.distance(self.place(to), self.place(from));
        let form = ADVANCES.iter().position(|form| distance < form.2).ok_or("this frame covers 4 GiB or more")?;
        let (opcode, size, _) = ADVANCES[form];
        if size > 0 {
            self.out.bytes.push(opcode.0);
        }
        if !is_rigid {
            self.out.relocate_distance(|linker| linker.advances[form], to, from);
        }
        let stored = if is_rigid { distance } else { 0 };
        match size {
            0 if distance == 0 && is_rigid => {}
            0 => self.out.bytes.push(opcode.0 | stored as u8),
            _ => self.out.number(size, stored),
        }
        Ok(())
    }

    /// Pads an entry. The last one fills the section's alignment, since zeros after it would end the linked table.
    fn end_entry(&mut self, entry: usize, is_last: bool) {
        let align = if self.is_loaded && !is_last { 4 } else { self.out.address_size().into() };
        let end = self.start + (self.out.bytes.len() - self.start).next_multiple_of(align);
        self.out.bytes.resize(end, DW_CFA_nop.0);
        self.out.end_length(entry);
    }

    fn size_of(&self, pointer: EncodedPointer) -> u8 {
        pointer_size(pointer.encoding, self.out.object.machine.address_size()).expect("a pointer has a fixed size")
    }

    fn pointer(&mut self, pointer: EncodedPointer) -> Result<(), String> {
        self.out.pointer(self.size_of(pointer), pointer.encoding.application() == DW_EH_PE_pcrel, pointer.target)
    }

    /// Finds or writes the common entry that suits `frame`.
    fn common_entry(&mut self, frame: &Frame) -> Result<(usize, Label), String> {
        let key = match frame.common.clone() {
            common if self.is_loaded => (common, frame.lsda.map(|lsda| lsda.encoding)),
            common => (Common { personality: None, is_signal_frame: false, letters: Vec::new(), ..common }, None),
        };
        if let Some(&known) = self.common_entries.get(&key) {
            return Ok(known);
        }
        let known = (self.out.bytes.len(), self.out.label(self.out.here()));
        let entry = self.out.begin_length();
        if self.is_loaded {
            self.augmented_header(&key.0, key.1)?;
        } else {
            const VERSION: u8 = 4;
            self.out.number(4, u32::MAX.into());
            // No augmentation string, and no segments.
            self.out.bytes.extend([VERSION, 0, self.out.address_size(), 0]);
            self.factors_and_column(&key.0);
        }
        if !key.0.is_simple {
            let dwarf = self.out.object.machine.isa.dwarf().expect("the target describes frames");
            self.out.bytes.push(DW_CFA_def_cfa.0);
            self.out.unsigned(dwarf.number(dwarf.stack_pointer).expect("the stack pointer has a number").0);
            self.out.unsigned(0u8);
        }
        self.end_entry(entry, false);
        self.common_entries.insert(key, known);
        Ok(known)
    }

    fn factors_and_column(&mut self, common: &Common) {
        const CODE_ALIGNMENT: u8 = 1;
        self.out.unsigned(CODE_ALIGNMENT);
        leb128::write_signed(&mut self.out.bytes, DATA_ALIGNMENT);
        self.out.unsigned(common.return_column.0);
    }

    fn augmented_header(&mut self, common: &Common, lsda: Option<DwEhPe>) -> Result<(), String> {
        // Version 1 has one byte for the return column, where version 3 has a LEB128 number.
        let version = if common.return_column.0 < 0x80 { 1 } else { 3 };
        self.out.number(4, 0);
        self.out.bytes.push(version);
        let letters = [
            (b'z', true),
            (b'P', common.personality.is_some()),
            (b'L', lsda.is_some()),
            (b'R', true),
            (b'S', common.is_signal_frame),
        ];
        self.out.bytes.extend(letters.into_iter().filter_map(|(letter, applies)| applies.then_some(letter)));
        self.out.string(&common.letters);
        self.factors_and_column(common);

        let personality_size = common.personality.map_or(0, |personality| 1 + self.size_of(personality));
        self.out.unsigned(personality_size + u8::from(lsda.is_some()) + 1);
        if let Some(personality) = common.personality {
            self.out.bytes.push(personality.encoding.0);
            self.pointer(personality)?;
        }
        self.out.bytes.extend(lsda.into_iter().chain([CODE_POINTER]).map(|encoding| encoding.0));
        Ok(())
    }
}
