//! `seldag run` in the interpreter.

use crate::common::{Outcome, Sandbox, pitfalls, random_ir, repository};

fn run_file(path: &std::path::Path) -> Outcome {
    Sandbox::new().pipe("seldag run", std::fs::read(path).unwrap())
}

#[test]
fn programs_that_check_themselves_pass() {
    for path in pitfalls().iter().chain([&repository("tests/ir/old.ll")]) {
        run_file(path).succeeds();
    }
    assert_eq!(run_file(&repository("tests/ir/features.ll")).succeeds(), "ok\n");
}

#[test]
fn random_programs_are_well_defined_whatever_the_layout() {
    for seed in 0..10 {
        let program = random_ir::program(seed);
        let wide = Sandbox::new().pipe("seldag run", &program).succeeds();
        let narrow = Sandbox::new().pipe("seldag run", format!("target datalayout = \"e-p:32:32\"\n{program}"));
        assert_eq!(narrow.succeeds(), wide, "seed {seed}");
    }
}

#[test]
fn the_status_comes_from_main_or_exit() {
    Sandbox::new().pipe("seldag run", "define i32 @main(i32 %argc, ptr %argv) { ret i32 298 }").expect_status(42);
    let program = "declare void @exit(i32) define void @main() { call void @exit(i32 3) unreachable }";
    Sandbox::new().pipe("seldag run", program).expect_status(3);
}

#[test]
fn one_function_can_be_called_with_arguments() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.ll",
        "define { i8, double } @pair(i8 %a, i8 %b, double %x) {
           %sum = add nsw i8 %a, %b
           %half = fmul double %x, 0.5
           %first = insertvalue { i8, double } poison, i8 %sum, 0
           %both = insertvalue { i8, double } %first, double %half, 1
           ret { i8, double } %both
         }",
    );
    assert_eq!(sandbox.run("seldag run a.ll -entry-function pair -args -7,0xff,3").succeeds(), "{ -8, 1.5 }\n");
    let flags = [
        "",
        "-entry-function=pai",
        "-entry-function=pair",
        "-entry-function=pair -args=1,256,0",
        "-entry-function=pair -args=127,1,0",
    ];
    insta::assert_snapshot!(flags.map(|flags| sandbox.run(&format!("seldag run a.ll {flags}")).fails()).concat());
}

#[test]
fn undefined_behaviour_is_reported() {
    let prelude = "@a = global i32 0  @b = constant i32 0  declare void @missing()
        define ptr @escape() { %local = alloca i8  ret ptr %local }";
    let bodies = [
        "%x = shl i8 1, 8  %c = icmp eq i8 %x, 0\n  br i1 %c, label %next, label %next\nnext:",
        "store i8 poison, ptr @a  %x = load i32, ptr @a\n  switch i32 %x, label %next []\nnext:",
        "%p = getelementptr i8, ptr @a, i32 2\n  %x = load i32, ptr %p, align 1",
        "%p = getelementptr i8, ptr @a, i32 -1\n  store i8 0, ptr %p",
        "%x = load i8, ptr null",
        "%x = load i16, ptr getelementptr (i8, ptr @a, i32 1), align 2",
        "store i32 1, ptr @b",
        "%p = call ptr @escape()  %other = alloca i8\n  store i8 0, ptr %p",
        "%x = sdiv i8 -128, -1",
        "%x = urem <2 x i8> undef, <i8 1, i8 0>",
        "call void @llvm.memcpy.p0.p0.i32(ptr @a, ptr getelementptr (i8, ptr @a, i32 1), i32 2, i1 false)",
        "call void @missing()",
        "call void @escape()",
        "%x = alloca i8, i64 -1",
        "unreachable",
        "br label %loop\nloop:\n  br label %loop",
    ];
    let reports = bodies.map(|body| {
        let program = format!("{prelude}\ndefine void @main() {{\n  {body}\n  ret void\n}}");
        Sandbox::new().pipe("seldag run -max-steps=1000", program).fails()
    });
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn the_interpreter_passes_over_debug_information() {
    let program = "define i32 @main() !dbg !1 {
            #dbg_value(i32 0, !1, !DIExpression(DW_OP_deref), !1)
          ret i32 0, !dbg !DILocation(line: 1, scope: !1)
        }
        !llvm.dbg.cu = !{!0}
        !0 = distinct !DICompileUnit(producer: \"a ) b\")
        !1 = distinct !DISubprogram(name: \"main\", unit: !0)";
    assert_eq!(Sandbox::new().pipe("seldag run", program).expect_status(0).stderr, "");
}
