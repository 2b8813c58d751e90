//! Files as people and their editors save them, and files of the wrong kind.

use crate::common::{Sandbox, repository};

const IR: &str = "\
; COMMENT
@count = global i32 7
define i32 @scale(i32 %a) {
  %b = load i32, ptr @count, align 4 ; COMMENT
  %c = mul i32 %a, %b
  %d = call i32 @scale(i32 %c)
  ret i32 %d
}
";
const ASSEMBLY: &str = "\
# COMMENT
.macro twice register
  add \\register, \\register, \\register # COMMENT
.endm
start: twice a0
  .word start
";
const RULES: &str = "\
# COMMENT
combine product_to_difference:
    (mul x, y) => (sub x, y) # COMMENT
";
const TEST: &str = "\
; COMMENT
; RUN: llc -march=riscv32 < %s \\
; RUN:   | FileCheck %s
define void @f() { ret void }
; CHECK-LABEL: f:
; CHECK: {{^ ret$}}
";

/// The same text, saved in each way.
fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let latin1 = text.split("COMMENT").map(str::as_bytes).collect::<Vec<_>>().join(&b"caf\xe9 \xff"[..]);
    vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("a byte-order mark", marked.clone().into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 with no mark", utf16(text, u16::to_le_bytes)),
        ("tabs", text.replace(' ', "\t").into()),
        ("no final newline", text.trim_end().into()),
        ("Latin-1 comments", latin1),
    ]
}

/// Asserts that `command` prints the same for every variant of the file `name`, and returns that.
fn same_for_all(sandbox: &Sandbox, name: &str, text: &str, others: &[String], command: &str) -> String {
    let expected = sandbox.write(name, text).run(command).succeeds();
    for (how, bytes) in variants(text).into_iter().chain(others.iter().map(|text| ("wrapping", text.clone().into()))) {
        assert_eq!(sandbox.write(name, bytes).run(command).succeeds(), expected, "with {how}");
    }
    expected
}

/// A word on each line.
fn wrapped(text: &str) -> String {
    text.replace(" COMMENT", "").replace(' ', "\n")
}

#[test]
fn ir_is_read_however_it_was_saved() {
    let command = "seldag llc -march=riscv32 -mattr=+m in.ll -o -";
    assert!(same_for_all(&Sandbox::new(), "in.ll", IR, &[wrapped(IR)], command).contains("mul\t"));
}

#[test]
fn assembly_is_read_however_it_was_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("outer.s", ".include \"in.s\"");
    for command in ["seldag mc -triple=riscv32 in.s", "seldag mc -triple=riscv32 outer.s"] {
        assert!(same_for_all(&sandbox, "in.s", ASSEMBLY, &[], command).contains("add\ta0, a0, a0"));
    }
}

#[test]
fn rules_are_read_however_they_were_saved() {
    let (sandbox, command) = (Sandbox::new(), "seldag llc -march=riscv32 in.ll -o - -rules in.rules");
    assert!(same_for_all(sandbox.write("in.ll", IR), "in.rules", RULES, &[wrapped(RULES)], command).contains("sub\t"));
}

#[test]
fn tests_are_read_however_they_were_saved() {
    let sandbox = Sandbox::new();
    for (number, (_, bytes)) in variants(TEST).into_iter().enumerate() {
        sandbox.write(&format!("good/{number}.ll"), bytes);
    }
    assert!(sandbox.run("seldag test good").succeeds().contains("9 passed"));
    for (_, bytes) in variants(&TEST.replace("ret$", "nop$")) {
        sandbox.write("bad.ll", bytes).run("seldag test bad.ll").fails();
    }
}

#[test]
fn bytes_that_are_not_utf8_are_refused_outside_comments() {
    let cases: [(&str, &[u8]); 4] = [
        ("mc -triple=riscv32", b".ascii \"caf\xe9\""),
        ("mc -triple=riscv32", b"caf\xe9: nop"),
        ("llc -march=riscv32", b"@word = global [6 x i8] c\"caf\xe9\""),
        ("llc -march=riscv32", b"module asm \".ascii \\22caf\\E9\\22\""),
    ];
    for (command, input) in cases {
        let error = Sandbox::new().pipe(&format!("seldag {command}"), input).fails();
        assert!(error.starts_with("<stdin>:1:") && error.contains("not UTF-8"), "{error}");
    }
}

#[test]
fn a_file_of_the_wrong_kind_gets_its_cause_and_its_cure() {
    let cases: [(&str, &[u8], [&str; 2]); 8] = [
        ("llc", b"BC\xc0\xde5\x14\0\0", ["LLVM bitcode, not IR text", "llvm-dis"]),
        ("llc", b"\x7fELF\x01\x01\x01\0", ["an ELF file, not IR text", "seldag objdump"]),
        ("llc", b"#include <stdio.h>\nint main(void) {}", ["must be LLVM IR text", "clang -S -emit-llvm"]),
        ("llc", b"\t.text\n\tnop", ["must be LLVM IR text", "seldag mc"]),
        ("llc", b"target triple = \"x86_64-pc-linux-gnu\"", ["unknown architecture `x86_64`", "--target"]),
        ("llc", b"", ["in is empty", "-mtriple"]),
        ("mc -triple=riscv32", b"\x7fELF\x01\x01\x01\0", ["an ELF file, not assembly text", "seldag objdump"]),
        ("objdump -d", b"nop", ["`in`", "not an ELF file"]),
    ];
    let sandbox = Sandbox::new();
    for (command, input, wanted) in cases {
        let error = sandbox.write("in", input).run(&format!("seldag {command} in")).fails();
        assert!(wanted.iter().all(|words| error.contains(words)), "{error}");
        assert!(sandbox.run(&format!("seldag {command} .")).fails().contains("it is a folder, not a file"));
    }
    for command in ["llc -march=riscv32", "mc -triple=riscv32"] {
        sandbox.write("in", "").run(&format!("seldag {command} in -filetype=obj -o in.o")).succeeds();
        assert!(sandbox.run("seldag objdump -t in.o").succeeds().contains("elf32-littleriscv"));
    }
}

#[test]
fn odd_names_survive_the_assembly_text() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", std::fs::read(repository("tests/ir/names.ll")).unwrap());
    for target in ["riscv32", "thumbv6m", "aarch64"] {
        sandbox.run(&format!("seldag llc -march={target} -disable-rule=merge_globals in.ll")).succeeds();
        sandbox.run(&format!("seldag mc -triple={target} -filetype=obj in.s -o in.o")).succeeds();
        let relocations = sandbox.run("seldag objdump -r in.o").succeeds();
        for name in ["two words", "größe", "a,b;c#d//e", "verbatim", "naïve", "2nd", "d1", "sp"] {
            assert!(relocations.contains(&format!(" {name}\n")), "no `{name}` on {target}:\n{relocations}");
        }
    }
}

/// `tests/oracles/producers.rs` also runs the compiled code.
#[test]
fn ir_from_older_clangs_and_from_rustc_is_read() {
    for producer in ["clang-14", "clang-16", "clang-19", "rustc"] {
        let ir = std::fs::read(repository(&format!("tests/producers/{producer}.ll"))).unwrap();
        Sandbox::new().pipe("seldag run", &ir).succeeds();
        let compiled = Sandbox::new().pipe("seldag llc -verify-machineinstrs", &ir).expect_status(0);
        let is_quiet = !compiled.stderr.contains("warning:");
        assert!(compiled.stdout.contains("main:") && is_quiet, "{compiled:?}");
    }
}
