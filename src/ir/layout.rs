//! Sizes and alignments of scalars and vectors, as a `target datalayout` string gives them.

/// In bytes: what the ABI demands, and what a global gets if it states nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Alignment {
    pub(super) abi: u64,
    pub(super) preferred: u64,
}

impl Alignment {
    pub(super) const fn both(bytes: u64) -> Self {
        Self { abi: bytes, preferred: bytes }
    }
}

/// Widths in bits, ascending, each with its alignment.
type Alignments = Vec<(u32, Alignment)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DataLayout {
    pub(crate) pointer_bits: u32,
    pub(super) pointer_align: Alignment,
    pub(super) struct_align: Alignment,
    integers: Alignments,
    floats: Alignments,
    vectors: Alignments,
}

impl DataLayout {
    /// The error says which part of `text` is wrong.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut layout = Self {
            pointer_bits: 64,
            pointer_align: Alignment::both(8),
            struct_align: Alignment { abi: 1, preferred: 8 },
            integers: vec![
                (8, Alignment::both(1)),
                (16, Alignment::both(2)),
                (32, Alignment::both(4)),
                (64, Alignment { abi: 4, preferred: 8 }),
            ],
            floats: Vec::new(),
            vectors: Vec::new(),
        };
        for part in text.split('-').filter(|part| !part.is_empty()) {
            if part == "E" {
                return Err("big-endian data layouts are not supported".into());
            }
            layout.apply(part).ok_or_else(|| format!("cannot use `{part}` in a data layout"))?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (kind, numbers) = part.split_at_checked(1)?;
        let mut numbers =
            numbers.split(':').map(|number| if number.is_empty() { Some(0) } else { number.parse().ok() });
        let table = match kind {
            "i" => &mut self.integers,
            "f" => &mut self.floats,
            "v" => &mut self.vectors,
            "a" => {
                self.struct_align = alignment(numbers.skip(1))?;
                return Some(());
            }
            "p" => {
                if numbers.next()? == Some(0) {
                    self.pointer_bits = numbers.next()?.filter(|bits| matches!(bits, 16 | 32 | 64))?;
                    self.pointer_align = alignment(numbers)?;
                }
                return Some(());
            }
            // Mangling, native widths, the stack and address spaces do not move anything in memory.
            "e" | "m" | "n" | "s" | "S" | "F" | "A" | "P" | "G" => return Some(()),
            _ => return None,
        };
        let (bits, align) = (numbers.next()??, alignment(numbers)?);
        table.retain(|&(width, _)| width != bits);
        table.insert(table.partition_point(|&(width, _)| width < bits), (bits, align));
        Some(())
    }

    /// An unlisted width is aligned like the next wider one, or else the widest.
    pub(super) fn integer_align(&self, bits: u32) -> Alignment {
        let listed = self.integers.iter().find(|&&(width, _)| width >= bits).or(self.integers.last());
        listed.map_or(Alignment::both(1), |&(_, align)| align)
    }

    pub(super) fn float_align(&self, bits: u32) -> Alignment {
        listed_or_natural(&self.floats, bits)
    }

    pub(super) fn vector_align(&self, bits: u32) -> Alignment {
        listed_or_natural(&self.vectors, bits)
    }
}

/// From the ABI's alignment in bits, and perhaps the preferred one.
fn alignment(mut numbers: impl Iterator<Item = Option<u32>>) -> Option<Alignment> {
    let bytes = |bits: u32| (bits == 0 || bits.is_power_of_two()).then_some(u64::from(bits / 8).max(1));
    let abi = bytes(numbers.next()??)?;
    let preferred = numbers.next().map_or(Some(abi), |bits| bytes(bits?))?;
    Some(Alignment { abi, preferred: preferred.max(abi) })
}

fn listed_or_natural(table: &Alignments, bits: u32) -> Alignment {
    let listed = table.iter().find(|&&(width, _)| width == bits);
    listed.map_or(Alignment::both(bits.div_ceil(8).next_power_of_two().into()), |&(_, align)| align)
}
