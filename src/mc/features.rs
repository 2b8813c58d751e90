//! Optional parts of an instruction set, and the `+m,-c` strings that choose them.

use std::ops::{BitOr, Sub};

/// A set of one instruction set's features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features(u64);

/// A feature that can be named in `-mattr`, in `target-features` and in rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feature {
    pub(crate) name: &'static str,
    /// Empty for a name that is accepted and changes nothing.
    pub(crate) bit: Features,
    /// Everything that it turns on as well, directly or not.
    pub(crate) implies: Features,
    /// It is no more than what it implies, so turning it off turns that off too.
    is_whole: bool,
    /// Whether it is on once a list has been applied, where that depends on other features.
    follows: Option<fn(Features) -> bool>,
}

impl Feature {
    pub(crate) const fn new(name: &'static str, bit: Features) -> Self {
        Self { name, bit, implies: Features::NONE, is_whole: false, follows: None }
    }

    pub(crate) const fn implying(self, implies: Features) -> Self {
        Self { implies, ..self }
    }

    pub(crate) const fn made_of(self, parts: Features) -> Self {
        Self { implies: parts, is_whole: true, ..self }
    }

    pub(crate) const fn following(self, is_on: fn(Features) -> bool) -> Self {
        Self { follows: Some(is_on), ..self }
    }
}

impl Features {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) const fn bit(index: u32) -> Self {
        assert!(index < Self::USERS.0.trailing_zeros());
        Self(1 << index)
    }

    /// Those that a user may declare.
    pub(super) const USERS: Self = Self(!0 << 40);

    pub(crate) fn of_user(index: usize) -> Option<Self> {
        (index < Self::USERS.len() as usize).then(|| Self(1 << (Self::USERS.0.trailing_zeros() as usize + index)))
    }

    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every one of `needed` is present.
    pub(crate) const fn contains(self, needed: Self) -> bool {
        self.0 & needed.0 == needed.0
    }

    /// Whether any of `others` is present.
    pub(crate) const fn meets(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub(crate) fn named(name: &str, known: &[Feature]) -> Option<Self> {
        known.iter().find(|feature| feature.name == name).map(|feature| feature.bit)
    }

    /// For the tables that are built in.
    pub(crate) const fn all_named(mut names: &[&str], known: &[Feature]) -> Self {
        let mut all = Self::NONE;
        while let [name, others @ ..] = names {
            let mut position = 0;
            while !is_same_text(known[position].name, name) {
                position += 1;
            }
            (all, names) = (all.union(known[position].bit), others);
        }
        all
    }

    pub(super) fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The ways in which `-mattr` can turn them on, such as "+m or +zmmul".
    pub(super) fn spelled(self, known: &'static [Feature]) -> String {
        let needed = known.iter().filter(|feature| feature.bit != Self::NONE && self.contains(feature.bit));
        let ways = needed.map(|needed| {
            let giving =
                known.iter().filter(|feature| (feature.bit | feature.implies).settled(known).contains(needed.bit));
            giving.map(|feature| format!("+{}", feature.name)).collect::<Vec<_>>().join(" or ")
        });
        ways.collect::<Vec<_>>().join(", and ")
    }

    /// Applies a list such as `+m,-c` from left to right, and returns the items that name nothing in `known`.
    /// Turning a feature on turns on what it implies; turning it off turns off what implies it.
    pub(crate) fn apply<'a>(&mut self, list: &'a str, known: &[Feature]) -> Vec<&'a str> {
        let mut unknown = Vec::new();
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let name = item.strip_prefix(['+', '-']).unwrap_or(item);
            match known.iter().find(|feature| feature.name == name) {
                None => unknown.push(item),
                Some(feature) if item.starts_with('-') => {
                    let takes_parts = feature.is_whole && self.contains(feature.bit);
                    let gone = if takes_parts { feature.bit | feature.implies } else { feature.bit };
                    let dependents = known.iter().filter(|other| other.implies.meets(gone));
                    *self = dependents.fold(*self - gone, |left, dependent| left - dependent.bit);
                }
                Some(feature) => *self = *self | feature.bit | feature.implies,
            }
        }
        *self = self.settled(known);
        unknown
    }

    /// With the features that follow from others put right.
    pub(crate) fn settled(self, known: &[Feature]) -> Self {
        known.iter().fold(self, |all, feature| match feature.follows {
            Some(is_on) if is_on(all) => all | feature.bit,
            Some(_) => all - feature.bit,
            None => all,
        })
    }
}

/// `==`, where a constant is needed.
pub(super) const fn is_same_text(first: &str, second: &str) -> bool {
    let (first, second, mut position) = (first.as_bytes(), second.as_bytes(), 0);
    while position < first.len() && first.len() == second.len() && first[position] == second[position] {
        position += 1;
    }
    position == first.len() && position == second.len()
}

impl BitOr for Features {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl Sub for Features {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
