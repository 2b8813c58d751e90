//! Takes seldag's own arguments out of a command line. The rest are clang's to understand.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::{CommandFactory, FromArgMatches};

use super::words;
use crate::cli::flags;
use crate::pipeline::Options;
use crate::support::diagnostic::Diagnostic;
use crate::support::files;
use crate::support::source::Source;

const PASS: &str = "-Xseldag";
const FALLBACK: &str = "-fseldag-fallback";
/// Deeper response files are left to clang, which reports one that includes itself.
const MOST_NESTING: usize = 8;

#[derive(Default)]
pub(super) struct Arguments {
    pub(super) for_clang: Vec<OsString>,
    /// The flags after each `-Xseldag`.
    own: Vec<OsString>,
    pub(super) falls_back: bool,
}

#[derive(clap::Parser)]
#[command(no_binary_name = true, args_override_self = true, disable_help_flag = true, bin_name = "seldag llc")]
struct OwnFlags {
    #[command(flatten)]
    options: Options,
}

impl Arguments {
    pub(super) fn new(given: Vec<OsString>) -> Result<Self, Diagnostic> {
        let mut this = Self::default();
        let mut words = given.into_iter().flat_map(|word| expand(&word, &mut Vec::new()).unwrap_or(vec![word]));
        while let Some(word) = words.next() {
            if word == PASS {
                this.own
                    .push(words.next().ok_or_else(|| Diagnostic::error(format!("`{PASS}` needs a flag after it")))?);
            } else if word == FALLBACK {
                this.falls_back = true;
            } else {
                this.for_clang.push(word);
            }
        }
        // A mistake in these is no reason to fall back.
        if !this.own.is_empty() {
            this.options(Vec::new())?.rule_files()?;
        }
        Ok(this)
    }

    pub(super) fn has(&self, flag: &str) -> bool {
        self.for_clang.iter().any(|word| word == flag)
    }

    /// The options that these flags of `seldag llc` give, with the user's own after them.
    pub(super) fn options(&self, derived: Vec<String>) -> Result<Options, Diagnostic> {
        let mut parser = OwnFlags::command();
        parser.build();
        let own = flags::normalize(&parser, self.own.iter().cloned())?;
        if own.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"--filetype")) {
            return Err(Diagnostic::error("`-filetype` cannot be passed on").help("choose with -S or -c"));
        }
        let matches = parser.try_get_matches_from(derived.into_iter().map(OsString::from).chain(own));
        let flags = matches.and_then(|matches| OwnFlags::from_arg_matches(&matches)).map_err(|error| {
            let message = error.to_string();
            Diagnostic::error(message.lines().next().unwrap_or_default().trim_start_matches("error: "))
        })?;
        Ok(flags.options)
    }
}

/// The words of the response file that `word` names, unless clang can read it for itself: that is, unless it is an
/// ordinary file with none of our arguments. `open` holds the files that lead to it.
fn expand(word: &OsStr, open: &mut Vec<OsString>) -> Option<Vec<OsString>> {
    let name = words::from_bytes(word.as_encoded_bytes().strip_prefix(b"@")?);
    if open.contains(&name) || open.len() == MOST_NESTING {
        return None;
    }
    let mut bytes = std::fs::read(&name).ok()?;
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..] = bytes[..] {
        bytes = Source::decode("", bytes).ok()?.text.into();
    }
    let is_readable_again = files::is_ordinary(Path::new(&name));
    open.push(name);
    let words: Vec<_> = words::split(&bytes).flat_map(|word| expand(&word, open).unwrap_or(vec![word])).collect();
    open.pop();
    (!is_readable_again || words.iter().any(|word| word == PASS || word == FALLBACK)).then_some(words)
}
