//! The simulator's inputs: IR, assembly and objects, alone and together.

use crate::common::Sandbox;
use crate::simulator::TARGETS;

const FIRST: &str = r#"
$once = comdat any
@shared = common global i32 0
@level = weak global i32 1
@order = global i32 0
@local = external thread_local global i32
@absent = extern_weak global i32
@entry = global i32 5, section "entries"
@__start_entries = external global i32
@__stop_entries = external global i32
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @start, ptr null }]
@format = private constant [25 x i8] c"%d %d %d %d %d %d %d %d\0A\00"
declare i32 @printf(ptr, ...)
declare void @other()

define internal void @start() {
  %old = load i32, ptr @order
  %new = mul i32 %old, 10
  store i32 %new, ptr @order
  ret void
}

define i32 @once() comdat { ret i32 7 }

define i32 @main() {
  call void @other()
  %shared = load i32, ptr @shared
  %level = load i32, ptr @level
  %order = load i32, ptr @order
  %local = load i32, ptr @local
  %absent = ptrtoint ptr @absent to i32
  %once = call i32 @once()
  %first = load i32, ptr @__start_entries
  %end = getelementptr i32, ptr @__stop_entries, i32 -1
  %last = load i32, ptr %end
  call i32 (ptr, ...) @printf(ptr @format, i32 %shared, i32 %level, i32 %order, i32 %local,
                               i32 %absent, i32 %once, i32 %first, i32 %last)
  ret i32 0
}"#;

const SECOND: &str = r#"
$once = comdat any
@shared = common global [4 x i32] zeroinitializer
@level = global i32 2
@order = external global i32
@padding = thread_local global [5000 x i8] zeroinitializer
@local = thread_local global i32 zeroinitializer
@another = global i32 6, section "entries"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 100, ptr @start, ptr null }]

define internal void @start() {
  store i32 3, ptr @order
  ret void
}

define i32 @once() comdat { ret i32 8 }

define void @other() {
  store [4 x i32] [i32 1, i32 -1, i32 -1, i32 -1], ptr @shared
  store i32 4, ptr @local
  ret void
}"#;

#[test]
fn files_of_each_kind_are_linked() {
    let sandbox = Sandbox::new();
    sandbox.write("first.ll", FIRST).write("second.ll", SECOND);
    for target in TARGETS {
        for model in ["static", "pic"] {
            let flags = format!("-march={target} -relocation-model={model}");
            sandbox.run(&format!("seldag llc {flags} first.ll")).succeeds();
            sandbox.run(&format!("seldag llc {flags} -filetype=obj second.ll")).succeeds();
            for files in ["first.ll second.ll", "first.s second.o"] {
                let printed = sandbox.run(&format!("seldag run {flags} {files}")).succeeds();
                assert_eq!(printed, "1 2 30 4 0 7 5 6\n", "{flags} {files}");
            }
        }
    }
}

#[test]
fn standard_input_may_be_of_any_kind() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", "define i32 @main() { ret i32 9 }");
    for target in TARGETS {
        for filetype in ["asm", "obj"] {
            sandbox.run(&format!("seldag llc -march={target} -filetype={filetype} a.ll -o out")).succeeds();
            sandbox.pipe(&format!("seldag run -march={target}"), sandbox.read("out")).expect_status(9);
        }
    }
}

#[test]
fn either_language_may_start_with_block_comments() {
    for program in ["main: li a0, 9\nret", "define i32 @main() { ret i32 9 }"] {
        Sandbox::new().pipe("seldag run -march=riscv32", format!("/* a: */\n/* b\n*/{program}")).expect_status(9);
    }
}

#[test]
fn an_object_for_another_abi_is_refused() {
    const FLAGS_OFFSET: usize = 36;
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", "define i32 @main() { ret i32 0 }");
    sandbox.run("seldag llc -march=riscv32 -filetype=obj a.ll").succeeds();
    let run = |flags| {
        let mut bytes = sandbox.read("a.o");
        bytes[FLAGS_OFFSET] = flags;
        sandbox.pipe("seldag run -march=riscv32", bytes)
    };
    // Compressed instructions and total store ordering change no call.
    run(0x11).succeeds();
    assert!(run(0x20).fails().contains("another ABI than the rest of the program (its `e_flags` have the bits 0x20"));
}

#[test]
fn a_function_symbol_needs_the_function_bit() {
    let sandbox = Sandbox::new();
    sandbox.write("a.s", ".space 0x1234\n.type main, %function\nmain: bx lr");
    sandbox.run("seldag mc -triple=thumbv6m-none-eabi -filetype=obj a.s -o a.o").succeeds();
    let mut bytes = sandbox.read("a.o");
    let value = bytes.windows(4).position(|it| it == 0x1235u32.to_le_bytes()).unwrap();
    bytes[value] &= !1;
    assert!(sandbox.pipe("seldag run -march=thumbv6m", bytes).fails().contains("`main` is in another instruction set"));
}

#[test]
fn a_jump_needs_the_function_bit() {
    for jump in ["blx r0", "bx r0", "push {r0}\npop {pc}"] {
        let report = Sandbox::new().pipe("seldag run -march=thumbv6m", format!("main: mov r0, pc\n{jump}")).fails();
        assert!(report.contains("whose function bit is clear"), "{report}");
    }
}

#[test]
fn old_lists_of_constructors_are_refused() {
    for name in [".ctors", ".ctors.65435", ".dtors"] {
        let program = format!("main: ret\n.section {name}, \"aw\"\n.word main");
        let report = Sandbox::new().pipe("seldag run -march=riscv32", program).fails();
        assert!(report.contains(&format!("the section `{name}` is not supported")), "{report}");
    }
}

#[test]
fn a_function_in_assembly_takes_words_unless_ir_declares_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.s", "f: sub w0, w0, w1\nret").write("b.ll", "declare i32 @f(i32, i32)");
    let run = |files| sandbox.run(&format!("seldag run -march=aarch64 -entry-function=f -args=2,5 {files}")).succeeds();
    assert_eq!(run("a.s"), "4294967293\n");
    assert_eq!(run("a.s b.ll"), "-3\n");
}

#[test]
fn features_reach_the_assembler_and_the_decoder() {
    let sandbox = Sandbox::new();
    sandbox.write("a.s", "main: li a0, 6\nmul a0, a0, a0\nret");
    assert!(sandbox.run("seldag run -march=riscv32 a.s").fails().starts_with("a.s:2:1: error"));
    sandbox.run("seldag run -march=riscv32 -mattr=+m a.s").expect_status(36);
    sandbox.run("seldag run -march=riscv32 -mcpu=sifive-e20 a.s").expect_status(36);
    sandbox.run("seldag mc -triple=riscv32 -mattr=+m -filetype=obj a.s -o a.o").succeeds();
    sandbox.run("seldag run -march=riscv32 a.o").expect_status(36);
    assert!(sandbox.run("seldag run -march=riscv32 -mattr=-m,-zmmul a.o").fails().contains("mul needs"));

    // Without floating point, the library must look for a double in an integer register.
    let program = r#"define double @f(double %x) "target-features"="-fp-armv8,-neon" {
        %y = fmul double %x, 1.5
        ret double %y
    }"#;
    assert_eq!(sandbox.pipe("seldag run -march=aarch64 -entry-function=f -args=3", program).succeeds(), "4.5\n");
}

#[test]
fn padding_for_a_relaxing_linker_is_trimmed() {
    let program = "
        main:   mv t1, ra
                call aligned
                mv ra, t1
                c.nop
                .p2align 4
        here:   lw a1, distance
                lla a2, aligned
                lla a3, here
                sub a3, a2, a3
                sub a1, a1, a3
                andi a2, a2, 63
                add a0, a0, a1
                add a0, a0, a2
                ret
                .p2align 6
        aligned: li a0, 5
                ret
                .data
        distance: .word aligned - here";
    for target in ["riscv32", "riscv64"] {
        Sandbox::new().pipe(&format!("seldag run -march={target} -mattr=+c,+relax"), program).expect_status(5);
    }
}

#[test]
fn gccs_switch_helpers_for_thumb1_are_provided() {
    for (helper, entry, scale) in
        [("uqi", "byte", 2), ("sqi", "byte", 2), ("uhi", "short", 2), ("shi", "short", 2), ("si", "long", 1)]
    {
        let align = if helper == "si" { ".p2align 2" } else { "" };
        let program = format!(
            "f: push {{r4, lr}}\n bl __gnu_thumb1_case_{helper}\n {align}
             0: .{entry} (1f - 0b) / {scale}, (2f - 0b) / {scale}
             1: adds r0, #10\n 2: adds r0, r0, r1\n pop {{r4, pc}}"
        );
        for (arguments, expected) in [("0,5", "15\n"), ("1,5", "6\n")] {
            let line = format!("seldag run -march=thumbv6m -entry-function=f -args={arguments}");
            assert_eq!(Sandbox::new().pipe(&line, &program).succeeds(), expected, "{helper}");
        }
    }
}

#[test]
fn statistics_count_mnemonics_functions_and_calls() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.s",
        ".globl main, twice
         main:  mv s0, ra\n li s1, 3
         again: jal twice\n addi s1, s1, -1\n bnez s1, again\n mv ra, s0\n li a0, 10\n j putchar
         twice: add a0, a0, a0\n ret",
    );
    let run = |flags| sandbox.run(&format!("seldag run -march=riscv32 -stats a.s {flags}")).expect_status(10).stderr;
    insta::assert_snapshot!(run("") + &run("-trace-format=json"));

    let program = "define i32 @main(i32 %x) { %y = mul i32 %x, 2  ret i32 %y }";
    let report = sandbox.pipe("seldag run -march=riscv32 -stats", program).expect_status(0).stderr;
    let (rules, executed) = report.split_once("2 instructions executed\n").unwrap();
    assert!(rules.contains("       1 ") && executed.contains("       2 main\n"), "{report}");
}

#[test]
fn what_cannot_be_linked_or_run_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", "define i32 @main() { ret i32 0 }").write("b.s", ".globl main\nmain: ret");
    sandbox.run("seldag llc -march=riscv64 -filetype=obj a.ll").succeeds();
    sandbox.write("short.o", &sandbox.read("a.o")[..100]).write("text.o", "ret");
    sandbox.write("far.s", "main: jal away\n.section .text.away, \"ax\"\n.space 2000000\naway: ret");
    sandbox.write("huge.s", "main: ret\n.bss\n.space 0x50000000");
    sandbox.write("unknown.s", "main: nop\n.word 0x0000000b").write("system.s", "main: ecall");
    sandbox.write("misaligned.s", "main: mov r0, sp\nsubs r0, #6\nsub sp, #8\nldr r0, [r0]");
    sandbox.write("pushes.s", "main: push {lr}\nb main");
    let lines = [
        "-march=riscv32 a.ll b.s",
        "-march=riscv32 a.o",
        "-march=aarch64 a.o",
        "-march=riscv64 short.o",
        "-march=riscv64 text.o",
        "-march=riscv64 a.o -entry-function=mian",
        "-march=riscv32 far.s",
        "-march=riscv32 huge.s",
        "-march=riscv32 unknown.s",
        "-march=riscv32 system.s",
        "-march=thumbv6m misaligned.s",
        "-march=thumbv6m pushes.s",
        "a.o",
    ];
    let report = |line| format!("$ {line}\n{}", sandbox.run(&format!("seldag run {line}")).fails());
    insta::assert_snapshot!(lines.map(report).concat());
}

#[test]
fn a_damaged_object_never_causes_a_fault() {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    sandbox.write("first.ll", FIRST);
    for (target, flags) in [("riscv32", "-mattr=+c,+relax"), ("thumbv6m", ""), ("aarch64", "")] {
        sandbox
            .run(&format!("seldag llc -march={target} {flags} -relocation-model=pic -filetype=obj first.ll"))
            .succeeds();
        for round in 0..60 {
            let mut bytes = sandbox.read("first.o");
            for _ in 0..4 {
                let position = random.usize(16..bytes.len());
                bytes[position] = [0xff, 0x80, random.u8(..32), random.u8(..)][random.usize(..4)];
            }
            let outcome = sandbox.pipe(&format!("seldag run -march={target} -max-steps=1000"), bytes);
            assert!(
                outcome.status.is_some() && !outcome.stderr.contains("internal fault"),
                "{target}, {round}: {outcome:?}"
            );
        }
    }
}
