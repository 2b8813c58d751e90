//! The call-frame directives.

use gimli::{DW_EH_PE_omit, DwEhPe, Register};

use super::{Mistake, Parsed, Parser};
use crate::mc::output::pointer_size;
use crate::mc::{Cfi, EncodedPointer, Expr, FrameSections};
use crate::support::diagnostic::suggestion;

type Reader = fn(&mut Parser) -> Parsed<Cfi>;

#[rustfmt::skip]
const DIRECTIVES: &[(&str, Reader)] = &[
    (".cfi_sections",          |parser| parser.frame_sections().map(Cfi::Sections)),
    (".cfi_startproc",         |parser| Ok(Cfi::StartProc { is_simple: parser.eat("simple") })),
    (".cfi_endproc",           |_| Ok(Cfi::EndProc)),
    (".cfi_def_cfa",           |parser| Ok(Cfi::DefCfa(parser.column()?, parser.next_offset()?))),
    (".cfi_def_cfa_register",  |parser| parser.column().map(Cfi::DefCfaRegister)),
    (".cfi_def_cfa_offset",    |parser| parser.constant().map(Cfi::DefCfaOffset)),
    (".cfi_adjust_cfa_offset", |parser| parser.constant().map(Cfi::AdjustCfaOffset)),
    (".cfi_llvm_def_aspace_cfa", |parser| parser.cfa_in_address_space()),
    (".cfi_offset",            |parser| Ok(Cfi::Offset(parser.column()?, parser.next_offset()?))),
    (".cfi_rel_offset",        |parser| Ok(Cfi::RelOffset(parser.column()?, parser.next_offset()?))),
    (".cfi_val_offset",        |parser| Ok(Cfi::ValOffset(parser.column()?, parser.next_offset()?))),
    (".cfi_register",          |parser| Ok(Cfi::Register(parser.column()?, parser.next_column()?))),
    (".cfi_restore",           |parser| parser.column().map(Cfi::Restore)),
    (".cfi_undefined",         |parser| parser.column().map(Cfi::Undefined)),
    (".cfi_same_value",        |parser| parser.column().map(Cfi::SameValue)),
    (".cfi_remember_state",    |_| Ok(Cfi::RememberState)),
    (".cfi_restore_state",     |_| Ok(Cfi::RestoreState)),
    (".cfi_escape",            |parser| parser.byte_list().map(Cfi::Escape)),
    (".cfi_label",             |parser| parser.symbol().map(Cfi::Label)),
    (".cfi_personality",       |parser| parser.encoded_pointer().map(Cfi::Personality)),
    (".cfi_lsda",              |parser| parser.encoded_pointer().map(Cfi::Lsda)),
    (".cfi_signal_frame",      |_| Ok(Cfi::SignalFrame)),
    (".cfi_return_column",     |parser| parser.column().map(Cfi::ReturnColumn)),
];

impl Parser<'_, '_> {
    pub(super) fn frame_directive(&mut self, name: &str, start: usize) -> Parsed<()> {
        let Some(dwarf) = self.out.machine().isa.dwarf() else {
            if !std::mem::replace(&mut self.scope.has_dropped_frame_directive, true) {
                self.warn(start, "this target has no call-frame information, so these directives are dropped");
            }
            self.take_rest();
            return Ok(());
        };
        let directive = if let Some((_, read)) = DIRECTIVES.iter().find(|entry| entry.0 == name) {
            read(self)?
        } else if let Some(extension) = dwarf.extensions.iter().find(|extension| extension.directive == name) {
            Cfi::Extension(extension)
        } else {
            let known = DIRECTIVES.iter().map(|entry| entry.0).chain(dwarf.extensions.iter().map(|it| it.directive));
            return Err(Mistake::new(start, format!("unknown directive `{name}`{}", suggestion(name, known))));
        };
        self.end().map(|()| self.out.cfi(directive))
    }

    fn frame_sections(&mut self) -> Parsed<FrameSections> {
        let mut sections = FrameSections { eh_frame: false, debug_frame: false };
        self.list(|parser| {
            let start = parser.position();
            match &*parser.name()? {
                ".eh_frame" => sections.eh_frame = true,
                ".debug_frame" => sections.debug_frame = true,
                _ => return Err(Mistake::expected(start, "`.eh_frame` or `.debug_frame`")),
            }
            Ok(())
        })?;
        Ok(sections)
    }

    /// A register, by its name or by its DWARF number.
    fn column(&mut self) -> Parsed<Register> {
        let (start, machine) = (self.position(), self.out.machine());
        let (name, dwarf) = (self.word(), machine.isa.dwarf().expect("the target describes frames"));
        let named = machine.table().register(&self.register_meant(name)).and_then(|reg| dwarf.number(reg));
        if let Some(register) = named.or_else(|| dwarf.other_register(name)) {
            return Ok(register);
        }
        self.rewind(start);
        let number = self.constant().ok().and_then(|number| number.try_into().ok());
        number.map(Register).ok_or_else(|| Mistake::expected(start, "a register, or the DWARF number of one"))
    }

    fn next_column(&mut self) -> Parsed<Register> {
        self.expect(",").and_then(|()| self.column())
    }

    fn next_offset(&mut self) -> Parsed<i64> {
        self.expect(",").and_then(|()| self.constant())
    }

    fn cfa_in_address_space(&mut self) -> Parsed<Cfi> {
        let (register, offset) = (self.column()?, self.next_offset()?);
        self.expect(",")?;
        Ok(Cfi::DefAspaceCfa(register, offset, self.unsigned()?))
    }

    fn encoded_pointer(&mut self) -> Parsed<Option<EncodedPointer>> {
        let (start, encoding) = (self.position(), DwEhPe(self.constant_in(0..=0xff)? as u8));
        if encoding == DW_EH_PE_omit {
            return Ok(None);
        }
        if pointer_size(encoding, self.out.machine().address_size()).is_none() {
            return Err(Mistake::expected(start, "the encoding of an absolute or PC-relative pointer of a fixed size"));
        }
        self.expect(",")?;
        let (start, symbol) = (self.position(), self.symbol()?);
        let target = match self.scope.mention(symbol).cloned() {
            None => symbol.into(),
            Some(Expr::Number(_)) => return Err(Mistake::expected(start, "an address, not a number")),
            Some(latest) => self.out.label_for(latest).into(),
        };
        Ok(Some(EncodedPointer { encoding, target }))
    }
}
