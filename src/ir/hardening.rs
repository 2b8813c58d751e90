//! The attributes and module flags that ask for stack protectors, stack probes and branch protection.

use super::ModuleFlags;
use crate::support::diagnostic::Span;

/// `ssp`, `sspstrong` and `sspreq`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Protector {
    /// For a function with a buffer of bytes, or a dynamic allocation.
    Buffers,
    /// For one with any array, or a local whose address is taken.
    Strong,
    Always,
}

/// Which functions sign their return address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Signing {
    #[default]
    None,
    /// Those that save it in memory.
    NonLeaf,
    All,
}

/// What one function asks for. `None` leaves the choice to the module, or to a default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hardening {
    pub(crate) protector: Option<Protector>,
    /// The bytes from which an array counts as a buffer.
    pub(crate) buffer_size: Option<u32>,
    /// The string of `"probe-stack"`, which says how to probe.
    pub(crate) probe: Option<Span>,
    pub(crate) probe_size: Option<u32>,
    pub(crate) marks_branch_targets: Option<bool>,
    pub(crate) signing: Option<Signing>,
    pub(crate) uses_key_b: Option<bool>,
}

impl Hardening {
    /// Adds what `other` says and this does not.
    pub(crate) fn merge(&mut self, other: &Self) {
        self.protector = self.protector.max(other.protector);
        self.buffer_size = self.buffer_size.or(other.buffer_size);
        self.probe = self.probe.or(other.probe);
        self.probe_size = self.probe_size.or(other.probe_size);
        self.marks_branch_targets = self.marks_branch_targets.or(other.marks_branch_targets);
        self.signing = self.signing.or(other.signing);
        self.uses_key_b = self.uses_key_b.or(other.uses_key_b);
    }

    pub(super) fn protect(&mut self, protector: Protector) {
        self.protector = self.protector.max(Some(protector));
    }

    /// Takes in the attribute `"key"="value"` if it is one of these. The error says what the value should be.
    pub(super) fn read(&mut self, key: &str, value: &str, place: Span) -> Result<(), &'static str> {
        let bytes = || value.parse().map(Some).map_err(|_| "a number of bytes");
        match (key, value) {
            ("stack-protector-buffer-size", _) => self.buffer_size = bytes()?,
            ("probe-stack", _) => self.probe = Some(place),
            ("stack-probe-size", _) => self.probe_size = bytes()?,
            ("branch-target-enforcement", "" | "true" | "false") => self.marks_branch_targets = Some(value != "false"),
            ("branch-target-enforcement", _) => return Err("`true` or `false`"),
            ("sign-return-address", "none") => self.signing = Some(Signing::None),
            ("sign-return-address", "non-leaf") => self.signing = Some(Signing::NonLeaf),
            ("sign-return-address", "all") => self.signing = Some(Signing::All),
            ("sign-return-address", _) => return Err("`none`, `non-leaf` or `all`"),
            ("sign-return-address-key", "a_key" | "b_key") => self.uses_key_b = Some(value == "b_key"),
            ("sign-return-address-key", _) => return Err("`a_key` or `b_key`"),
            _ => {}
        }
        Ok(())
    }

    /// What a module's flags ask of a function that says nothing. Older compilers set a flag to 1 and leave the
    /// attributes out. Newer ones set it to 2, and give the attribute to each function that it applies to.
    pub(super) fn implied_by(flags: &ModuleFlags) -> Self {
        let implies = |name| flags.number(name) == Some(1);
        let scope = if implies("sign-return-address-all") { Signing::All } else { Signing::NonLeaf };
        Self {
            marks_branch_targets: implies("branch-target-enforcement").then_some(true),
            signing: implies("sign-return-address").then_some(scope),
            uses_key_b: implies("sign-return-address-with-bkey").then_some(true),
            ..Self::default()
        }
    }
}
