//! The kinds of operand that the rows name.

use std::sync::LazyLock;

use super::elf::{BRANCH_FIXUPS, LITERAL_FIXUPS};
use super::fields::*;
use super::source::{Literal, Source, Takes};
use crate::mc::OperandKind;

const LOADED: Takes = Takes::SGPR.union(Takes::NULL);
const SGPR: Takes = LOADED.union(Takes::M0_OR_EXEC);
const INLINE: Takes = SGPR.union(Takes::STATUS).union(Takes::INTEGER).union(Takes::FLOAT);
const SCALAR: Takes = INLINE.union(Takes::LITERAL);
const ANY: Takes = SCALAR.union(Takes::VGPR);
const SIGNS: Takes = Takes::ABS.union(Takes::NEG);

/// A row adds a position to each name, as in `vgpr.d` and `float.0`: `d` and `c` are the result and the carry out.
#[rustfmt::skip]
static SOURCES: &[(&str, Source)] = &[
    ("vgpr",         Source { words: 1,  takes: Takes::VGPR }),
    ("vgpr64",       Source { words: 2,  takes: Takes::VGPR }),
    ("vgpr96",       Source { words: 3,  takes: Takes::VGPR }),
    ("vgpr128",      Source { words: 4,  takes: Takes::VGPR }),
    ("vgpr_float",   Source { words: 1,  takes: Takes::VGPR.union(SIGNS) }),
    ("int",          Source { words: 1,  takes: ANY }),
    ("int64",        Source { words: 2,  takes: ANY }),
    ("float",        Source { words: 1,  takes: ANY.union(SIGNS) }),
    ("negatable",    Source { words: 1,  takes: ANY.union(Takes::NEG) }),
    ("inline_int",   Source { words: 1,  takes: INLINE.union(Takes::VGPR) }),
    ("inline_float", Source { words: 1,  takes: INLINE.union(Takes::VGPR).union(SIGNS) }),
    ("half",         Source { words: 1,  takes: SGPR.union(Takes::INTEGER).union(Takes::VGPR).union(Takes::LOW_HALF) }),
    ("sgpr",         Source { words: 1,  takes: SGPR }),
    ("sgpr64",       Source { words: 2,  takes: SGPR }),
    ("scalar",       Source { words: 1,  takes: SCALAR }),
    ("scalar64",     Source { words: 2,  takes: SCALAR }),
    ("lane",         Source { words: 1,  takes: INLINE }),
    ("base",         Source { words: 2,  takes: Takes::SGPR }),
    ("buffer",       Source { words: 4,  takes: Takes::SGPR }),
    ("data32",       Source { words: 1,  takes: LOADED }),
    ("data64",       Source { words: 2,  takes: LOADED }),
    ("data128",      Source { words: 4,  takes: LOADED }),
    ("data256",      Source { words: 8,  takes: LOADED }),
    ("data512",      Source { words: 16, takes: LOADED }),
];

/// What a kind such as `float.0` takes, if it is a register or a constant.
pub(super) fn source(name: &str) -> Option<Source> {
    let (stem, _) = name.split_once('.')?;
    SOURCES.iter().find(|source| source.0 == stem).map(|source| source.1)
}

pub(super) static KINDS: LazyLock<&[OperandKind]> = LazyLock::new(|| {
    let mut kinds = vec![
        // A mnemonic's suffix may be left out. The first encoding that takes the operands is then used.
        OperandKind::choice("_e32", &[("_e32", 0), ("", 0)]),
        OperandKind::choice("_e64", &[("_e64", 0), ("", 0)]),
        OperandKind::choice("_dpp", &[("_dpp", 0), ("", 0)]),
        OperandKind::choice("_e64_dpp", &[("_e64_dpp", 0), ("", 0)]),
        OperandKind::choice("unprinted_e64", &[("", 0), ("_e64", 0)]),
        OperandKind::choice("unprinted_dpp", &[("", 0), ("_dpp", 0)]),
        OperandKind::choice("clamp", &[("", 0), (" clamp", 1)]),
        OperandKind::choice("omod", &[("", 0), (" mul:2", 1), (" mul:4", 2), (" div:2", 3)]),
        // Both spellings set the bit, as in llvm-mc.
        OperandKind::choice("bound_ctrl", &[("", 0), (" bound_ctrl:1", 1), (" bound_ctrl:0", 1)]),
        OperandKind::choice("fi", &[("", 0), (" fi:1", 1), (" fi:0", 0)]),
        OperandKind::choice("fi8", &[("", 1), (" fi:1", 2), (" fi:0", 1)]),
        OperandKind::choice("glc", &[("", 0), (" glc", 1)]),
        OperandKind::choice("slc", &[("", 0), (" slc", 1)]),
        OperandKind::choice("dlc", &[("", 0), (" dlc", 1)]),
        OperandKind::custom("dpp16", &DPP16),
        OperandKind::custom("dpp8", &DPP8),
        OperandKind::custom("row_mask", &ROW_MASK),
        OperandKind::custom("bank_mask", &BANK_MASK),
        OperandKind::custom("literal", &Literal { prints_as_inline: false }).with_fixups(LITERAL_FIXUPS),
        OperandKind::custom("imm32", &Literal { prints_as_inline: true }).with_fixups(LITERAL_FIXUPS),
        OperandKind::custom("target", &Distance).with_fixups(BRANCH_FIXUPS),
        OperandKind::custom("imm16", &IMM16),
        OperandKind::custom("uimm16", &UIMM16),
        OperandKind::custom("count", &COUNT),
        OperandKind::custom("exit_code", &EXIT_CODE),
        OperandKind::custom("counters", &COUNTERS),
        OperandKind::custom("dependencies", &DEPENDENCIES),
        OperandKind::custom("delay", &DELAY),
        OperandKind::custom("hwreg", &HWREG),
        OperandKind::custom("message", &MESSAGE),
        OperandKind::custom("offset", &OFFSET),
        OperandKind::custom("buffer_offset", &BUFFER_OFFSET),
        OperandKind::custom("global_offset", &GLOBAL_OFFSET),
    ];
    for (stem, source) in SOURCES {
        let fixups = if source.takes.contains(Takes::LITERAL) { LITERAL_FIXUPS } else { &[] };
        let at = |position| OperandKind::custom(format!("{stem}.{position}").leak(), source).with_fixups(fixups);
        kinds.extend(['d', 'c', '0', '1', '2'].map(at));
    }
    kinds.leak()
});
