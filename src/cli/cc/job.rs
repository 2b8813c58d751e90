//! One command of clang's plan.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::PathBuf;

use super::words;
use crate::ir::verdicts::is_among;

/// The options whose value is the next word: those that are read here, and those whose value the user spells.
const SEPARATE: &str = "-o -x -triple -target-cpu -tune-cpu -target-feature -target-abi -mrelocation-model -mfloat-abi
    -meabi -mthread-model -exception-model -mllvm -filetype -main-file-name -stack-usage-file -split-dwarf-file
    -split-dwarf-output --defsym -dwarf-debug-producer -dwarf-debug-flags -record-command-line -as-secure-log-file -D -U
    -I -MT -include -isystem -iquote -dependency-file -dumpdir";

/// What the front end can be asked to do. The last one counts, since `-Xclang` may add another.
const ACTIONS: &str =
    "-emit-obj -S -emit-llvm -emit-llvm-bc -emit-llvm-only -emit-pch -E -fsyntax-only -ast-dump -ast-print";

#[derive(Clone)]
pub(super) struct Job {
    pub(super) program: OsString,
    pub(super) words: Vec<OsString>,
}

/// An option with its value, which is empty if it has none. An input has only a value.
pub(super) struct Flag<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) bytes: &'a [u8],
    pub(super) words: Range<usize>,
}

impl<'a> Flag<'a> {
    pub(super) fn text(&self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes)
    }

    pub(super) fn path(&self) -> PathBuf {
        words::from_bytes(self.bytes).into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The front end, followed by the code generator.
    Compile,
    Assemble,
    /// One that makes no code, such as preprocessing or linking.
    Other,
}

impl Job {
    pub(super) fn flags(&self) -> impl Iterator<Item = Flag<'_>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (start, word) = (next, self.words.get(next)?.as_encoded_bytes());
            next += 1;
            let (name, bytes) = match word {
                [b'-', _, ..] if str::from_utf8(word).is_ok_and(|word| is_among(word, SEPARATE)) => {
                    next += 1;
                    (word, self.words.get(start + 1)?.as_encoded_bytes())
                }
                [b'-', b'I' | b'O', ..] => word.split_at(2),
                [b'-', _, ..] => match memchr::memchr(b'=', word) {
                    Some(equals) => (&word[..equals], &word[equals + 1..]),
                    None => (word, &[][..]),
                },
                _ => (&[][..], word),
            };
            Some(Flag { name: String::from_utf8_lossy(name), bytes, words: start..next })
        })
    }

    pub(super) fn all(&self, name: &str) -> impl Iterator<Item = Flag<'_>> {
        self.flags().filter(move |flag| flag.name == name)
    }

    pub(super) fn get(&self, name: &str) -> Option<Flag<'_>> {
        self.all(name).last()
    }

    pub(super) fn text(&self, name: &str) -> Option<Cow<'_, str>> {
        self.get(name).map(|flag| flag.text())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.all(name).next().is_some()
    }

    pub(super) fn action(&self) -> Option<Flag<'_>> {
        self.flags().filter(|flag| is_among(&flag.name, ACTIONS)).last()
    }

    /// Whether clang does it itself, and so reports its failure.
    pub(super) fn is_clangs(&self) -> bool {
        self.words.first().is_some_and(|mode| mode == "-cc1" || mode == "-cc1as")
    }

    pub(super) fn kind(&self) -> Kind {
        if !self.is_clangs() {
            return Kind::Other;
        }
        match self.action().as_ref().map(|action| &*action.name) {
            _ if self.words[0] == "-cc1as" => Kind::Assemble,
            Some("-emit-obj" | "-S") => Kind::Compile,
            // Such bitcode stands in for an object.
            Some("-emit-llvm-bc") if self.has("-flto") => Kind::Compile,
            _ => Kind::Other,
        }
    }

    /// What a job of clang's own reads.
    pub(super) fn input(&self) -> &OsStr {
        self.words.last().map_or("".as_ref(), OsString::as_os_str)
    }

    /// The user's name for that, even if an earlier job has made a temporary file of it.
    pub(super) fn source_name(&self) -> Cow<'_, str> {
        self.text("-main-file-name")
            .map_or(self.input().to_string_lossy(), |it| if it == "-" { "<stdin>".into() } else { it })
    }

    pub(super) fn output(&self) -> Option<PathBuf> {
        self.get("-o").map(|flag| flag.path())
    }

    pub(super) fn include_folders(&self) -> Vec<PathBuf> {
        self.flags().filter(|flag| is_among(&flag.name, "-I -iquote -isystem")).map(|flag| flag.path()).collect()
    }

    /// The features that clang has worked out, as a list for `-mattr`.
    pub(super) fn features(&self) -> String {
        Vec::from_iter(self.all("-target-feature").map(|flag| flag.text())).join(",")
    }

    /// As `clang -v` prints it, which build systems read to learn the libraries that a link takes.
    pub(super) fn line(&self) -> Vec<u8> {
        let mut line = Vec::new();
        words::append(&mut line, &self.program, true);
        self.words.iter().for_each(|word| words::append(&mut line, word, false));
        line.push(b'\n');
        line
    }
}
