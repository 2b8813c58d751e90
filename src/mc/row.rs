//! One instruction, stated once for the printer, the parser, the encoder and the decoder.
//!
//! **Syntax** is the instruction's text, with `{name}` for each operand. The operands are numbered as they first
//! appear, except that the base of `{offset}({base})` comes before its offset. A name that appears twice is one operand.
//!
//! **Encoding** lists the bits from high to low, as an ISA manual does: literal bits (`?` is written as 0 and
//! ignored when read), an operand's name for all of its field, or `name[12|10:5]` for parts of it. The bytes go out
//! lowest first. A row that is never encoded has none.
//!
//! A row's text is taken apart when it is first used, so start-up does not grow with the tables.

use std::ops::Range;
use std::sync::OnceLock;

use super::{Effects, Features, OperandKind};

pub(crate) struct Row {
    /// The name of its `Opcode` constant.
    pub(crate) name: &'static str,
    pub(crate) syntax: &'static str,
    encoding: &'static str,
    pub(crate) needs: Features,
    pub(crate) effects: Effects,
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
    pub(super) slices: Vec<Slice>,
    pub(super) size: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Element {
    Text(&'static str),
    Operand(usize),
}

/// A run of bits of an operand's field, and its place in the instruction.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub(super) operand: u8,
    pub(super) in_field: u8,
    pub(super) in_word: u8,
    pub(super) width: u8,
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
        Self { name, syntax, encoding, needs, effects, kinds, shape: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn operands(&self) -> &[&'static OperandKind] {
        &self.shape().operands
    }

    /// Its length in bytes as it stands, uncompressed; 0 without an encoding.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.shape().size
    }

    #[inline]
    pub(super) fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| {
            let mut shape = Box::default();
            self.read_syntax(&mut shape);
            self.read_encoding(&mut shape);
            shape
        })
    }

    fn read_syntax(&self, shape: &mut Shape) {
        // Text and names alternate, starting with text.
        let parts: Vec<_> = self.syntax.split(['{', '}']).collect();
        let mut names: Vec<&str> = Vec::new();
        for index in (1..parts.len()).step_by(2) {
            if !names.contains(&parts[index]) {
                let is_base = index > 1 && parts[index - 1] == "(";
                names.insert(names.len() - usize::from(is_base), parts[index]);
            }
        }
        for (index, &part) in parts.iter().enumerate().filter(|(_, part)| !part.is_empty()) {
            let operand = names.iter().position(|&name| name == part).filter(|_| index % 2 == 1);
            shape.syntax.push(operand.map_or(Element::Text(part), Element::Operand));
        }
        shape.operands.extend(names.iter().map(|&name| {
            let kind = self.kinds.iter().copied().flatten().find(|kind| kind.name == name);
            kind.unwrap_or_else(|| panic!("`{}` names the unknown operand kind `{name}`", self.syntax))
        }));
    }

    fn read_encoding(&self, shape: &mut Shape) {
        let mut position = 0;
        for token in self.encoding.split_ascii_whitespace().rev() {
            if token.starts_with(['0', '1', '?']) {
                for bit in token.bytes().rev() {
                    shape.fixed |= u128::from(bit == b'1') << position;
                    shape.mask |= u128::from(bit != b'?') << position;
                    position += 1;
                }
                continue;
            }
            let (name, ranges) = token.trim_end_matches(']').split_once('[').unwrap_or((token, ""));
            let operand = shape.operands.iter().position(|kind| kind.name == name);
            let operand = operand.unwrap_or_else(|| panic!("{} encodes `{name}`, which its syntax lacks", self.name));
            for range in ranges.rsplit('|') {
                let bits = if range.is_empty() { shape.operands[operand].stored_bits() } else { self.bit_range(range) };
                let width = bits.len() as u8;
                shape.slices.push(Slice {
                    operand: operand as u8,
                    in_field: bits.start as u8,
                    in_word: position,
                    width,
                });
                position += width;
            }
        }
        assert!(position % 16 == 0, "the encoding of {} has {position} bits", self.name);
        shape.size = usize::from(position / 8);
    }

    fn bit_range(&self, text: &str) -> Range<u32> {
        let (high, low) = text.split_once(':').unwrap_or((text, text));
        match (low.parse(), high.parse::<u32>()) {
            (Ok(low), Ok(high)) if low <= high => low..high + 1,
            _ => panic!("the encoding of {} has the bad range `{text}`", self.name),
        }
    }
}
