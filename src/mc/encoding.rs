//! From a row's operands to its bits, and back.

use smallvec::SmallVec;

use super::row::Slice;
use super::{Features, Operand, Row};

/// Up to 16 bytes of code. An object keeps one for each branch, so it is not padded to the alignment of `bits`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(Rust, packed(8))]
pub(crate) struct Encoded {
    /// The first byte is the lowest.
    pub(crate) bits: u128,
    pub(crate) size: usize,
}

impl Encoded {
    /// The first 16 of `bytes`, or all of them.
    pub(super) fn read(bytes: &[u8]) -> Self {
        let size = bytes.len().min(16);
        let mut padded = [0; 16];
        padded[..size].copy_from_slice(&bytes[..size]);
        Self { bits: u128::from_le_bytes(padded), size }
    }

    #[inline]
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        // A copy of fixed length needs no call.
        let end = out.len() + self.size;
        out.extend_from_slice(&{ self.bits }.to_le_bytes());
        out.truncate(end);
    }

    pub(super) fn then(self, next: Self) -> Self {
        Self { bits: self.bits | next.bits << (8 * self.size), size: self.size + next.size }
    }
}

/// Why some bits are not an instruction of the row that they match.
#[derive(Clone, Copy, Debug)]
pub(super) enum Undecodable {
    Operand { index: usize, field: u64 },
    MissingLiteral,
}

/// Adds a field to the two halves of an instruction. Shifts of 64 bits are far quicker than those of 128.
#[inline(always)]
fn scatter_into(halves: &mut [u64; 2], field: u64, slices: &[Slice]) {
    for slice in slices {
        halves[slice.in_word as usize / 64 % 2] |= (field >> slice.in_field & slice.mask) << (slice.in_word % 64);
    }
}

fn whole([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

#[inline]
fn scatter(field: u64, slices: &[Slice]) -> u128 {
    let mut halves = [0; 2];
    scatter_into(&mut halves, field, slices);
    whole(halves)
}

fn gather(bits: u128, slices: &[Slice]) -> u64 {
    slices.iter().fold(0, |field, slice| field | ((bits >> slice.in_word) as u64 & slice.mask) << slice.in_field)
}

impl Row {
    /// Fails with the position of an operand that the row does not take, or that needs a second literal.
    #[inline(always)]
    pub(crate) fn encode(&self, operands: &[Operand], features: Features) -> Result<Encoded, usize> {
        let shape = self.shape();
        assert!(operands.len() == shape.operands.len(), "{} is given {operands:?}", self.name);
        let (mut halves, mut literal) = ([0; 2], None);
        for (index, ((kind, slices), &operand)) in shape.operands.iter().zip(&shape.slices).zip(operands).enumerate() {
            let field = kind.encode(operand, features).ok_or(index)?;
            scatter_into(&mut halves, field, slices);
            if shape.takes_literal && kind.is_literal(field) {
                let wanted = (field >> 32, matches!(operand, Operand::Ref(_)).then_some(operand));
                if *literal.get_or_insert(wanted) != wanted {
                    return Err(index);
                }
            }
        }
        let encoded = Encoded { bits: shape.fixed | whole(halves), size: shape.size };
        Ok(literal.map_or(encoded, |(value, _)| encoded.then(Encoded { bits: value.into(), size: 4 })))
    }

    /// The operands in `code`, which matches the row's fixed bits, and the bytes that the instruction takes.
    pub(super) fn decode(
        &self,
        code: Encoded,
        features: Features,
    ) -> Result<(SmallVec<[Operand; 4]>, usize), Undecodable> {
        let shape = self.shape();
        let mut size = shape.size;
        let mut operands = SmallVec::new();
        for (index, (kind, slices)) in shape.operands.iter().zip(&shape.slices).enumerate() {
            let mut field = gather(code.bits, slices);
            if shape.takes_literal && kind.is_literal(field) {
                size = shape.size + 4;
                if code.size < size {
                    return Err(Undecodable::MissingLiteral);
                }
                field |= ((code.bits >> (8 * shape.size)) as u64) << 32;
            }
            operands.push(kind.decode(field, features).ok_or(Undecodable::Operand { index, field })?);
        }
        Ok((operands, size))
    }

    /// The bits that give the symbolic operand at `index` the number `value`, if that fits.
    pub(super) fn patch(&self, index: usize, value: i64, features: Features) -> Option<u128> {
        let shape = self.shape();
        if shape.operands[index].literal_field().is_some() {
            let fits = i32::try_from(value).is_ok() || u32::try_from(value).is_ok();
            return fits.then_some(u128::from(value as u32) << (8 * shape.size));
        }
        Some(scatter(shape.operands[index].encode(Operand::Imm(value), features)?, &shape.slices[index]))
    }

    /// The number that the operand at `index` has in the instruction `bits`.
    pub(super) fn number(&self, bits: u128, index: usize, features: Features) -> Option<i64> {
        let operand = self.operands()[index].decode(gather(bits, &self.shape().slices[index]), features)?;
        if let Operand::Imm(number) = operand { Some(number) } else { None }
    }

    /// The bits that depend on the symbolic operand at `index`.
    pub(super) fn patched_bits(&self, index: usize) -> u128 {
        let shape = self.shape();
        match shape.operands[index].literal_field() {
            Some(_) => u128::from(u32::MAX) << (8 * shape.size),
            None => scatter(u64::MAX, &shape.slices[index]),
        }
    }

    /// `bits`, with the operand at `index` in the trailing literal if it can be there.
    #[cfg(test)]
    pub(super) fn with_literal(&self, bits: u128, index: usize) -> u128 {
        let (kind, slices) = (self.operands()[index], &self.shape().slices[index]);
        let Some(field) = kind.literal_field() else { return bits };
        bits & !scatter(crate::support::bits::low_mask(kind.stored_bits().end), slices) | scatter(field, slices)
    }

    /// As [`Self::encode`], except that a number for an operand that is only ever symbolic goes through its fixup.
    #[cfg(all(test, feature = "oracles"))]
    pub(crate) fn encode_numbers(&self, operands: &[Operand], features: Features) -> Option<Encoded> {
        let fixed = self.operands().iter().zip(operands).map(|(kind, &operand)| match operand {
            Operand::Imm(number) if kind.only_symbolic => Operand::Imm((kind.fixups[0].value)(number, 0)),
            _ => operand,
        });
        self.encode(&Vec::from_iter(fixed), features).ok()
    }

    /// Where the relocation of the operand at `index` points, in bytes from the instruction.
    pub(super) fn relocation_offset(&self, index: usize) -> usize {
        self.operands()[index].literal_field().map_or(0, |_| self.size())
    }
}
