//! The loads and stores at a constant offset, and which rows differ only in how they reach it.

use super::op::*;
use crate::mc::Opcode;

pub(crate) struct Access {
    /// The bytes that it moves in all.
    pub(crate) size: i64,
    /// The row whose offset is a multiple of a register's size.
    pub(crate) scaled: Opcode,
    pub(crate) unscaled: Option<Opcode>,
    /// The rows that add to their base, before the access and after it.
    pub(crate) pre_index: Opcode,
    pub(crate) post_index: Opcode,
    /// What does the work of two.
    pub(crate) paired: Option<Opcode>,
}

const fn pair(size: i64, scaled: Opcode, pre_index: Opcode, post_index: Opcode) -> Access {
    Access { size, scaled, unscaled: None, pre_index, post_index, paired: None }
}

const fn single(size: i64, scaled: Opcode, unscaled: Opcode, pre_index: Opcode, post_index: Opcode) -> Access {
    Access { unscaled: Some(unscaled), ..pair(size, scaled, pre_index, post_index) }
}

pub(super) static ACCESSES: [Access; 34] = [
    single(1, STRB, STRB_UNSCALED, STRB_PRE, STRB_POST),
    single(1, LDRB, LDRB_UNSCALED, LDRB_PRE, LDRB_POST),
    single(1, LDRSBX, LDRSBX_UNSCALED, LDRSBX_PRE, LDRSBX_POST),
    single(1, LDRSBW, LDRSBW_UNSCALED, LDRSBW_PRE, LDRSBW_POST),
    single(2, STRH, STRH_UNSCALED, STRH_PRE, STRH_POST),
    single(2, LDRH, LDRH_UNSCALED, LDRH_PRE, LDRH_POST),
    single(2, LDRSHX, LDRSHX_UNSCALED, LDRSHX_PRE, LDRSHX_POST),
    single(2, LDRSHW, LDRSHW_UNSCALED, LDRSHW_PRE, LDRSHW_POST),
    single(4, STRW, STRW_UNSCALED, STRW_PRE, STRW_POST).paired_as(STPW),
    single(4, LDRW, LDRW_UNSCALED, LDRW_PRE, LDRW_POST).paired_as(LDPW),
    single(4, LDRSW, LDRSW_UNSCALED, LDRSW_PRE, LDRSW_POST).paired_as(LDPSW),
    single(8, STRX, STRX_UNSCALED, STRX_PRE, STRX_POST).paired_as(STPX),
    single(8, LDRX, LDRX_UNSCALED, LDRX_PRE, LDRX_POST).paired_as(LDPX),
    single(1, STRFB, STRFB_UNSCALED, STRFB_PRE, STRFB_POST),
    single(1, LDRFB, LDRFB_UNSCALED, LDRFB_PRE, LDRFB_POST),
    single(2, STRFH, STRFH_UNSCALED, STRFH_PRE, STRFH_POST),
    single(2, LDRFH, LDRFH_UNSCALED, LDRFH_PRE, LDRFH_POST),
    single(4, STRS, STRS_UNSCALED, STRS_PRE, STRS_POST).paired_as(STPS),
    single(4, LDRS, LDRS_UNSCALED, LDRS_PRE, LDRS_POST).paired_as(LDPS),
    single(8, STRD, STRD_UNSCALED, STRD_PRE, STRD_POST).paired_as(STPD),
    single(8, LDRD, LDRD_UNSCALED, LDRD_PRE, LDRD_POST).paired_as(LDPD),
    single(16, STRQ, STRQ_UNSCALED, STRQ_PRE, STRQ_POST).paired_as(STPQ),
    single(16, LDRQ, LDRQ_UNSCALED, LDRQ_PRE, LDRQ_POST).paired_as(LDPQ),
    pair(8, STPW, STPW_PRE, STPW_POST),
    pair(8, LDPW, LDPW_PRE, LDPW_POST),
    pair(8, LDPSW, LDPSW_PRE, LDPSW_POST),
    pair(16, STPX, STPX_PRE, STPX_POST),
    pair(16, LDPX, LDPX_PRE, LDPX_POST),
    pair(8, STPS, STPS_PRE, STPS_POST),
    pair(8, LDPS, LDPS_PRE, LDPS_POST),
    pair(16, STPD, STPD_PRE, STPD_POST),
    pair(16, LDPD, LDPD_PRE, LDPD_POST),
    pair(32, STPQ, STPQ_PRE, STPQ_POST),
    pair(32, LDPQ, LDPQ_PRE, LDPQ_POST),
];

/// The access that each opcode is the scaled or the unscaled row of.
static BY_OPCODE: [u8; ROWS.len()] = {
    let (mut positions, mut next) = ([u8::MAX; ROWS.len()], 0);
    while next < ACCESSES.len() {
        positions[ACCESSES[next].scaled.0 as usize] = next as u8;
        if let Some(unscaled) = ACCESSES[next].unscaled {
            positions[unscaled.0 as usize] = next as u8;
        }
        next += 1;
    }
    positions
};

impl Access {
    const fn paired_as(self, pair: Opcode) -> Self {
        Self { paired: Some(pair), ..self }
    }

    /// That of a row that takes an offset and leaves its base alone.
    #[inline]
    pub(crate) fn of(opcode: Opcode) -> Option<&'static Self> {
        ACCESSES.get(usize::from(*BY_OPCODE.get(usize::from(opcode.0))?))
    }

    /// Like [`Self::of`], for the rows that add to their base too.
    pub(crate) fn in_any_mode(opcode: Opcode) -> Option<&'static Self> {
        Self::of(opcode).or_else(|| ACCESSES.iter().find(|it| it.pre_index == opcode || it.post_index == opcode))
    }
}
