//! RISC-V's ABIs beside llc's code, for signatures that C does not give, and against glibc.

use std::fmt::Write;

use crate::common::{Sandbox, repository};

/// Each type, and the integer of its width.
const SCALARS: [(&str, &str); 6] =
    [("i32", "i32"), ("i64", "i64"), ("half", "i16"), ("float", "i32"), ("double", "i64"), ("fp128", "i128")];

/// How many integers and floats come first. They leave all, one or none of each kind of register, and an odd stack slot.
const FILLERS: [(usize, usize); 6] = [(0, 0), (5, 7), (7, 8), (9, 8), (6, 8), (8, 7)];

/// A module of functions that give back two of their arguments, and a program that calls them. It exits with the number
/// of the first function that gives something else.
fn scalar_modules(system_call_register: &str) -> [String; 2] {
    let (mut callees, mut callers, mut start) = (String::new(), String::new(), String::new());
    let pairs = SCALARS.into_iter().flat_map(|first| SCALARS.map(|second| (first, second)));
    let cases = pairs.flat_map(|pair| FILLERS.map(|filler| (pair, filler)));
    for (number, (((a, a_bits), (b, b_bits)), (integers, floats))) in (1..).zip(cases) {
        let (result, integers, floats) =
            (format!("{{{a}, {b}}}"), format!("[{integers} x i32]"), format!("[{floats} x float]"));
        let header = format!("{result} @f{number}({integers}, {floats}, {a} %a, {b} %b)");
        let body =
            format!("%one = insertvalue {result} poison, {a} %a, 0\n%both = insertvalue {result} %one, {b} %b, 1");
        writeln!(callees, "define {header} nounwind {{\n{body}\nret {result} %both\n}}").unwrap();
        writeln!(
            callers,
            "declare {header}
            define void @check{number}() nounwind {{
              %a.bits = load volatile {a_bits}, ptr @first
              %b.bits = load volatile {b_bits}, ptr @second
              %a = bitcast {a_bits} %a.bits to {a}
              %b = bitcast {b_bits} %b.bits to {b}
              %both = call {result} @f{number}({integers} zeroinitializer, {floats} zeroinitializer, {a} %a, {b} %b)
              %x = extractvalue {result} %both, 0
              %y = extractvalue {result} %both, 1
              %x.bits = bitcast {a} %x to {a_bits}
              %y.bits = bitcast {b} %y to {b_bits}
              %x.wrong = icmp ne {a_bits} %x.bits, %a.bits
              %y.wrong = icmp ne {b_bits} %y.bits, %b.bits
              %wrong = or i1 %x.wrong, %y.wrong
              br i1 %wrong, label %fail, label %pass
            fail:
              call void @exit(i32 {number})
              unreachable
            pass:
              ret void
            }}"
        )
        .unwrap();
        writeln!(start, "call void @check{number}()").unwrap();
    }
    let program = format!(
        "@first = global i128 u0x0123456789abcdef1032547698badcfe, align 16
        @second = global i128 u0x2b1a09f8e7d6c5b43c4d5e6f70819203, align 16
        define void @exit(i32 %status) nounwind {{
          call void asm sideeffect \"ecall\", \"{{a0}},{{{system_call_register}}}\"(i32 %status, i32 93)
          unreachable
        }}
        define void @_start() nounwind {{\n{start}call void @exit(i32 0)\nunreachable\n}}"
    );
    [callees, callers + &program]
}

fn scalars_travel_as_in_llcs_code(bits: u32, features: &str, abi: &str) {
    let (sandbox, [callees, callers]) = (Sandbox::new(), scalar_modules(if abi == "ilp32e" { "t0" } else { "a7" }));
    let flags = format!("-mtriple=riscv{bits} -mattr={features} -target-abi={abi} -filetype=obj");
    for (ours, theirs) in [(&callees, &callers), (&callers, &callees)] {
        sandbox.pipe(&format!("seldag llc {flags} -verify-machineinstrs -o ours.o"), ours).succeeds();
        sandbox.pipe(&format!("llc-22 {flags} -o theirs.o"), theirs).succeeds();
        sandbox.run("ld.lld-22 ours.o theirs.o -o program").succeeds();
        sandbox.run(&format!("qemu-riscv{bits} program")).succeeds();
    }
}

macro_rules! scalars {
    ($($name:ident: $bits:literal $features:literal $abi:literal;)*) => {$(
        #[test]
        fn $name() {
            scalars_travel_as_in_llcs_code($bits, $features, $abi);
        }
    )*};
}

scalars! {
    scalars_under_ilp32e: 32 "+e" "ilp32e";
    scalars_under_ilp32e_with_f: 32 "+e,+f" "ilp32e";
    scalars_under_ilp32_with_f: 32 "+f" "ilp32";
    scalars_under_ilp32_with_d: 32 "+d" "ilp32";
    scalars_under_ilp32f: 32 "+f" "ilp32f";
    scalars_under_ilp32f_with_d: 32 "+d" "ilp32f";
    scalars_under_ilp32d: 32 "+d" "ilp32d";
    scalars_under_lp64_with_d: 64 "+d" "lp64";
    scalars_under_lp64f: 64 "+f" "lp64f";
    scalars_under_lp64f_with_d: 64 "+d" "lp64f";
    scalars_under_lp64d: 64 "+d" "lp64d";
}

#[test]
fn clangs_defaults_for_linux_call_glibc() {
    let sandbox = Sandbox::new();
    sandbox.write("in.c", std::fs::read(repository("tests/programs/linux-defaults.c")).unwrap());
    sandbox.run("clang-22 --target=riscv64-linux-gnu -O2 -S -emit-llvm in.c").succeeds();
    sandbox.run("seldag llc -verify-machineinstrs -relocation-model=pic -filetype=obj in.ll -o in.o").succeeds();
    sandbox.run("riscv64-linux-gnu-gcc -pie in.o -lm -o program").succeeds();
    assert_eq!(sandbox.run("qemu-riscv64 -L /usr/riscv64-linux-gnu program").succeeds(), "3.606 5.0 -2 0.25\n");
}
