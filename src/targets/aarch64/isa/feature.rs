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

pub(crate) const FEATURES: &[Feature] = &[
    Feature::new("fp-armv8", FLOAT),
    Feature::new("neon", NEON).implying(FLOAT),
    Feature::new("v8.2a", V8_2),
    Feature::new("strict-align", STRICT_ALIGN),
    Feature::new("reserve-x18", RESERVE_X18),
    Feature::new("fix-cortex-a53-835769", FIX_835769),
    Feature::new("v8a", BASE),
    Feature::new("v8.1a", BASE),
    Feature::new("outline-atomics", BASE),
];
