//! The firmware in `examples/` links with no library, boots, and takes its interrupts.

use crate::common::{Sandbox, repository};

fn boots(name: &str, clang_flags: &str, qemu: &str) {
    let sandbox = Sandbox::new();
    for extension in ["c", "ld"] {
        let example = repository(&format!("examples/firmware/{name}.{extension}"));
        sandbox.write(&format!("main.{extension}"), std::fs::read(example).unwrap());
    }
    for level in ["-O0", "-Os"] {
        sandbox.run(&format!("clang-22 {clang_flags} {level} -ffreestanding -S -emit-llvm main.c")).succeeds();
        sandbox
            .run("seldag llc main.ll -filetype=obj -function-sections -data-sections -verify-machineinstrs")
            .succeeds();
        sandbox.run("ld.lld-22 --gc-sections -T main.ld main.o -o main.elf").succeeds();
        let printed = sandbox.run(&format!("timeout 60 {qemu} -nographic -monitor none -kernel main.elf")).succeeds();
        assert_eq!(printed, "boot\ntick\ntick\ntick\ndone\n", "at {level}");
    }
}

#[test]
fn rv32() {
    let clang_flags = "--target=riscv32-unknown-elf -march=rv32imc_zicsr -mabi=ilp32";
    boots("rv32", clang_flags, "qemu-system-riscv32 -machine virt -bios none");
}

#[test]
fn cortex_m0() {
    boots("cortex-m0", "--target=thumbv6m-none-eabi -mcpu=cortex-m0", "qemu-system-arm -machine microbit -semihosting");
}
