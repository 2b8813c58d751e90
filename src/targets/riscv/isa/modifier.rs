//! The relocation operators.

use crate::mc::Modifier;

pub(crate) const LO: Modifier = Modifier(1);
pub(crate) const HI: Modifier = Modifier(2);
/// Applies to the label of the `auipc` that holds the upper part.
pub(crate) const PCREL_LO: Modifier = Modifier(3);
pub(crate) const PCREL_HI: Modifier = Modifier(4);
pub(crate) const GOT_PCREL_HI: Modifier = Modifier(5);
pub(crate) const TPREL_LO: Modifier = Modifier(6);
pub(crate) const TPREL_HI: Modifier = Modifier(7);
pub(crate) const TPREL_ADD: Modifier = Modifier(8);
pub(crate) const TLS_IE_PCREL_HI: Modifier = Modifier(9);
pub(crate) const TLS_GD_PCREL_HI: Modifier = Modifier(10);
/// In data, the distance to a function or to its stub.
pub(crate) const PLT_PCREL: Modifier = Modifier(11);
/// A thread-local's offset in its module's block. It has directives of its own, and no spelling.
pub(super) const DTPREL: Modifier = Modifier(12);

pub(super) const SPELLINGS: &[(Modifier, &str, &str)] = &[
    (LO, "%lo(", ")"),
    (HI, "%hi(", ")"),
    (PCREL_LO, "%pcrel_lo(", ")"),
    (PCREL_HI, "%pcrel_hi(", ")"),
    (GOT_PCREL_HI, "%got_pcrel_hi(", ")"),
    (TPREL_LO, "%tprel_lo(", ")"),
    (TPREL_HI, "%tprel_hi(", ")"),
    (TPREL_ADD, "%tprel_add(", ")"),
    (TLS_IE_PCREL_HI, "%tls_ie_pcrel_hi(", ")"),
    (TLS_GD_PCREL_HI, "%tls_gd_pcrel_hi(", ")"),
    (PLT_PCREL, "%pltpcrel(", ")"),
    // Every call may go through the procedure linkage table.
    (Modifier::NONE, "", "@plt"),
];
