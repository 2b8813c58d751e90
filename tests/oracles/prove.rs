//! `seldag prove`, which needs z3.

use crate::common::{Sandbox, repository};

#[test]
fn every_built_in_combine_is_proved() {
    let report = Sandbox::new().run("seldag prove -timeout=1").succeeds();
    assert!(report.contains("not_shifted_bit_to_rotl: proved at 8"), "{report}");
    for (name, verdict) in report.lines().filter_map(|line| line.split_once(": ")) {
        let widths = verdict.strip_prefix("proved at ").and_then(|rest| rest.split(';').next()).unwrap_or_default();
        assert!(!["", "1"].contains(&widths), "{name}: {verdict}");
    }
}

#[test]
fn wrong_rules_are_refuted() {
    let sandbox = Sandbox::new();
    sandbox.write("wrong.rules", std::fs::read(repository("tests/rules/wrong.rules")).unwrap());
    let outcome = sandbox.run("seldag prove -widths=1,8 wrong.rules").expect_status(1);
    assert_eq!(outcome.stdout.matches(": wrong\n").count(), 12, "{}", outcome.stdout);
    assert!(outcome.stdout.ends_with("0 proved, 12 failed\n"));
}

#[test]
fn a_counterexample_has_values() {
    let rule = "combine negative_magnitude:\n    (setcc:i1 (abs x), 0, lt) => 0\n";
    assert_eq!(
        Sandbox::new().pipe("seldag prove -", rule).fails(),
        "<stdin>:2:5: error: `negative_magnitude` is wrong\n    (setcc:i1 (abs x), 0, lt) => 0\n    \
         ^^^^^^^^^^^^^^^^^^^^^^^^^\nnote: counterexample: x = i8 -128 (0x80)\n\
         note: the pattern is i1 1, but the result is i1 0\n"
    );
}

#[test]
fn a_timeout_is_no_proof() {
    let rule = "combine hard: (add:i64 (mul (udiv x, y), y), (urem x, y)) => x";
    let outcome = Sandbox::new().pipe("seldag prove -timeout=0.01 -", rule).expect_status(1);
    assert_eq!(outcome.stdout, "hard: not proved; timed out at 64\n0 proved, 1 failed\n");
}

#[test]
fn premises_that_never_hold_are_no_proof() {
    let rule = "combine odd: (rotl x, 24) => x if width == 24";
    assert!(Sandbox::new().pipe("seldag prove -", rule).fails().contains("`odd` is proved at no width"));
    assert_eq!(
        Sandbox::new().pipe("seldag prove -widths=8,24 -", rule).succeeds(),
        "odd: proved at 24\n1 proved, 0 failed\n"
    );
}
