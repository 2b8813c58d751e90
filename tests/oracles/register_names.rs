//! Functions and globals that are named like registers survive the trip through assembly text.

use crate::common::Sandbox;

const NAMES: &str = "x5 X5 w0 a0 sp zero fp lr pc r5 d1 s0 f0 v3 v3.8b z1 p0 nzcv fpmr ip0 lsl ror";

/// Uses each name as `declaration` has it, in the way that `usage` shows.
fn module(declaration: &str, usage: &str) -> String {
    let item = |(index, name)| {
        format!("{declaration}\ndefine i32 @user{index}() nounwind {{\n{usage}\n}}\n").replace("NAME", name)
    };
    NAMES.split(' ').enumerate().map(item).collect()
}

#[test]
fn text_assembles_to_the_compilers_object() {
    const CALLS: &str = "call i32 @NAME()\n%result = tail call i32 @NAME()\nret i32 %result";
    let sandbox = Sandbox::new();
    for text in [
        module("declare i32 @NAME()", CALLS),
        module("define weak i32 @NAME() nounwind { ret i32 1 }", CALLS),
        module("@NAME = external global i32", "%value = load i32, ptr @NAME\nret i32 %value"),
        module("@NAME = external thread_local(localexec) global i32", "%value = load i32, ptr @NAME\nret i32 %value"),
    ] {
        sandbox.write("in.ll", &text);
        for triple in ["aarch64", "thumbv6m-none-eabi", "riscv32"] {
            let listing = |command: String| {
                sandbox.run(&format!("{command} -filetype=obj -o out.o")).succeeds();
                ["-r", "-s -j .text"]
                    .map(|part| sandbox.run(&format!("llvm-objdump-22 {part} out.o")).succeeds())
                    .concat()
            };
            let direct = listing(format!("seldag llc -mtriple={triple} in.ll"));
            assert!(direct.contains("nzcv"), "{direct}");
            sandbox.run(&format!("seldag llc -mtriple={triple} in.ll -o out.s")).succeeds();
            for assembler in ["seldag mc", "llvm-mc-22"] {
                assert_eq!(listing(format!("{assembler} -triple={triple} out.s")), direct, "{assembler}, {triple}");
            }
        }
    }
}
