//! Inline assembly and builtins run correctly, as objects and as text that llvm-mc assembles.

use crate::common::{Sandbox, repository};

fn runs(triple: &str, clang_flags: &str, qemu: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("main.c", std::fs::read(repository("tests/programs/inline-asm.c")).unwrap());
    sandbox.write("filling.bin", [0; 40_000]);
    for (level, as_text) in [("-O0", false), ("-O2", false), ("-O2 -g", true), ("-Oz -fomit-frame-pointer", false)] {
        let front_end = format!("clang-22 --target={triple} {clang_flags} {level} -w -ffreestanding -S -emit-llvm");
        sandbox.run(&format!("{front_end} main.c")).succeeds();
        if as_text {
            sandbox.run("seldag llc main.ll -verify-machineinstrs").succeeds();
            sandbox.run(&format!("llvm-mc-22 -triple={triple} -filetype=obj main.s -o main.o")).succeeds();
        } else {
            sandbox.run("seldag llc main.ll -verify-machineinstrs -filetype=obj").succeeds();
        }
        sandbox.run("ld.lld-22 main.o -o main").succeeds();
        assert_eq!(sandbox.run(&format!("timeout 60 {qemu} main")).status, Some(0), "at {level}");
    }
}

#[test]
fn rv32() {
    runs("riscv32-unknown-elf", "-march=rv32imc -mabi=ilp32", "qemu-riscv32");
}

#[test]
fn rv64() {
    runs("riscv64-unknown-elf", "-march=rv64imc -mabi=lp64", "qemu-riscv64");
}

#[test]
fn thumb1() {
    runs("thumbv6m-none-eabi", "", "qemu-arm");
}

#[test]
fn aarch64() {
    runs("aarch64-none-elf", "-ffixed-x18", "qemu-aarch64");
}
