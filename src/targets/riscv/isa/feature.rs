//! The extensions, and the other switches that `-mattr` sets.

use crate::mc::{Feature, Features};

/// The base integer set, which is always there.
pub(crate) const I: Features = Features::NONE;
/// Exactly one of `RV32` and `RV64` is set, by the triple.
pub(crate) const RV32: Features = Features::bit(0);
pub(crate) const RV64: Features = Features::bit(1);
pub(crate) const M: Features = Features::bit(2);
/// The multiplications of `M` without its divisions.
pub(crate) const ZMMUL: Features = Features::bit(3);
pub(crate) const A: Features = Features::bit(4);
pub(crate) const C: Features = Features::bit(5);
pub(crate) const ZBA: Features = Features::bit(6);
pub(crate) const ZBB: Features = Features::bit(7);
pub(crate) const ZBS: Features = Features::bit(8);
const B: Features = Features::bit(9);
/// Zicsr and Zifencei were once part of the base, so their instructions assemble without them.
const ZICSR: Features = Features::bit(10);
const ZIFENCEI: Features = Features::bit(11);
/// The linker may shorten code.
pub(crate) const RELAX: Features = Features::bit(12);

/// The extensions come first, in the order of an architecture string.
pub(crate) const FEATURES: &[Feature] = &[
    Feature::new("i", I),
    Feature::new("m", M).implying(ZMMUL),
    Feature::new("a", A),
    Feature::new("c", C),
    Feature::new("b", B).implying(ZBA.union(ZBB).union(ZBS)),
    Feature::new("zicsr", ZICSR),
    Feature::new("zifencei", ZIFENCEI),
    Feature::new("zmmul", ZMMUL),
    Feature::new("zba", ZBA),
    Feature::new("zbb", ZBB),
    Feature::new("zbs", ZBS),
    // Parts of A and C, which clang lists beside the whole.
    Feature::new("zaamo", Features::NONE),
    Feature::new("zalrsc", Features::NONE),
    Feature::new("zca", Features::NONE),
    Feature::new("32bit", RV32),
    Feature::new("64bit", RV64),
    Feature::new("relax", RELAX),
];
