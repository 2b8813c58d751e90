//! Arm's unwind directives, and the tables of its exception-handling ABI that they make.
//!
//! Each function gets two words in `.ARM.exidx`: its address, and either its unwind instructions or the address of an
//! entry in `.ARM.extab`. The directives describe the prologue, so the instructions undo them from last to first.

use object::elf::{R_ARM_NONE, SHF_ALLOC, SHT_ARM_EXIDX, SHT_PROGBITS, SectionType};

use super::elf::PREL31;
use super::lists::print_list;
use super::reg::{PC, SP};
use super::unwind_opcodes::Opcodes;
use crate::mc::{Anchor, Builder, Label, PhysReg, Printer, Reference, RegSet, Section, SymbolId};

/// The directive of the same name. Offsets are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ehabi {
    FnStart,
    /// Returns to the section of `FnStart`.
    FnEnd,
    CantUnwind,
    Personality(SymbolId),
    /// One of the ABI's three routines.
    PersonalityIndex(u8),
    /// Enters the function's entry in `.ARM.extab`, where the data of its personality routine then goes.
    HandlerData,
    /// These registers were pushed.
    Save(RegSet),
    /// These double-precision registers were pushed. Bit 0 is `d0`.
    VSave(u32),
    /// `sp` went down by this much.
    Pad(i32),
    /// `frame` was set to `base` plus `offset`, where `base` is `sp` or the previous frame pointer.
    SetFp {
        frame: PhysReg,
        base: PhysReg,
        offset: i32,
    },
    /// The register was set to `sp` plus the offset.
    MovSp(PhysReg, i32),
    /// Encoded instructions, and how far they move `sp` up.
    Raw(i32, Vec<u8>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Handling {
    /// The shortest of the ABI's routines that holds the instructions.
    Unstated,
    CantUnwind,
    Indexed(u8),
    Routine(SymbolId),
}

/// A function between its `.fnstart` and its `.fnend`. Offsets count from the value of `sp` on entry.
struct Function {
    start: Label,
    section: Section,
    handling: Handling,
    opcodes: Opcodes,
    stack_offset: i64,
    /// The part of `stack_offset` that no opcode undoes yet, so that paddings in a row take one.
    pending_padding: i64,
    /// The register that holds a copy of `sp`, or else `sp` itself, and the offset that it points at.
    frame: (PhysReg, i64),
    /// Whether unwinding starts from that register.
    has_frame_pointer: bool,
    /// Its entry in `.ARM.extab`, once that has begun.
    entry: Option<Label>,
}

type Outcome<T = ()> = Result<T, &'static str>;

impl Builder<'_> {
    /// A directive that is out of place is an error of the file, at the current origin.
    pub(crate) fn unwind(&mut self, directive: Ehabi) {
        self.print(|printer| print(&directive, printer));
        let outcome = match (&directive, self.take_region::<Function>()) {
            (Ehabi::FnStart, previous) => {
                let function = Function::new(self);
                self.open_region(function, "this function has no `.fnend`");
                previous.map_or(Ok(()), |_| Err("the function before this one has no `.fnend`"))
            }
            (_, None) => Err("no `.fnstart` comes before this"),
            (Ehabi::FnEnd, Some(mut region)) => region.state.end(self),
            (_, Some(mut region)) => {
                let outcome = region.state.apply(&directive, self);
                self.resume_region(region);
                outcome
            }
        };
        outcome.unwrap_or_else(|message| self.refuse(message));
    }
}

impl Function {
    fn new(out: &mut Builder) -> Self {
        Self {
            start: out.unprinted_label(),
            section: out.current_section().expect("code is in a section").clone(),
            handling: Handling::Unstated,
            opcodes: Opcodes::default(),
            stack_offset: 0,
            pending_padding: 0,
            frame: (SP, 0),
            has_frame_pointer: false,
            entry: None,
        }
    }

    fn apply(&mut self, directive: &Ehabi, out: &mut Builder) -> Outcome {
        if self.entry.is_some() {
            return Err("this must come before `.handlerdata`");
        }
        if let Ehabi::Pad(offset) | Ehabi::SetFp { offset, .. } | Ehabi::MovSp(_, offset) | Ehabi::Raw(offset, _) =
            *directive
            && offset % 4 != 0
        {
            return Err("the offset must be a multiple of 4");
        }
        match *directive {
            Ehabi::FnStart | Ehabi::FnEnd => unreachable!("these open and close a function"),
            Ehabi::CantUnwind => self.handle(Handling::CantUnwind)?,
            Ehabi::Personality(routine) => self.handle(Handling::Routine(routine))?,
            Ehabi::PersonalityIndex(index) => self.handle(Handling::Indexed(index))?,
            Ehabi::HandlerData if self.handling == Handling::CantUnwind => {
                return Err("a function with `.cantunwind` has no handler data");
            }
            Ehabi::HandlerData => {
                let words = self.words()?;
                self.begin_entry(&words, out);
            }
            Ehabi::Save(list) => self.after_pushing(4 * list.len() as i64).pop(list.0 as u16),
            Ehabi::VSave(list) => self.after_pushing(8 * i64::from(list.count_ones())).pop_doubles(list),
            Ehabi::Raw(bytes, ref opcodes) => self.after_pushing(bytes.into()).add(opcodes),
            Ehabi::Pad(bytes) => {
                self.stack_offset -= i64::from(bytes);
                self.pending_padding += i64::from(bytes);
            }
            Ehabi::SetFp { frame: SP | PC, .. } | Ehabi::MovSp(SP | PC, _) => {
                return Err("the copy of `sp` cannot be in `sp` or `pc`");
            }
            Ehabi::SetFp { frame, base, offset } => {
                let base_offset = match base {
                    SP => self.stack_offset,
                    _ if base == self.frame.0 => self.frame.1,
                    _ => return Err("the second register must be `sp`, or the latest copy of it"),
                };
                (self.frame, self.has_frame_pointer) = ((frame, base_offset + i64::from(offset)), true);
            }
            Ehabi::MovSp(..) if self.frame.0 != SP => return Err("this function already has a copy of `sp`"),
            Ehabi::MovSp(copy, offset) => {
                self.frame = (copy, self.stack_offset + i64::from(offset));
                self.after_pushing(0).restore_stack_from(copy);
            }
        }
        Ok(())
    }

    fn handle(&mut self, handling: Handling) -> Outcome {
        match (self.handling, handling) {
            (Handling::Unstated, _) | (Handling::CantUnwind, Handling::CantUnwind) => self.handling = handling,
            _ => return Err("a function has only one of `.cantunwind`, `.personality` and `.personalityindex`"),
        }
        Ok(())
    }

    /// Notes that `sp` goes down, and returns the opcodes, to which the caller adds what undoes that.
    fn after_pushing(&mut self, bytes: i64) -> &mut Opcodes {
        self.stack_offset -= bytes;
        self.opcodes.move_stack(std::mem::take(&mut self.pending_padding));
        &mut self.opcodes
    }

    /// Ends the instructions, chooses a routine if none was named, and packs the words that it reads.
    fn words(&mut self) -> Outcome<Vec<u32>> {
        if self.has_frame_pointer {
            self.opcodes.move_stack(self.stack_offset + self.pending_padding - self.frame.1);
            self.opcodes.restore_stack_from(self.frame.0);
        } else {
            self.opcodes.move_stack(self.pending_padding);
        }
        let opcodes = std::mem::take(&mut self.opcodes);
        if self.handling == Handling::Unstated {
            self.handling = Handling::Indexed(u8::from(!opcodes.are_short()));
        }
        opcodes.pack(if let Handling::Indexed(index) = self.handling { Some(index) } else { None })
    }

    /// Enters the table that goes with the function's section.
    fn enter(&self, prefix: &str, kind: SectionType, out: &mut Builder) {
        let code = &self.section;
        out.imply_section(Section {
            kind,
            flags: SHF_ALLOC,
            group: code.group,
            is_comdat: code.is_comdat,
            unique: code.unique,
            companion_of: (kind == SHT_ARM_EXIDX).then(|| Box::new(code.clone())),
            ..Section::named([prefix, if code.name == ".text" { "" } else { &code.name }].concat())
        });
        if !out.is_text() {
            out.align(4);
        }
    }

    fn begin_entry(&mut self, words: &[u32], out: &mut Builder) {
        self.enter(".ARM.extab", SHT_PROGBITS, out);
        self.entry = Some(out.unprinted_label());
        if !out.is_text() {
            if let Handling::Routine(routine) = self.handling {
                write_offset(routine, out);
            }
            words.iter().for_each(|&word| out.data(4, i64::from(word)));
        }
    }

    fn end(&mut self, out: &mut Builder) -> Outcome {
        const CANT_UNWIND: u32 = 1;
        let words = match self.handling {
            _ if self.entry.is_some() => Vec::new(),
            Handling::CantUnwind => vec![CANT_UNWIND],
            _ => self.words()?,
        };
        if !out.is_text() {
            self.write_index(&words, out);
        }
        out.imply_section(self.section.clone());
        Ok(())
    }

    /// `words` are those that no entry holds yet.
    fn write_index(&mut self, words: &[u32], out: &mut Builder) {
        if self.entry.is_none() && !matches!(self.handling, Handling::CantUnwind | Handling::Indexed(0)) {
            self.begin_entry(words, out);
            // The ABI's routines go on to read a list of handlers, which a zero ends.
            if let Handling::Indexed(_) = self.handling {
                out.data(4, 0);
            }
        }
        self.enter(".ARM.exidx", SHT_ARM_EXIDX, out);
        if let Handling::Indexed(index) = self.handling {
            // Nothing else would bring the routine into the program.
            out.mark(R_ARM_NONE, out.intern(&format!("__aeabi_unwind_cpp_pr{index}")));
        }
        write_offset(self.start, out);
        match self.entry {
            Some(entry) => write_offset(entry, out),
            None => out.data(4, i64::from(words[0])),
        }
    }
}

/// Writes the distance to `target`, in 31 bits.
fn write_offset(target: impl Into<Anchor>, out: &mut Builder) {
    out.data(4, Reference { modifier: PREL31, ..Reference::to(target) });
}

fn print(directive: &Ehabi, printer: &mut Printer) {
    let print_copy = |printer: &mut Printer, reg: PhysReg, offset: i32| {
        printer.value(reg.into());
        if offset != 0 {
            printer.text(", #").display(offset);
        }
    };
    match *directive {
        Ehabi::FnStart => _ = printer.text("\t.fnstart"),
        Ehabi::FnEnd => _ = printer.text("\t.fnend"),
        Ehabi::CantUnwind => _ = printer.text("\t.cantunwind"),
        Ehabi::Personality(routine) => _ = printer.text("\t.personality ").symbol(routine),
        Ehabi::PersonalityIndex(index) => _ = printer.text("\t.personalityindex ").display(index),
        Ehabi::HandlerData => _ = printer.text("\t.handlerdata"),
        Ehabi::Save(list) => print_list(list, printer.text("\t.save\t")),
        Ehabi::VSave(list) => {
            let names: Vec<_> = (0..32).filter(|bit| list >> bit & 1 == 1).map(|bit| format!("d{bit}")).collect();
            printer.text("\t.vsave\t{").text(&names.join(", ")).text("}");
        }
        Ehabi::Pad(bytes) => _ = printer.text("\t.pad\t#").display(bytes),
        Ehabi::SetFp { frame, base, offset } => {
            printer.text("\t.setfp\t").value(frame.into());
            print_copy(printer.text(", "), base, offset);
        }
        Ehabi::MovSp(copy, offset) => print_copy(printer.text("\t.movsp\t"), copy, offset),
        Ehabi::Raw(bytes, ref opcodes) => {
            printer.text("\t.unwind_raw ").display(bytes);
            opcodes.iter().for_each(|opcode| _ = printer.display(format_args!(", {opcode:#x}")));
        }
    }
}
