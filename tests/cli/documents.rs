//! Runs the `console` blocks of the manual, and compares what the commands print with what the blocks show.
#![cfg(unix)]

use crate::common::{SELDAG, Sandbox, repository};

/// Stands for any number of lines.
const ELLIPSIS: &str = "...";

/// Spacing does not count, nor does the line at which a built-in rule happens to stand.
fn normalized(text: &str) -> Vec<String> {
    let rule_line = regex::Regex::new(r"\.rules:\d+").unwrap();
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

fn check(document: &str) {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(repository("examples"), sandbox.path("examples")).unwrap();
    let text = std::fs::read_to_string(repository(document)).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    let commands: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!commands.is_empty());
    for command in commands {
        let (line, shown) = command.split_once('\n').unwrap_or((command, ""));
        let script = format!("exec 2>&1; seldag() {{ \"$0\" \"$@\"; }}; {line}");
        let printed = sandbox.run_words(["sh", "-c", &script, SELDAG], "").stdout;
        assert!(fits(&normalized(shown), &normalized(&printed)), "in {document}, `{line}` prints:\n{printed}");
    }
}

#[test]
fn the_tutorial_is_true() {
    check("docs/tutorial.md");
}

#[test]
fn the_guide_to_debugging_is_true() {
    check("docs/debugging.md");
}
