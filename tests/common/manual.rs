//! Runs the `console` blocks of the manual, and compares what the commands print with what the blocks show.

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use regex::Regex;

use super::{SELDAG, Sandbox, repository};

/// Stands for any number of lines.
const ELLIPSIS: &str = "...";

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

/// The contents of a page's code blocks in one language.
pub fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("\n```").next().unwrap()).collect()
}

pub fn transcripts() -> Vec<Transcript> {
    let of_page = |(page, text): (PathBuf, String)| -> Vec<_> {
        blocks(&text, "console")
            .iter()
            .map(|text| Transcript { page: page.clone(), text: format!("\n{text}") })
            .collect()
    };
    pages().into_iter().flat_map(of_page).collect()
}

impl Transcript {
    pub fn needs_oracle(&self) -> bool {
        ["\n$ clang ", "seldag cc", "seldag prove"].iter().any(|command| self.text.contains(command))
    }

    /// Runs the commands beside a copy of `examples/`.
    pub fn check(&self) {
        let sandbox = Sandbox::new();
        sandbox.run_words(["cp".into(), "-R".into(), repository("examples"), ".".into()], "").succeeds();
        std::fs::create_dir(sandbox.path("bin")).unwrap();
        symlink(SELDAG, sandbox.path("bin/seldag")).unwrap();
        let versioned = Regex::new(r"^(clang|ld\.lld) ").unwrap();
        for command in self.text.split("\n$ ").skip(1) {
            let (line, shown) = command.split_once('\n').unwrap_or((command, ""));
            let script =
                format!("exec 2>&1; export CLANG=clang-22 PATH=$PWD/bin:$PATH; {}", versioned.replace(line, "$1-22 "));
            let printed = sandbox.run_words(["sh", "-c", &script], "").stdout;
            let page = self.page.display();
            assert!(fits(&normalized(shown), &normalized(&printed)), "in {page}, `{line}` prints:\n{printed}");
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
