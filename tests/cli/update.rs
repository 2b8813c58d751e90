//! `seldag test --update`. `cat` stands in for a compiler, so that the output to match stays fixed.
#![cfg(unix)]

use crate::common::Sandbox;

const RUNS: &str = "; RUN: cat %S/one.out | FileCheck %s -check-prefixes=CHECK,ONE\n\
                    ; RUN: cat %S/two.out > %t && FileCheck %s --check-prefix CHECK -check-prefix=TWO < %t\n";
const FUNCTIONS: &str = "define void @leaf() {\n  ret void\n}\n\ndefine void @f() {\n  ret void\n}\n";

fn assembly(comment: &str, instruction: &str) -> String {
    format!(
        "\t.globl\tleaf\nleaf:   {comment} @leaf\n{comment} %bb.0:\n\tret\n.Lfunc_end0:\n\t.size\tleaf, 2\n\
         f:\n.LBB1_1:\n\t{instruction}\t{comment} Spill\n\n\t.size\tf, .-f\n\t.word\t5\n"
    )
}

fn sandbox_with(test: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("one.out", assembly("#", "sw\tra, 12(sp)")).write("two.out", assembly("#", "ld1 {{v0}}, [[x0]]"));
    sandbox.write("a.ll", test);
    sandbox
}

/// Updates `a.ll` and returns its text, which must pass and must survive a second update.
fn updated(sandbox: &Sandbox) -> String {
    let report = sandbox.run("seldag test --update a.ll").succeeds();
    assert!(report.starts_with("UPDATED: a.ll\n--- a.ll\n+++ a.ll\n@@") && report.ends_with("1 updated\n"), "{report}");
    let text = sandbox.read("a.ll");
    assert_eq!(sandbox.run("seldag test --update a.ll").succeeds(), "1 passed\n");
    assert_eq!(sandbox.read("a.ll"), text);
    String::from_utf8(text).unwrap()
}

#[test]
fn runs_share_a_prefix_where_they_agree_and_other_comments_stay() {
    let test = "; RUN: echo hello | FileCheck %s -check-prefix=OTHER\n; OTHER: hello\n\n\
                ; About leaf.\n; CHECK-LABEL: leaf:\n; CHECK: stale\n\
                define { i32, i32 } @leaf(i32 %a,\n    i32 %b) { ; why }\n; ONE: stale\n;\n; TWO: stale\n\
                ; A remark.\n  ret void ; CHECK-NEXT: stale\n}\n\n\
                define void @f() { ret void }\n\n; CHECK: .word 5\n";
    insta::assert_snapshot!(updated(&sandbox_with(&format!("{RUNS}{test}"))));
}

#[test]
fn a_prefix_that_no_function_needs_is_kept_in_use_until_one_does() {
    let sandbox = sandbox_with(&format!("{RUNS}{FUNCTIONS}"));
    sandbox.write("two.out", sandbox.read("one.out"));
    assert!(updated(&sandbox).ends_with("; ONE: {{.*}}\n; TWO: {{.*}}\n"));
    sandbox.write("two.out", assembly("#", "nop"));
    let text = updated(&sandbox);
    assert!(text.contains("; TWO-NEXT:    nop # Spill\n") && text.ends_with("}\n"), "{text}");
}

#[test]
fn any_comment_character_and_matching_mode_will_do() {
    for (comment, flags) in [("#", ""), ("@", "-strict-whitespace"), ("//", "-match-full-lines")] {
        let sandbox = sandbox_with(&format!("; RUN: cat %S/one.out | FileCheck %s {flags}\n{FUNCTIONS}"));
        sandbox.write("one.out", assembly(comment, "nop"));
        assert!(updated(&sandbox).contains(&format!("; CHECK-NEXT:  {comment} %bb.0:\n")));
    }
}

#[test]
fn windows_line_ends_stay() {
    let text = updated(&sandbox_with(&format!("\u{feff}{RUNS}{FUNCTIONS}").replace('\n', "\r\n")));
    assert!(text.starts_with("\u{feff}; NOTE") && text.matches('\n').count() == text.matches("\r\n").count());
}

#[test]
fn a_failure_leaves_the_file_alone() {
    for (runs, why) in [
        ("; RUN: cat %S/one.out %S/missing | FileCheck %s", "`cat` failed"),
        ("; RUN: cat %S/one.out | FileCheck %s\n; RUN: cat %S/two.out | FileCheck %s", "compile `f` differently"),
        ("; RUN: cat %S/one.out | FileCheck %s -implicit-check-not=.word", "would fail even with new checks"),
    ] {
        let test = format!("{runs}\n{FUNCTIONS}");
        let sandbox = sandbox_with(&test);
        let report = sandbox.run("seldag test --update a.ll").expect_status(1).stdout;
        assert!(report.contains(why), "{report}");
        assert_eq!(sandbox.read("a.ll"), test.as_bytes());
    }
}

#[test]
fn a_folder_update_spares_checks_written_by_hand() {
    let run = "; RUN: cat %S/one.out | FileCheck %s\n";
    let by_hand = format!("{run}; CHECK: ret\n{FUNCTIONS}");
    let sandbox = sandbox_with(&by_hand);
    sandbox.write("new.ll", format!("{run}{FUNCTIONS}"));
    assert!(sandbox.run("seldag test --update .").succeeds().ends_with("1 passed, 1 updated\n"));
    sandbox.write("one.out", assembly("#", "nop"));
    assert!(sandbox.run("seldag test --update .").succeeds().ends_with("1 passed, 1 updated\n"));
    assert_eq!(sandbox.read("a.ll"), by_hand.as_bytes());
}

#[test]
fn a_run_for_a_foreign_target_keeps_its_checks_while_the_others_are_updated() {
    let sandbox = sandbox_with(&format!(
        "; RUN: llc -mtriple=x86_64 < %s | FileCheck %s -check-prefix=X86\n\
         ; RUN: llc -mtriple=riscv32 < %s | FileCheck %s\n; X86: retq\n{FUNCTIONS}"
    ));
    assert!(sandbox.run("seldag test --update a.ll").succeeds().ends_with("1 updated\n"));
    let text = String::from_utf8(sandbox.read("a.ll")).unwrap();
    assert!(text.contains("; X86: retq\n") && text.contains("; CHECK-NEXT:    ret\n"), "{text}");
}
