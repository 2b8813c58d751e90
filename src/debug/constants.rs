//! The numbers of names such as `DW_TAG_member`.

use gimli::{DwAte, DwCc, DwLang, DwOp, DwTag, DwVirtuality};
use rustc_hash::FxHashMap;

pub(super) struct Constants(FxHashMap<&'static str, u16>);

impl Constants {
    pub(super) fn new() -> Self {
        let mut numbers = FxHashMap::default();
        for byte in 0..=u8::MAX {
            let names = [
                DwAte(byte).static_string(),
                DwCc(byte).static_string(),
                DwOp(byte).static_string(),
                DwVirtuality(byte).static_string(),
            ];
            numbers.extend(names.into_iter().flatten().map(|name| (name, u16::from(byte))));
        }
        // The standard's own, GNU's tags, and the first languages of vendors.
        for number in (0..0x100).chain(0x4100..0x4110).chain(0x8001..0x8010) {
            let names = [DwTag(number).static_string(), DwLang(number).static_string()];
            numbers.extend(names.into_iter().flatten().map(|name| (name, number)));
        }
        Self(numbers)
    }

    /// `word` may be the number itself.
    pub(super) fn get(&self, word: &str) -> Option<u16> {
        self.0.get(word).copied().or_else(|| word.parse().ok())
    }
}
