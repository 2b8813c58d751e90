//! How often each mnemonic and each function's instructions were executed.

use std::collections::BTreeMap;

use serde_json::json;

use super::processor::{Processor, Visited, Work};

#[derive(Default)]
pub(crate) struct Statistics {
    mnemonics: BTreeMap<String, u64>,
    functions: BTreeMap<String, u64>,
    /// Calls, since the library executes no instructions.
    library: BTreeMap<String, u64>,
}

impl Processor<'_> {
    pub(super) fn statistics(&self) -> Statistics {
        let mut statistics = Statistics::default();
        for &Visited { address, count, ref work } in &self.visited {
            let add = |counts: &mut BTreeMap<_, u64>, name: Option<&str>| {
                *counts.entry(name.unwrap_or("<unknown>").to_string()).or_default() += count;
            };
            if let Work::Library(_) = work {
                add(&mut statistics.library, self.image.memory.import_at(address).map(|import| &*import.1));
            } else {
                add(&mut statistics.mnemonics, self.text(address).as_ref().and_then(|text| text.split(' ').next()));
                add(&mut statistics.functions, self.image.function_at(address).map(|function| function.1));
            }
        }
        statistics
    }
}

/// The largest first.
fn ranked(counts: &BTreeMap<String, u64>) -> Vec<(&String, &u64)> {
    let mut ranked = Vec::from_iter(counts);
    ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    ranked
}

impl Statistics {
    pub(crate) fn text(&self) -> String {
        let mut text = format!("{} instructions executed\n", self.mnemonics.values().sum::<u64>());
        let tables =
            [("by mnemonic", &self.mnemonics), ("by function", &self.functions), ("library calls", &self.library)];
        for (title, counts) in tables.into_iter().filter(|table| !table.1.is_empty()) {
            text += &format!("{title}:\n");
            text.extend(ranked(counts).into_iter().map(|(name, count)| format!("{count:8} {name}\n")));
        }
        text
    }

    /// One event, to follow those of a trace.
    pub(crate) fn json(&self) -> String {
        let Self { mnemonics, functions, library } = self;
        format!(
            "{}\n",
            json!({ "event": "executed", "mnemonics": mnemonics, "functions": functions, "library": library })
        )
    }
}
