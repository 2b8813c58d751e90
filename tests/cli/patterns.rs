//! A user's selection patterns, fragments, and combines on memory.

use crate::common::{Outcome, Sandbox, repository};

const SUM: &str = "define i32 @f(i32 %x, i32 %y) { %a = add i32 %x, %y  ret i32 %a }";

fn compile(march: &str, rules: &str, program: &str) -> Outcome {
    let sandbox = Sandbox::new();
    sandbox
        .write("my.rules", rules)
        .pipe(&format!("seldag llc -march={march} -rules my.rules -verify-machineinstrs"), program)
}

#[test]
fn ill_formed_patterns_get_located_errors() {
    let cases = [
        ("riscv32", "(add x, y) => (SW x, y, 0)"),
        ("riscv32", "(add x, y) => (ADD x, $a0)"),
        ("riscv32", "(add x, y) => (C_AND x, y)"),
        ("riscv32", "(add x, y) => (JALR x, 0)"),
        ("riscv32", "(add x, y) => (LA 4)"),
        ("riscv32", "(add x, y) => (AMOADD_W 0, x, y)"),
        ("riscv32", "(add x, y) => x, y"),
        ("riscv32", "(brcond x) => (ADD x, x)"),
        ("riscv32", "(store:i32 x, y) => (ADD x, y)"),
        ("riscv32", "(load:i32 (address base)) => (LW base, 0)"),
        ("riscv32", "(load:i32 (address base, N)) => (LW base, N + 4)"),
        ("riscv32", "(add (load a), (load b)) => a"),
        ("riscv32", "(address base, N) => base"),
        ("aarch64", "(add x, y) => (FADDS x, y)"),
        ("aarch64", "(add x, y) => (CSELW x, y, 0, (ADDW_S x, y, 0))"),
        ("thumbv6m", "(trap) => (PUSH 3)"),
    ];
    let errors: String =
        cases.iter().map(|(march, case)| compile(march, &format!("select a: {case}"), SUM).fails()).collect();
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(errors) });
}

#[test]
fn ill_formed_fragments_and_accesses_get_located_errors() {
    for (rule, fault) in [
        ("fragment g(b) is (frob b): x => x", "`frob`"),
        ("fragment g(b) is b: (g c) => c", "cannot start with that fragment"),
        ("combine c: (store (ctpop x), a) => (store:i8 x, a)", "a store of the same size"),
        ("combine c: (fneg:f32 x) => (bitcast (bitcast:i64 x))", "a `bitcast` cannot make"),
    ] {
        let error = compile("aarch64", rule, SUM).fails();
        assert!(error.starts_with("my.rules:1:") && error.contains(fault), "{error}");
    }
}

#[test]
fn a_user_may_add_to_a_fragment_and_declare_one() {
    let rules = "select aligned in address: (and x, -4) => (SLLI (SRLI x, 2), 2), 0
        fragment doubled(half) is (add half, half): (shl x, 1) => x
        select twice: (sub x, (doubled y)) => (SUB (SUB x, y), y)";
    let program = "define i32 @f(i32 %x, i32 %y) {
        %a = and i32 %x, -4  %p = inttoptr i32 %a to ptr  %v = load i32, ptr %p
        %d = shl i32 %y, 1  %r = sub i32 %v, %d  ret i32 %r }";
    let code = compile("riscv32 -annotate", rules, program).succeeds();
    assert!(code.contains("whole_load with aligned") && code.matches("twice with doubled").count() == 2, "{code}");
}

#[test]
fn a_users_pattern_gets_no_slot_and_no_symbol() {
    let rules = "select mine: (load:i32 (address base, N)) => (ADDI (LW base, N), 0)";
    let program = "@g = global i32 7
        define i32 @main() {
          %big = alloca [9000 x i8]  %s = alloca i32  store volatile i8 0, ptr %big  store volatile i32 5, ptr %s
          %a = load volatile i32, ptr %s  %b = load i32, ptr @g  %r = add i32 %a, %b  ret i32 %r }";
    Sandbox::new()
        .write("my.rules", rules)
        .pipe("seldag run -march=riscv32 -rules my.rules", program)
        .expect_status(12);
}

#[test]
fn combines_match_loads_and_stores() {
    let rules = "combine middle: (and:i32 (rotr (load a), 8), 255) => (zero_extend (load:i8 (add a, 1)))
        combine low_byte: (store:i8 (mul x, 257), a) => (store:i8 x, a)";
    let program = |volatile| {
        format!(
            "define void @f(ptr %p, ptr %q, i32 %x) {{
          %v = load {volatile} i32, ptr %p  %r = call i32 @llvm.fshr.i32(i32 %v, i32 %v, i32 8)  %b = and i32 %r, 255
          store i32 %b, ptr %q
          %m = mul i32 %x, 257  %t = trunc i32 %m to i8  store {volatile} i8 %t, ptr %p
          ret void }}"
        )
    };
    let flags = "riscv32 -mattr=+m,+zbb -verify-combines -stats";
    let plain = compile(flags, rules, &program("")).expect_status(0);
    assert!(
        plain.stderr.contains(" 1 middle\n")
            && plain.stdout.contains(", 1(a0)")
            && plain.stdout.contains("sb\ta2, 0(a0)"),
        "{plain:?}"
    );
    let volatile = compile(flags, rules, &program("volatile")).expect_status(0);
    assert!(!volatile.stderr.contains("middle") && !volatile.stderr.contains("low_byte"), "{volatile:?}");
}

#[test]
fn released_names_stay_and_new_ones_take_none_from_users() {
    let listed = Sandbox::new().run("seldag rules").succeeds();
    let reserved = std::fs::read_to_string(repository("src/rules/reserved-names.txt")).unwrap();
    let missing: Vec<_> = reserved.split_whitespace().filter(|name| !listed.contains(&format!(" {name} "))).collect();
    assert_eq!(missing, [""; 0]);

    let rules = "select address: (add x, y) => (ADD y, x)\nselect whole_load: (xor x, y) => (XOR y, x)";
    let program = "define i32 @f(ptr %p, i32 %y) { %x = load i32, ptr %p  %a = add i32 %x, %y  ret i32 %a }";
    assert!(
        compile("riscv32 -annotate", rules, program).succeeds().contains("built_in.whole_load with built_in.address")
    );
}

/// A built-in form is checked only when it is needed, and `-why-not` needs them all.
#[test]
fn built_in_rules_are_well_formed_without_the_optional_features() {
    let machines = [
        "aarch64 -mattr=-fp-armv8",
        "riscv32",
        "riscv32 -mattr=+e",
        "riscv32 -mattr=+f",
        "riscv32 -mattr=+d",
        "riscv64",
        "riscv64 -mattr=+f",
    ];
    for machine in machines {
        Sandbox::new().pipe(&format!("seldag llc -march={machine} -why-not=add"), SUM).expect_status(0);
    }
}

#[test]
fn a_number_in_the_place_of_a_float_is_its_bits() {
    let program =
        "define i32 @f(float %x) { %zero = fsub float %x, %x  %bits = bitcast float %zero to i32  ret i32 %bits }";
    for (march, zero) in [("riscv32", "li\ta0, 0"), ("thumbv6m", "movs\tr0, #0"), ("aarch64", "mov\tw0, ")] {
        let code = compile(march, "combine cancel: (fsub x, x) => 0", program).expect_status(0).stdout;
        assert!(code.contains(zero) && !code.contains("sub"), "{code}");
    }
}
