//! `seldag run -march=xstg`: compiled code does what the interpreter does.

use crate::common::{Outcome, Sandbox, float_ir, pitfalls, random_ir, repository};

const LEVELS: [&str; 2] = ["-O0", "-O2"];

fn simulate(flags: &str, program: impl AsRef<[u8]>) -> Outcome {
    Sandbox::new().pipe(&format!("seldag run -march=xstg -verify-machineinstrs {flags}"), program)
}

fn interpret(flags: &str, program: &str) -> String {
    Sandbox::new().pipe(&format!("seldag run {flags}"), program).succeeds()
}

#[test]
fn programs_that_check_themselves_pass() {
    for path in pitfalls().into_iter().chain(["tests/ir/old.ll", "tests/ir/features.ll"].map(repository)) {
        for flags in ["-O0", "-O2", "-O2 -mattr=+eager-rotl -filetype=obj"] {
            let outcome = simulate(flags, std::fs::read(&path).unwrap());
            assert_eq!(outcome.status, Some(0), "{} {flags}\n{}", path.display(), outcome.stderr);
        }
    }
}

#[test]
fn random_programs_agree_with_the_interpreter() {
    for seed in 0..24 {
        let program = random_ir::program(seed);
        let expected = interpret("", &program);
        for level in LEVELS {
            let Outcome { stdout, stderr, status, .. } = simulate(level, &program);
            assert_eq!((status, &stdout), (Some(0), &expected), "seed {seed} at {level}\n{stderr}");
        }
    }
}

#[test]
fn floats_agree_with_the_interpreter() {
    for format in float_ir::FORMATS {
        let program = format.program();
        let expected = interpret("", &program);
        LEVELS.iter().for_each(|level| format.assert_same(&simulate(level, &program).succeeds(), &expected));
    }
}

#[test]
fn intrinsics_with_two_results_work_lane_by_lane() {
    let program = "define i32 @main() {
      %both = call { <2 x double>, <2 x double> } @llvm.sincos(<2 x double> <double 0.0, double 1.0>)
      %cosines = extractvalue { <2 x double>, <2 x double> } %both, 1
      %parts = call { <2 x double>, <2 x i16> } @llvm.frexp(<2 x double> %cosines)
      %fractions = extractvalue { <2 x double>, <2 x i16> } %parts, 0
      %powers = extractvalue { <2 x double>, <2 x i16> } %parts, 1
      %scaled = fmul <2 x double> %fractions, <double 100.0, double 100.0>
      %whole = fptosi <2 x double> %scaled to <2 x i16>
      %sums = add <2 x i16> %whole, %powers
      %sum = call i16 @llvm.vector.reduce.add(<2 x i16> %sums)
      %status = zext i16 %sum to i32
      ret i32 %status
    }";
    // cos 0 is 0.5 * 2^1, and cos 1 is 0.54 * 2^0.
    simulate("", program).expect_status(50 + 1 + 54);
    Sandbox::new().pipe("seldag run", program).expect_status(50 + 1 + 54);
}

#[test]
fn the_status_comes_from_main_or_exit() {
    simulate("", "define i32 @main(i32 %argc, ptr %argv) { ret i32 298 }").expect_status(42);
    simulate("", "declare void @exit(i32) define void @main() { call void @exit(i32 3) unreachable }").expect_status(3);
}

#[test]
fn one_function_can_be_called_with_arguments() {
    let program = "
        define internal { i8, double } @in_registers(i8 signext %a, i8 zeroext %b, double %x) {
          %less = icmp slt i8 %a, 0
          %chosen = select i1 %less, i8 %b, i8 %a
          %half = fmul double %x, 0.5
          %first = insertvalue { i8, double } poison, i8 %chosen, 0
          %both = insertvalue { i8, double } %first, double %half, 1
          ret { i8, double } %both
        }
        define { i200, <3 x i1>, ptr } @in_memory(i448 %unused, i200 %x) {
          %half = ashr i200 %x, 1
          %all = insertvalue { i200, <3 x i1>, ptr } { i200 0, <3 x i1> <i1 0, i1 1, i1 1>, ptr null }, i200 %half, 0
          ret { i200, <3 x i1>, ptr } %all
        }";
    for (flags, expected) in [
        ("-entry-function=in_registers -args=-7,0xff,3", "{ -1, 1.5 }\n"),
        ("-entry-function=in_memory -args=0,-84", "{ -42, <false, true, true>, 0x0 }\n"),
    ] {
        assert_eq!(interpret(flags, program), expected);
        assert_eq!(simulate(flags, program).succeeds(), expected);
    }
}

#[test]
fn a_users_rules_change_what_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", "define i64 @f(i64 %a, i64 %b) { %r = mul i64 %a, %b  ret i64 %r }");
    sandbox.write("wrong.rules", "select wrong:\n    (mul x, y) => (ADD x, y, width)\n");
    let run = |flags| sandbox.run(&format!("seldag run a.ll -march=xstg -entry-function=f -args=6,7 {flags}"));
    assert_eq!(run("-rules=wrong.rules").succeeds(), "13\n");
    assert_eq!(run("-rules=wrong.rules -disable-rule=wrong").succeeds(), "42\n");
}

#[test]
fn the_compilers_flags_need_a_simulator() {
    let run = |flags| Sandbox::new().pipe(&format!("seldag run {flags}"), "define void @main() { ret void }").fails();
    assert!(run("-O0").contains("--march"));
    assert!(run("-march=riscv32").contains("there is no simulator for riscv"));
}

#[test]
fn faults_are_reported() {
    let prelude = "@constant = constant i32 0  @zero = global i128 0  @elsewhere = external global i32
        declare void @missing()  declare void @abort()
        define ptr @escape() { %local = alloca i8  ret ptr %local }";
    let bodies = [
        "store volatile i8 0, ptr null",
        "store volatile i32 1, ptr @constant",
        "%x = load volatile i32, ptr @elsewhere",
        "%p = call ptr @escape()  store i8 0, ptr %p",
        "%x = load i32, ptr @zero  %y = udiv i32 1, %x  store i32 %y, ptr @zero",
        "%x = load i128, ptr @zero  %y = udiv i128 1, %x  store i128 %y, ptr @zero",
        "call void @missing()",
        "call void @abort()",
        "call void @zero()",
        "call void @llvm.trap()",
        "%big = alloca [1000000 x i8]  store volatile i8 0, ptr %big  call void @main()",
        "br label %loop  loop: br label %loop",
    ];
    let reports = bodies.map(|body| {
        let report = simulate("-max-steps=1000", format!("{prelude} define void @main() {{ {body}  ret void }}"));
        // Which instruction it was depends on the code that is chosen.
        let report = report.fails();
        let (message, note) = report.split_once('\n').unwrap();
        assert!(note.starts_with("note: at `") && note.ends_with(" of `@main`\n"), "{report}");
        message
            .split(' ')
            .map(|word| if word.starts_with("0x") { "ADDRESS" } else { word })
            .collect::<Vec<_>>()
            .join(" ")
    });
    insta::assert_snapshot!(reports.join("\n"));
}
