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
/// It is on exactly when both its halves, `ZAAMO` and `ZALRSC`, are.
pub(crate) const A: Features = Features::bit(4);
/// `ZCA`, and whichever of `ZCF` and `ZCD` the other features allow. Ask for `ZCA` to know whether code is compressed.
pub(super) const C: Features = Features::bit(5);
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
/// Some extension brings registers that seldag does not know, such as vectors. No `-mattr` name stands for this.
pub(crate) const UNKNOWN_REGISTERS: Features = Features::bit(18);
/// There are only 16 integer registers.
pub(crate) const E: Features = Features::bit(19);
pub(crate) const F: Features = Features::bit(20);
pub(crate) const D: Features = Features::bit(21);
/// The compressed instructions on integers.
pub(crate) const ZCA: Features = Features::bit(22);
/// The compressed loads and stores of floats, which only RV32 has, and of doubles.
pub(crate) const ZCF: Features = Features::bit(23);
pub(crate) const ZCD: Features = Features::bit(24);
pub(crate) const ZCB: Features = Features::bit(25);
/// Pushes and pops, which have the bits of `ZCD`'s instructions.
pub(crate) const ZCMP: Features = Features::bit(26);
pub(crate) const ZICOND: Features = Features::bit(27);
pub(crate) const ZBKB: Features = Features::bit(28);
/// The instructions that both have: rotates, `rev8`, and logic with an inverted operand.
pub(crate) const ZBB_OR_ZBKB: Features = Features::bit(29);
pub(crate) const ZAAMO: Features = Features::bit(30);
pub(crate) const ZALRSC: Features = Features::bit(31);
/// Prologues and epilogues may call `__riscv_save_N` and `__riscv_restore_N`.
pub(crate) const SAVE_RESTORE: Features = Features::bit(32);
/// The ABI that has been chosen, in the order of [`Abi::ALL`](super::Abi::ALL). No `-mattr` name stands for these.
pub(super) const ABIS: [Features; 4] = [Features::bit(33), Features::bit(34), Features::bit(35), Features::bit(36)];

const FLOATS: Features = F.union(ZICSR);
const DOUBLES: Features = D.union(FLOATS);

pub(crate) const FEATURES: &[Feature] = &[
    Feature::new("i", I),
    Feature::new("e", E),
    Feature::new("m", M).implying(ZMMUL),
    Feature::new("a", A).made_of(ZAAMO.union(ZALRSC)).following(|on| on.contains(ZAAMO | ZALRSC)),
    Feature::new("f", F).implying(ZICSR),
    Feature::new("d", D).implying(FLOATS),
    Feature::new("c", C).made_of(ZCA),
    Feature::new("b", B).implying(ZBA.union(ZBB).union(ZBS)),
    Feature::new("zicond", ZICOND),
    Feature::new("zicsr", ZICSR),
    Feature::new("zifencei", ZIFENCEI),
    Feature::new("zmmul", ZMMUL),
    Feature::new("zaamo", ZAAMO),
    Feature::new("zalrsc", ZALRSC),
    Feature::new("zca", ZCA),
    Feature::new("zcb", ZCB).implying(ZCA),
    Feature::new("zcd", ZCD).implying(ZCA.union(DOUBLES)).following(|on| on.contains(ZCD) || on.contains(C | D)),
    Feature::new("zcf", ZCF).implying(ZCA.union(FLOATS)).following(|on| on.contains(ZCF) || on.contains(C | F | RV32)),
    Feature::new("zcmp", ZCMP).implying(ZCA),
    Feature::new("zba", ZBA),
    Feature::new("zbb", ZBB),
    Feature::new("zbkb", ZBKB),
    Feature::new("zbs", ZBS),
    Feature::new("zbb_or_zbkb", ZBB_OR_ZBKB).following(|on| on.meets(ZBB | ZBKB)),
    Feature::new("32bit", RV32),
    Feature::new("64bit", RV64),
    Feature::new("relax", RELAX),
    Feature::new("save-restore", SAVE_RESTORE),
    Feature::new("forced-atomics", FORCED_ATOMICS),
    Feature::new("exact-asm", EXACT),
    Feature::new("no-compress", NO_COMPRESS),
    Feature::new("long-branches", LONG_BRANCHES),
];

/// The extensions that are written out, in their order and with their versions. B is written as its parts.
const EXTENSIONS: [(&str, Features, &str); 20] = [
    ("m", M, "2p0"),
    ("a", A, "2p1"),
    ("f", F, "2p2"),
    ("d", D, "2p2"),
    ("c", C, "2p0"),
    ("zicond", ZICOND, "1p0"),
    ("zicsr", ZICSR, "2p0"),
    ("zifencei", ZIFENCEI, "2p0"),
    ("zmmul", ZMMUL, "1p0"),
    ("zaamo", ZAAMO, "1p0"),
    ("zalrsc", ZALRSC, "1p0"),
    ("zca", ZCA, "1p0"),
    ("zcb", ZCB, "1p0"),
    ("zcd", ZCD, "1p0"),
    ("zcf", ZCF, "1p0"),
    ("zcmp", ZCMP, "1p0"),
    ("zba", ZBA, "1p0"),
    ("zbb", ZBB, "1p0"),
    ("zbkb", ZBKB, "1p0"),
    ("zbs", ZBS, "1p0"),
];

/// `features`, after a list such as `+m,-c`.
pub(super) fn changed(mut features: Features, list: &str) -> Features {
    features.apply(list, FEATURES);
    features
}

/// Refuses features that no machine has together.
pub(super) fn check(features: Features) -> Result<(), String> {
    let conflicts = [
        (RV32 | RV64, "the features ask for another register width than the triple does"),
        (ZCF | RV64, "only RV32 has Zcf"),
        (ZCMP | ZCD, "Zcmp has the encodings of Zcd, which C and D together imply; use Zca in place of C"),
    ];
    conflicts.iter().find(|conflict| features.contains(conflict.0)).map_or(Ok(()), |conflict| Err(conflict.1.into()))
}

/// The fewest extensions that imply the rest. GNU as 2.40 knows the wholes, but not all their parts.
fn stated(mut features: Features) -> Features {
    let is_compressed = |floats, part| !features.contains(floats) || features.contains(part);
    if features.contains(ZCA) && is_compressed(F | RV32, ZCF) && is_compressed(D, ZCD) {
        features = features | C;
    }
    let wholes = [(M, ZMMUL), (A, ZAAMO | ZALRSC), (C, ZCA | ZCF | ZCD)];
    wholes.into_iter().fold(features, |left, (whole, parts)| if left.contains(whole) { left - parts } else { left })
}

/// The architecture string, such as `rv32i2p1_m2p0`.
pub(super) fn architecture(features: Features) -> String {
    let stated = stated(features);
    let extensions = EXTENSIONS.iter().filter(|extension| stated.contains(extension.1));
    let base =
        [if features.contains(RV64) { "rv64" } else { "rv32" }, if features.contains(E) { "e2p0" } else { "i2p1" }];
    extensions.fold(base.concat(), |text, (name, _, version)| format!("{text}_{name}{version}"))
}

/// The known extensions of an architecture string, as a list such as `+m,+c`.
pub(crate) fn extension_list(text: &str) -> String {
    let features = [RV32, RV64].into_iter().find_map(|base| with_architecture(base, text)).unwrap_or_default();
    let all = [("e", E, "")].iter().chain(&EXTENSIONS);
    all.filter(|extension| features.contains(extension.1)).flat_map(|it| ["+", it.0, ","]).collect()
}

/// The `.option` directives that lead from one set of features to another.
pub(super) fn directives(from: Features, to: Features) -> Vec<String> {
    let [from, to] = [from, to].map(stated);
    let change = |feature| (from.contains(feature) != to.contains(feature)).then(|| to.contains(feature));
    let switches = [("rvc", C), ("exact", EXACT), ("relax", RELAX), ("pic", PIC)].into_iter();
    let mut switches: Vec<_> = switches
        .filter_map(|(name, feature)| Some([if change(feature)? { "" } else { "no" }, name].concat()))
        .collect();
    let extensions = EXTENSIONS.iter().filter(|extension| extension.1 != C);
    let mut extensions: Vec<_> = extensions
        .filter_map(|&(name, feature, _)| Some([if change(feature)? { "+" } else { "-" }, name].concat()))
        .collect();
    // These depend on one another, and assemblers differ on what becomes of the rest when one is taken away.
    let entangled = E | F | D | ZAAMO | ZALRSC | ZCA | ZCB | ZCD | ZCF | ZCMP;
    if ((from - to) | (to - from)).meets(entangled) || change(C).is_some() && (from | to).meets(entangled) {
        extensions = vec![architecture(to)];
        switches.retain(|switch| !switch.ends_with("rvc"));
    }
    let arch = (!extensions.is_empty()).then(|| format!("arch, {}", extensions.join(", ")));
    arch.into_iter().chain(switches).map(|option| format!(".option\t{option}")).collect()
}

pub(super) fn all_extensions() -> Features {
    EXTENSIONS.iter().fold(B | ZBB_OR_ZBKB, |all, extension| all | extension.1)
}

/// `features` with the extensions of an architecture string instead of their own; unknown ones are passed over.
pub(super) fn with_architecture(features: Features, text: &str) -> Option<Features> {
    let rest = text.strip_prefix(if features.contains(RV64) { "rv64" } else { "rv32" })?;
    let mut features = rest.starts_with(['i', 'e', 'g']).then_some(features - all_extensions() - E)?;
    for part in rest.split('_') {
        let (letters, word) = part.split_at(part.find(['z', 's', 'x']).unwrap_or(part.len()));
        // A version, such as 2p0, has no letter that is known.
        for name in letters.split_inclusive(|_| true).chain([without_version(word)]) {
            features.apply(if name == "g" { "m,a,f,d,zifencei" } else { name }, FEATURES);
        }
    }
    Some(features)
}

pub(super) fn without_version(extension: &str) -> &str {
    let digits = |c: char| c.is_ascii_digit();
    let name = extension.trim_end_matches(digits);
    name.strip_suffix('p').filter(|major| major.ends_with(digits)).map_or(name, |major| major.trim_end_matches(digits))
}
