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
/// Instructions stay as written: they are neither compressed nor widened.
pub(super) const EXACT: Features = Features::bit(13);
/// Compressed instructions are accepted, but none is chosen automatically.
pub(super) const NO_COMPRESS: Features = Features::bit(14);
/// A conditional branch to a target that only the linker knows becomes an inverted branch over a jump.
pub(super) const LONG_BRANCHES: Features = Features::bit(15);
/// `la` goes through the global offset table.
pub(crate) const PIC: Features = Features::bit(16);
/// Atomic loads and stores are plain ones even without `A`.
pub(crate) const FORCED_ATOMICS: Features = Features::bit(17);
/// Some extension brings float or vector registers. No `-mattr` name stands for this.
pub(crate) const UNKNOWN_REGISTERS: Features = Features::bit(18);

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
    Feature::new("zca", Features::NONE).implying(C),
    Feature::new("32bit", RV32),
    Feature::new("64bit", RV64),
    Feature::new("relax", RELAX),
    Feature::new("forced-atomics", FORCED_ATOMICS),
    Feature::new("exact-asm", EXACT),
    Feature::new("no-compress", NO_COMPRESS),
    Feature::new("long-branches", LONG_BRANCHES),
];

/// The extensions that are written out, in their order and with their versions. B is written as its parts.
const EXTENSIONS: [(&str, Features, &str); 9] = [
    ("m", M, "2p0"),
    ("a", A, "2p1"),
    ("c", C, "2p0"),
    ("zicsr", ZICSR, "2p0"),
    ("zifencei", ZIFENCEI, "2p0"),
    ("zmmul", ZMMUL, "1p0"),
    ("zba", ZBA, "1p0"),
    ("zbb", ZBB, "1p0"),
    ("zbs", ZBS, "1p0"),
];

/// The architecture string, such as `rv32i2p1_m2p0`. It leaves out what is implied, which GNU as 2.40 may not know.
pub(super) fn architecture(features: Features) -> String {
    let stated = if features.contains(M) { features - ZMMUL } else { features };
    let extensions = EXTENSIONS.iter().filter(|extension| stated.contains(extension.1));
    let base = if features.contains(RV64) { "rv64i2p1" } else { "rv32i2p1" };
    extensions.fold(base.into(), |text, (name, _, version)| format!("{text}_{name}{version}"))
}

/// The known extensions of an architecture string, as a list such as `+m,+c`.
pub(crate) fn extension_list(text: &str) -> String {
    let features = [RV32, RV64].into_iter().find_map(|base| with_architecture(base, text)).unwrap_or_default();
    EXTENSIONS.iter().filter(|extension| features.contains(extension.1)).flat_map(|it| ["+", it.0, ","]).collect()
}

/// The `.option` directives that lead from one set of features to another.
pub(super) fn directives(from: Features, to: Features) -> Vec<String> {
    let change = |feature| (from.contains(feature) != to.contains(feature)).then(|| to.contains(feature));
    let switches = [("rvc", C), ("exact", EXACT), ("relax", RELAX), ("pic", PIC)].into_iter();
    let switches =
        switches.filter_map(|(name, feature)| Some([if change(feature)? { "" } else { "no" }, name].concat()));
    let extensions = EXTENSIONS.iter().filter(|extension| extension.1 != C);
    let extensions: Vec<_> = extensions
        .filter_map(|&(name, feature, _)| Some([if change(feature)? { "+" } else { "-" }, name].concat()))
        .collect();
    let arch = (!extensions.is_empty()).then(|| format!("arch, {}", extensions.join(", ")));
    arch.into_iter().chain(switches).map(|option| format!(".option\t{option}")).collect()
}

pub(super) fn all_extensions() -> Features {
    EXTENSIONS.iter().fold(B, |all, extension| all | extension.1)
}

/// `features` with the extensions of an architecture string instead of their own; unknown ones are passed over.
pub(super) fn with_architecture(features: Features, text: &str) -> Option<Features> {
    let rest = text.strip_prefix(if features.contains(RV64) { "rv64" } else { "rv32" })?;
    let mut features = rest.starts_with(['i', 'e', 'g']).then_some(features - all_extensions())?;
    for part in rest.split('_') {
        let (letters, word) = part.split_at(part.find(['z', 's', 'x']).unwrap_or(part.len()));
        // A version, such as 2p0, has no letter that is known.
        for name in letters.split_inclusive(|_| true).chain([without_version(word)]) {
            features.apply(if name == "g" { "m,a,zicsr,zifencei" } else { name }, FEATURES);
        }
    }
    Some(features)
}

pub(super) fn without_version(extension: &str) -> &str {
    let digits = |c: char| c.is_ascii_digit();
    let name = extension.trim_end_matches(digits);
    name.strip_suffix('p').filter(|major| major.ends_with(digits)).map_or(name, |major| major.trim_end_matches(digits))
}
