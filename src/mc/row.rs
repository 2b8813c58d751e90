//! One instruction, stated once for the printer, the parser, the encoder and the decoder.
//!
//! **Syntax** is the instruction's text, with `{name}` for each operand. The operands are numbered as they first
//! appear, except that the base of `{offset}({base})` comes before its offset. A name that appears twice is one operand.
//!
//! **Encoding** lists the bits from high to low, as an ISA manual does: literal bits (`?` is written as 0 and
//! ignored when read, and `0*40` is forty zeros), an operand's name for all of its field, or `name[12|10:5]` for parts
//! of it. The bytes go out lowest first. A row that is never encoded has none.
//!
//! A row's text is taken apart when it is first used, so start-up does not grow with the tables.

use std::ops::Range;
use std::sync::OnceLock;

use super::operand::registers_of;
use super::{Access, Effects, Features, Flaw, Footprint, OperandClass, OperandKind, Work};
use crate::support::bits::low_mask;
use crate::support::diagnostic::suggestion;
use crate::syntax::{self, Declaration};

pub(crate) struct Row {
    /// The name of its `Opcode` constant.
    pub(crate) name: &'static str,
    pub(crate) syntax: &'static str,
    encoding: &'static str,
    pub(crate) needs: Features,
    pub(crate) effects: Effects,
    /// Where its meaning is written, and which row of that declaration's `for` it is.
    pub(crate) declaration: Option<(&'static Declaration, u16)>,
    /// The operands that its meaning reads, and those that it writes.
    accesses: [u16; 2],
    work: Work,
    /// The lists in which the names of its operands are looked up.
    kinds: &'static [&'static [OperandKind]],
    shape: OnceLock<Box<Shape>>,
}

#[derive(Default)]
pub(super) struct Shape {
    pub(super) operands: Vec<&'static OperandKind>,
    pub(super) syntax: Vec<Element>,
    /// The literal bits, and which bits those are.
    pub(super) fixed: u128,
    pub(super) mask: u128,
    /// For each operand.
    pub(super) slices: Vec<Vec<Slice>>,
    pub(super) size: usize,
    pub(super) takes_literal: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Element {
    Text(&'static str),
    /// The space after the mnemonic.
    Gap,
    Operand(usize),
}

/// A run of bits of an operand's field, and its place in the instruction.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slice {
    pub(super) in_field: u32,
    pub(super) in_word: u32,
    /// As many low bits as it has.
    pub(super) mask: u64,
}

impl Row {
    pub(crate) const fn new(
        name: &'static str,
        syntax: &'static str,
        encoding: &'static str,
        needs: Features,
        effects: Effects,
        kinds: &'static [&'static [OperandKind]],
    ) -> Self {
        let (declaration, accesses, work) = (None, [0; 2], Work::Simple);
        Self { name, syntax, encoding, needs, effects, declaration, accesses, work, kinds, shape: OnceLock::new() }
    }

    /// Gives it a meaning, and what follows from that. `operands` are the names in its syntax.
    pub(crate) const fn meaning(
        mut self,
        declaration: &'static Declaration,
        repeat: u16,
        Footprint { mut effects, reads, writes, work }: Footprint,
        operands: &[&str],
    ) -> Self {
        // Two inputs can change places only if they take the same registers.
        if effects.contains(Effects::COMMUTES) {
            let first = registers_of(operands[reads.trailing_zeros() as usize], self.kinds);
            let second = registers_of(operands[(reads & (reads - 1)).trailing_zeros() as usize], self.kinds);
            if first.is_empty() || first.0 != second.0 {
                effects = effects.difference(Effects::COMMUTES);
            }
        }
        (self.effects, self.declaration, self.accesses) = (effects, Some((declaration, repeat)), [reads, writes]);
        self.work = work;
        self
    }

    pub(crate) fn work(&self) -> Work {
        self.work
    }

    #[inline]
    pub(crate) fn operands(&self) -> &[&'static OperandKind] {
        &self.shape().operands
    }

    /// The text before its first space or operand.
    pub(crate) fn mnemonic(&self) -> &'static str {
        self.syntax.split([' ', '{']).next().unwrap_or_default()
    }

    /// Its length in bytes as it stands, uncompressed; 0 without an encoding.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.shape().size
    }

    pub(super) fn is_decoded(&self) -> bool {
        self.size() > 0 && !self.operands().iter().any(|kind| kind.only_symbolic)
    }

    #[inline]
    pub(super) fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| match self.read() {
            Ok(shape) => shape,
            Err(Flaw::Syntax(why) | Flaw::Encoding(why)) => panic!("the row {} is ill-formed: {why}", self.name),
        })
    }

    pub(super) fn read(&self) -> Result<Box<Shape>, Flaw> {
        let mut shape = Box::default();
        self.read_syntax(&mut shape).map_err(Flaw::Syntax)?;
        self.read_encoding(&mut shape).map_err(Flaw::Encoding)?;
        Ok(shape)
    }

    fn read_syntax(&self, shape: &mut Shape) -> Result<(), String> {
        let names = syntax::operand_names(self.syntax);
        let mut in_mnemonic = true;
        for (index, part) in self.syntax.split(['{', '}']).enumerate() {
            let text = |text: &'static str| (!text.is_empty()).then_some(Element::Text(text));
            if index % 2 == 1 {
                shape.syntax.extend(names.iter().position(|&name| name == part).map(Element::Operand));
            } else if in_mnemonic && let Some((mnemonic, rest)) = part.split_once(' ') {
                shape.syntax.extend([text(mnemonic), Some(Element::Gap), text(rest)].into_iter().flatten());
                in_mnemonic = false;
            } else {
                shape.syntax.extend(text(part));
            }
        }
        let kinds = || self.kinds.iter().copied().flatten();
        for (position, &name) in names.iter().enumerate() {
            let unknown = || format!("unknown operand `{name}`{}", suggestion(name, kinds().map(|kind| kind.name)));
            shape.operands.push(self.accessed(kinds().find(|kind| kind.name == name).ok_or_else(unknown)?, position));
        }
        Ok(())
    }

    /// `kind`, with the access that the meaning has to it.
    fn accessed(&self, kind: &'static OperandKind, position: usize) -> &'static OperandKind {
        let access = match self.accesses.map(|operands| operands.unbounded_shr(position as u32) & 1 != 0) {
            [false, false] => return kind,
            [true, false] => Access::Read,
            [false, true] => Access::Write,
            [true, true] => Access::ReadWrite,
        };
        match kind.class {
            OperandClass::Reg(usual, view) if usual != access => {
                Box::leak(Box::new(OperandKind { class: OperandClass::Reg(access, view), ..*kind }))
            }
            _ => kind,
        }
    }

    fn read_encoding(&self, shape: &mut Shape) -> Result<(), String> {
        const TOO_LONG: &str = "the encoding has more than 128 bits";
        shape.slices.resize(shape.operands.len(), Vec::new());
        shape.takes_literal = shape.operands.iter().any(|kind| kind.literal_field().is_some());
        let mut position = 0;
        for token in self.encoding.split_ascii_whitespace().rev() {
            if token.starts_with(|first: char| first.is_ascii_digit() || first == '?') {
                let (bits, count) = token.split_once('*').unwrap_or((token, "1"));
                let count = count.parse().ok().filter(|_| bits.bytes().all(|bit| matches!(bit, b'0' | b'1' | b'?')));
                let count = count.ok_or_else(|| format!("`{token}` is not bits, such as `0110` or `0*40`"))?;
                for bit in std::iter::repeat_n(bits, count).flat_map(|bits| bits.bytes().rev()) {
                    shape.fixed |= u128::from(bit == b'1').checked_shl(position).ok_or(TOO_LONG)?;
                    shape.mask |= u128::from(bit != b'?') << position;
                    position += 1;
                }
                continue;
            }
            let (name, ranges) = token.trim_end_matches(']').split_once('[').unwrap_or((token, ""));
            let operand = shape.operands.iter().position(|kind| kind.name == name);
            let operand = operand.ok_or_else(|| format!("unknown operand `{name}`, which the syntax lacks"))?;
            for range in ranges.rsplit('|') {
                let bits = if range.is_empty() { shape.operands[operand].stored_bits() } else { bit_range(range)? };
                let width = bits.end - bits.start;
                if position % 64 + width > 64 {
                    return Err(format!("`{name}` lies across two 64-bit words; write it in two parts"));
                }
                shape.slices[operand].push(Slice { in_field: bits.start, in_word: position, mask: low_mask(width) });
                position += width;
            }
        }
        shape.size = position as usize / 8;
        match position {
            129.. => Err(TOO_LONG.into()),
            _ if position % 16 != 0 => {
                Err(format!("the encoding has {position} bits, which is no length of an instruction"))
            }
            _ => Ok(()),
        }
    }
}

fn bit_range(text: &str) -> Result<Range<u32>, String> {
    let (high, low) = text.split_once(':').unwrap_or((text, text));
    match (low.parse(), high.parse::<u32>()) {
        (Ok(low), Ok(high @ ..64)) if low <= high => Ok(low..high + 1),
        _ => Err(format!("`{text}` is no range of bits, such as `11:5`")),
    }
}
