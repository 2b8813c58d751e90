//! Finds the row that some bytes encode.
//!
//! Rows are tried in the order of their table. An attempt only reads, so one that fails leaves nothing behind but
//! its reason, and that is kept only if no later one succeeds.

use super::encoding::Undecodable;
use super::{Encoded, Inst, Machine, Opcode, Row};

pub(crate) struct Decoder {
    machine: Machine,
    /// The byte of an instruction that the most rows fix.
    key: usize,
    /// For each value of that byte, the rows that allow it.
    rows: Vec<Vec<(Opcode, &'static Row)>>,
}

/// Why a row whose fixed bits match is still not the instruction.
#[derive(Clone, Copy)]
enum Miss {
    Truncated,
    Operands(Undecodable),
    Features,
}

impl Decoder {
    pub(crate) fn new(machine: Machine) -> Self {
        let all: Vec<_> = machine.table().rows().filter(|(_, row)| row.is_decoded()).collect();
        let byte = |bits: u128, index: usize| (bits >> (8 * index)) as u8;
        let shortest = all.iter().map(|(_, row)| row.size()).min().unwrap_or(0);
        let fixed_bits =
            |&index: &usize| all.iter().map(|(_, row)| byte(row.shape().mask, index).count_ones()).sum::<u32>();
        let key = (0..shortest).max_by_key(fixed_bits).unwrap_or(0);
        let mut rows = vec![Vec::new(); 256];
        for &(opcode, row) in &all {
            let (fixed, free) = (byte(row.shape().fixed, key), !byte(row.shape().mask, key));
            // Counts down through the subsets of the free bits.
            let fillings = std::iter::successors(Some(free), |bits| Some(bits.checked_sub(1)? & free));
            fillings.for_each(|bits| rows[usize::from(fixed | bits)].push((opcode, row)));
        }
        Self { machine, key, rows }
    }

    /// The instruction that `bytes` start with and its size, or why the nearest attempt failed.
    pub(crate) fn decode(&self, bytes: &[u8]) -> Result<(Inst, usize), String> {
        let features = self.machine.features;
        let code = Encoded::read(bytes);
        let present = u128::MAX.unbounded_shr(128 - 8 * code.size as u32);
        let rows =
            bytes.get(self.key).map(|&key| &self.rows[usize::from(key)]).ok_or("the instruction is cut short")?;
        let mut nearest: Option<(u32, &Row, Miss)> = None;
        for &(opcode, row) in rows {
            let shape = row.shape();
            if (code.bits ^ shape.fixed) & shape.mask & present != 0 {
                continue;
            }
            let miss = match (shape.size <= code.size).then(|| row.decode(code, features)) {
                None => Miss::Truncated,
                Some(Err(why)) => Miss::Operands(why),
                Some(Ok(_)) if !features.contains(row.needs) => Miss::Features,
                Some(Ok((operands, size))) => return Ok((Inst { opcode, operands }, size)),
            };
            // Of rows that match as many bits, one that was read whole is nearer than one that ran out of bytes.
            let closeness = 2 * (shape.mask & present).count_ones() + u32::from(!matches!(miss, Miss::Truncated));
            if nearest.is_none_or(|nearest| closeness > nearest.0) {
                nearest = Some((closeness, row, miss));
            }
        }

        let (_, row, miss) = nearest.ok_or("no instruction has this encoding")?;
        let name = row.mnemonic();
        Err(match miss {
            Miss::Truncated => format!("the instruction needs {} bytes, but only {} remain", row.size(), bytes.len()),
            Miss::Operands(Undecodable::MissingLiteral) => {
                format!("{name}: cannot read literal, {} of its 4 bytes remain", bytes.len() - row.size())
            }
            Miss::Operands(Undecodable::Operand { index, field }) => {
                format!("{name}: the field {field:#x} is not {}", row.operands()[index].describe_number(features))
            }
            Miss::Features => format!("{name} needs {}", (row.needs - features).spelled(self.machine.table().features)),
        })
    }
}
