//! `seldag prove`, which needs z3.

use crate::common::{Sandbox, repository};

#[test]
fn every_built_in_combine_is_proved() {
    let report = Sandbox::new().run("seldag prove -timeout=1").succeeds();
    assert!(report.contains("not_shifted_bit_to_rotl: proved at 7, 8, 16, 24, 32, 64"), "{report}");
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
fn combines_on_floats_are_proved_unless_they_round() {
    for (case, verdict) in [
        ("(fsetcc (fneg x), (fneg y), 4) => (fsetcc x, y, 2)", "mine: proved"),
        ("(fsetcc x, y, 11) => (fsetcc x, y, 3)", "mine: wrong"),
        ("(fsub x, (fneg y)) => (fadd x, y)", "mine: not proved"),
    ] {
        let report = Sandbox::new().pipe("seldag prove -", format!("combine mine: {case}")).stdout;
        assert!(report.starts_with(verdict), "{case}: {report}");
    }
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
    assert_eq!(outcome.stdout, "hard: not proved; timed out at 64, so only tested there\n0 proved, 1 failed\n");
}

#[test]
fn premises_that_never_hold_are_no_proof() {
    let rule = "combine odd: (rotl x, 20) => x if width == 20";
    assert!(Sandbox::new().pipe("seldag prove -", rule).fails().contains("`odd` is proved at no width"));
    assert_eq!(
        Sandbox::new().pipe("seldag prove -widths=8,20 -", rule).succeeds(),
        "odd: proved at 20\n1 proved, 0 failed\n"
    );
}

#[test]
fn a_rule_is_tried_at_every_width() {
    let odd = "combine top_of_count: (srl (ctlz x), C) => (setcc x, 0, eq) if C == log2(width), width > 1";
    let rare = "combine unlucky: (add x, x) => (shl x, 1 + (width == 43))";
    // z3 cannot settle this one at 64 bits.
    let slow = "combine third: (udiv x, 3) => (srl (mulhu x, (0xaaaaaaaaaaaaaaaa >> (64 - width)) + (width < 64)), 1) if width >= 8";
    for rule in [odd, rare, slow] {
        assert!(Sandbox::new().pipe("seldag prove -", rule).fails().contains("note: counterexample: x = "), "{rule}");
    }
}

#[test]
fn a_rule_with_a_timeout_is_counted_apart() {
    let rule = "combine hard: (add (mul (udiv x, y), y), (urem x, y)) => x";
    let report = Sandbox::new().pipe("seldag prove -widths=3,64 -timeout=0.5 -", rule).succeeds();
    assert_eq!(
        report,
        "hard: proved at 3; timed out at 64, so only tested there\n0 proved, 1 timed out at some width, 0 failed\n"
    );
}

#[test]
fn combines_on_memory_are_proved() {
    let rules = "combine upper: (srl:i32 (load a), 24) => (zero_extend (load:i8 (add a, 3)))
        combine lower: (srl:i32 (load a), 24) => (zero_extend (load:i8 a))
        combine masked: (store:i8 (and x, 255), a) => (store:i8 x, a)
        combine cut: (store:i16 (and x, 255), a) => (store:i16 x, a)";
    let report = Sandbox::new().pipe("seldag prove -widths=16,32 -", rules).expect_status(1).stdout;
    assert_eq!(report, "upper: proved at 32\nlower: wrong\nmasked: proved at 16, 32\ncut: wrong\n2 proved, 2 failed\n");
}

fn every_pattern_is_proved(march: &str) {
    let report = Sandbox::new().run(&format!("seldag prove -march={march} -timeout=10")).succeeds();
    assert!(report.lines().count() > 10 && report.ends_with(" proved, 0 failed\n"), "{report}");
}

#[test]
fn the_patterns_of_rv32_are_proved() {
    every_pattern_is_proved("riscv32");
}

#[test]
fn the_patterns_of_rv64_are_proved() {
    every_pattern_is_proved("riscv64");
}

#[test]
fn the_patterns_of_thumb1_are_proved() {
    every_pattern_is_proved("thumbv6m");
}

#[test]
fn the_patterns_of_aarch64_are_proved() {
    every_pattern_is_proved("aarch64");
}

#[test]
fn the_patterns_of_xstg_are_proved() {
    every_pattern_is_proved("xstg");
}

#[test]
fn wrong_patterns_are_refuted() {
    let cases = [
        ("riscv32", "(and x, (xor y, -1)) => (ANDN y, x)", "but the instructions give"),
        ("riscv64", "(add:i32 x, y) => (ADD x, y)", "must be sign-extended in its register"),
        ("riscv32", "(load:i32 (add a, C)) => (LW a, 0)", "the pattern loads at"),
        ("riscv32", "(zero_extend (load:i8 a)) => (LB a, 0)", "but the instructions give"),
        ("riscv32", "(zero_extend (load:i8 a)) => (ANDI (LW a, 0), 255)", "loads 1 bytes, but the instructions load 4"),
        ("riscv32", "(store:i16 x, (address base, OFFSET)) => (SH base, x, OFFSET)", "the pattern stores at"),
        (
            "riscv32",
            "(brcond (setcc x, y, gt)) => (BGE x, y, destination)",
            "the instructions branch, but the pattern does not",
        ),
        ("riscv64", "(bitcast:f32 x:i32) => (FMV_D_X x)", "must have ones above it in its register"),
        ("riscv32", "(fadd:f32 x, y) => (FADD_S x, y, 1)", "but the instructions give"),
        ("riscv32", "(fsetcc x:f64, y, 11) => (FLE_D y, x)", "but the instructions give"),
        ("riscv32", "(fminnum:f32 x, y) => (FMAX_S x, y)", "but the instructions give"),
        ("riscv32", "(fp_to_sint:i32 x:f32) => (FCVT_W_S x, 2)", "but the instructions give"),
        ("aarch64", "(zero_extend x) => x", "but the instructions give"),
        ("aarch64", "(fsub:f32 x, y) => (FSUBS y, x)", "but the instructions give"),
        ("aarch64", "(setcc x:i32, y, ult) => (CSINCW $xzr, $xzr, 10, (SUBSW_S x, y, 0))", "but the instructions give"),
        ("thumbv6m", "(add_parts a, b, c, d) => (SUBS:low a, c), (ADCS b, d, low)", "but the instructions give"),
        // `ands` keeps the carry, but no later pass counts on that.
        (
            "thumbv6m",
            "(add:i32 (setcc x, y, uge), z) => (ADCS z, (ANDS (SUBS x, y), 0), (MOVS z))",
            "instructions give",
        ),
        ("xstg", "(add x, y) => (DIVU (ADD x, y, 64), y, 64)", "the instructions trap"),
    ];
    for (march, case, fault) in cases {
        let error =
            Sandbox::new().pipe(&format!("seldag prove -march={march} -"), format!("select mine: {case}")).fails();
        assert!(
            error.contains("`mine` is wrong") && error.contains("counterexample") && error.contains(fault),
            "{error}"
        );
    }
    let broken_promise = "select mine in address: (sub x, C) => x, C";
    assert!(
        Sandbox::new()
            .pipe("seldag prove -march=riscv32 -", broken_promise)
            .fails()
            .contains("by its outputs `address` is")
    );
}

#[test]
fn a_pattern_that_never_applies_is_not_called_proved() {
    let rules = "select wide: (add:i64 x, y) => (SUB x, y)
        select half: (add:i32 x, y) => (ADD x, y)  (sub:i32 x, y) => (ADDW x, y)";
    let outcome = Sandbox::new().pipe("seldag prove -march=riscv32 -", rules).expect_status(0);
    assert_eq!(outcome.stdout, "half: proved at 32\n1 proved, 0 failed\n");
    assert!(["`wide` is not proved", "this case of `half` is not proved"].iter().all(|it| outcome.stderr.contains(it)));
}

#[test]
fn a_fragment_is_proved_for_a_node_that_is_no_access() {
    let rules = "fragment scaled(b, K) is (add b, K): (add x, C) => x, C * min(access_size(), 1)
        select mine: (xor:i32 (scaled b, K), y) => (XOR (ADDI b, K), y)";
    let program = "define i32 @main() { %x = freeze i32 1  %a = call i32 @f(i32 %x, i32 0)  ret i32 %a }
        define i32 @f(i32 %x, i32 %y) { %s = add i32 %x, 5  %r = xor i32 %s, %y  ret i32 %r }";
    let sandbox = Sandbox::new();
    sandbox.write("my.rules", rules).run("seldag prove -march=riscv32 my.rules").succeeds();
    sandbox.pipe("seldag run -march=riscv32 -rules my.rules", program).expect_status(6);
}

#[test]
fn a_combine_that_asks_about_floats_is_proved_on_them() {
    let rule = "combine mine: (select c, x, y) => x if is_float(x) || known_one(c) != 0";
    assert!(Sandbox::new().pipe("seldag prove -", rule).fails().contains("`mine` is wrong"));
}

#[test]
fn two_instructions_are_at_two_addresses() {
    let rule = "select mine: (and:i32 x, 0) => (SUB (AUIPC 0), (AUIPC 0))";
    assert!(Sandbox::new().pipe("seldag prove -march=riscv32 -", rule).fails().contains("`mine` is wrong"));
}
