//! Each limit of `docs/limits.md`: far past it there is a located error, and deep input within it compiles.

use crate::common::Sandbox;

const FAR: usize = 20_000;
const LLC: &str = "llc -march=riscv32 -filetype=obj -o out in";
const MC: &str = "mc -triple=riscv32 -filetype=obj -o out in";
const RULES: &str = "llc -march=riscv32 -o out -rules in";

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    format!("{}{inside}{}", open.repeat(depth), close.repeat(depth))
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|number| line(number, number + 1) + "\n").collect()
}

fn function(body: &str) -> String {
    format!("define void @f(ptr %p) {{\n{body}\nret void\n}}\n")
}

#[track_caller]
fn refuses(command: &str, input: &str, reason: &str) {
    let sandbox = Sandbox::new();
    let outcome = sandbox.write("in", input).write("out", "old").run(&format!("seldag {command}"));
    let error = outcome.expect_status(if command.starts_with("filecheck") { 2 } else { 1 }).stderr;
    let first = error.lines().next().unwrap();
    assert!(regex::Regex::new(r"^in:\d+:\d+: error: ").unwrap().is_match(first) && first.contains(reason), "{first}");
    assert_eq!(sandbox.read("out"), b"old");
}

#[test]
fn ir_nests_only_so_deep() {
    let reason = "deeper than 256";
    refuses(LLC, &format!("@g = external global {}", nested("[1 x ", "i8", "]", FAR)), reason);
    refuses(LLC, &format!("@g = global i32 {}", nested("add (i32 ", "1", ", i32 1)", FAR)), reason);
    refuses(LLC, &function(&format!("load {}, ptr %p", nested("{", "i8", "}", FAR))), reason);
    refuses(LLC, &(lines(FAR, |this, next| format!("%t{this} = type {{%t{next}}}")) + "%t20000 = type {}"), reason);
}

#[test]
fn the_deepest_ir_compiles_on_any_thread() {
    let constant = nested("xor (i32 ", "ptrtoint (ptr @f to i32)", ", i32 1)", 250);
    let ty = nested("[1 x ", "i8", "]", 250);
    let body = function(&format!("store i32 {constant}, ptr %p\n%v = load {ty}, ptr %p\nstore {ty} %v, ptr @f"));
    // Threads start only for a file of some size.
    let module = body + "define void @g() { ret void }" + &";".repeat(100_000);
    let [alone, shared] = [1, 2].map(|threads| {
        Sandbox::new().pipe(&format!("seldag llc -march=riscv32 -threads={threads}"), &module).succeeds()
    });
    assert!(alone == shared && alone.contains("sb\t"));
}

#[test]
fn values_are_only_so_wide() {
    refuses(LLC, &function("load i4097, ptr %p"), "1 to 4096 bits");
    refuses(LLC, &function("load <1025 x i8>, ptr %p"), "1024");
    refuses(LLC, &function("load [65537 x i8], ptr %p"), "more than 65536 members");
    refuses(LLC, "@g = external global [1000000000 x [1000000000 x i8]]", "2^56 bytes");
    refuses(LLC, "@g = global i8 1, align 8589934592", "2^32");
    refuses(LLC, &function("%a = alloca [2000000000 x i8]\nstore ptr %a, ptr %p"), "more than 1 GiB");
}

#[test]
fn wide_values_make_only_so_much_code() {
    let products = lines(1000, |this, next| format!("%a{next} = mul i4096 %a{this}, %a0"));
    let insertions = lines(FAR, |this, next| format!("%a{next} = insertvalue [65536 x i32] %a{this}, i32 1, {this}"));
    for body in [
        "%a = load [65536 x i4096], ptr %p".into(),
        "%a = load <1024 x i4096>, ptr %p\n%b = mul <1024 x i4096> %a, %a".into(),
        "store volatile [65536 x i32] zeroinitializer, ptr %p\n".repeat(1000),
        format!("%a0 = load i4096, ptr %p\n{products}"),
        format!("%a0 = load [65536 x i32], ptr %p\n{insertions}"),
    ] {
        refuses(LLC, &function(&body), "more than 2000000 operations");
    }
}

#[test]
fn an_object_is_only_so_large() {
    refuses(LLC, "@g = constant [100000000000 x i8] zeroinitializer", "is the most");
    for text in [".zero 100000000000", ".org 0x7fffffffffff", "nop\n.p2align 31\nnop\n.p2align 31\nnop"] {
        refuses(MC, text, "is the most");
    }
    let empty_list = "@llvm.used = appending global [100000000000 x ptr] zeroinitializer";
    Sandbox::new().pipe("seldag llc -march=riscv32", empty_list).succeeds();
    refuses(MC, ".fill 100000000000, 4, 0x1234", "at most 1 GiB");
}

#[test]
fn assembly_expands_only_so_far() {
    refuses(MC, ".rept 10000000\nla a0, far\n.endr", "at most 16 MiB");
    refuses(LLC, &function(r#"call void asm ".rept 10000000\0Anop\0A.endr", ""()"#), "at most 16 MiB");
    refuses(MC, ".macro double text\ndouble \\text\\text\n.endm\ndouble x", "at most 16 MiB");
    refuses(MC, ".macro split\nsplit\nsplit\n.endm\nsplit", "nest 100 deep");
    refuses(MC, ".include \"in\"\n.include \"in\"", "nest 100 deep");
    refuses(MC, &format!(".macro many {}\n.endm", "p,".repeat(FAR)), "at most 256 parameters");
    for expression in [nested("(", "1", ")", FAR), nested("-", "1", "", FAR), nested("a+", "1", "", FAR)] {
        refuses(MC, &format!(".word {expression}"), "at most 200 symbols and levels");
    }
    let doubling = lines(90, |this, next| format!(".set a{this}, a{next} + a{next}"));
    refuses(MC, &format!("{doubling}.word a0\n.set a90, 1"), "on too many others");
}

#[test]
fn rules_are_only_so_large() {
    for result in [nested("(add x, ", "x", ")", FAR), nested("-", "C", "", FAR), nested("C + ", "C", "", FAR)] {
        refuses(RULES, &format!("combine deep: (sub x, C) => {result}"), "at most 64 levels");
    }
    let (rows, cases) = ("add, ".repeat(5000), "(op x, 0) => x\n".repeat(5000));
    refuses(RULES, &format!("combine many for op in {rows} add:\n{cases}"), "at most 10000 cases");
}

#[test]
fn check_lines_are_only_so_large() {
    let command = "filecheck in -input-file out";
    refuses(command, &format!("CHECK: [[#{}]]", nested("(", "1", ")", FAR)), "nested too deeply");
    refuses(command, &format!("CHECK: {}", "[[A:o?]]".repeat(FAR)), "at most 1000");
    let sandbox = Sandbox::new();
    for regex in [nested("(", "a", ")", FAR), nested("(", "a", "){255}", 4)] {
        let error = sandbox.write("in", format!("CHECK: {{{{({regex})}}}}")).pipe("seldag filecheck in", "a").fails();
        assert!(error.starts_with("in:1:8: error: ") && error.contains("too complex"), "{error}");
    }
    sandbox.write("in", "CHECK-COUNT-2000000000: {{a*}}").pipe("seldag filecheck in", "aab").succeeds();
}
