//! The manual is true: its commands print what it shows, and what it points at exists.
#![cfg(unix)]

use regex::Regex;

use crate::common::manual::{blocks, pages, transcripts};
use crate::common::{SELDAG, Sandbox, repository};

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
fn the_first_command_prints_what_the_readme_shows() {
    let readme = readme();
    let arguments = blocks(&readme, "sh")[0].lines().next().unwrap().strip_prefix("cargo run -- ").unwrap();
    let script = format!("cd \"$1\" && \"$0\" {arguments}");
    let printed = Sandbox::new().run_words(["sh", "-c", &script, SELDAG, env!("CARGO_MANIFEST_DIR")], "").succeeds();
    assert!(printed.contains(blocks(&readme, "asm")[0]), "{printed}");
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
