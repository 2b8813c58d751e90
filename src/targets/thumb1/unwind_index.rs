//! A function's entry in `.ARM.exidx`, which describes the frame between the prologue and the epilogues.

use super::Thumb1;
use super::isa::elf::TARGET2;
use super::isa::reg::SP;
use super::isa::unwind::Ehabi;
use crate::hooks::UnwindIndex;
use crate::mc::{Builder, Reference, RegSet, SymbolId};
use crate::mir::{FrameRow, Whereabouts};

impl UnwindIndex for Thumb1 {
    fn begin(&self, body: Option<&FrameRow>, out: &mut Builder) {
        out.unwind(Ehabi::FnStart);
        let directives = body.and_then(directives).unwrap_or_else(|| vec![Ehabi::CantUnwind]);
        directives.into_iter().for_each(|directive| out.unwind(directive));
    }

    fn begin_table(&self, personality: SymbolId, out: &mut Builder) {
        out.unwind(Ehabi::Personality(personality));
        out.unwind(Ehabi::HandlerData);
    }

    fn type_reference(&self, ty: SymbolId) -> Reference {
        Reference { modifier: TARGET2, ..Reference::to(ty) }
    }

    fn end(&self, out: &mut Builder) {
        out.unwind(Ehabi::FnEnd);
    }
}

/// Those of a prologue that would make this frame. `None` if some register is not on the stack.
fn directives(row: &FrameRow) -> Option<Vec<Ehabi>> {
    let slot = |&(reg, place)| if let Whereabouts::Saved(offset) = place { Some((-offset, reg)) } else { None };
    let mut slots: Vec<_> = row.moved.iter().map(slot).collect::<Option<_>>()?;
    slots.sort_unstable();
    let (mut directives, mut depth) = (Vec::new(), 0);
    let pad = |bytes: i64| (bytes != 0).then_some(Ehabi::Pad(bytes as i32));
    // One push stores lower registers at lower addresses.
    for run in slots.chunk_by(|above, below| below.0 == above.0 + 4 && below.1 < above.1) {
        directives.extend(pad(run[0].0 - 4 - depth));
        directives.push(Ehabi::Save(run.iter().map(|slot| slot.1).collect::<RegSet>()));
        depth = run[run.len() - 1].0;
    }
    match row.cfa {
        (SP, size) => directives.extend(pad(size - depth)),
        (frame, below) => directives.push(Ehabi::SetFp { frame, base: SP, offset: (depth - below) as i32 }),
    }
    Some(directives)
}
