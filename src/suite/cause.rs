//! Why a test did not pass, in words that other tests with the same trouble share.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// The architecture or the triple.
    ForeignTarget(String),
    Other(String),
}

/// What is in llc's output and not in seldag's, with a regex for a check that wants it.
const NEVER_PRINTED: [(&str, &str); 2] = [
    (r"Folded (Spill|Reload)|-byte (Spill|Reload)|kill: def|implicit-def:|// =|BB#", "a comment that only llc prints"),
    (r"\.cfi_|\.(save|pad|setfp)\b", "a directive that describes the frame"),
];

impl Cause {
    pub(super) fn of_message(message: &str) -> Self {
        Self::Other(message.split("; did you mean").next().unwrap_or(message).into())
    }

    /// `printed` starts with FileCheck's error, which quotes the directive on its second line.
    pub(super) fn of_check(printed: &str) -> Self {
        let mut lines = printed.lines().skip_while(|line| error_in(line).is_none());
        if let Some(message) = lines.next().and_then(error_in).filter(|message| !is_mismatch(message)) {
            return Self::of_message(message);
        }
        let directive = lines.next().unwrap_or_default();
        let wanted = NEVER_PRINTED.iter().find(|(regex, _)| Regex::new(regex).unwrap().is_match(directive));
        Self::Other(
            wanted.map_or("the output differs from the checks".into(), |(_, what)| format!("a check wants {what}")),
        )
    }

    /// Of any other command. Its error may have gone through FileCheck, which then quotes it.
    pub(super) fn of_command(printed: &str) -> Option<Self> {
        printed.lines().filter_map(error_in).find(|message| !is_mismatch(message)).map(Self::of_message)
    }
}

fn error_in(line: &str) -> Option<&str> {
    static ERROR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(?:[^;#@]*?(?:: |\| ))??error: (.*)").unwrap());
    Some(ERROR.captures(line)?.get(1)?.as_str())
}

/// FileCheck starts such a message with the directive's name.
fn is_mismatch(message: &str) -> bool {
    message.split_whitespace().next().is_some_and(|word| word.ends_with(':'))
}
