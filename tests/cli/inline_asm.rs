//! What is wrong in inline assembly or in a builtin gets a diagnostic.

use crate::common::Sandbox;

#[test]
fn mistakes_are_located() {
    let cases = [
        ("riscv32", r#"call void asm "$1", "r,~{t0}"(i32 0)"#),
        ("riscv32", r#"call void asm "${0:H}", "r"(i32 0)"#),
        ("riscv32", r#"call void asm "", "r"(i128 0)"#),
        ("riscv32", r#"call void asm "", "r,0"(i32 0, i32 0)"#),
        ("riscv32", r#"call void asm "", "S"(i32 0)"#),
        ("riscv32", r#"call void asm "", "^cf"(float 0.0)"#),
        ("riscv32", r#"call void asm "", "^cR,^cR,^cR,^cR,^cR"(i64 0, i64 0, i64 0, i64 0, i64 0)"#),
        ("riscv32", r#"call void asm "", "!i"()"#),
        ("riscv32", "callbr void @f() to label %next []\nnext:"),
        ("riscv32", r#"call i32 @llvm.read_register.i32(metadata !{!"a0"})"#),
        ("riscv32", r#"call i32 @llvm.read_register.i32(metadata !{!"mstatus"})"#),
        ("riscv32", r#"call i64 @llvm.read_register.i64(metadata !{!"sp"})"#),
        ("riscv32", "call i32 @llvm.read_register.i32(metadata !{})"),
        ("riscv32", "call void @llvm.arm.hint(i32 0)"),
        ("thumbv6m", r#"call i32 asm "", "={@cceq}"()"#),
        ("thumbv6m", "call void @llvm.arm.dmb(ptr @f)"),
        ("thumbv6m", r#"call i32 @llvm.read_register.i32(metadata !{!"msp; nop"})"#),
        ("aarch64", r#"call void @llvm.write_register.i64(metadata !{!"x18"}, i64 0)"#),
        ("aarch64", r#"call void @llvm.write_register.i64(metadata !{!"fp"}, i64 0)"#),
    ];
    let error = |(triple, line)| {
        let module = format!("define void @f() {{\n{line}\nret void\n}}");
        Sandbox::new().pipe(&format!("seldag llc -mtriple={triple}"), module).fails()
    };
    insta::assert_snapshot!(cases.map(error).join("\n"));
}
