//! The firmware in `examples/` links with no library, boots, and takes its interrupts.

use crate::common::{Sandbox, repository};
use crate::driver::cc;

fn boots(name: &str, clang_flags: &str, qemu: &str) {
    let sandbox = Sandbox::new();
    for extension in ["c", "ld"] {
        let example = repository(&format!("examples/firmware/{name}.{extension}"));
        sandbox.write(&format!("main.{extension}"), std::fs::read(example).unwrap());
    }
    for level in ["-O0", "-Os"] {
        let flags = "-ffreestanding -ffunction-sections -fdata-sections -Xseldag -verify-machineinstrs";
        let linking = "-nostdlib -fuse-ld=lld -Wl,--gc-sections -T main.ld";
        cc(&sandbox, &format!("{clang_flags} {level} {flags} {linking} main.c -o main.elf")).succeeds();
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

/// The board has a Cortex-M0, on which any later instruction would fault.
#[test]
fn code_for_a_cortex_m33() {
    boots("cortex-m0", "--target=arm-none-eabi -mcpu=cortex-m33", "qemu-system-arm -machine microbit -semihosting");
}
