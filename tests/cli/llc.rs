//! `seldag llc` as a command: its files, its dumps and its diagnostics.

use insta::assert_snapshot;

use crate::common::{Sandbox, random_ir};

const WIDE_SUM: &str = "\
define i64 @sum(i64 %a, ptr %p) {
entry:
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i64
  %twice = mul i64 %wide, 2
  %sum = add i64 %a, %twice
  ret i64 %sum
}
";

fn refusal(flags: &str, module: &str) -> String {
    Sandbox::new().write("in.ll", module).run(&format!("seldag llc in.ll {flags}")).fails()
}

#[test]
fn what_would_be_silently_lost_is_refused() {
    let apple = "target triple = \"arm64-apple-macosx14.0.0\"";
    assert!(refusal("", apple).starts_with("in.ll:1:17: error: this system has its own object format"));
    assert!(refusal("-mtriple=arm64-apple-ios", "").contains("error: this system has its own object format"));
    Sandbox::new().pipe("seldag llc -mtriple=aarch64", apple).succeeds();

    assert!(refusal("-Oz", "").contains("give that level to clang"));
}

#[test]
fn dags_are_printed_after_each_stage() {
    let flags = "-mtriple=riscv32 -filetype=null -print-dag=initial,combined,typed,final";
    assert_snapshot!(Sandbox::new().pipe(&format!("seldag llc {flags}"), WIDE_SUM).expect_status(0).stderr);
}

#[test]
fn the_output_is_named_after_the_input() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.ll", WIDE_SUM).write("sum.txt", WIDE_SUM);
    for line in ["sum.ll", "sum.ll -filetype=obj", "sum.txt"] {
        sandbox.run(&format!("seldag llc -march=riscv64 {line}")).succeeds();
    }
    assert!(sandbox.read("sum.o").starts_with(b"\x7fELF"));
    assert!([sandbox.read("sum.s"), sandbox.read("sum.txt.s")].iter().all(|text| text.starts_with(b"\t.")));
}

#[test]
fn an_error_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", WIDE_SUM.replace("%twice\n", "%thrice\n")).write("in.s", "kept");
    sandbox.run("seldag llc in.ll -mtriple=riscv32").fails();
    assert_eq!(sandbox.read("in.s"), b"kept");
}

#[test]
fn threads_do_not_change_the_output() {
    // Several programs make one module that is large enough to be shared out, with work for the outliner.
    let renamed = |seed| {
        let program = random_ir::program(seed).replace('@', &format!("@p{seed}_"));
        let definitions = program.lines().filter(|line| !line.contains("declare ") || !line.contains("llvm."));
        let text = definitions.collect::<Vec<_>>().join("\n").replace(&format!("@p{seed}_llvm."), "@llvm.");
        text.replace(") {\n", if seed % 2 == 0 { ") minsize {\n" } else { ") {\n" }) + "\n"
    };
    // The compiler adds a routine for each of these widths.
    let divides = |bits| {
        let ty = format!("i{bits}");
        format!("define {ty} @divide{bits}({ty} %a, {ty} %b) {{\n%q = udiv {ty} %a, %b\nret {ty} %q\n}}\n")
    };
    let module: String = (1..=6).map(|seed| renamed(seed) + &divides(200 - seed)).collect();
    assert!(module.len() > 64 << 10);
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", module);
    for filetype in ["asm", "obj"] {
        let outputs = [1, 2, 7].map(|threads| {
            sandbox
                .run(&format!(
                    "seldag llc in.ll -march=riscv32 -mattr=+m,+c -filetype={filetype} -threads={threads} -o out"
                ))
                .succeeds();
            sandbox.read("out")
        });
        assert!(outputs[0] == outputs[1] && outputs[0] == outputs[2], "the {filetype} output differs");
    }
}

#[test]
fn reports_name_stages_and_rules() {
    let report = Sandbox::new().pipe("seldag llc -march=riscv32 -time-passes -stats", WIDE_SUM).expect_status(0).stderr;
    for expected in ["1 multiply_by_power_of_2", "1 narrow_load", "  regalloc\n", "100.0%  total\n"] {
        assert!(report.contains(expected), "no `{expected}` in:\n{report}");
    }
}

#[test]
fn targets_that_cannot_be_served_are_refused() {
    let for_x86 = format!("target triple = \"x86_64-pc-linux-gnu\"\n{WIDE_SUM}");
    assert!(refusal("", &for_x86).starts_with("in.ll:1:17: error: unknown architecture `x86_64`"));
    assert_snapshot!(
        [
            refusal("", WIDE_SUM),
            refusal("-mtriple=riscv64 -mattr=+e", WIDE_SUM),
            refusal("-mtriple=riscv32 -mattr=+d -target-abi=ilp32e", WIDE_SUM),
            refusal("-mtriple=riscv64 -code-model=large", WIDE_SUM),
            refusal("-mtriple=riscv32", &format!("target datalayout = \"e-p:64:64\"\n{WIDE_SUM}")),
        ]
        .join("\n")
    );
}

#[test]
fn what_is_unsupported_is_located() {
    let function = |attributes: &str, body: &str| {
        refusal("-mtriple=riscv32", &format!("define void @f(ptr %p) {attributes} {{\n  {body}\n  ret void\n}}\n"))
    };
    assert_snapshot!(
        [
            function("", "%big = alloca [2000000000 x i8]\n  store ptr %big, ptr %p"),
            function("", "%old = load atomic i32, ptr %p acquire, align 1"),
            function("", "call void asm \"\", \"^vr\"(ptr %p)"),
            function("\"interrupt\"=\"user\"", ""),
            function("\"interrupt\"=\"machine\"", ""),
        ]
        .join("\n")
    );
}

#[test]
fn flags_of_llc_are_accepted_only_where_they_change_nothing() {
    let compile = |flags: &str| Sandbox::new().pipe(&format!("seldag llc -mtriple=riscv32 {flags}"), WIDE_SUM);
    let inert =
        "-fast-isel=false --global-isel=0 -disable-post-ra -verify-regalloc -float-abi soft -frame-pointer=none";
    assert_eq!(compile(inert).succeeds(), compile("").succeeds());
    assert_eq!(compile("-M no-aliases").succeeds(), compile("-no-aliases").succeeds());
    for flag in ["-fast-isel", "-global-isel=1", "-disable-post-ra=false", "-frame-pointer=all", "-float-abi=hard"] {
        assert!(compile(flag).fails().contains(&format!("`{flag}` would change the output")), "{flag}");
    }
    assert!(compile("-fast-isel=maybe").fails().contains("needs `true` or `false`"));
    assert!(Sandbox::new().run("seldag mc -triple=riscv32 -fast-isel=false").fails().contains("unknown flag"));
}
