//! `.reloc`, which asks for a relocation by name.

use object::elf::RelocationType;

use super::{Mistake, Parsed, Parser};
use crate::mc::{Elf, Modifier};
use crate::support::diagnostic::suggestion;

/// No instruction set numbers a relocation higher.
const HIGHEST_RELOCATION: u32 = 1200;

impl Parser<'_, '_> {
    pub(super) fn relocation(&mut self) -> Parsed<()> {
        let elf = self.out.machine().isa.elf().ok_or_else(|| self.blame_statement("this target has no relocations"))?;
        let at = self.expression()?;
        self.expect(",")?;
        let (start, kind) = (self.position(), self.relocation_kind(elf)?);
        // Layout would go on trusting the distances that the linker then changes.
        if elf.relaxation.as_ref().is_some_and(|relaxation| [relaxation.marker, relaxation.padding].contains(&kind)) {
            return Err(Mistake::new(start, "only the assembler can say where a linker may shorten code"));
        }
        let target = self.optional(Self::expression)?;
        self.end().map(|()| self.out.relocation(at, kind, target))
    }

    fn relocation_kind(&mut self, elf: &Elf) -> Parsed<RelocationType> {
        let (start, name, isa) = (self.position(), self.word(), self.out.machine().isa);
        let all = (0..=HIGHEST_RELOCATION).map(RelocationType);
        let all = all.filter_map(|kind| Some((isa.relocation_name(kind)?, kind)));
        let data = |size| (elf.data_relocation)(size, Modifier::NONE, false);
        let kind = match name {
            "BFD_RELOC_NONE" => Some(RelocationType(0)),
            "BFD_RELOC_8" => data(1),
            "BFD_RELOC_16" => data(2),
            "BFD_RELOC_32" => data(4),
            "BFD_RELOC_64" => data(8),
            _ => all.clone().find(|known| known.0 == name).map(|known| known.1),
        };
        kind.filter(|&kind| isa.relocation_name(kind).is_some()).ok_or_else(|| {
            let nearest = suggestion(name, all.map(|known| known.0));
            Mistake::new(start, format!("this target has no relocation `{name}`{nearest}"))
        })
    }
}
