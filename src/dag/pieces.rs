//! Cuts a scalar into the pieces that registers hold, and puts it together again.

use smallvec::SmallVec;

use super::{Dag, Extension, Known, NodeId, Type};

/// The pieces of a scalar, the lowest first.
pub(crate) type Pieces = SmallVec<[NodeId; 2]>;

impl Dag {
    /// A scalar as `count` pieces of type `piece`. Either may be a float, and then stands for its bits.
    #[inline]
    pub(crate) fn split(&mut self, node: NodeId, extension: Extension, piece: Type, count: u32) -> Pieces {
        if self[node].ty == piece && count == 1 {
            return Pieces::from_buf_and_len([node; 2], 1);
        }
        self.cut(node, extension, piece, count)
    }

    fn cut(&mut self, node: NodeId, extension: Extension, piece: Type, count: u32) -> Pieces {
        let bits = self.bits_of(node);
        let whole = self.resize(extension, Type::int(count * piece.bits()), bits);
        let take = |index| {
            let bits = self.piece(piece.as_int(), whole, index);
            self.bitcast(piece, bits)
        };
        (0..count).map(take).collect()
    }

    /// The reverse of [`Self::split`], for pieces that are known to be extended.
    #[inline]
    pub(crate) fn join(&mut self, pieces: &[NodeId], extension: Extension, ty: Type) -> NodeId {
        if self[pieces[0]].ty == ty { pieces[0] } else { self.assemble(pieces, extension, ty) }
    }

    fn assemble(&mut self, pieces: &[NodeId], extension: Extension, ty: Type) -> NodeId {
        let (last, piece) = (pieces[pieces.len() - 1], self[pieces[0]].ty);
        let used = ty.bits() - (pieces.len() as u32 - 1) * piece.bits();
        self.assume(last, Known::extended(piece.bits(), extension, used));
        let pieces: Pieces = pieces.iter().map(|&it| self.bits_of(it)).collect();
        let whole = self.concatenate(&pieces);
        let bits = self.resize(Extension::Any, ty.as_int(), whole);
        self.bitcast(ty, bits)
    }
}
