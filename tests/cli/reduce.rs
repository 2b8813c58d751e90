//! `seldag reduce`, and `--against-interpreter` there and in `seldag bisect`.
#![cfg(unix)]

use crate::common::{Outcome, SELDAG, Sandbox, repository};

const RATIO: &str =
    "define i32 @ratio(i32 %a, i32 %b) { %s = add i32 %a, 9  %q = udiv i32 %s, %b  %r = xor i32 %q, %a  ret i32 %r }\n";

/// It goes wrong if a signed division becomes a shift. Without its store, it would read uninitialized memory.
const DIVIDES: &str = "
@numbers = global [3 x i32] [i32 -7, i32 8, i32 5]
declare i32 @putchar(i32)
define i32 @main() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr @numbers, i32 %i
  %number = load i32, ptr %at
  store i32 %number, ptr %slot
  %again = load volatile i32, ptr %slot
  %quarter = sdiv i32 %again, 4
  %letter = add i32 %quarter, 77
  call i32 @putchar(i32 %letter)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %end
end:
  ret i32 0
}";

fn sandbox_with(ir: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", ir);
    sandbox
}

/// `script` has the candidate's path in `$1`, and seldag's in `$0`.
fn reduce(sandbox: &Sandbox, flags: &str, script: &str) -> Outcome {
    let start = ["seldag", "reduce", "in.ll"].into_iter().chain(flags.split_whitespace());
    sandbox.run_words(start.chain(["--", "sh", "-c", script, SELDAG, "{}"]), "")
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn a_large_module_takes_few_runs() {
    let other = |n| format!("define i32 @f{n}(i32 %a) {{\n  %b = mul i32 %a, {n}\n  ret i32 %b\n}}\n");
    let others = |numbers: std::ops::Range<u32>| String::from_iter(numbers.map(other));
    let sandbox = sandbox_with(&[&others(0..170), RATIO, &others(170..300)].concat());
    let script = "echo >> runs; \"$0\" llc -march=riscv32 -mattr=+m $1 -o - | grep -q divu";
    let progress = reduce(&sandbox, "-o out.ll", script).expect_status(0).stderr;
    assert_eq!(text(&sandbox, "out.ll"), "define i32 @ratio(i32 %a) {\n  %q = udiv i32 %a, 0\n  ret i32 %q\n}\n");
    let runs = sandbox.read("runs").len();
    assert!(runs < 50 && progress.ends_with(&format!("done: 4 lines, 65 bytes, after run {runs}\n")), "{progress}");
}

#[test]
fn mistakes_are_explained_and_change_no_file() {
    let sandbox = sandbox_with(RATIO);
    sandbox.write("out.ll", "old");
    let error = reduce(&sandbox, "-o out.ll", "echo no such tool >&2; exit 3").fails();
    assert!(
        error.contains("fails on in.ll itself") && error.contains("exited with 3 and printed:\n  no such tool"),
        "{error}"
    );
    assert!(reduce(&sandbox, "-o ./in.ll", "true").fails().contains("would replace the input"));
    assert!(reduce(&sandbox, "-o out.ll -timeout=0.1", "sleep 60").fails().contains("was stopped after"));
    assert!(reduce(&sandbox, "-o out.ll -march=xstg", "true").fails().contains("cannot be used with"));
    assert!(sandbox.run("seldag reduce in.ll -o out.ll -- ./missing").fails().contains("cannot run `./missing`"));
    assert!(sandbox.pipe("seldag reduce - -o out.ll -- true", "define").fails().contains("<stdin>:1:1"));
    assert_eq!([text(&sandbox, "in.ll"), text(&sandbox, "out.ll")], [RATIO, "old"]);

    assert!(reduce(&sandbox, "-o -", "true").expect_status(0).stderr.contains("even on an empty file"));
    assert!(reduce(sandbox.write("in.ll", "; note"), "-o -", "grep note").fails().contains("without its comments"));
}

/// Every `sleep` holds the pipe to `cat` open, so the script ends early only if they have all been killed.
fn run_to_last_child(sandbox: &Sandbox, flags: &str, script: &str) -> String {
    let line =
        format!("mkdir tmp; TMPDIR=tmp \"$0\" reduce in.ll -o out.ll {flags} -- sh -c '{script}' 3>&1 2>&1 | cat");
    let start = std::time::Instant::now();
    let printed = sandbox.run_words(["sh", "-c", &line, SELDAG], "").succeeds();
    assert!(start.elapsed().as_secs() < 100 && sandbox.run("ls -A tmp").succeeds().is_empty());
    printed
}

#[test]
fn a_run_that_takes_too_long_is_killed_with_its_children() {
    let sandbox = sandbox_with(RATIO);
    let script = "grep -q define {} || { sleep 100 & sleep 100; }; grep -q udiv {}";
    let progress = run_to_last_child(&sandbox, "-timeout=2", script);
    assert!(progress.contains("timed out") && progress.contains("done: 4 lines"), "{progress}");
}

#[test]
fn an_interruption_leaves_the_best_result() {
    let sandbox = sandbox_with(RATIO);
    let script = "grep -q xor out.ll || ! test -f out.ll || { sleep 100 & kill $PPID; wait; }; grep -q udiv {}";
    let progress = run_to_last_child(&sandbox, "", script);
    let best = text(&sandbox, "out.ll");
    assert!(!progress.contains("done") && best.contains("udiv") && !best.contains("xor"), "{progress}{best}");
}

#[test]
fn the_interpreter_finds_a_wrong_rule() {
    let sandbox = sandbox_with(DIVIDES);
    sandbox.write("wrong.rules", std::fs::read(repository("tests/rules/wrong.rules")).unwrap());
    let flags = "--against-interpreter -march=riscv32 -rules wrong.rules";
    sandbox.run(&format!("seldag reduce in.ll -o out.ll {flags}")).succeeds();
    let small = text(&sandbox, "out.ll");
    assert!(small.contains("sdiv") && !small.contains("br ") && small.lines().count() <= 10, "{small}");
    for file in ["in.ll", "out.ll"] {
        let verdict = sandbox.run(&format!("seldag bisect {file} {flags}")).succeeds();
        assert!(verdict.contains("-disable-rule=signed_division_as_shift@main"), "{verdict}");
        for tool in ["bisect", "reduce -o other.ll"] {
            let error = sandbox.run(&format!("seldag {tool} {file} --against-interpreter -march=riscv32")).fails();
            assert!(error.contains("the simulator agrees with the interpreter"), "{error}");
        }
    }
}

#[test]
fn a_program_with_no_single_meaning_is_not_compared() {
    const TWO_SLOTS_APART: &str = "%a = alloca i32  %b = alloca i32  %x = ptrtoint ptr %a to i32 \
        %y = ptrtoint ptr %b to i32  %r = sub i32 %x, %y";
    const TWO_SLOTS_SUBTRACTED: &str =
        "%a = alloca i32  %b = alloca i32  %x = load i32, ptr %a  %y = load i32, ptr %b  %r = sub i32 %x, %y";
    const TENTH_TIMES_TEN_MINUS_ONE: &str = "%x = call double @llvm.fmuladd.f64(double 0.1, double 10.0, double -1.0) \
        %is = fcmp oeq double %x, 0.0  %r = zext i1 %is to i32";
    for (body, reason) in [
        ("%r = udiv i32 1, 0", "in.ll:1:"),
        ("%slot = alloca i32  %r = load i32, ptr %slot", "uninitialized memory"),
        ("%r = add i32 undef, 1", "`undef`"),
        ("%r = freeze i32 poison", "`undef`"),
        ("%r = ptrtoint ptr @main to i32", "an address"),
        (TWO_SLOTS_APART, "an address"),
        (TWO_SLOTS_SUBTRACTED, "uninitialized memory"),
        (TENTH_TIMES_TEN_MINUS_ONE, "is fused"),
    ] {
        let sandbox = sandbox_with(&format!("define i32 @main() {{ {body}  ret i32 %r }}"));
        for tool in ["bisect", "reduce -o out.ll"] {
            let error = sandbox.run(&format!("seldag {tool} in.ll --against-interpreter -march=riscv32")).fails();
            assert!(error.contains(reason), "{error}");
        }
    }
}

#[test]
fn the_simulator_may_take_more_steps_than_the_interpreter() {
    let sandbox = sandbox_with(DIVIDES);
    let error = sandbox.run("seldag bisect in.ll --against-interpreter -march=thumbv6m -O0 -max-steps=40").fails();
    assert!(error.contains("the simulator agrees with the interpreter"), "{error}");
}

#[test]
fn rules_from_a_pipe_hold_for_every_run() {
    let rules = std::fs::read_to_string(repository("tests/rules/wrong.rules")).unwrap();
    let flags = "--against-interpreter -march=riscv32 -rules /dev/stdin";
    let sandbox = sandbox_with(DIVIDES);
    let verdict = sandbox.pipe(&format!("seldag bisect in.ll {flags}"), &rules).succeeds();
    assert!(verdict.contains("by signed_division_as_shift") && verdict.contains("on the simulator it"), "{verdict}");
    assert!(sandbox.pipe(&format!("seldag reduce in.ll -o out.ll {flags}"), &rules).fails().contains("save the rules"));
}

#[test]
fn a_command_that_is_stopped_can_clean_up() {
    let sandbox = sandbox_with(RATIO);
    reduce(&sandbox, "-o out.ll -timeout=1", "trap 'echo done > cleaned' TERM; sleep 100 & wait").fails();
    assert_eq!(text(&sandbox, "cleaned"), "done\n");
}

#[test]
fn bisect_without_a_time_limit_leaves_its_commands_children_alone() {
    let sandbox = sandbox_with(RATIO);
    let line = "\"$0\" bisect in.ll -march=riscv32 -- sh -c '(sleep 0.2; echo alive >&3) &' 3>&1 2>&1 | cat";
    assert!(sandbox.run_words(["sh", "-c", line, SELDAG], "").succeeds().contains("alive"));
}
