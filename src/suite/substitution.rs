//! What lit replaces within one word of a RUN line: `%s` and its kin, and then wildcards.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use glob::{MatchOptions, Pattern};

/// The files that substitutions name.
pub(super) struct Places {
    pub(super) subject: PathBuf,
    pub(super) folder: PathBuf,
    pub(super) scratch: PathBuf,
}

type Value = fn(&Places) -> PathBuf;

#[rustfmt::skip]
const SINGLE: &[(&str, Value)] = &[
    ("%",             |_| "%".into()),
    ("T",             |places| places.scratch.clone()),
    ("/T",            |places| places.scratch.clone()),
    ("/et",           Places::temporary),
    ("basename_t",    Places::name),
    ("{s:basename}",  Places::name),
    ("{t:stem}",      Places::name),
    ("{pathsep}",     |_| if cfg!(windows) { ";" } else { ":" }.into()),
    ("{fs-sep}",      |_| MAIN_SEPARATOR_STR.into()),
    ("{fs-src-root}", |places| root(&places.folder)),
    ("{fs-tmp-root}", |places| root(&places.scratch)),
];

/// Each of these paths has each of the `FORMS`.
const PATHS: [(char, Value); 4] = [
    ('s', |places| places.subject.clone()),
    ('S', |places| places.folder.clone()),
    ('p', |places| places.folder.clone()),
    ('t', Places::temporary),
];

type Form = fn(&Path) -> String;

/// What stands before and after a path's letter.
#[rustfmt::skip]
const FORMS: &[(&str, &str, Form)] = &[
    ("",   "",                    plain),
    ("/",  "",                    slashed),
    (":",  "",                    |path| slashed(path).trim_start_matches('/').into()),
    ("{",  ":real}",              |path| plain(&real(path))),
    ("{/", ":real}",              |path| slashed(&real(path))),
    ("{/", ":regex_replacement}", |path| slashed(path).replace('@', r"\@").replace('&', r"\&")),
];

/// How the substitutions start that LLVM's own configuration adds to lit. They describe a build of LLVM.
#[rustfmt::skip]
const CONFIGURED: &[&str] = &[
    "python", "errc_", "llc_dwarf", "llvmshlibdir", "llvm_src_root", "llvm_obj_root", "shlibext", "pluginext",
    "exeext", "target_triple", "target_itanium_abi", "itanium_abi_triple", "ms_abi_triple", "host_cc", "host_cxx",
];

fn plain(path: &Path) -> String {
    path.to_string_lossy().into()
}

fn slashed(path: &Path) -> String {
    plain(path).replace(MAIN_SEPARATOR_STR, "/")
}

fn root(path: &Path) -> PathBuf {
    path.ancestors().last().unwrap_or(path).into()
}

/// The file itself need not exist.
fn real(path: &Path) -> PathBuf {
    let by_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(by_folder).unwrap_or_else(|| path.into())
}

/// The substitution that `text`, which follows a `%`, starts with, and the rest of the text.
fn find(text: &str) -> Option<(Value, Form, &str)> {
    let single = SINGLE.iter().find_map(|&(name, value)| Some((value, plain as Form, text.strip_prefix(name)?)));
    single.or_else(|| {
        let mut all = FORMS.iter().flat_map(|form| PATHS.map(|path| (path, *form)));
        all.find_map(|((letter, value), (before, after, form))| {
            Some((value, form, text.strip_prefix(before)?.strip_prefix(letter)?.strip_prefix(after)?))
        })
    })
}

pub(super) fn is_built_in(name: &str) -> bool {
    name.strip_prefix('%').and_then(find).is_some_and(|(.., rest)| rest.is_empty())
}

/// Refuses what is meant as a substitution and would stay as text. Any other `%`, as in `printf %d`, is text to lit too.
pub(super) fn refuse_unknown(line: &str) -> Result<(), String> {
    for text in line.split('%').skip(1) {
        let length = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
        let word = &text[..length];
        let is_unknown = CONFIGURED.iter().any(|start| word.starts_with(start))
            || matches!(word, "if" | "else" | "lli")
            || text.starts_with("(line")
            || text.starts_with(['{', '}']) && find(text).is_none();
        if is_unknown {
            let shown = text.split_whitespace().next().unwrap_or_default();
            return Err(format!("`%{shown}` has no meaning here; for the text itself, write `%%{shown}`"));
        }
    }
    Ok(())
}

impl Places {
    fn name(&self) -> PathBuf {
        self.subject.file_name().unwrap_or_default().into()
    }

    fn temporary(&self) -> PathBuf {
        self.scratch.join(self.name()).with_added_extension("tmp")
    }

    pub(super) fn expand(&self, word: &str) -> String {
        self.expand_with(word, str::to_owned)
    }

    /// Like `expand`, but a wildcard in a substituted path matches only itself.
    pub(super) fn expand_pattern(&self, pattern: &str) -> String {
        self.expand_with(pattern, Pattern::escape)
    }

    fn expand_with(&self, word: &str, escape: fn(&str) -> String) -> String {
        let (mut expanded, mut rest) = (String::new(), word);
        while let Some((before, after)) = rest.split_once('%') {
            let found = find(after).map(|(value, form, after)| (escape(&form(&value(self))), after));
            let (value, after) = found.unwrap_or(("%".into(), after));
            expanded.extend([before, &value]);
            rest = after;
        }
        expanded + rest
    }
}

/// The paths that match, in order. As in lit they are absolute, and no wildcard matches the dot that starts a name.
pub(super) fn matches(pattern: &str, working_folder: &Path) -> Vec<String> {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let mut paths = vec![if pattern.starts_with('/') { Path::new("/") } else { working_folder }.to_owned()];
    for part in pattern.trim_start_matches('/').split('/') {
        // A `[` that is never closed is an ordinary character.
        let wildcard = Pattern::new(part).or_else(|_| Pattern::new(&part.replace('[', "[[]")));
        let wildcard = wildcard.ok().filter(|_| part.contains(['*', '?', '[']));
        let below = |folder: PathBuf| -> Vec<_> {
            let Some(wildcard) = &wildcard else { return vec![folder.join(part)] };
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let found = entries.filter(|entry| wildcard.matches_with(&entry.file_name().to_string_lossy(), options));
            found.map(|entry| entry.path()).collect()
        };
        paths = paths.into_iter().flat_map(below).filter(|path| path.symlink_metadata().is_ok()).collect();
    }
    paths.sort();
    paths.iter().map(|path| plain(path)).collect()
}
