//! An attribute that changes what code must do is honoured, or gets a diagnostic.

use crate::common::{Outcome, Sandbox};

fn compile(target: &str, module: &str) -> Outcome {
    Sandbox::new().pipe(&format!("seldag llc -march={target}"), module)
}

#[test]
fn hardening_and_instrumentation_are_refused_unless_they_are_off() {
    let with = |attributes: &str| format!("define void @f() #0 {{ ret void }}\nattributes #0 = {{ {attributes} }}");
    let flag =
        |value| format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 8, !\"branch-protection-pauth-lr\", i32 {value}}}");
    let function_with_trap = "define void @f() {\ncall void @llvm.trap() \"trap-func-name\"=\"stop\" ret void }";
    for (module, cure) in [
        (with(r#""branch-protection-pauth-lr""#), "the `+pc` of -mbranch-protection"),
        (with(r#""patchable-function-entry"="2""#), "-fpatchable-function-entry"),
        (with(r#""instrument-function-entry-inlined"="_mcount""#), "-pg"),
        (with("shadowcallstack"), "-fsanitize=shadow-call-stack"),
        ("@g = global i8 0 #0\nattributes #0 = { \"bss-section\"=\"b\" }".into(), "#pragma clang section"),
        (function_with_trap.into(), "-ftrap-function"),
        (flag(1), "the `+pc` of -mbranch-protection"),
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
fn a_frame_that_needs_probes_gets_a_warning_where_there_are_none() {
    let warnings = |bytes| {
        let body = format!("%a = alloca [{bytes} x i8]\nstore volatile i8 0, ptr %a\nret void");
        compile("xstg", &format!("define void @f() \"probe-stack\"=\"inline-asm\" {{ {body} }}"))
            .expect_status(0)
            .stderr
    };
    assert_eq!(warnings(4000), "");
    assert!(warnings(5000).starts_with("<stdin>:1:13: warning: `probe-stack` is not supported"));
}

#[test]
fn hardening_that_is_malformed_or_unsupported_is_located() {
    for (attribute, message) in [
        (r#""probe-stack"="__probe""#, "1:32: error: probing the stack with a function is not supported"),
        (r#""stack-probe-size"="big""#, "1:37: error: expected a number of bytes"),
        (r#""sign-return-address"="some""#, "1:40: error: expected `none`, `non-leaf` or `all`"),
    ] {
        let error = compile("aarch64", &format!("define void @f() {attribute} {{ ret void }}")).fails();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_modules_flags_say_where_the_stack_guard_is() {
    let with = |target: &str, kind: &str, key: &str, value: &str| {
        let module = format!(
            r#"define void @f() sspreq {{ ret void }}
               !llvm.module.flags = !{{!0, !1, !2}}
               !0 = !{{i32 1, !"stack-protector-guard", !"{kind}"}}
               !1 = !{{i32 1, !"stack-protector-guard-{key}", !"{value}"}}
               !2 = !{{i32 1, !"stack-protector-guard-offset", i32 -16}}"#
        );
        compile(target, &module)
    };
    for (outcome, twice) in [
        (with("riscv64", "tls", "reg", "tp"), ", -16("),
        (with("aarch64", "sysreg", "reg", "sp_el0"), "SP_EL0"),
        (with("aarch64", "sysreg", "reg", "tpidr_el0"), "TPIDR_EL0"),
        (with("aarch64 -relocation-model=pic", "global", "symbol", "canary"), ":got:canary"),
    ] {
        let text = outcome.succeeds();
        assert_eq!(text.matches(twice).count(), 2, "{text}");
    }
    for outcome in [with("thumbv6m", "tls", "reg", ""), with("aarch64", "sysreg", "reg", "x18")] {
        assert!(outcome.fails().contains("a stack guard of kind"));
    }
}

#[test]
fn the_simulator_has_a_stack_guard() {
    let module = "define i32 @f(i32 %count) ssp {
        %buffer = alloca [16 x i8]
        call void @llvm.memset.p0.i32(ptr %buffer, i8 1, i32 %count, i1 true)
        ret i32 7
    }";
    for target in ["riscv32", "thumbv6m", "aarch64"] {
        let run =
            |count| Sandbox::new().pipe(&format!("seldag run -march={target} -entry-function=f -args={count}"), module);
        assert_eq!(run(16).succeeds(), "7\n");
        assert!(run(17).stderr.contains("the stack protector has found an overflow"));
    }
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

/// The first line of each diagnostic for a module that compiles.
fn warnings(target: &str, module: &str) -> Vec<String> {
    let said = compile(target, module).expect_status(0).stderr;
    said.lines().filter(|line| line.contains("warning:")).map(String::from).collect()
}

#[test]
fn a_name_in_no_row_gets_one_warning_at_its_first_place() {
    let module = r#"target triple = "riscv32-unknown-plan9"
@g = global i8 0, !shade !1
define void @f(ptr sturdy %p) "colour"="red" "target-features"="+zany,+zbc" {
  call void @f(ptr sturdy %p), !mood !1
  ret void, !mood !1
}
define void @h() "colour"="blue" "target-features"="+zany" !mood !1 { ret void }
!notes = !{}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"weather", i32 1}
!1 = !{}"#;
    let expected = [
        ("1:17", "triple's part `plan`"),
        ("3:13", "feature `zany`"),
        ("2:20", "metadata `shade`"),
        ("3:20", "attribute `sturdy`"),
        ("3:31", "attribute `colour`"),
        ("4:33", "metadata `mood`"),
        ("8:1", "metadata `notes`"),
        ("10:5", "module flag `weather`"),
    ];
    let expected =
        expected.map(|(place, what)| format!("<stdin>:{place}: warning: the {what} is unknown and is ignored"));
    assert_eq!(warnings("riscv32", module), expected);
}

#[test]
fn uwtable_warns_once_where_there_are_no_tables_and_another_targets_attribute_not_at_all() {
    let module =
        "define void @f() uwtable { ret void }\ndefine void @g() uwtable(sync) \"use-soft-float\" { ret void }";
    assert!(warnings("aarch64", module).is_empty());
    let said = warnings("xstg", &module.replace("\"use-soft-float\"", ""));
    assert!(said.len() == 1 && said[0].starts_with("<stdin>:1:18: warning: `uwtable`"), "{said:?}");
}

#[test]
fn metadata_that_asks_for_instrumentation_is_refused_wherever_it_stands() {
    for module in ["define void @f() !pcsections !0 { ret void }", "define void @f() {\n  ret void, !pcsections !0\n}"]
    {
        assert!(compile("aarch64", &format!("{module}\n!0 = !{{}}")).fails().contains("`pcsections` is not supported"));
    }
}

#[test]
fn a_triple_reserves_x18_or_is_refused() {
    let run = |triple: &str, module: &str| Sandbox::new().pipe(&format!("seldag llc -mtriple={triple}"), module);
    let loads: String = (0..28).map(|n| format!("%v{n} = load volatile i64, ptr %p\n")).collect();
    let stores: String = (0..28).map(|n| format!("store volatile i64 %v{n}, ptr %p\n")).collect();
    let module = format!("define void @f(ptr %p) {{ {loads} {stores} ret void }}");
    for (system, uses_x18) in
        [("linux-gnu", true), ("linux-android24", false), ("fuchsia", false), ("linux-ohos", false)]
    {
        assert_eq!(run(&format!("aarch64-{system}"), &module).succeeds().contains("x18"), uses_x18, "on {system}");
    }
    assert!(run("aarch64-linux-gnu_ilp32", &module).fails().contains("the triple's part"));
    assert!(run("thumbv6m-none-eabihf", &module).fails().contains("the hard-float ABI"));
    assert!(run("arm64-unknown-darwin23.1", &module).fails().contains("its own object format"));
    let thread_local = "@t = thread_local global i8 0";
    assert!(run("aarch64-linux-android28", thread_local).fails().contains("emulates thread-locals"));
    run("aarch64-linux-android29", thread_local).succeeds();
}

#[test]
fn only_a_live_call_of_a_dontcall_function_is_reported() {
    let module = |kind: &str, body: &str| {
        format!("declare void @bad() \"dontcall-{kind}\"=\"too \\22small\\22\"\ndefine ptr @f() {{\n{body} }}")
    };
    let (called, jumped_to) = ("call void @bad()  ret ptr null", "%r = tail call ptr @bad()  ret ptr %r");
    let dead = "%c = call i1 @llvm.is.constant.i32(i32 undef)  br i1 %c, label %a, label %b
                a: call void @bad()  br label %b
                b: ret ptr @bad";
    for target in ["riscv32", "riscv64", "thumbv6m", "aarch64", "aarch64 -relocation-model=pic", "xstg"] {
        for body in [called, jumped_to] {
            let error = compile(target, &module("error", body)).fails();
            assert!(
                error.starts_with("<stdin>:3:1: error: this calls `bad`") && error.contains(": too \"small\""),
                "{error}"
            );
            assert_eq!(warnings(target, &module("warn", body)).len(), 1);
        }
        compile(target, &module("error", dead)).succeeds();
    }
}

#[test]
fn a_handler_that_calls_is_refused_if_there_are_registers_it_cannot_save() {
    let module = |features: &str, body: &str| {
        format!("define void @f() \"interrupt\"=\"machine\" \"target-features\"=\"{features}\" {{ {body} ret void }}")
    };
    let target = "riscv32 -target-abi=ilp32";
    let division = "%a = load volatile i64, ptr null  %b = udiv i64 1, %a  store volatile i64 %b, ptr null";
    for (features, body) in [("+zfh", "call void @f()"), ("+zve32x", "call void @f()"), ("+d,+v", division)] {
        assert!(compile(target, &module(features, body)).fails().contains("cannot save the vector or other registers"));
    }
    compile(target, &module("+v", "")).succeeds();
    compile(target, &module("+f,+zfh", "call void @f()")).succeeds();
    compile(target, &module("+zfinx,-f", "call void @f()")).succeeds();
}

#[test]
fn an_object_is_marked_as_compressed_only_if_every_function_may_be() {
    const E_FLAGS: usize = 36;
    let is_marked = |module: &str| {
        let sandbox = Sandbox::new();
        sandbox.pipe("seldag llc -march=riscv32 -filetype=obj -o direct.o", module).succeeds();
        let text = compile("riscv32", module).succeeds();
        sandbox.pipe("seldag mc -triple=riscv32 -filetype=obj -o assembled.o", text).succeeds();
        let [direct, assembled] = ["direct.o", "assembled.o"].map(|name| sandbox.read(name)[E_FLAGS] & 1 == 1);
        assert_eq!(direct, assembled);
        direct
    };
    let with =
        |name: &str, body: &str| format!("define void @{name}() \"target-features\"=\"+c\" {{ {body} ret void }}\n");
    let without = "define void @plain() { ret void }\n";
    let isa = "!llvm.module.flags = !{!0}\n!0 = !{i32 6, !\"riscv-isa\", !1}\n!1 = !{!\"rv32i2p1_c2p0\"}";
    assert!(is_marked(&(with("f", "") + &with("g", ""))));
    assert!(!is_marked(&(with("f", "") + without)));
    assert!(!is_marked(&(without.to_owned() + &with("f", ""))));
    assert!(is_marked(&(with("f", "") + without + isa)));
    // The routine that the compiler adds for this has the features of the rest.
    assert!(is_marked(&with("f", "atomicrmw fadd ptr null, float 1.0 seq_cst")));
}

#[test]
fn retained_sections_and_indirect_functions_mark_the_object_as_gnu() {
    const OS_ABI: usize = 7;
    for (text, expected) in [(".section a,\"aR\"", 3), (".type f,@gnu_indirect_function\nf:", 3), ("f:", 0)] {
        let sandbox = Sandbox::new();
        sandbox.pipe("seldag mc -triple=aarch64 -filetype=obj -o out.o", text).succeeds();
        assert_eq!(sandbox.read("out.o")[OS_ABI], expected);
    }
}

#[test]
fn the_assembler_refuses_other_flags_for_a_section_unless_it_is_unique() {
    let assemble = |text: &str| Sandbox::new().pipe("seldag mc -triple=riscv32", text);
    for text in [".section a,\"a\"\n.section a,\"aw\"", ".section .data,\"ax\""] {
        assert!(assemble(text).fails().contains("already has other flags"));
        assemble(&format!("{text},@progbits,unique,1")).succeeds();
    }
}

#[test]
fn the_interpreter_gives_a_global_its_preferred_alignment() {
    let module = "@a = global i8 0\n@b = global [17 x i8] zeroinitializer
                  define i32 @main() { %v = load i32, ptr @b, align 16  ret i32 %v }";
    Sandbox::new().pipe("seldag run", module).succeeds();
}

#[test]
fn no_diagnostic_echoes_binary_bytes() {
    let inputs: [&[u8]; 4] = [
        b"BC\xc0\xde5\x14\0\0\x05\0\0\0b\x0c",
        b"\x7fELF\x02\x01\x01\0\0\0",
        b"\x1f\x8b\x08\0\0\0\0\0\x03\xff\xfe",
        b"@\"\\1B[2J\" = global i8 0\n@\"\\01\\1B[2J\" = global i8 0",
    ];
    for (input, tool) in
        inputs.into_iter().flat_map(|input| ["llc -march=aarch64", "mc -triple=aarch64"].map(|it| (input, it)))
    {
        let error = Sandbox::new().pipe(&format!("seldag {tool}"), input).fails();
        assert!(error.chars().all(|c| c == '\n' || c.is_ascii() && !c.is_control()), "{error:?}");
    }
}
