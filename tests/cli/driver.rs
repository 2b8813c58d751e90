//! How `seldag cc` finds and runs programs. A script stands in for clang, and prints a plan of the test's choosing.
#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;

use crate::common::{Outcome, SELDAG, Sandbox};

const BANNER: &str = "clang version 22\nTarget: riscv32\nThread model: posix\nInstalledDir: /bin\n";

/// Another process makes the script: one that is forked while this one has it open for writing would keep it from running.
fn script(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write("script", format!("#!/bin/sh\n{text}\n")).run(&format!("install -D script {name}")).succeeds();
}

/// The plan is a shell's here-document.
fn with_plan(plan: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    script(&sandbox, "real/clang", &format!("cat >&2 <<END\n{BANNER}{plan}\nEND"));
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    sandbox
}

fn cc(sandbox: &Sandbox, before: &[&str]) -> Outcome {
    let outcome = sandbox.run_words([before, &["env", "CLANG=real/clang", "TMPDIR=tmp", SELDAG, "cc"]].concat(), "");
    assert_eq!(sandbox.run("ls -A tmp").succeeds(), "");
    outcome
}

#[test]
fn a_missing_or_wrong_clang_is_named() {
    let sandbox = Sandbox::new();
    let error = |setting| sandbox.run_words(["env", "CLANG=", setting, SELDAG, "cc", "-c", "a.c"], "").fails();
    assert!(error("PATH=/nowhere").contains("cannot find `clang`\nhelp: set CLANG"));
    assert!(error("CLANG=clang-0").contains("cannot find `clang-0`"));
    assert!(error("CLANG=true").contains("is not clang"));
    script(&sandbox, "cache", &format!("exec '{SELDAG}' cc \"$@\""));
    assert!(error("CLANG=./cache").contains("leads back to seldag"));
}

#[test]
fn a_link_named_clang_passes_over_itself() {
    let sandbox = with_plan(r#" "/bin/echo" "linked" "a \\"b\\" \\\$c; d""#);
    for name in ["clang", "seldag-cc", "seldag-c++"] {
        symlink(SELDAG, sandbox.path(name)).unwrap();
        let printed = sandbox.run(&format!("env CLANG= PATH=.:real:/usr/bin:/bin {name} a.o")).succeeds();
        assert_eq!(printed, "linked a \"b\" $c; d\n");
    }
}

#[test]
fn a_failure_stops_only_what_needs_its_result() {
    let sandbox = with_plan(
        r#"clang: warning: passed on
 "./fail" "-o" "first.o"
 "/bin/sh" "-c" "echo > second.o"
 "/bin/sh" "-c" "echo > program" "first.o" "second.o""#,
    );
    script(&sandbox, "fail", "echo half > \"$2\"; exit 3");
    assert!(
        cc(&sandbox, &[]).expect_status(3).stderr.starts_with("clang: warning: passed on\nerror: `./fail` has failed")
    );
    assert_eq!(["first.o", "second.o", "program"].map(|name| sandbox.path(name).exists()), [false, true, false]);

    script(&sandbox, "fail", "exit 3");
    cc(sandbox.write("first.o", "whole"), &[]).expect_status(3);
    assert_eq!(sandbox.read("first.o"), b"whole");
}

#[test]
fn an_interruption_leaves_no_file_and_no_process() {
    let sandbox = with_plan(r#" "./link" "-o" "program" "$TMPDIR/a.o""#);
    for signal in ["TERM $PPID", "TERM $$"] {
        script(
            &sandbox,
            "link",
            &format!("echo half | tee \"$2\" > \"$3\"; echo $$ > pid; kill -{signal}; exec sleep 60"),
        );
        assert_eq!(cc(&sandbox, &[]).status, None);
        assert!(!sandbox.path("program").exists());
        let linker = String::from_utf8(sandbox.read("pid")).unwrap();
        assert!(!std::path::Path::new("/proc").join(linker.trim()).exists());
    }
    script(&sandbox, "link", "kill -HUP $PPID $$; echo whole > \"$2\"");
    cc(&sandbox, &["nohup"]).succeeds();
    assert_eq!(sandbox.read("program"), b"whole\n");
}

#[test]
fn a_command_too_long_for_the_system_goes_in_a_response_file() {
    let sandbox = with_plan(&format!(r#" "./link" "{}""#, "x".repeat(200_000)));
    script(&sandbox, "link", "tr -cd x < \"${1#@}\" | wc -c");
    assert_eq!(cc(&sandbox, &[]).succeeds(), "200000\n");
}

#[test]
fn an_unknown_option_of_the_assembler_is_an_error() {
    let sandbox = with_plan(r#" "clang" "-cc1as" "-triple" "riscv32" "-mnew-thing" "-o" "a.o" "a.s""#);
    assert!(cc(sandbox.write("a.s", "nop"), &[]).fails().contains("option `-mnew-thing` is not supported"));
}
