//! Runs each file under `ir-tests/` as a test of its own, through `seldag test`.

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("ir-tests");
    let mut files = Vec::new();
    collect(&root, &mut files);
    files.sort();
    let trials = files.into_iter().map(|file| {
        let name = file.strip_prefix(&root).expect("it was found there").display().to_string();
        Trial::test(name, move || run(&file))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in folder.read_dir().expect("a folder of tests") {
        let path = entry.expect("a readable folder").path();
        if path.is_dir() && !path.ends_with("Inputs") {
            collect(&path, files);
        } else if path.extension().is_some_and(|extension| ["ll", "s", "test"].iter().any(|&ours| extension == ours)) {
            files.push(path);
        }
    }
}

/// Our own tests must also be free of warnings, and none may be skipped.
fn run(file: &Path) -> Result<(), Failed> {
    let output = Command::new(env!("CARGO_BIN_EXE_seldag")).arg("test").arg(file).output()?;
    match &*String::from_utf8_lossy(&output.stdout) {
        "1 passed\n" | "1 failed as expected\n" => Ok(()),
        report => Err(format!("{report}{}", String::from_utf8_lossy(&output.stderr)).into()),
    }
}
