//! The flags of llc that can ask for what seldag does anyway, or turn off one of its passes. With any other value they
//! are refused.

use std::ffi::OsString;

use super::flags::truth;
use crate::support::diagnostic::Diagnostic;

/// The values that are accepted.
#[derive(Clone, Copy)]
enum Inert {
    Switch(bool),
    /// With this value, it stands for `-disable-rule` of this name.
    Disabling(bool, &'static str),
    EitherWay,
    OneOf(&'static [&'static str]),
}

fn inert(name: &str) -> Option<Inert> {
    Some(match name {
        // Other selectors, and what happens when they give up.
        "fast-isel" | "global-isel" => Inert::Switch(false),
        "fast-isel-abort" => Inert::OneOf(&["0", "1", "2", "3"]),
        "global-isel-abort" => Inert::OneOf(&["0", "1", "2"]),
        // Passes that seldag has under other names.
        "enable-misched" => Inert::Disabling(false, "schedule"),
        "enable-post-misched" | "post-RA-scheduler" => Inert::Disabling(false, "reschedule"),
        "disable-post-ra" => Inert::Disabling(true, "reschedule"),
        "enable-global-merge" => Inert::Disabling(false, "merge_globals"),
        "enable-ipra" => Inert::Disabling(false, "spare_registers"),
        "disable-lsr" => Inert::Disabling(true, "loops"),
        // Selection keeps the order of the source.
        "pre-RA-sched" => Inert::OneOf(&["source", "default"]),
        // Checks of llc's own state, and the spelling of files that are not written.
        "verify-regalloc" | "verify-coalescing" | "verify-misched" | "verify-dom-info" | "verify-loop-info"
        | "disable-verify" | "compile-twice" | "simplify-mir" | "opaque-pointers" => Inert::EitherWay,
        // llc's defaults.
        "addrsig"
        | "asm-show-inst"
        | "disable-fp-elim"
        | "tailcallopt"
        | "trap-unreachable"
        | "enable-unsafe-fp-math"
        | "enable-no-infs-fp-math"
        | "enable-no-nans-fp-math"
        | "enable-no-signed-zeros-fp-math" => Inert::Switch(false),
        "unique-section-names" => Inert::Switch(true),
        "regalloc" | "exception-model" | "meabi" => Inert::OneOf(&["default"]),
        "float-abi" => Inert::OneOf(&["default", "soft"]),
        "fp-contract" => Inert::OneOf(&["on"]),
        "frame-pointer" => Inert::OneOf(&["none"]),
        "thread-model" => Inert::OneOf(&["posix"]),
        "x" => Inert::OneOf(&["ir"]),
        _ => return None,
    })
}

/// Whether `word` is such a flag. Its value may be the first of `rest`, and what it stands for is added to `normal`.
pub(super) fn accept(
    word: &str,
    rest: &mut impl Iterator<Item = OsString>,
    normal: &mut Vec<OsString>,
) -> Result<bool, Diagnostic> {
    let body = word.strip_prefix("--").unwrap_or(&word[1..]);
    let (name, value) = body.split_once('=').map_or((body, None), |(name, value)| (name, Some(value)));
    let refusal = |typed: &str, accepted: &str| {
        let error = Diagnostic::error(format!("`{typed}` would change the output, and is not supported"));
        Err(error.help(format!("`-{name}={accepted}` is accepted")))
    };
    match inert(name) {
        None => Ok(false),
        Some(Inert::OneOf(accepted)) => {
            let value = value.map(String::from).or_else(|| Some(rest.next()?.to_string_lossy().into()));
            let value = value.ok_or_else(|| Diagnostic::error(format!("`{word}` needs a value")))?;
            if accepted.contains(&&*value) { Ok(true) } else { refusal(&format!("-{name}={value}"), accepted[0]) }
        }
        Some(switch) => match (switch, value.map_or(Some(true), truth)) {
            (_, None) => Err(Diagnostic::error(format!("`{word}` needs `true` or `false`"))),
            (Inert::Switch(accepted) | Inert::Disabling(accepted, _), Some(value)) if value != accepted => {
                refusal(word, &accepted.to_string())
            }
            (Inert::Disabling(_, rule), _) => {
                normal.push(format!("--disable-rule={rule}").into());
                Ok(true)
            }
            _ => Ok(true),
        },
    }
}
