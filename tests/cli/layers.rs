//! Imports run one way, and only `targets/` names a target.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::common::repository;

/// Each folder of `src/` may import those before it.
const LAYERS: &str = "support syntax ir mc mir debug dag rules hooks trace emit loops lower combine legalize select regalloc passes simulate targets pipeline api filecheck suite reduce cli";

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then(|| path.into())),
    }
}

/// A file's text without its comments and unit tests.
fn code(path: &Path) -> String {
    let text = std::fs::read_to_string(path).unwrap();
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn imports_run_one_way() {
    let layers: Vec<_> = LAYERS.split(' ').collect();
    for entry in repository("src").read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let position = layers.iter().position(|layer| entry.ends_with(layer));
        let later = &layers[position.unwrap_or_else(|| panic!("{} is in no layer", entry.display())) + 1..];
        let import = Regex::new(&format!(r"crate::(\{{[^;]*)?\b({})\b", later.join("|"))).unwrap();
        for file in sources(&entry).iter().filter(|file| !later.is_empty() && !file.ends_with("tests.rs")) {
            assert_eq!(import.find(&code(file)).map(|found| found.as_str()), None, "in {}", file.display());
        }
    }
}

#[test]
fn shared_code_names_no_target() {
    // LLVM's own words remain: flags such as `-riscv-no-aliases`, and conventions such as `aarch64_vector_pcs`.
    let name = Regex::new(r"(?i)(risc-?v|aarch64)[^-_]|thumb|xstg|gfx11").unwrap();
    let is_shared =
        |file: &&PathBuf| !["src/targets", "src/cli"].iter().any(|folder| file.starts_with(repository(folder)));
    for file in sources(&repository("src")).iter().filter(is_shared).filter(|file| !file.ends_with("tests.rs")) {
        assert_eq!(name.find(&code(file)).map(|found| found.as_str()), None, "in {}", file.display());
    }
}
