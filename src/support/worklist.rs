//! A set of small numbers that gives up its highest first, which is the order that a backward analysis wants.

pub(crate) struct Worklist {
    words: Vec<u64>,
    /// A bit for each word that is not zero, so that long gaps are crossed quickly.
    summary: Vec<u64>,
    /// The summary is zero from here on.
    end: usize,
}

impl Worklist {
    /// An empty set of numbers below `limit`.
    pub(crate) fn new(limit: usize) -> Self {
        Self { words: vec![0; limit.div_ceil(64)], summary: vec![0; limit.div_ceil(64 * 64)], end: 0 }
    }

    #[inline]
    pub(crate) fn insert(&mut self, number: usize) {
        let word = number / 64;
        self.words[word] |= 1 << (number % 64);
        self.summary[word / 64] |= 1 << (word % 64);
        self.end = self.end.max(word / 64 + 1);
    }

    #[inline]
    pub(crate) fn pop_last(&mut self) -> Option<usize> {
        while self.summary[self.end.checked_sub(1)?] == 0 {
            self.end -= 1;
        }
        let summary = &mut self.summary[self.end - 1];
        let word = 64 * (self.end - 1) + summary.ilog2() as usize;
        let bit = self.words[word].ilog2();
        self.words[word] ^= 1 << bit;
        *summary ^= u64::from(self.words[word] == 0) << (word % 64);
        Some(64 * word + bit as usize)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_acts_like_a_sorted_set() {
        let mut random = fastrand::Rng::with_seed(1);
        for limit in [1, 64, 65, 4096, 20_000] {
            let (mut worklist, mut model) = (Worklist::new(limit), BTreeSet::new());
            for _ in 0..5000 {
                if random.bool() {
                    let number = random.usize(..limit);
                    worklist.insert(number);
                    model.insert(number);
                } else {
                    assert_eq!(worklist.pop_last(), model.pop_last());
                }
            }
        }
    }
}
