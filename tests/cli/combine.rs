//! A user's rules, `-verify-combines`, and the combines that are written in Rust.

use std::fmt::Write;

use crate::common::{Sandbox, pitfalls};

const DOUBLE: &str = "define i32 @double(i32 %x) {\n  %twice = shl i32 %x, 1\n  ret i32 %twice\n}\n";
const TARGETS: [&str; 5] = ["riscv32 -mattr=+m,+zbb", "riscv64 -mattr=+m", "thumbv6m-none-eabi", "aarch64", "xstg"];

fn compile_with(rules: &str, flags: &str) -> crate::common::Outcome {
    let sandbox = Sandbox::new();
    sandbox.write("my.rules", rules).write("double.ll", DOUBLE);
    sandbox.run(&format!("seldag llc -mtriple=riscv32 -mattr=+m -rules my.rules double.ll -o - {flags}"))
}

#[test]
fn a_users_rules_come_first() {
    let as_sum = "combine as_sum: (shl x, 1) => (add x, x)";
    assert!(compile_with(as_sum, "-verify-combines").succeeds().contains("add\ta0, a0, a0"));
    assert!(compile_with("select mine: (shl x, 1) => (ADD x, x)", "").succeeds().contains("add\ta0, a0, a0"));

    let sandbox = Sandbox::new();
    sandbox.write("a.rules", as_sum).write("b.rules", "select mine: (add x, x) => (SH1ADD x, $zero)");
    let assembly = sandbox.pipe("seldag llc -mtriple=riscv32 -mattr=+zba -rules a.rules -rules=b.rules", DOUBLE);
    assert!(assembly.succeeds().contains("sh1add\ta0, a0, zero"));
}

#[test]
fn bad_rules_get_located_errors() {
    let rules = [
        "combine a: (zero_extend x) => x",
        "combine a: (add x, y) => (mull x, y)",
        "combine a: (add:sum sum, y) => y",
        "combine a: (add x, 0) => x\ncombine a: (or x, 0) => x",
        "combine zero_operand: (add x, 0) => x",
        "combine narrow_load: (add x, 0) => x",
        "combine turn: (add x, y) => (add y, x)",
        "combine wrap: (shl x, C) => (freeze (shl x, C))",
        "combine wrap: (shl x, C) => (freeze (shl x, C)) when C == 1",
        "combine grow: (shl x, C) => (shl (freeze x), C) when C == 1",
        "combine as_product: (shl x, 1) => (mul x, 2)",
    ];
    let errors: String = rules.iter().map(|rules| compile_with(rules, "").fails()).collect();
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(errors) });
}

#[test]
fn a_wrong_rule_is_caught_as_it_fires() {
    let wrong = "combine wrong: (shl x, 1) => (and (add x, x), 0x7fffffff)";
    compile_with(wrong, "").succeeds();
    let error = compile_with(wrong, "-verify-combines").fails();
    assert!(error.starts_with("my.rules:1:16: error: `wrong` changes a value"), "{error}");
    assert!(error.contains("while compiling double.ll:2") && error.contains("with t1 = 0x"), "{error}");

    let adds_poison = "combine wrong: (shl x, 1) => (or (add x, x), (shl (sub x, x), x))";
    assert!(compile_with(adds_poison, "-verify-combines").fails().contains("its replacement is poison"));
}

#[test]
fn proofs_say_what_they_need() {
    let error = Sandbox::new().run_words(["env", "PATH=", crate::common::SELDAG, "prove"], "").fails();
    assert!(error.contains("cannot run z3") && error.contains("apt install z3"), "{error}");
}

#[test]
fn the_pitfalls_rewrites_are_verified() {
    for file in pitfalls() {
        verify_everywhere(&std::fs::read_to_string(file).unwrap());
    }
}

fn verify_everywhere(program: &str) {
    for target in TARGETS {
        Sandbox::new()
            .pipe(&format!("seldag llc -mtriple={target} -verify-combines -filetype=null"), program)
            .succeeds();
    }
}

#[test]
fn divisions_by_constants_are_exact() {
    let divisors = [-1, 2, 3, -5, 7, 10, 14, -64, 641, 1000000007];
    let mut program = String::new();
    for bits in [8, 13, 32, 48, 64] {
        let highest = i64::MAX >> (64 - bits);
        for divisor in divisors.into_iter().filter(|it: &i64| it.abs() <= highest).chain([highest, !highest, -highest])
        {
            let name = format!("@\"{bits} by {divisor}\"");
            writeln!(program, "define void {name}(i{bits} %x, ptr %out) {{").unwrap();
            writeln!(program, "  %low = lshr i{bits} %x, 1\n  %small = ashr i{bits} %x, {}", bits / 2).unwrap();
            for op in ["udiv", "urem", "sdiv", "srem"] {
                for dividend in ["x", "low", "small"] {
                    writeln!(program, "  %{op}.{dividend} = {op} i{bits} %{dividend}, {divisor}").unwrap();
                    writeln!(program, "  store volatile i{bits} %{op}.{dividend}, ptr %out").unwrap();
                }
            }
            program += "  ret void\n}\n";
        }
    }
    verify_everywhere(&program);
}

/// Functions that move bytes about through two pointers, which may overlap. Most moves come close to merging.
fn byte_shuffles(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut program = "@memory = global [32 x i8] zeroinitializer, align 8\n".to_string();
    let mut main = "  %sum0 = add i64 0, 0\n".to_string();
    let count = 60;
    for number in 0..count {
        let mut body = "  %v0 = add i64 %x, 0\n".to_string();
        for step in 0..3 {
            let (size, pieces) = random.choice([(1, 2), (1, 4), (1, 8), (2, 2), (2, 4), (4, 2)]).unwrap();
            let (start, kind, is_reversed) =
                (random.choice([0, 0, 1, 2, 4, 8]).unwrap(), random.u8(..3), random.bool());
            let (ty, mut joined) = (format!("i{}", 8 * size), "0".to_string());
            for piece in 0..pieces {
                let mut is_odd = || random.u8(..16) == 0;
                let (base, volatile) = (if is_odd() { "%q" } else { "%p" }, if is_odd() { "volatile" } else { "" });
                let offset: u32 = start + size * (piece + u32::from(is_odd()));
                let shift = 8 * size * if is_reversed { pieces - 1 - piece } else { piece };
                let (n, align) =
                    (format!("%n{step}.{piece}"), if base == "%p" { 1 << (offset | 8).trailing_zeros() } else { 1 });
                let extend = if is_odd() { "sext" } else { "zext" };
                if is_odd() {
                    writeln!(body, "  store i8 {piece}, ptr %q").unwrap();
                }
                writeln!(body, "  {n}.at = getelementptr i8, ptr {base}, i32 {offset}").unwrap();
                let place = format!("ptr {n}.at, align {align}");
                body += &match kind {
                    0 => format!("  store {volatile} {ty} {}, {place}\n", random.i8(..)),
                    1 => format!(
                        "  {n}.down = lshr i64 %v{step}, {shift}\n  {n} = trunc i64 {n}.down to {ty}\n  \
                         store {volatile} {ty} {n}, {place}\n"
                    ),
                    _ => format!(
                        "  {n}.raw = load {volatile} {ty}, {place}\n  {n}.wide = {extend} {ty} {n}.raw to i64\n  \
                         {n}.up = shl i64 {n}.wide, {shift}\n  {n} = or i64 {}, {n}.up\n",
                        std::mem::replace(&mut joined, n.clone())
                    ),
                };
            }
            writeln!(body, "  %v{} = add i64 %v{step}, {joined}", step + 1).unwrap();
        }
        writeln!(program, "define i64 @f{number}(ptr %p, ptr %q, i64 %x) {{\n{body}  ret i64 %v3\n}}").unwrap();
        let arguments = format!("ptr @memory, ptr getelementptr (i8, ptr @memory, i32 {})", random.u8(..8));
        writeln!(main, "  %r{number} = call i64 @f{number}({arguments}, i64 {})", random.i64(..)).unwrap();
        writeln!(main, "  %sum{} = call i64 @mix(i64 %sum{number}, i64 %r{number})", number + 1).unwrap();
    }
    program
        + "define i64 @mix(i64 %sum, i64 %result) {
             %all = load i192, ptr @memory, align 8
             %high = lshr i192 %all, 128
             %middle = lshr i192 %all, 64
             %some = xor i192 %high, %middle
             %folded = add i192 %some, %all
             %digest = trunc i192 %folded to i64
             %scaled = mul i64 %sum, 31
             %partial = add i64 %scaled, %digest
             %next = xor i64 %partial, %result
             ret i64 %next
           }\n"
        + &format!("define i64 @main() {{\n{main}  ret i64 %sum{count}\n}}\n")
}

#[test]
fn merged_loads_and_stores_move_the_same_bytes() {
    for seed in 0..2 {
        let (program, sandbox) = (byte_shuffles(seed), Sandbox::new());
        verify_everywhere(&program);
        let run = |flags| sandbox.pipe(&format!("seldag run -entry-function=main {flags}"), &program).succeeds();
        assert_eq!(run("-march=xstg"), run(""), "seed {seed}");
        let counts = sandbox.pipe("seldag llc -march=xstg -stats -filetype=null", &program).expect_status(0).stderr;
        assert!(counts.contains("merge_loads") && counts.contains("merge_stores"), "{counts}");
    }
}
