//! A node and its nearest operands in one word, so that one comparison rules out most patterns.

use super::{Cond, Detail, Op, Type};

const CONSTANT: u8 = 0x80;
const COMPARISON: u8 = 0x90;
const LOAD: u8 = 0xa0;
const STORE: u8 = 0xb0;
/// The constants that a [`Mark`] tells from the others, one bit for each.
const NOTABLE: [i64; 3] = [0, 1, -1];

/// A node in one byte: its operation and, for a comparison, a constant or an access, a little of its detail.
#[derive(Clone, Copy)]
pub(super) struct Mark(u8);

impl Mark {
    #[inline(always)]
    pub(super) fn of(op: Op, ty: Type, detail: Detail) -> Self {
        Self(match (op, detail) {
            (Op::Constant, Detail::Int(value)) => {
                let is = |bit: usize| u8::from((value ^ NOTABLE[bit]) as u64 & ty.mask() == 0) << bit;
                CONSTANT | is(0) | is(1) | is(2)
            }
            (Op::SetCc, Detail::Int(cond)) => COMPARISON | cond as u8,
            (Op::Load, Detail::Memory(memory)) => {
                LOAD | size_and_sign(memory.bits(), memory.sign_extends && memory.bits() < ty.bits())
            }
            (Op::Store, Detail::Memory(memory)) => STORE | size_and_sign(memory.bits(), false),
            _ => op as u8,
        })
    }
}

/// Whether a mark is that of neither a leaf nor a load.
#[inline(always)]
fn is_computed(mark: u8) -> bool {
    mark > Op::CopyFromReg as u8 && mark & 0xf0 != CONSTANT && mark & 0xf0 != LOAD
}

/// Four bits that tell the usual accesses apart.
#[inline(always)]
fn size_and_sign(bits: u32, is_signed: bool) -> u8 {
    bits.trailing_zeros() as u8 & 7 | u8::from(is_signed) << 3
}

/// The marks of the nodes at [`Sketch::PATHS`], then the root's width, then whether its two operands are one node.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sketch(u64);

impl Sketch {
    /// The operands that lead from the root to each node in a sketch.
    pub(crate) const PATHS: [&[u8]; 6] = [&[], &[0], &[1], &[0, 0], &[0, 1], &[1, 0]];
    const WIDTH: usize = 6;
    const TWINS: usize = 7;
    pub(crate) const CLASSES: usize = 4;

    /// One bit for each of the root's first two operands that is computed. Few are, though most patterns want one to be.
    #[inline(always)]
    pub(crate) fn class(self) -> usize {
        usize::from(is_computed((self.0 >> 8) as u8)) | usize::from(is_computed((self.0 >> 16) as u8)) << 1
    }

    #[inline]
    pub(super) fn new([a, b, c, d, e, f]: [Mark; 6], ty: Type, has_twins: bool) -> Self {
        Self(u64::from_le_bytes([a.0, b.0, c.0, d.0, e.0, f.0, ty.bits() as u8, has_twins.into()]))
    }
}

/// What a pattern asks of a sketch. A node that passes may still not match.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stencil {
    wanted: u64,
    mask: u64,
}

impl Stencil {
    #[inline]
    pub(crate) fn admits(self, sketch: Sketch) -> bool {
        sketch.0 & self.mask == self.wanted
    }

    /// Whether it may admit a sketch of this [class](Sketch::class).
    pub(crate) fn admits_class(self, class: usize) -> bool {
        let has_wish = |place: usize| usize::from(self.mask >> (8 * place) & 0xf0 != 0);
        (Sketch(self.wanted).class() ^ class) & (has_wish(1) | has_wish(2) << 1) == 0
    }

    /// `place` is a position in [`Sketch::PATHS`].
    pub(crate) fn want_op(&mut self, place: usize, op: Op, cond: Option<Cond>) {
        match (op, cond) {
            (Op::Constant, _) => self.want(place, CONSTANT, 0xf0),
            (Op::SetCc, None) => self.want(place, COMPARISON, 0xf0),
            (Op::SetCc, Some(cond)) => self.want(place, COMPARISON | cond as u8, 0xff),
            (Op::Load, _) => self.want(place, LOAD, 0xf0),
            (Op::Store, _) => self.want(place, STORE, 0xf0),
            _ => self.want(place, op as u8, 0xff),
        }
    }

    /// Adds to [`Self::want_op`], for a load or a store.
    pub(crate) fn want_access(&mut self, place: usize, bits: u32, is_signed: bool) {
        self.want(place, size_and_sign(bits, is_signed), 0xf);
    }

    pub(crate) fn want_constant(&mut self, place: usize, value: i64) {
        let bit = NOTABLE.iter().position(|&notable| notable == value).map_or(0, |bit| 1 << bit);
        self.want(place, CONSTANT | bit, 0xf0 | bit);
    }

    pub(crate) fn want_type(&mut self, ty: Type) {
        self.want(Sketch::WIDTH, ty.bits() as u8, 0xff);
    }

    pub(crate) fn want_twins(&mut self) {
        self.want(Sketch::TWINS, 1, 1);
    }

    fn want(&mut self, byte: usize, wanted: u8, mask: u8) {
        self.wanted |= u64::from(wanted) << (8 * byte);
        self.mask |= u64::from(mask) << (8 * byte);
    }
}
