//! LLVM accepts every candidate that the reducer makes.

use crate::common::{Sandbox, repository};

/// Reduces `in.ll` while it matches all the patterns, and returns the number of lines that are left.
fn reduce(sandbox: &Sandbox, patterns: &[&str]) -> usize {
    let script = r#"llvm-as-22 "$0" -o /dev/null 2>> complaints; for p; do grep -q -- "$p" "$0" || exit 1; done"#;
    let start = "seldag reduce in.ll -o out.ll -timeout=60 -- sh -c".split(' ');
    sandbox.run_words(start.chain([script, "{}"]).chain(patterns.iter().copied()), "").succeeds();
    assert_eq!(String::from_utf8_lossy(&sandbox.read("complaints")), "");
    sandbox.read("out.ll").split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).count()
}

fn with_input(path: &str, name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, std::fs::read(repository(path)).unwrap());
    sandbox
}

#[test]
fn cxx_with_exceptions_and_debug_information() {
    let sandbox = with_input("tests/programs/exceptions.cpp", "in.cpp");
    sandbox.run("clang-22 --target=aarch64-linux-gnu -std=c++14 -w -O2 -g -S -emit-llvm in.cpp").succeeds();
    assert!(reduce(&sandbox, &["invoke.*cxa_throw", "#dbg_value", " phi "]) < 80);
}

#[test]
fn what_rustc_and_an_old_clang_write() {
    assert!(reduce(&with_input("tests/producers/rustc.ll", "in.ll"), &[" phi ", "store"]) < 20);
    assert!(reduce(&with_input("tests/producers/clang-14.ll", "in.ll"), &["getelementptr.*struct", "call"]) < 10);
}

#[test]
fn what_a_person_writes() {
    let patterns = ["musttail", "i32 4, label", "lifetime.*%", "call.*threadlocal", "indirectbr", "callbr", "optnone"];
    assert!(reduce(&with_input("tests/programs/untidy.ll", "in.ll"), &patterns) < 40);
}
