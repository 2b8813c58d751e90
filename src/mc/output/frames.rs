//! Call-frame directives, which say how to find the caller's registers from each instruction of a function.
//!
//! A builder checks each directive, and prints it or encodes it into its [`Frame`]. Only the distances between the
//! rules are left until after layout, to `frame_table`.

use gimli::Register;
use gimli::constants::*;

use super::Builder;
use super::event::Event;
use crate::mc::{Anchor, FrameEffect, FrameExtension, Label, Printer, Section, SymbolId, leb128};

/// The unit of most offsets. Every register is saved at a multiple of it, even a single float on a 64-bit machine.
pub(super) const DATA_ALIGNMENT: i64 = -4;

/// The directive `.cfi_` and the variant's name. The CFA is the canonical frame address: the stack pointer's value on
/// entry. An offset counts bytes from the CFA, unless its variant says otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cfi {
    /// Where the whole file's frames go. Without it, they go in `.eh_frame`.
    Sections(FrameSections),
    /// A simple frame starts with no rule for the CFA.
    StartProc {
        is_simple: bool,
    },
    EndProc,

    /// The CFA is this register plus this offset.
    DefCfa(Register, i64),
    DefCfaRegister(Register),
    DefCfaOffset(i64),
    AdjustCfaOffset(i64),
    /// Like `DefCfa`, in an address space.
    DefAspaceCfa(Register, i64, u32),

    /// The caller's value of the register is saved at this offset.
    Offset(Register, i64),
    /// Like `Offset`, but counted from the register that defines the CFA.
    RelOffset(Register, i64),
    /// The caller's value of the register is the CFA plus this offset.
    ValOffset(Register, i64),
    /// The caller's value of the first register is in the second.
    Register(Register, Register),
    Restore(Register),
    Undefined(Register),
    SameValue(Register),
    RememberState,
    RestoreState,
    /// Instructions that are already encoded.
    Escape(Vec<u8>),
    /// Defines a symbol at this point of the frame's instructions.
    Label(SymbolId),

    Personality(Option<EncodedPointer>),
    /// The language-specific data area, which the personality routine reads.
    Lsda(Option<EncodedPointer>),
    SignalFrame,
    ReturnColumn(Register),
    Extension(&'static FrameExtension),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FrameSections {
    pub(crate) eh_frame: bool,
    pub(crate) debug_frame: bool,
}

/// An address, and how `.eh_frame` holds it: in a fixed size, and absolute or relative to its own place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EncodedPointer {
    pub(crate) encoding: DwEhPe,
    pub(crate) target: Anchor,
}

/// The bytes of a pointer with this encoding, if it is one that a relocation can fill in.
pub(in crate::mc) fn pointer_size(encoding: DwEhPe, address_size: u8) -> Option<u8> {
    let size = match encoding.format() {
        gimli::DW_EH_PE_absptr => address_size,
        gimli::DW_EH_PE_udata2 | gimli::DW_EH_PE_sdata2 => 2,
        gimli::DW_EH_PE_udata4 | gimli::DW_EH_PE_sdata4 => 4,
        gimli::DW_EH_PE_udata8 | gimli::DW_EH_PE_sdata8 => 8,
        _ => return None,
    };
    matches!(encoding.application(), gimli::DW_EH_PE_absptr | gimli::DW_EH_PE_pcrel).then_some(size)
}

/// What frames must agree in to share a common information entry (CIE).
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Common {
    pub(super) is_simple: bool,
    pub(super) return_column: Register,
    pub(super) personality: Option<EncodedPointer>,
    pub(super) is_signal_frame: bool,
    /// The instruction set's own letters of the augmentation string, in order.
    pub(super) letters: Vec<u8>,
}

/// The description of one stretch of code.
pub(super) struct Frame {
    pub(super) origin: u32,
    pub(super) common: Common,
    pub(super) lsda: Option<EncodedPointer>,
    pub(super) start: Label,
    pub(super) end: Label,
    /// Without the advances.
    pub(super) instructions: Vec<u8>,
    /// Each comes after so many bytes of the instructions.
    pub(super) marks: Vec<(usize, Mark)>,
}

impl Frame {
    pub(super) fn pointers(&mut self) -> impl Iterator<Item = &mut EncodedPointer> {
        self.common.personality.iter_mut().chain(&mut self.lsda)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// What follows holds from this place in the code on.
    Advance(Label),
    Symbol(SymbolId),
}

/// A frame between its `.cfi_startproc` and its `.cfi_endproc`. Each section may have one.
pub(super) struct OpenFrame {
    frame: Frame,
    section: Section,
    /// The builder's position at the latest rule.
    position: (u32, u64),
    cfa_offset: i64,
    remembered_offsets: Vec<i64>,
}

impl Builder<'_> {
    /// The target must have a [`Dwarf`](crate::mc::Dwarf) description. A directive that is out of place is an error of
    /// the file, at the current origin.
    pub(crate) fn cfi(&mut self, directive: Cfi) {
        match self.apply_cfi(&directive) {
            Ok(()) => self.print(|printer| printer.cfi(&directive)),
            Err(message) => self.refuse(message),
        }
    }

    /// Reports the frames that were never ended.
    pub(super) fn abandon_frames(&mut self) {
        for open in std::mem::take(&mut self.open_frames) {
            self.chunk.errors.push((open.frame.origin, "this frame has no `.cfi_endproc`".into()));
        }
    }

    fn apply_cfi(&mut self, directive: &Cfi) -> Result<(), String> {
        let is_here = |open: &OpenFrame| self.current_section().is_some_and(|section| section.is(&open.section));
        let index = match (directive, self.open_frames.iter().rposition(is_here)) {
            (&Cfi::Sections(sections), _) => {
                self.record(Event::FrameSections(sections));
                return Ok(());
            }
            (&Cfi::StartProc { is_simple }, None) => {
                self.open_frame(is_simple);
                return Ok(());
            }
            (Cfi::StartProc { .. }, Some(_)) => return Err("the frame before this one has no `.cfi_endproc`".into()),
            (_, None) => return Err("no `.cfi_startproc` comes before this in its section".into()),
            (_, Some(index)) => index,
        };
        let Frame { common, lsda, .. } = &mut self.open_frames[index].frame;
        match *directive {
            Cfi::Personality(pointer) => common.personality = pointer,
            Cfi::Lsda(pointer) => *lsda = pointer,
            Cfi::SignalFrame => common.is_signal_frame = true,
            Cfi::ReturnColumn(register) => common.return_column = register,
            Cfi::Extension(&FrameExtension { effect: FrameEffect::Augmentation(letter), .. }) => {
                if let Err(position) = common.letters.binary_search(&letter) {
                    common.letters.insert(position, letter);
                }
            }
            Cfi::EndProc => {
                let mut frame = self.open_frames.remove(index).frame;
                frame.end = self.unprinted_label();
                self.record(Event::Frame(Box::new(frame)));
            }
            _ => {
                if self.open_frames[index].position != self.position() {
                    let (label, position) = (self.unprinted_label(), self.position());
                    let open = &mut self.open_frames[index];
                    open.frame.marks.push((open.frame.instructions.len(), Mark::Advance(label)));
                    open.position = position;
                }
                self.open_frames[index].add_rule(directive)?;
            }
        }
        Ok(())
    }

    fn open_frame(&mut self, is_simple: bool) {
        let dwarf = self.machine().isa.dwarf().expect("the target describes frames");
        let return_column = dwarf.number(dwarf.return_address).expect("the return address has a number");
        let common =
            Common { is_simple, return_column, personality: None, is_signal_frame: false, letters: Vec::new() };
        let (origin, start) = (self.origin(), self.unprinted_label());
        self.open_frames.push(OpenFrame {
            frame: Frame { origin, common, lsda: None, start, end: start, instructions: Vec::new(), marks: Vec::new() },
            section: self.current_section().expect("code is in a section").clone(),
            position: self.position(),
            cfa_offset: 0,
            remembered_offsets: Vec::new(),
        });
    }
}

/// An offset in units of the data alignment.
fn factored(offset: i64) -> Result<i64, String> {
    match offset % DATA_ALIGNMENT {
        0 => Ok(offset / DATA_ALIGNMENT),
        _ => Err(format!("the offset from the CFA is {offset}; expected a multiple of {}", -DATA_ALIGNMENT)),
    }
}

impl OpenFrame {
    /// The register numbers that fit in the low bits of an opcode.
    const SHORT_REGISTERS: u16 = 64;

    fn add_rule(&mut self, rule: &Cfi) -> Result<(), String> {
        match *rule {
            Cfi::DefCfa(register, offset) => {
                self.define_cfa([DW_CFA_def_cfa, DW_CFA_def_cfa_sf], &[register], offset)?
            }
            Cfi::DefCfaRegister(register) => self.instruction(DW_CFA_def_cfa_register, &[register]),
            Cfi::DefCfaOffset(offset) => {
                self.define_cfa([DW_CFA_def_cfa_offset, DW_CFA_def_cfa_offset_sf], &[], offset)?;
            }
            Cfi::AdjustCfaOffset(change) => self.add_rule(&Cfi::DefCfaOffset(self.cfa_offset.wrapping_add(change)))?,
            Cfi::DefAspaceCfa(register, offset, space) => {
                const LLVM_DEF_ASPACE_CFA: [DwCfa; 2] = [DwCfa(0x30), DwCfa(0x31)];
                self.define_cfa(LLVM_DEF_ASPACE_CFA, &[register], offset)?;
                leb128::write_unsigned(&mut self.frame.instructions, space.into());
            }
            Cfi::Offset(Register(number @ ..Self::SHORT_REGISTERS), offset @ ..=0) => {
                let units = factored(offset)?;
                self.frame.instructions.push(DW_CFA_offset.0 | number as u8);
                leb128::write_unsigned(&mut self.frame.instructions, units as u64);
            }
            Cfi::Offset(register, offset) => {
                self.locate([DW_CFA_offset_extended, DW_CFA_offset_extended_sf], register, offset)?;
            }
            Cfi::RelOffset(register, offset) => {
                self.add_rule(&Cfi::Offset(register, offset.wrapping_sub(self.cfa_offset)))?;
            }
            Cfi::ValOffset(register, offset) => {
                self.locate([DW_CFA_val_offset, DW_CFA_val_offset_sf], register, offset)?
            }
            Cfi::Register(saved, holder) => self.instruction(DW_CFA_register, &[saved, holder]),
            Cfi::Restore(Register(number @ ..Self::SHORT_REGISTERS)) => {
                self.frame.instructions.push(DW_CFA_restore.0 | number as u8);
            }
            Cfi::Restore(register) => self.instruction(DW_CFA_restore_extended, &[register]),
            Cfi::Undefined(register) => self.instruction(DW_CFA_undefined, &[register]),
            Cfi::SameValue(register) => self.instruction(DW_CFA_same_value, &[register]),
            Cfi::RememberState => {
                self.remembered_offsets.push(self.cfa_offset);
                self.instruction(DW_CFA_remember_state, &[]);
            }
            Cfi::RestoreState => {
                self.cfa_offset = self.remembered_offsets.pop().ok_or("no `.cfi_remember_state` comes before this")?;
                self.instruction(DW_CFA_restore_state, &[]);
            }
            Cfi::Escape(ref bytes) => self.frame.instructions.extend(bytes),
            Cfi::Label(symbol) => self.frame.marks.push((self.frame.instructions.len(), Mark::Symbol(symbol))),
            Cfi::Extension(&FrameExtension { effect: FrameEffect::Instruction(opcode), .. }) => {
                self.instruction(opcode, &[]);
            }
            _ => unreachable!("{rule:?} describes a whole frame"),
        }
        Ok(())
    }

    fn instruction(&mut self, opcode: DwCfa, registers: &[Register]) {
        let out = &mut self.frame.instructions;
        out.push(opcode.0);
        registers.iter().for_each(|register| leb128::write_unsigned(out, register.0.into()));
    }

    /// An instruction that ends in a number. The second opcode is the one for a signed number.
    fn with_number(&mut self, opcodes: [DwCfa; 2], registers: &[Register], number: i64, is_signed: bool) {
        self.instruction(opcodes[usize::from(is_signed)], registers);
        leb128::write_padded(&mut self.frame.instructions, number, is_signed, leb128::size(number, is_signed));
    }

    /// Of the two opcodes, only the second counts in units of the data alignment.
    fn define_cfa(&mut self, opcodes: [DwCfa; 2], registers: &[Register], offset: i64) -> Result<(), String> {
        let number = if offset < 0 { factored(offset)? } else { offset };
        self.with_number(opcodes, registers, number, offset < 0);
        self.cfa_offset = offset;
        Ok(())
    }

    fn locate(&mut self, opcodes: [DwCfa; 2], register: Register, offset: i64) -> Result<(), String> {
        factored(offset).map(|units| self.with_number(opcodes, &[register], units, units < 0))
    }
}

impl Printer<'_> {
    fn cfi(&mut self, directive: &Cfi) {
        self.text("\t");
        match *directive {
            Cfi::Sections(FrameSections { eh_frame, debug_frame }) => self.text(match (eh_frame, debug_frame) {
                (false, false) => ".cfi_sections",
                (true, false) => ".cfi_sections .eh_frame",
                (false, true) => ".cfi_sections .debug_frame",
                (true, true) => ".cfi_sections .eh_frame, .debug_frame",
            }),
            Cfi::StartProc { is_simple } => self.text(".cfi_startproc").text(if is_simple { " simple" } else { "" }),
            Cfi::EndProc => self.text(".cfi_endproc"),
            Cfi::DefCfa(register, offset) => self.text(".cfi_def_cfa ").column_and(register, offset),
            Cfi::DefCfaRegister(register) => self.text(".cfi_def_cfa_register ").column(register),
            Cfi::DefCfaOffset(offset) => self.text(".cfi_def_cfa_offset ").display(offset),
            Cfi::AdjustCfaOffset(change) => self.text(".cfi_adjust_cfa_offset ").display(change),
            Cfi::DefAspaceCfa(register, offset, space) => {
                self.text(".cfi_llvm_def_aspace_cfa ").column_and(register, offset).text(", ").display(space)
            }
            Cfi::Offset(register, offset) => self.text(".cfi_offset ").column_and(register, offset),
            Cfi::RelOffset(register, offset) => self.text(".cfi_rel_offset ").column_and(register, offset),
            Cfi::ValOffset(register, offset) => self.text(".cfi_val_offset ").column_and(register, offset),
            Cfi::Register(saved, holder) => self.text(".cfi_register ").column(saved).text(", ").column(holder),
            Cfi::Restore(register) => self.text(".cfi_restore ").column(register),
            Cfi::Undefined(register) => self.text(".cfi_undefined ").column(register),
            Cfi::SameValue(register) => self.text(".cfi_same_value ").column(register),
            Cfi::RememberState => self.text(".cfi_remember_state"),
            Cfi::RestoreState => self.text(".cfi_restore_state"),
            Cfi::Escape(ref bytes) => {
                let bytes: Vec<_> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
                self.text(".cfi_escape ").text(&bytes.join(", "))
            }
            Cfi::Label(symbol) => self.text(".cfi_label ").symbol(symbol),
            Cfi::Personality(pointer) => self.text(".cfi_personality ").encoded_pointer(pointer),
            Cfi::Lsda(pointer) => self.text(".cfi_lsda ").encoded_pointer(pointer),
            Cfi::SignalFrame => self.text(".cfi_signal_frame"),
            Cfi::ReturnColumn(register) => self.text(".cfi_return_column ").column(register),
            Cfi::Extension(extension) => self.text(extension.directive),
        };
    }

    fn column(&mut self, register: Register) -> &mut Self {
        self.machine.isa.dwarf().expect("the target describes frames").print(register, self.out);
        self
    }

    fn column_and(&mut self, register: Register, offset: i64) -> &mut Self {
        self.column(register).text(", ").display(offset)
    }

    fn encoded_pointer(&mut self, pointer: Option<EncodedPointer>) -> &mut Self {
        match pointer {
            Some(EncodedPointer { encoding, target }) => self.display(encoding.0).text(", ").anchor(target),
            None => self.display(DW_EH_PE_omit.0),
        }
    }
}
