//! What seldag does about each attribute, kind of metadata, module flag, feature and part of a triple.
//!
//! Nothing is ignored by accident: a name is honoured, harmless for a stated reason, warned of or refused, and a name
//! in no row draws a warning. `rows` holds what all targets share, and each target adds rows of its own. The rows are
//! arms of a `match`, so they cost nothing at start-up and the compiler reports a name that is listed twice.

mod clang_flags;
mod rows;

use crate::support::diagnostic::Diagnostic;

/// The kind of thing that a name belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    /// Of a function, a call, a parameter or a variable.
    Attribute,
    /// An attachment such as `!tbaa`, or a named node such as `!llvm.ident`.
    Metadata,
    ModuleFlag,
    /// One that is turned on, and that the instruction set's own list lacks. Those in that list are honoured.
    Feature,
    /// A word of a triple after the first, without its version.
    TriplePart,
    /// An option of a job that `seldag cc` takes over from clang.
    ClangFlag,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Verdict {
    Honoured,
    /// A part of a triple that is honoured by giving every function these features.
    Implies(&'static str),
    /// A module flag whose value lists the features of any function that states none.
    ListsFeatures(fn(&str) -> String),
    /// Made by [`harmless`].
    Harmless,
    /// The code works without it, but something is lost. Holds the message and the advice.
    Warned(&'static str, &'static str),
    /// Without it the code would not do what its author relies on. Holds what makes clang ask for it.
    Refused(&'static str),
    /// Refused, with a message and advice of its own.
    Impossible(&'static str, &'static str),
}

/// The code is right without it. The reason is for whoever reads the row.
pub(crate) const fn harmless(_reason: &str) -> Verdict {
    Verdict::Harmless
}

/// Some rows of the table.
pub(crate) type Rows = fn(Subject, &str) -> Option<Verdict>;

/// Whether `name` is one of the words of `list`, where a `*` at the end of a word stands for any text.
pub(crate) fn is_among(name: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word.strip_suffix('*').map_or(word == name, |stem| name.starts_with(stem)))
}

/// The whole table, as one target sees it. The default is for the interpreter, which has only the shared rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Verdicts {
    /// The target's own rows, and those of all targets together.
    targets: Option<[Rows; 2]>,
}

impl Verdicts {
    pub(crate) fn new(own: Rows, all: Rows) -> Self {
        Self { targets: Some([own, all]) }
    }

    #[inline]
    pub(crate) fn get(self, subject: Subject, name: &str) -> Option<Verdict> {
        let shared = rows::shared(subject, name);
        let Some([own, all]) = self.targets else {
            let is_about_code =
                matches!((shared, subject), (None, _) | (Some(Verdict::Warned(..)), Subject::Attribute));
            return if is_about_code { Some(harmless("no code is generated")) } else { shared };
        };
        if let (Some(Verdict::Honoured), Subject::Attribute) = (shared, subject) {
            // A target may lack what the others have.
            return own(subject, name).or(shared);
        }
        let foreign = || all(subject, name).filter(|_| subject != Subject::Feature);
        shared.or_else(|| own(subject, name)).or_else(|| foreign().map(|_| harmless("only another target acts on it")))
    }

    /// The error or warning that `name` draws, if any. A `value` that turns the name off draws none.
    pub(crate) fn complaint(self, subject: Subject, name: &str, value: &str) -> Option<Diagnostic> {
        let noun = match subject {
            Subject::Attribute => "the attribute",
            Subject::Metadata => "the metadata",
            Subject::ModuleFlag => "the module flag",
            Subject::Feature => "the feature",
            Subject::TriplePart => "the triple's part",
            Subject::ClangFlag => "clang's option",
        };
        match self.get(subject, name) {
            None => Some(Diagnostic::warning(format!("{noun} `{name}` is unknown and is ignored"))),
            Some(Verdict::Honoured | Verdict::Implies(_) | Verdict::ListsFeatures(_) | Verdict::Harmless) => None,
            _ if matches!(value, "0" | "false" | "none" | "skip" | "xray-never") => None,
            Some(Verdict::Warned(message, advice)) => Some(Diagnostic::warning(message).help(advice)),
            Some(Verdict::Impossible(message, advice)) => Some(Diagnostic::error(message).help(advice)),
            Some(Verdict::Refused(cause)) => Some(
                Diagnostic::error(format!("{noun} `{name}` is not supported"))
                    .help(format_args!("compile without {cause}")),
            ),
        }
    }
}

/// Whether the reader may drop this kind of metadata without asking any target.
pub(super) fn is_harmless_metadata(kind: &str) -> bool {
    matches!(rows::shared(Subject::Metadata, kind), Some(Verdict::Harmless))
}
