//! The little metadata that we use: module flags, branch weights and ranges. Malformed hints are ignored.

use super::lexer::Hint;
use super::scan::skip_list_item;
use super::{Reader, refusals};
use crate::ir::{Inst, Module, ModuleFlags, Type, ValueRange};
use crate::support::bits::low_mask;
use crate::support::diagnostic::{Result, Span};

/// The items of the tuple `!{...}` in `node`.
fn items(node: &str) -> impl Iterator<Item = &str> {
    let mut at = node.find('{').map_or(node.len(), |open| open + 1);
    std::iter::from_fn(move || {
        let start = at;
        at = skip_list_item(node.as_bytes(), start)? + 1;
        Some(node[start..at - 1].trim().trim_start_matches("metadata").trim_start())
    })
}

fn string(item: &str) -> Option<&str> {
    item.strip_prefix("!\"")?.strip_suffix('"')
}

fn integer(item: &str) -> Option<u64> {
    item.strip_prefix('i')?.split_ascii_whitespace().nth(1)?.parse::<i64>().ok().map(|value| value as u64)
}

impl<'s> Module<'s> {
    fn tuple(&self, number: u32) -> impl Iterator<Item = &'s str> + use<'s> {
        items(self.names.tuples.get(&number).map_or("", |&node| self.source(node)))
    }

    pub(super) fn read_flags(&self, list: Span) -> Result<ModuleFlags<'s>> {
        let mut flags = ModuleFlags::default();
        for number in items(self.source(list)).filter_map(|item| item.strip_prefix('!')?.parse().ok()) {
            let mut flag = self.tuple(number).skip(1);
            let (Some(key), Some(value)) = (flag.next().and_then(string), flag.next()) else { continue };
            match (key, integer(value)) {
                ("target-abi", _) => flags.target_abi = string(value).filter(|abi| !abi.is_empty()),
                ("PIC Level", Some(level)) => flags.pic_level = level,
                ("PIE Level", Some(level)) => flags.pie_level = level,
                ("Code Model", Some(model)) => {
                    flags.code_model = ["tiny", "small", "kernel", "medium", "large"].get(model as usize).copied();
                }
                ("SmallDataLimit", limit) => flags.small_data_limit = limit,
                (_, Some(1..)) => refusals::check(self.names.tuples[&number], key, "")?,
                _ => {}
            }
        }
        Ok(flags)
    }
}

impl Reader<'_, '_> {
    /// Applies `hint` to the last instruction.
    pub(super) fn attach(&mut self, hint: Hint) {
        let (Hint::Weights(node) | Hint::Range(node)) = hint;
        let Some(value) = self.body.values.last_mut() else { return };
        let mut items = self.module.tuple(node);
        if matches!(hint, Hint::Weights(_)) && items.next().and_then(string) != Some("branch_weights") {
            return;
        }
        let numbers: smallvec::SmallVec<[u64; 4]> = items.filter_map(integer).collect();
        match (hint, &mut value.inst, &numbers[..]) {
            (Hint::Range(_), Inst::Load { range, .. }, &[low, end]) => {
                if let Type::Int(bits @ ..=64) = value.ty {
                    let (low, end) = (low & low_mask(bits), end & low_mask(bits));
                    *range = (low != end).then_some(ValueRange { low, end });
                }
            }
            (Hint::Weights(_), Inst::Branch { weights, .. }, &[taken, other]) => {
                *weights = Some([taken as u32, other as u32]);
            }
            (Hint::Weights(_), Inst::Switch { default_weight, cases, .. }, [default, weights @ ..])
                if weights.len() == cases.len() =>
            {
                *default_weight = Some(*default as u32);
                let cases = *cases;
                self.body[cases].iter_mut().zip(weights).for_each(|(case, &weight)| case.weight = weight as u32);
            }
            _ => {}
        }
    }
}
