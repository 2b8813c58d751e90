//! `seldag run -march=NAME`: on every target, compiled code does what the interpreter does.

use crate::common::{Outcome, Sandbox, float_ir, loop_ir, pitfalls, random_ir, repository};

pub const TARGETS: [&str; 5] = ["riscv32", "riscv64", "thumbv6m", "aarch64", "xstg"];
const LEVELS: [&str; 2] = ["-O0", "-O2"];

fn simulate(target: &str, flags: &str, program: impl AsRef<[u8]>) -> Outcome {
    Sandbox::new().pipe(&format!("seldag run -march={target} -verify-machineinstrs {flags}"), program)
}

fn interpret(flags: &str, program: &str) -> String {
    Sandbox::new().pipe(&format!("seldag run {flags}"), program).succeeds()
}

/// Each target has a name, the `extensions` that are also tried, and its share of the seeds.
macro_rules! on_targets {
    ($($target:ident $extensions:literal $seeds:expr;)*) => {$(
        mod $target {
            #[test]
            fn programs_that_check_themselves_pass() {
                super::run_pitfalls(stringify!($target), $extensions);
            }

            #[test]
            fn random_programs_agree_with_the_interpreter() {
                super::run_random_programs(stringify!($target), $extensions, $seeds);
            }

            #[test]
            fn random_loops_agree_with_the_interpreter() {
                super::run_random_loops(stringify!($target), $extensions, $seeds);
            }

            #[test]
            fn floats_agree_with_the_interpreter() {
                super::run_floats(stringify!($target), "");
            }
        }
    )*};
}

on_targets! {
    xstg "+eager-rotl" 0..12;
    riscv32 "+m,+a,+c,+b,+relax" 12..24;
    riscv64 "+m,+a,+c,+b" 24..36;
    thumbv6m "+atomics-32" 36..48;
    aarch64 "+strict-align" 48..60;
}

fn run_pitfalls(target: &str, extensions: &str) {
    // That file has a `musttail` call, and Thumb1 makes no tail calls.
    let features = (target != "thumbv6m").then(|| repository("tests/ir/features.ll"));
    for path in pitfalls().into_iter().chain(features).chain([repository("tests/ir/old.ll")]) {
        for flags in ["-O0", "-O2", &format!("-O2 -mattr={extensions} -relocation-model=pic -filetype=obj")] {
            let outcome = simulate(target, flags, std::fs::read(&path).unwrap());
            assert_eq!(outcome.status, Some(0), "{} {flags}\n{}", path.display(), outcome.stderr);
        }
    }
}

fn run_random_programs(target: &str, extensions: &str, seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let program = random_ir::program(seed);
        let expected = interpret("", &program);
        for level in LEVELS {
            let flags = if seed % 2 == 0 { level.into() } else { format!("{level} -mattr={extensions}") };
            let Outcome { stdout, stderr, status, .. } = simulate(target, &flags, &program);
            assert_eq!((status, &stdout), (Some(0), &expected), "seed {seed} with {flags}\n{stderr}");
        }
    }
}

fn run_random_loops(target: &str, extensions: &str, seeds: std::ops::Range<u64>) {
    let rounds = std::env::var("SELDAG_TEST_SEEDS").map_or(1, |count| count.parse::<u64>().unwrap() / 60);
    for seed in (0..rounds).flat_map(|round| seeds.clone().map(move |seed| 60 * round + seed)) {
        let program = loop_ir::program(seed);
        let flags = if seed % 2 == 0 { String::new() } else { format!("-mattr={extensions}") };
        let Outcome { stdout, stderr, status, .. } = simulate(target, &flags, &program);
        assert_eq!((status, stdout), (Some(0), interpret("", &program)), "seed {seed} with {flags}\n{stderr}");
    }
}

#[test]
fn random_loops_reach_each_rewrite() {
    let statistics = |seed| Sandbox::new().pipe("seldag llc -march=riscv32 -mattr=+m -stats", loop_ir::program(seed));
    let all: String = (0..12).map(|seed| statistics(seed).stderr).collect();
    for name in
        "reduce_strength replace_exit_test test_after_step derive_last_value chain_steps hide_latency fill_stall"
            .split(' ')
    {
        assert!(all.contains(name), "{name} is not among\n{all}");
    }
}

fn run_floats(target: &str, flags: &str) {
    static EXPECTED: std::sync::LazyLock<[String; 4]> =
        std::sync::LazyLock::new(|| float_ir::FORMATS.map(|format| interpret("", &format.program())));
    // The two levels lower floats alike, so one of them is enough for each format.
    for ((format, expected), level) in float_ir::FORMATS.iter().zip(&*EXPECTED).zip(LEVELS.iter().cycle()) {
        format.assert_same(&simulate(target, &format!("{level} {flags}"), format.program()).succeeds(), expected);
    }
}

#[test]
fn riscv_float_instructions_agree_with_the_interpreter() {
    run_floats("riscv32", "-mattr=+m,+f -target-abi=ilp32");
    run_floats("riscv32", "-mattr=+m,+d,+c -target-abi=ilp32 -relocation-model=pic");
    run_floats("riscv64", "-mattr=+m,+d,+zicond -target-abi=lp64");
}

#[test]
fn riscv_small_code_extensions_keep_programs_right() {
    for (target, seeds) in [("riscv32", 60..68), ("riscv64", 68..76)] {
        run_random_programs(target, "+m,+zcb,+zicond,+zbkb", seeds);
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
    for target in TARGETS {
        simulate(target, "", program).expect_status(50 + 1 + 54);
    }
    Sandbox::new().pipe("seldag run", program).expect_status(50 + 1 + 54);
}

#[test]
fn the_status_comes_from_main_or_exit() {
    for target in TARGETS {
        simulate(target, "", "define i32 @main(i32 %argc, ptr %argv) { ret i32 298 }").expect_status(42);
        let program = "declare void @exit(i32) define void @main() { call void @exit(i32 3) unreachable }";
        simulate(target, "", program).expect_status(3);
    }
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
        }
        define <4 x i8> @lanes(i8 %a, i32 %b, i64 %c, float %d, i64 %e, fp128 %f, i128 %g, i64 %h, i8 %i) {
          %whole = fptosi float %d to i8
          %first = insertelement <4 x i8> <i8 0, i8 0, i8 3, i8 -4>, i8 %whole, i32 0
          %both = insertelement <4 x i8> %first, i8 %i, i32 1
          ret <4 x i8> %both
        }";
    for (flags, expected) in [
        ("-entry-function=in_registers -args=-7,0xff,3", "{ -1, 1.5 }\n"),
        ("-entry-function=in_memory -args=0,-84", "{ -42, <false, true, true>, 0x0 }\n"),
        ("-entry-function=lanes -args=1,2,3,4.5,5,6,7,8,-9", "<4, -9, 3, -4>\n"),
    ] {
        assert_eq!(interpret(flags, program), expected);
        for target in TARGETS {
            assert_eq!(simulate(target, flags, program).succeeds(), expected, "on {target}");
        }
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
    assert!(run("-march=amdgcn").contains("there is no simulator for"));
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
        let program = format!("{prelude} define void @main() {{ {body}  ret void }}");
        let report = |target| without_details(&simulate(target, "-max-steps=1000", &program).fails());
        let expected = report("xstg");
        // Each machine divides by zero in its own way.
        for target in TARGETS.into_iter().filter(|_| !body.contains("udiv")) {
            assert_eq!(report(target), expected, "on {target}");
        }
        expected
    });
    insta::assert_snapshot!(reports.join("\n"));
}

/// The message of a fault, which must name an instruction and its place. Those depend on the code that is chosen.
fn without_details(report: &str) -> String {
    let (message, note) = report.split_once('\n').unwrap();
    assert!(
        note.starts_with("note: at `") && note.contains(", address 0x") && note.ends_with(" of `@main`\n"),
        "{report}"
    );
    message.split(' ').map(|word| if word.starts_with("0x") { "ADDRESS" } else { word }).collect::<Vec<_>>().join(" ")
}
