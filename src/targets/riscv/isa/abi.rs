//! The ABIs. The choice travels with the features, so that the ELF header and the simulator see it too.

use super::feature::{self, ABIS, D, E, F, RV64};
use crate::mc::Features;

/// What follows `ilp32` or `lp64` in an ABI's name. The features say which of those two it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Abi {
    /// Floats go in integer registers.
    Soft,
    /// `e`: likewise, and there are 16 registers.
    Embedded,
    /// `f`: floats of 32 bits go in float registers.
    Single,
    /// `d`: those of 64 bits do too.
    Double,
}

impl Abi {
    pub(super) const ALL: [Self; 4] = [Self::Soft, Self::Embedded, Self::Single, Self::Double];

    /// The one that has been chosen, or else the one that suits the extensions, as in LLVM.
    pub(crate) fn of(features: Features) -> Self {
        let chosen = Self::ALL.into_iter().rfind(|&abi| features.contains(ABIS[abi as usize]));
        let suited =
            [Self::Embedded, Self::Double, Self::Single].into_iter().find(|abi| features.contains(abi.extension().0));
        chosen.or(suited).unwrap_or(Self::Soft)
    }

    /// `features`, with this as their ABI and with the floats that it needs.
    pub(super) fn chosen_in(self, features: Features) -> Features {
        let features = if self.float_bits() > 0 { feature::changed(features, self.extension().1) } else { features };
        ABIS.into_iter().fold(features, |left, other| left - other) | ABIS[self as usize]
    }

    /// `features` with the ABI called `name`, or with the one that they have. A float ABI brings its extension, which
    /// a module of nothing but data may not list. The error says what does not go together.
    pub(crate) fn choose(features: Features, name: Option<&str>) -> Result<Features, String> {
        let named = |name| {
            Self::ALL.into_iter().find(|abi| abi.name(features) == name).ok_or_else(|| {
                let all = Self::ALL.map(|abi| abi.name(features));
                format!("`{name}` is not an ABI of this target, which has {}", all.join(", "))
            })
        };
        let abi = name.map_or(Ok(Self::of(features)), named)?;
        let features = abi.chosen_in(features);
        feature::check(features)?;
        let fault = match abi {
            Self::Embedded if features.contains(D) => "cannot be used with +d".into(),
            Self::Soft | Self::Single | Self::Double if features.contains(E) => {
                format!("has more registers than +e; use `{}`", Self::Embedded.name(features))
            }
            _ => return Ok(features),
        };
        Err(format!("the ABI `{}` {fault}", abi.name(features)))
    }

    /// The extension that it is named after.
    fn extension(self) -> (Features, &'static str) {
        match self {
            Self::Soft => (Features::NONE, ""),
            Self::Embedded => (E, "e"),
            Self::Single => (F, "f"),
            Self::Double => (D, "d"),
        }
    }

    pub(crate) fn name(self, features: Features) -> String {
        [if features.contains(RV64) { "lp64" } else { "ilp32" }, self.extension().1].concat()
    }

    /// The width of the widest float that it passes in a float register, or 0. That much of each `fs` register survives
    /// a call.
    pub(crate) fn float_bits(self) -> u32 {
        match self {
            Self::Soft | Self::Embedded => 0,
            Self::Single => 32,
            Self::Double => 64,
        }
    }

    pub(crate) fn stack_align(self, features: Features) -> u32 {
        match self {
            Self::Embedded if features.contains(RV64) => 8,
            Self::Embedded => 4,
            _ => 16,
        }
    }
}
