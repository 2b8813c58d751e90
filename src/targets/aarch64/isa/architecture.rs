//! `.arch`, `.cpu` and `.arch_extension`, which change the features part of the way through a file.

use super::DESCRIPTION;
use super::feature::{BTI, FEATURES, FLOAT, INSTRUCTIONS, LSE, NEON, PAUTH, RAS, V8_2};
use crate::mc::{Features, Mistake, Parsed, Parser};

/// What assembly calls an extension, and what `-mattr` does.
const EXTENSIONS: [(&str, &str); 6] =
    [("fp", "fp-armv8"), ("simd", "neon"), ("lse", "lse"), ("pauth", "pauth"), ("bti", "bti"), ("ras", "ras")];

/// Extensions of which no instruction is known. A file may still name them, as long as it uses none.
const OTHER_EXTENSIONS: &str = "aes b16b16 bf16 brbe ccdp ccpp crc crypto cssc d128 dit dotprod f32mm f64mm fcma flagm
    fp16 fp16fml fp8 frintts gcs hbc i8mm ite jscvt lor ls64 lse128 memtag mops mte pan pan-rwv pmuv3 predres predres2
    profile rasv2 rcpc rcpc2 rcpc3 rdm rdma rme rng sb sha2 sha3 sm4 sme sme-f64f64 sme-i16i64 sme2 ssbs sve sve2 sve2-aes
    sve2-bitperm sve2-sha3 sve2-sm4 sve2p1 the tlb-rmi tme wfxt xs";

pub(super) fn directive(name: &str, parser: &mut Parser) -> Parsed<()> {
    let (start, text) = (parser.position(), parser.rest().trim_ascii_end().to_ascii_lowercase());
    let (mut features, mut words) = (parser.features(), text.split('+'));
    if name != ".arch_extension" {
        let base = words.next().unwrap_or_default();
        let cpu = DESCRIPTION.cpus.iter().chain(&[("generic", "")]).find(|cpu| cpu.0 == base);
        match (name, cpu) {
            (".arch", _) => {
                let own = version(base).ok_or_else(|| Mistake::expected(start, "an architecture such as armv8.1-a"))?;
                features = (features - INSTRUCTIONS) | own;
            }
            (_, Some((_, list))) => {
                features = (features - INSTRUCTIONS) | FLOAT | NEON;
                features.apply(list, FEATURES);
            }
            _ if base.is_empty() => return Err(Mistake::expected(start, "a processor such as cortex-a53")),
            _ => parser.warn(start, format!("the processor `{base}` is not known, so the features stay as they are")),
        }
    }
    for word in words {
        let (sign, extension) = word.strip_prefix("no").map_or(("+", word), |extension| ("-", extension));
        if let Some((_, feature)) = EXTENSIONS.iter().find(|known| known.0 == extension) {
            features.apply(&[sign, feature].concat(), FEATURES);
        } else if !OTHER_EXTENSIONS.split_ascii_whitespace().any(|known| known == extension) {
            return Err(Mistake::new(start, format!("unknown extension `{word}`")));
        }
    }
    parser.out.assume_features(features);
    parser.pass_through(name)
}

/// The features of a version such as `armv8.2-a`.
fn version(name: &str) -> Option<Features> {
    let number = name.strip_prefix("armv")?;
    let number = if number == "8-r" { "8.4" } else { number.strip_suffix("-a").or(number.strip_suffix('a'))? };
    // Version 9.0 has all of 8.5.
    let level = match *number.as_bytes() {
        [b'8'] => 0,
        [b'9'] => 5,
        [b'8', b'.', minor @ b'1'..=b'9'] => minor - b'0',
        [b'9', b'.', minor @ b'1'..=b'7'] => minor - b'0' + 5,
        _ => return None,
    };
    let additions = [(1, LSE), (2, V8_2 | RAS), (3, PAUTH), (5, BTI)].into_iter().filter(|added| added.0 <= level);
    Some(additions.fold(FLOAT | NEON, |all, added| all | added.1))
}

/// The directive with which text goes from one set of features to another, if they differ in what assembles.
pub(super) fn directives(from: Features, to: Features) -> Vec<String> {
    if !((from - to) | (to - from)).meets(FLOAT | NEON | LSE | V8_2 | RAS) {
        return Vec::new();
    }
    let name = if to.contains(V8_2) { "armv8.2-a" } else { "armv8-a" };
    let usual = version(name).expect("the version exists");
    let changes = [("lse", LSE), ("ras", RAS), ("simd", NEON), ("fp", FLOAT)].into_iter();
    let changes = changes.filter(|&(_, feature)| usual.contains(feature) != to.contains(feature));
    // GNU as wants what is added before what is taken away.
    let (added, removed): (Vec<_>, Vec<_>) = changes.partition(|&(_, feature)| to.contains(feature));
    let words = added.iter().map(|it| format!("+{}", it.0)).chain(removed.iter().map(|it| format!("+no{}", it.0)));
    vec![format!(".arch\t{name}{}", words.collect::<String>())]
}
