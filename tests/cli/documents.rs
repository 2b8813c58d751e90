//! The manual is true: its commands print what it shows, and what it points at exists.
#![cfg(unix)]

use regex::Regex;

use crate::common::manual::{blocks, pages, transcripts};
use crate::common::{Sandbox, repository};

/// How the commands start that the manual shows and no test runs. Any other belongs in a `console` block.
const NOT_RUN: [&str; 4] = [
    // It builds the crate again, or runs these very tests.
    "cargo ",  // So does this.
    ".ci/run", // The benchmarks take minutes, and their set-up installs packages.
    "bench/",  // These write a corpus into the repository, and build the crate again.
    "fuzz/",
];
/// The languages of the blocks that hold no commands.
const EXCERPTS: [&str; 4] = ["", "asm", "llvm", "rust"];

fn readme() -> String {
    std::fs::read_to_string(repository("README.md")).unwrap()
}

#[test]
fn commands_print_what_the_manual_shows() {
    let all: Vec<_> = transcripts().into_iter().filter(|transcript| !transcript.needs_oracle()).collect();
    assert!(!all.is_empty());
    all.iter().for_each(|transcript| transcript.check());
}

#[test]
fn only_the_listed_commands_are_not_run() {
    let looks_like_command = Regex::new(r"^(\$|seldag|cargo|clang|rustc|c?make|\./\S+|bench/\S+) ").unwrap();
    let mut unused = Vec::from(NOT_RUN);
    for (page, text) in pages() {
        for (language, block) in blocks(&text).filter(|(language, _)| *language != "console") {
            for line in block.lines().filter(|line| !EXCERPTS.contains(&language) || looks_like_command.is_match(line))
            {
                let command = check_variable(line.split(" #").next().unwrap());
                assert!(NOT_RUN.iter().any(|start| command.starts_with(start)), "no test runs `{line}` of {page:?}");
                unused.retain(|start| !command.starts_with(start));
                check_names(command);
            }
        }
    }
    assert!(unused.is_empty(), "the manual has no command that starts with {unused:?}");
}

#[test]
fn commands_in_running_text_name_what_exists() {
    for (_, text) in pages() {
        let prose = text.split("```").step_by(2);
        prose.flat_map(|prose| prose.split('`').skip(1).step_by(2)).for_each(check_names);
    }
}

/// Whether a file below `path`, other than a page of the manual, has this text.
fn mentions(path: &str, text: &str) -> bool {
    let words = ["grep", "-rqF", "--exclude=*.md", "--", text].map(Into::into);
    Sandbox::new().run_words(words.into_iter().chain([repository(path)]), "").status == Some(0)
}

/// Checks that the code reads any variable that is set before a command, and returns the command.
fn check_variable(line: &str) -> &str {
    let Some(found) = Regex::new(r"^([A-Z_]+)=\S+ ").unwrap().captures(line) else { return line };
    assert!(mentions("src", &format!("\"{}\"", &found[1])), "nothing reads the variable of `{line}`");
    &line[found[0].len()..]
}

/// Checks, without running a command, that its script, subcommand, flags and targets exist.
fn check_names(command: &str) {
    let words: Vec<_> = command.split_whitespace().collect();
    let flags = words.iter().filter(|word| word.starts_with('-')).map(|flag| flag.split('=').next().unwrap());
    let mut long_flags = flags.map(|flag| flag.trim_start_matches('-')).filter(|name| name.len() > 2);
    let exists = |path: String| repository(&path).exists();
    let is_sound = match words[..] {
        // Their flags are clang's.
        ["seldag", "cc" | "c++", ..] => true,
        ["seldag", subcommand, ..] => {
            let help = Sandbox::new().run_words(["seldag", subcommand, "--help"], "").succeeds();
            long_flags.all(|name| help.contains(&format!("--{name}")))
        }
        ["cargo", ..] => words.windows(2).all(|pair| match *pair {
            ["--features", name] => mentions("Cargo.toml", &format!("{name} = [")),
            ["--profile", name] => mentions("Cargo.toml", &format!("[profile.{name}]")),
            ["--test", name] => exists(format!("tests/{name}.rs")) || exists(format!("tests/{name}/main.rs")),
            ["--example", name] => exists(format!("examples/{name}.rs")),
            ["--lib", filter] if !filter.starts_with('-') => {
                mentions("src", &format!("fn {filter}")) || exists(format!("src/{filter}"))
            }
            ["install", flag] if flag.starts_with('-') => flag == "--locked" && exists("Cargo.lock".into()),
            _ => true,
        }),
        ["fuzz/run", fuzzer, ..] => exists(format!("fuzz/fuzz_targets/{fuzzer}.rs")),
        [script, ..] if [".ci/", "bench/", "fuzz/"].iter().any(|folder| script.starts_with(folder)) => {
            exists(script.into()) && long_flags.all(|name| mentions("bench", &format!("\"--{name}\"")))
        }
        _ => true,
    };
    assert!(is_sound, "`{command}` names something that does not exist");
}

#[test]
fn links_and_paths_lead_somewhere() {
    let link = Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let path = Regex::new(r"`((?:src|tests|bench|examples|docs)/[a-z\d_./-]+)[` ]").unwrap();
    let anchor = |heading: &str| heading.to_lowercase().replace(['`', '#', ':', ','], "").trim().replace(' ', "-");
    for (page, text) in pages() {
        for found in link.captures_iter(&text) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_heading = |wanted: regex::Match| {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted.as_str())
            };
            assert!(target.exists() && found.get(2).is_none_or(has_heading), "{} in {}", &found[0], page.display());
        }
        for found in path.captures_iter(&text) {
            assert!(repository(&found[1]).exists(), "{} in {}", &found[1], page.display());
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = readme();
    for (page, _) in pages().into_iter().filter(|(_, text)| *text != readme) {
        let link = format!("]({})", page.strip_prefix(repository("")).unwrap().display());
        assert!(readme.contains(&link), "README.md does not link to {}", page.display());
    }
}
