//! Code for small RISC-V machines runs right: 16 registers, frames made by pushes or by routines, and atomics without AMOs.

use std::fmt::Write;

use crate::common::{Sandbox, pitfalls, random_ir};

/// Flags, how many of s0 to s11 they have, and an instruction that their frames use.
const MACHINES: [(&str, usize, &str); 8] = [
    ("-march=riscv32 -mattr=+m,+zcb,+zcmp", 12, "cm.popretz"),
    ("-march=riscv64 -mattr=+m,+zcb,+zcmp", 12, "cm.popretz"),
    ("-march=riscv32 -mattr=+m,+c,+save-restore", 12, "tail\t__riscv_restore_"),
    ("-march=riscv64 -mattr=+save-restore", 12, "tail\t__riscv_restore_"),
    ("-march=riscv32 -mattr=+e,+c", 2, "ret"),
    ("-march=riscv32 -mattr=+e,+zcmp", 2, "cm.popretz"),
    ("-march=riscv32 -mattr=+e,+save-restore", 2, "tail\t__riscv_restore_2"),
    ("-march=riscv32 -mattr=+zcmp -target-abi=ilp32e", 2, "cm.popretz"),
];

fn run(flags: &str, module: impl AsRef<[u8]>) -> String {
    Sandbox::new().pipe(&format!("seldag run -verify-machineinstrs {flags}"), module).succeeds()
}

/// Functions with each last saved register, several sizes of frame and each way out. Each fills the ends of its frame
/// and subtracts its last argument, which is on the stack. `main` keeps a number in every saved register meanwhile.
fn frames_of_every_shape(registers: usize) -> String {
    let (mut functions, mut calls) = (String::new(), String::new());
    let exits = [
        "ret i32 %difference",
        "%result = tail call i32 @same(i32 %difference)\n ret i32 %result",
        "%is_right = icmp eq i32 %difference, 0\n br i1 %is_right, label %zero, label %wrong
         zero:\n call i32 @same(i32 1)\n ret i32 0\n wrong:\n call void @abort()\n unreachable",
    ];
    let sizes = ["[4 x i8]", "[44 x i8]", "[100 x i8]", "[5000 x i8]", "[8 x i8], align 64", "i64, i32 %seven"];
    let shapes = (0..registers).flat_map(|last| (0..sizes.len()).map(move |size| (last, size)));
    for (number, (last, size)) in shapes.enumerate() {
        let end = [0, 40, 96, 4996, 4, 52][size];
        // s0 may be the frame pointer.
        let last = if size >= 4 { last.max(1) } else { last };
        writeln!(
            functions,
            r#"define i32 @f{number}(i32 %seven, i32, i32, i32, i32, i32, i32, i32, i32 %last) nounwind {} {{
              %buffer = alloca {}
              %end = getelementptr i8, ptr %buffer, i32 {end}
              store volatile i32 %seven, ptr %buffer
              store volatile i32 %seven, ptr %end
              call void asm sideeffect "li s{last}, -1", "~{{s{last}}}"()
              %stored = load volatile i32, ptr %end
              %difference = sub i32 %stored, %last
              {}
            }}"#,
            ["", "minsize"][number / 7 % 2],
            sizes[size],
            exits[(number + number / sizes.len()) % exits.len()],
        )
        .unwrap();
        writeln!(
            calls,
            "%r{number} = call i32 @f{number}(i32 7, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 7)
             call void @expect(i32 %r{number}, i32 0)"
        )
        .unwrap();
    }
    let each = |line: &dyn Fn(usize) -> String| (0..registers).map(line).collect::<String>();
    format!(
        "declare void @abort()
        define i32 @same(i32 %x) noinline {{ ret i32 %x }}
        define void @expect(i32 %x, i32 %y) noinline {{
          %agree = icmp eq i32 %x, %y
          br i1 %agree, label %right, label %wrong
        right:\n ret void
        wrong:\n call void @abort()\n unreachable
        }}
        {functions}
        define i32 @main() {{\n{}{calls}{}ret i32 0\n}}",
        each(&|at| format!("%v{at} = call i32 @same(i32 {at})\n")),
        each(&|at| format!("call void @expect(i32 %v{at}, i32 {at})\n")),
    )
}

#[test]
fn frames_keep_saved_registers_and_find_their_arguments() {
    for (flags, registers, instruction) in MACHINES {
        let module = frames_of_every_shape(registers);
        assert!(Sandbox::new().pipe(&format!("seldag llc {flags}"), &module).succeeds().contains(instruction));
        run(&format!("{flags} -O0"), &module);
        run(&format!("{flags} -filetype=obj"), &module);
    }
}

#[test]
fn programs_that_check_themselves_pass() {
    let mut machines = MACHINES.iter().cycle();
    for path in pitfalls() {
        // This one finds its 64-bit arguments by hand at multiples of 8, which is not where `ilp32e` has them.
        let is_suited = |&&(_, saved, _): &&(_, usize, _)| saved == 12 || !path.ends_with("varargs-pair-alignment.ll");
        for (flags, ..) in machines.by_ref().filter(is_suited).take(2) {
            run(flags, std::fs::read(&path).unwrap());
        }
    }
}

#[test]
fn random_programs_agree_with_the_interpreter() {
    for ((flags, ..), seed) in MACHINES.iter().cycle().zip(60..76) {
        let program = random_ir::program(seed);
        assert_eq!(run(flags, &program), Sandbox::new().pipe("seldag run", &program).succeeds(), "seed {seed}");
    }
}

#[test]
fn loops_do_what_amos_would() {
    for (target, widest) in [("riscv32", 32), ("riscv64", 64)] {
        let mut body = String::new();
        let operations = ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"];
        let widths = [8, 16, 32, 64].into_iter().filter(|&width| width <= widest);
        let cases = widths.flat_map(|width| operations.map(|op| [-3, 100].map(|value| (width, op, value))));
        for (at, (width, op, value)) in cases.flatten().enumerate() {
            writeln!(
                body,
                "store volatile i64 u0x0807060504030215, ptr %word
                 %old{at} = atomicrmw {op} ptr %word, i{width} {value} seq_cst
                 %wide{at} = sext i{width} %old{at} to i128
                 %all{at} = load volatile i64, ptr %word
                 call void @show(i128 %wide{at}, i64 %all{at})"
            )
            .unwrap();
        }
        let module = format!(
            "declare i32 @putchar(i32)
            define void @show(i128 %old, i64 %all) noinline {{
              %low = trunc i128 %old to i64
              %both = mul i64 %all, 1000003
              %sum = add i64 %both, %low
              %digest = urem i64 %sum, 89
              %narrow = trunc i64 %digest to i32
              %letter = add i32 %narrow, 33
              call i32 @putchar(i32 %letter)
              ret void
            }}
            define i32 @main() {{\n %word = alloca i64, align 8\n{body}ret i32 0\n}}"
        );
        let flags = format!("-march={target} -mattr=+zalrsc");
        assert_eq!(run(&flags, &module), Sandbox::new().pipe("seldag run", &module).succeeds(), "{target}");
        let code = Sandbox::new().pipe(&format!("seldag llc {flags}"), &module).succeeds();
        assert!(!code.contains("\tamo") && !code.contains("__atomic") && !code.contains("__sync"));
    }
}

#[test]
fn inline_assembly_cannot_have_an_operand_in_a_register_that_is_missing() {
    for (features, register) in [("+e", "x20"), ("-f", "f10")] {
        let compile = |constraints: String| {
            let module = format!(r#"define void @f() {{ call void asm "", "{constraints}"(i32 1)  ret void }}"#);
            Sandbox::new().pipe(&format!("seldag llc -march=riscv32 -mattr={features}"), module)
        };
        assert!(compile(format!("{{{register}}}")).fails().contains(&format!("`{{{register}}}` is not supported")));
        assert!(!compile(format!("r,~{{{register}}}")).succeeds().contains("sp"));
    }
}
