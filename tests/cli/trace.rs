//! The trace and its switches on programs too large for `ir-tests/trace`.

use serde_json::Value;

use crate::common::{Sandbox, random_ir};

/// Enough text for the compiler to start threads. Each function has one rewrite.
fn many_functions() -> String {
    let function = |n| format!("define i64 @f{n}(i64 %a) {{\n  %b = sub i64 %a, {n}\n  ret i64 %b\n}}\n");
    (1..=700).map(function).collect()
}

#[test]
fn threads_change_neither_the_trace_nor_what_a_limit_allows() {
    let sandbox = Sandbox::new();
    sandbox.write("many.ll", many_functions());
    for (flags, rewrites) in [("-debug", 700), ("-debug -rule-limit=333", 333)] {
        let run = |threads| sandbox.run(&format!("seldag llc many.ll -march=xstg -o - -threads={threads} {flags}"));
        let (one, several) = (run(1).expect_status(0), run(4));
        assert!(one.stdout == several.stdout && one.stderr == several.stderr, "{flags}");
        assert_eq!(one.stderr.matches("by: subtract_constant").count(), rewrites);
    }
}

#[test]
fn a_filter_keeps_the_numbers_of_the_rewrites() {
    let trace =
        Sandbox::new().pipe("seldag llc -march=xstg -explain -filter-print-funcs=f250", many_functions()).stderr;
    assert!(trace.starts_with("In 'f250:bb0':\n  line 998: rewrite 250, subtract_constant"), "{trace}");
}

#[test]
fn tracing_does_not_change_the_code() {
    let (sandbox, program) = (Sandbox::new(), random_ir::program(1));
    let compile = |flags| sandbox.pipe(&format!("seldag llc -march=xstg {flags}"), &program).expect_status(0);
    let traced = compile("-debug -stats -why-not=bitop1 -print-after=isel -trace-format=json");
    assert!(traced.stdout == compile("").stdout);
    let events: Vec<Value> = traced.stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for kind in ["start", "block", "dag", "visit", "combine", "legalize", "select", "finding", "pass", "count"] {
        assert!(events.iter().any(|event| event["event"] == kind), "no {kind}");
    }
}

#[test]
fn code_stays_right_with_any_combines_off() {
    let sandbox = Sandbox::new();
    let rules = sandbox.run("seldag rules -march=xstg").succeeds();
    let combines = rules.lines().filter_map(|line| line.strip_prefix("combine ")?.split(' ').next());
    let combines: Vec<_> = combines.collect();
    for seed in 0..4 {
        let (program, mut random) = (random_ir::program(seed), fastrand::Rng::with_seed(seed));
        let expected = sandbox.pipe("seldag run", &program).succeeds();
        let half = random.choose_multiple(combines.iter().copied(), combines.len() / 2).join(",");
        for flag in
            [format!("-disable-rule={half}"), format!("-rule-limit={}", random.u32(..200)), "-combiner-disabled".into()]
        {
            let printed = sandbox.pipe(&format!("seldag run -march=xstg {flag}"), &program).succeeds();
            assert_eq!(printed, expected, "seed {seed} with {flag}");
        }
    }
}

#[test]
fn a_page_that_would_be_too_large_says_how_to_narrow_it() {
    let stores = "  store volatile i8 0, ptr %p\n".repeat(1600);
    let module: String = (0..20).map(|n| format!("define void @f{n}(ptr %p) {{\n{stores}  ret void\n}}\n")).collect();
    let sandbox = Sandbox::new();
    let error = sandbox.pipe("seldag view -march=xstg", &module).fails();
    assert!(error.contains("-filter-print-funcs=f0"), "{error}");
    let page = sandbox.pipe("seldag view -march=xstg -filter-print-funcs=f0", &module).succeeds();
    assert!(page.contains("define void @f0") && !page.contains("define void @f1"));
}

/// The program checks itself, and the verifier runs after every pass.
#[test]
fn code_is_right_with_any_rewrite_of_a_pass_turned_off() {
    let (sandbox, program) = (Sandbox::new(), random_ir::program(3));
    let expected = sandbox.pipe("seldag run", &program);
    for target in ["riscv64 -mattr=+m,+zcmp", "thumbv6m", "aarch64"] {
        let run =
            |flags: &str| sandbox.pipe(&format!("seldag run -verify-machineinstrs -march={target} {flags}"), &program);
        let listed = sandbox.run(&format!("seldag rules -march={target}")).succeeds();
        let names: Vec<_> =
            listed.lines().filter_map(|line| line.strip_prefix("rewrite ")?.split(' ').next()).collect();
        assert!(names.len() > 12, "{listed}");
        for first in 0..3 {
            let disabled: Vec<_> = names.iter().copied().skip(first).step_by(3).collect();
            let outcome = run(&format!("-stats -disable-rule={}", disabled.join(",")));
            assert_eq!((outcome.status, &outcome.stdout), (expected.status, &expected.stdout), "{}", outcome.stderr);
            let fired = |name: &&str| outcome.stderr.lines().any(|line| line.ends_with(&format!(" {name}")));
            assert_eq!(disabled.into_iter().find(fired), None, "on {target}");
        }
    }
}
