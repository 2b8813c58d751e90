//! `seldag filecheck`.

#[path = "../common/filecheck_cases.rs"]
mod cases;

use crate::common::Sandbox;

fn report(flags: &str, checks: &str, input: &str) -> String {
    Sandbox::new().write("t.ll", checks).pipe(&format!("seldag filecheck t.ll {flags}"), input).stderr
}

#[test]
fn each_feature_gives_filechecks_verdict() {
    cases::check_verdicts_of("seldag filecheck");
}

#[test]
fn each_label_block_reports_its_own_failure() {
    let checks = "; CHECK-LABEL: f:\n; CHECK-NOT: call\n; CHECK-LABEL: g:\n; CHECK-NEXT: ret\n\
                  ; CHECK-LABEL: h:\n; CHECK-DAG: mv\n; CHECK-DAG: mv\n\
                  ; CHECK-LABEL: i:\n; CHECK: li [[#VALUE:]]\n; CHECK: li [[#VALEU+1]]\n\
                  ; CHECK-LABEL: j:\n; CHECK-COUNT-3: nop\n";
    let input = "f:\n\tcall x\ng:\n\tnop\n\tret\nh:\n\tmv a0, a1\ni:\n\tli 1\n\tli 2\nj:\n\tnop\n\tnop\n";
    insta::assert_snapshot!(report("-dump-input-context=0", checks, input));
}

#[test]
fn the_whole_input_can_be_dumped_with_its_matches() {
    insta::assert_snapshot!(report("-dump-input=always -v", "CHECK: a\nCHECK-NEXT: c{{.*}}\n", "a\nb cde\nf\n"));
}

#[test]
fn misspelt_directives_get_a_warning() {
    let checks = "; RUN: FileCheck -check-prefix=CHECK-DBG\n; CHECK: a\n; CHECK-NXET: b\n; CHECK-NEXT b\n\
                  ; CHECK : b\n; CHEKC-NOT: b\n; CHECK-next: b\n; CHECK-COUNT2: b\n; CHECK{LITREAL}: b\n\
                  ; CHECK-DBG: another run's\n; CHECK-RV32: another prefix\n; Check: prose\n; COM: CHECK-NXET: b\n";
    let report = report("", checks, "a");
    insta::assert_snapshot!(report.lines().filter(|line| line.contains("warning")).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_long_input_with_many_directives_is_matched() {
    let input: String = (0..20_000).map(|line| format!("add r{line}, r{line}\n")).collect();
    let checks = "CHECK-COUNT-10000: add [[R:r[0-9]+]], [[R]]{{$}}\n".to_owned()
        + &(10_000..20_000).map(|line| format!("CHECK-NEXT: add r{line},\n")).collect::<String>();
    Sandbox::new().write("checks", checks).pipe("seldag filecheck checks", input).succeeds();
}
