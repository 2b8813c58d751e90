//! `memcpy`, `memmove` and `memset`: a few loads and stores where that is cheaper than a call.

use super::Builder;
use crate::dag::{Extension, Memory, NodeId, Op, Type};
use crate::hooks::{CopyBatch, Transfer};
use crate::ir::{Argument, Intrinsic};
use crate::mir::Goal;
use crate::support::bits::common_alignment;
use crate::support::diagnostic::Result;

/// The longest transfer that must not become a call.
const LONGEST_INLINE: u64 = 1 << 16;

/// Where a register holds this, copies go through it.
const QUAD: Type = Type::Float(128);

/// One end of a transfer.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub(super) address: NodeId,
    pub(super) align: u64,
}

impl Builder<'_, '_> {
    pub(super) fn transfer(&mut self, intrinsic: Intrinsic, arguments: &[Argument]) -> Result<()> {
        let mut end = |position: usize| {
            let Argument { value, attributes } = arguments[position];
            self.value(value).map(|address| End { address, align: attributes.align().unwrap_or(1) })
        };
        let (to, from) = (end(0)?, end(1)?);
        let length = self.value(arguments[2].value)?;
        self.move_bytes(intrinsic, to, from, length, arguments[3].value.unsigned() != Some(0))
    }

    /// For a `memset`, the address of `from` is the byte.
    pub(super) fn move_bytes(
        &mut self,
        kind: Intrinsic,
        to: End,
        from: End,
        length: NodeId,
        volatile: bool,
    ) -> Result<()> {
        let is_fill = matches!(kind, Intrinsic::Memset | Intrinsic::MemsetInline);
        let is_forced = matches!(kind, Intrinsic::MemcpyInline | Intrinsic::MemsetInline);
        let alignment = |end: End| end.align.max(1 << self.dag[end.address].known.trailing_zeros().min(16));
        let align = if is_fill { alignment(to) } else { alignment(to).min(alignment(from)) };
        let CopyBatch { longest, moves_whole } = self.context.target.copy_batch();
        let is_batched = align >= self.word.bytes().into() && moves_whole;
        let most = match self.context.goal {
            _ if is_forced => usize::MAX,
            Goal::Speed | Goal::Size if kind == Intrinsic::Memcpy && is_batched => 16,
            Goal::Speed => 8 << usize::from(is_fill),
            _ => 4 << usize::from(is_fill),
        };
        let bytes = self.dag.unsigned_value(length).filter(|&bytes| bytes <= LONGEST_INLINE);
        let widest = if !is_fill && self.context.legality.is_legal(QUAD) { QUAD } else { self.word };
        let Some(accesses) = bytes.and_then(|bytes| self.accesses(bytes as u32, align, widest, most, volatile)) else {
            if is_forced {
                return Err(self.unsupported("an inline transfer whose length is not a constant up to 64 KiB"));
            }
            let (name, source) = match kind {
                Intrinsic::Memcpy => ("memcpy", from.address),
                Intrinsic::Memmove => ("memmove", from.address),
                _ => ("memset", self.dag.resize(Extension::Zero, self.word, from.address)),
            };
            let length = self.dag.resize(Extension::Zero, self.word, length);
            let clears = is_fill && self.dag.signed_value(source) == Some(0);
            let Transfer { name, positions, .. } = self.context.target.library().transfer(name, align, clears);
            let arguments: Vec<_> = positions.iter().map(|&at| [to.address, source, length][at]).collect();
            self.call_library(name, &arguments, self.word);
            return Ok(());
        };

        let filler = is_fill.then(|| {
            let byte = self.dag.resize(Extension::Zero, self.word, from.address);
            self.dag.with_constant(Op::Mul, byte, (u64::MAX / 255) as i64)
        });
        // A batch has accesses of one size, and the last of a size is not left much shorter than the others.
        let is_whole = kind == Intrinsic::Memmove;
        let runs = accesses.chunk_by(|first, next| is_whole || first.1.bytes == next.1.bytes);
        let batches = |length: usize| if is_whole { 1 } else { length.div_ceil(longest) };
        for batch in runs.flat_map(|run| run.chunks(run.len().div_ceil(batches(run.len())))) {
            let fetch = |&(offset, memory): &(u32, Memory)| {
                filler.unwrap_or_else(|| {
                    let address = self.dag.offset(from.address, offset);
                    let ty = if memory.bits() == widest.bits() { widest } else { Type::int(memory.bits()) };
                    self.dag.load(self.context.legality.registers_for(ty).0, address, memory)
                })
            };
            let values: Vec<_> = batch.iter().map(fetch).collect();
            for (&(offset, memory), value) in batch.iter().zip(values) {
                let address = self.dag.offset(to.address, offset);
                self.dag.store(value, address, memory);
            }
        }
        Ok(())
    }

    /// The widest accesses that cover `bytes`, with their offsets, unless there are more than `most`.
    fn accesses(
        &self,
        bytes: u32,
        align: u64,
        widest: Type,
        most: usize,
        volatile: bool,
    ) -> Option<Vec<(u32, Memory)>> {
        let (mut accesses, mut offset) = (Vec::new(), 0);
        while offset < bytes && accesses.len() <= most {
            let align = common_alignment(align, offset.into());
            let aligned = if self.context.legality.allows_misaligned { u32::MAX } else { align.min(16) as u32 };
            let size = (1 << (bytes - offset).ilog2()).min(widest.bytes()).min(aligned);
            accesses.push((offset, Memory::new(size, align).volatile_if(volatile)));
            offset += size;
        }
        (accesses.len() <= most).then_some(accesses)
    }
}
