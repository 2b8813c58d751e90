//! What the words of a triple after the first ask for.

use crate::ir::verdicts::{Subject, Verdict, Verdicts};
use crate::support::diagnostic::{Diagnostic, Severity};

/// The first version of Android whose loader knows ELF's thread-locals.
const ANDROID_WITH_TLS: u32 = 29;

#[derive(Default)]
pub(crate) struct System {
    /// Lists of features that every function gets.
    pub(super) features: Vec<&'static str>,
    /// Its thread-locals are found by calling `__emutls_get_address`.
    pub(super) emulates_thread_locals: bool,
    pub(super) is_linux: bool,
    pub(super) warnings: Vec<Diagnostic>,
}

impl System {
    pub(crate) fn new(triple: &str, verdicts: Verdicts) -> Result<Self, Diagnostic> {
        let mut system = Self::default();
        for part in triple.split('-').skip(1) {
            let name = part.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            if let Some(Verdict::Implies(features)) = verdicts.get(Subject::TriplePart, name) {
                system.features.push(features);
            }
            match verdicts.complaint(Subject::TriplePart, name, "") {
                Some(error) if error.severity == Severity::Error => return Err(error),
                warning => system.warnings.extend(warning),
            }
            system.is_linux |= name == "linux";
            system.emulates_thread_locals |= match name {
                "android" | "androideabi" => part[name.len()..].parse().unwrap_or(0) < ANDROID_WITH_TLS,
                _ => matches!(name, "openbsd" | "ohos" | "liteos"),
            };
        }
        Ok(system)
    }
}
