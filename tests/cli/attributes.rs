//! An attribute that changes what code must do is honoured, or gets a diagnostic.

use crate::common::{Outcome, Sandbox};

fn compile(target: &str, module: &str) -> Outcome {
    Sandbox::new().pipe(&format!("seldag llc -march={target}"), module)
}

#[test]
fn hardening_and_instrumentation_are_refused_unless_they_are_off() {
    let with = |attributes: &str| format!("define void @f() #0 {{ ret void }}\nattributes #0 = {{ {attributes} }}");
    let flag = |value| format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 8, !\"sign-return-address\", i32 {value}}}");
    let function_with_trap = "define void @f() {\ncall void @llvm.trap() \"trap-func-name\"=\"stop\" ret void }";
    for (module, cure) in [
        (with(r#""sign-return-address"="non-leaf""#), "-mbranch-protection"),
        (with(r#""branch-target-enforcement""#), "-mbranch-protection"),
        (with(r#""patchable-function-entry"="2""#), "-fpatchable-function-entry"),
        (with(r#""instrument-function-entry-inlined"="_mcount""#), "-pg"),
        (with("shadowcallstack"), "-fsanitize=shadow-call-stack"),
        ("@g = global i8 0 #0\nattributes #0 = { \"bss-section\"=\"b\" }".into(), "#pragma clang section"),
        (function_with_trap.into(), "-ftrap-function"),
        (flag(1), "-mbranch-protection"),
    ] {
        let error = compile("aarch64", &module).fails();
        assert!(error.starts_with("<stdin>:2:") && error.contains(&format!("compile without {cure}")), "{error}");
    }
    for module in [
        with(r#""sign-return-address"="none" "branch-target-enforcement"="false""#),
        with(r#""patchable-function-entry"="0""#),
        flag(0),
    ] {
        compile("aarch64", &module).succeeds();
    }
    for (target, feature) in [("riscv32", "reserve-x9"), ("aarch64", "harden-sls-retbr")] {
        assert!(compile(target, &with(&format!(r#""target-features"="+{feature}""#))).fails().contains(feature));
    }
}

#[test]
fn noimplicitfloat_is_refused_where_there_are_float_registers() {
    let module = "define void @e() { ret void }\ndefine void @f() noimplicitfloat { ret void }";
    assert!(compile("aarch64", module).fails().starts_with("<stdin>:2:13: error: `noimplicitfloat`"));
    compile("aarch64 -mattr=-fp-armv8", module).succeeds();
    compile("riscv32", module).succeeds();
}

#[test]
fn a_frame_that_needs_probes_gets_a_warning() {
    let warnings = |bytes| {
        let body = format!("%a = alloca [{bytes} x i8]\nstore volatile i8 0, ptr %a\nret void");
        compile("aarch64", &format!("define void @f() \"probe-stack\"=\"inline-asm\" {{ {body} }}"))
            .expect_status(0)
            .stderr
    };
    assert_eq!(warnings(4000), "");
    assert!(warnings(5000).starts_with("<stdin>:1:13: warning: `probe-stack` is not supported"));
}

#[test]
fn nomerge_calls_and_traps_keep_their_own_addresses() {
    for (call, instruction) in [("@fail(i32 1, i32 2, i32 3)", "bl\tfail"), ("@llvm.ubsantrap(i8 1)", "brk\t")] {
        let count = |attribute: &str| {
            let arms =
                ["a", "b", "c"].map(|arm| format!("{arm}: call void {call} {attribute}\nunreachable\n")).concat();
            let module = format!(
                "declare void @fail(i32, i32, i32)
                 define void @f(i32 %x) minsize {{
                   switch i32 %x, label %d [i32 1, label %a  i32 20, label %b  i32 300, label %c]
                   {arms}
                   d: ret void
                 }}"
            );
            compile("aarch64", &module).succeeds().matches(instruction).count()
        };
        assert_eq!([count(""), count("nomerge")], [1, 3], "for {call}");
    }
}
