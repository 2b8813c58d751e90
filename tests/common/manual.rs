//! Runs the `console` blocks of the manual, and compares what the commands print with what the blocks show.

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use regex::Regex;

use super::{SELDAG, Sandbox, repository};

/// Stands for any number of lines.
const ELLIPSIS: &str = "...";
/// A command with one of these needs a program that `bench/setup` installs.
const ORACLES: [&str; 7] = ["clang ", "make ", "qemu-", "rustc ", "seldag cc", "seldag c++", "seldag prove"];
/// The second folder has the rustc of `bench/setup`, which can compile for AArch64.
const ENVIRONMENT: &str = r#"CLANG=clang-22 PATH="$PWD/bin:${XDG_CACHE_HOME:-$HOME/.cache}/seldag-rust/bin:$PATH""#;

/// A `console` block: commands after `$ `, each with its output. It needs nothing from an earlier block.
pub struct Transcript {
    page: PathBuf,
    text: String,
}

/// The path and the text of each page.
pub fn pages() -> Vec<(PathBuf, String)> {
    let docs = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain(["README.md", "ROADMAP.md", "bench/README.md"].map(repository));
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The language and the contents of each of a page's code blocks.
pub fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

pub fn transcripts() -> Vec<Transcript> {
    let of_page = |(page, text): (PathBuf, String)| -> Vec<_> {
        blocks(&text)
            .filter(|(language, _)| *language == "console")
            .map(|(_, text)| Transcript { page: page.clone(), text: format!("\n{}", text.replace("\\\n", "")) })
            .collect()
    };
    pages().into_iter().flat_map(of_page).collect()
}

impl Transcript {
    /// Each command line, with the output that is shown for it.
    fn commands(&self) -> impl Iterator<Item = (&str, &str)> {
        assert!(
            self.text.starts_with("\n$ "),
            "in {}, this block starts with no command:{}",
            self.page.display(),
            self.text
        );
        self.text.split("\n$ ").skip(1).map(|command| command.split_once('\n').unwrap_or((command, "")))
    }

    pub fn needs_oracle(&self) -> bool {
        self.commands().any(|(line, _)| ORACLES.iter().any(|oracle| line.contains(oracle)))
    }

    /// Runs the commands beside a copy of `examples/`. One may fail only if it is shown with an error or a warning.
    pub fn check(&self) {
        let sandbox = Sandbox::new();
        sandbox.run_words(["cp".into(), "-R".into(), repository("examples"), ".".into()], "").succeeds();
        std::fs::create_dir(sandbox.path("bin")).unwrap();
        symlink(SELDAG, sandbox.path("bin/seldag")).unwrap();
        let versioned = Regex::new(r"^(clang|ld\.lld) ").unwrap();
        for (line, shown) in self.commands() {
            let script = format!("exec 2>&1; export {ENVIRONMENT}; {}", versioned.replace(line, "$1-22 "));
            let outcome = sandbox.run_words(["sh", "-c", &script], "");
            let (page, printed) = (self.page.display(), outcome.stdout);
            assert!(fits(&normalized(shown), &normalized(&printed)), "in {page}, `{line}` prints:\n{printed}");
            let may_fail = shown.contains("error:") || shown.contains("warning:");
            assert!(outcome.status == Some(0) || may_fail, "in {page}, `{line}` fails:\n{printed}");
        }
    }
}

/// Spacing does not count, nor does the line at which a built-in rule happens to stand.
fn normalized(text: &str) -> Vec<String> {
    let rule_line = Regex::new(r"\.rules:\d+").unwrap();
    let words = |line| rule_line.replace_all(line, ".rules").split_whitespace().collect::<Vec<_>>().join(" ");
    text.lines().map(words).collect()
}

fn fits(shown: &[String], printed: &[String]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [first, rest @ ..] if first == ELLIPSIS => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        [first, rest @ ..] => printed.first() == Some(first) && fits(rest, &printed[1..]),
    }
}
