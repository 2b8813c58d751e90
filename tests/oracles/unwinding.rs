//! The run-time unwinders of libgcc get through frames that seldag has described.

use std::collections::BTreeMap;

use crate::common::{Sandbox, repository};

/// Makes `unwound.o` at each level, as an object and by way of GNU's assembler, and calls `check` after each.
fn for_each_build(sandbox: &Sandbox, clang: &str, assembler: &str, check: impl Fn()) {
    sandbox.write("unwound.c", std::fs::read(repository("tests/programs/unwound.c")).unwrap());
    for level in ["-O0", "-O2", "-Oz"] {
        sandbox.run(&format!("clang-22 {clang} {level} -S -emit-llvm unwound.c")).succeeds();
        sandbox.run("seldag llc unwound.ll -filetype=obj").succeeds();
        check();
        sandbox.run("seldag llc unwound.ll -stack-size-section").succeeds();
        sandbox.run(&format!("{assembler} -c unwound.s")).succeeds();
        check();
    }
}

/// On RISC-V the linker relaxes the calls.
#[test]
fn an_exception_passes_through_compiled_c() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "main.cpp",
        r#"extern "C" int outermost(int);
           extern "C" void leave() { throw 7; }
           volatile int one = 1;
           int main() {
             int a = one, b = one * 2, c = one * 3, d = one * 4, e = one * 5;
             double real = one * 2.5;
             try { outermost(1); } catch (int thrown) {
               return !(thrown == 7 && a == 1 && b == 2 && c == 3 && d == 4 && e == 5 && real == 2.5);
             }
             return 2;
           }"#,
    );
    let hardening = "-fstack-protector-strong -fstack-clash-protection";
    for (machine, cpu, flags) in [
        ("aarch64", "cortex-a53", String::new()),
        ("aarch64", "max", format!("{hardening} -mbranch-protection=standard")),
        ("aarch64", "max", "-mbranch-protection=pac-ret+leaf+b-key".into()),
        ("riscv64", "rv64", String::new()),
        ("riscv64", "rv64", hardening.into()),
    ] {
        let triple = format!("{machine}-linux-gnu");
        sandbox.run(&format!("clang-22 --target={triple} -O2 -c main.cpp")).succeeds();
        for_each_build(&sandbox, &format!("--target={triple} {flags}"), &format!("{triple}-gcc"), || {
            sandbox.run(&format!("{triple}-gcc -pie main.o unwound.o -lstdc++ -o program")).succeeds();
            sandbox.run(&format!("qemu-{machine} -cpu {cpu} -L /usr/{triple} program")).succeeds();
        });
    }
}

#[test]
fn arms_index_gives_the_outermost_caller_its_registers_back() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "main.c",
        r#"#include <unwind.h>
           __asm__(".globl _start; .thumb_func; _start: .fnstart\n"
                   ".irp n, 8, 9, 10, 11; movs r0, #\\n; mov r\\n, r0; .endr\n"
                   ".irp n, 4, 5, 6, 7; movs r\\n, #\\n; .endr\n"
                   "movs r0, #1; bl outermost; back: nop; .fnend");
           extern char back[];
           static void quit(int status) { __asm__ volatile("movs r0, %0; movs r7, #1; svc 0" : : "l"(status) : "r0"); }
           void abort(void) { for (;;) quit(3); }
           void *memcpy(void *to, const void *from, unsigned size) {
             while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
             return to;
           }
           static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *unused) {
             if (_Unwind_GetIP(context) != ((unsigned)back & ~1)) return _URC_NO_REASON;
             for (int n = 4; n < 12; n++) if (_Unwind_GetGR(context, n) != n) quit(1);
             quit(0);
           }
           void leave(void) { _Unwind_Backtrace(visit, 0); quit(2); }"#,
    );
    let gcc = "arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb";
    sandbox.run(&format!("{gcc} -O1 -ffreestanding -funwind-tables -c main.c")).succeeds();
    for chain in ["", "-fno-omit-frame-pointer -mframe-chain=aapcs"] {
        for_each_build(&sandbox, &format!("--target=thumbv6m-none-eabi -funwind-tables {chain}"), gcc, || {
            sandbox.run(&format!("{gcc} -nostdlib main.o unwound.o -lgcc -o program")).succeeds();
            sandbox.run("qemu-arm program").succeeds();
        });
    }
}

/// For each instruction of `program` but an `auipc`, which relaxation may remove: its function and its row.
fn rows_by_instruction(sandbox: &Sandbox) -> Vec<(String, String)> {
    let address = |text: &str| u64::from_str_radix(text.trim().trim_start_matches("0x"), 16).ok();
    let frames = sandbox.run("llvm-dwarfdump-22 --eh-frame program").succeeds();
    let rows = frames.lines().filter_map(|line| line.split_once(": CFA="));
    let rows: BTreeMap<_, _> = rows.filter_map(|(start, row)| Some((address(start)?, row))).collect();
    let (mut function, mut all) = ("", Vec::new());
    let listing = sandbox.run("llvm-objdump-22 -d --no-show-raw-insn program").succeeds();
    for line in listing.lines().filter(|line| !line.contains("auipc")) {
        match line.strip_suffix(">:").and_then(|line| line.split_once('<')) {
            Some((_, name)) => function = if name.starts_with(".L") { function } else { name },
            None => {
                let row = line.split_once(':').and_then(|(at, _)| rows.range(..=address(at)?).next_back());
                all.extend(row.map(|(_, row)| (function.to_owned(), row.to_string())));
            }
        }
    }
    all
}

/// Stepping on the simulator proves the rows of the program that is not relaxed.
#[test]
fn each_instruction_keeps_its_row_when_the_linker_relaxes() {
    let sandbox = Sandbox::new();
    sandbox.write("frames.c", std::fs::read(repository("tests/programs/frames.c")).unwrap());
    let clang = "clang-22 --target=riscv32 -march=rv32imc -mcmodel=medany -funwind-tables -ffreestanding -Oz";
    sandbox.run(&format!("{clang} -S -emit-llvm frames.c")).succeeds();
    sandbox.run("seldag llc frames.ll -filetype=obj").succeeds();
    for linker in ["ld.lld-22", "riscv64-unknown-elf-ld -m elf32lriscv"] {
        let [(plain_size, plain), (relaxed_size, relaxed)] = ["--no-relax", ""].map(|flag| {
            sandbox
                .run(&format!("{linker} {flag} --unresolved-symbols=ignore-all -e main frames.o -o program"))
                .succeeds();
            (sandbox.run("llvm-objdump-22 -d program").succeeds().lines().count(), rows_by_instruction(&sandbox))
        });
        assert!(relaxed_size < plain_size && plain.len() > 300, "{linker} has relaxed nothing");
        assert_eq!(plain, relaxed, "with {linker}");
    }
}
