//! The optional parts of the instruction set, and the options that are written like them.

use crate::mc::{Feature, Features};

pub(crate) const BASE: Features = Features::NONE;
pub(crate) const FLOAT: Features = Features::bit(0);
pub(crate) const NEON: Features = Features::bit(1);
/// It adds nothing here but the alias `bfc`.
pub(crate) const V8_2: Features = Features::bit(2);
pub(crate) const STRICT_ALIGN: Features = Features::bit(3);
pub(crate) const RESERVE_X18: Features = Features::bit(4);
pub(crate) const FIX_835769: Features = Features::bit(5);
/// The atomic instructions of ARMv8.1, which only assembly uses.
pub(super) const LSE: Features = Features::bit(6);
/// Each of these gives names to some hints, and adds nothing else here.
pub(super) const PAUTH: Features = Features::bit(7);
pub(super) const BTI: Features = Features::bit(8);
pub(super) const BTIE: Features = Features::bit(9);
pub(super) const RAS: Features = Features::bit(10);

/// Those that are parts of the instruction set, and not options.
pub(super) const INSTRUCTIONS: Features =
    FLOAT.union(NEON).union(V8_2).union(LSE).union(PAUTH).union(BTI).union(BTIE).union(RAS);

pub(crate) const FEATURES: &[Feature] = &[
    Feature::new("fp-armv8", FLOAT),
    Feature::new("neon", NEON).implying(FLOAT),
    Feature::new("lse", LSE),
    Feature::new("pauth", PAUTH),
    Feature::new("bti", BTI),
    Feature::new("btie", BTIE),
    Feature::new("ras", RAS),
    Feature::new("v8.1a", BASE).implying(LSE),
    Feature::new("v8.2a", V8_2).implying(LSE.union(RAS)),
    Feature::new("strict-align", STRICT_ALIGN),
    Feature::new("reserve-x18", RESERVE_X18),
    Feature::new("fix-cortex-a53-835769", FIX_835769),
    Feature::new("v8a", BASE),
    Feature::new("el2vmsa", BASE),
    Feature::new("el3", BASE),
    Feature::new("outline-atomics", BASE),
];
