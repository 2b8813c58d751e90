//! Stack protectors, stack probes and branch protection leave programs unharmed, and stop what they are meant to.

use crate::common::{Outcome, Sandbox, repository};

fn sandbox_with(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name, std::fs::read(repository("tests/programs").join(name)).unwrap());
    }
    sandbox
}

/// The statuses that a shell gives for these signals.
const SIGILL: i32 = 132;
const SIGABRT: i32 = 134;
const SIGSEGV: i32 = 139;

fn in_shell(sandbox: &Sandbox, line: &str) -> Outcome {
    sandbox.run_words(["sh", "-c", &format!("ulimit -c 0; {line}; exit $?")], "")
}

/// clang's driver passes the second flag on only for some systems.
const PROTECTIONS: &str = "-fstack-protector-strong -Xclang -fstack-clash-protection";

#[test]
fn overflows_are_caught_and_no_page_is_skipped() {
    let sandbox = sandbox_with(&["protected.c"]);
    let run = |flags: &str| {
        sandbox.run(&format!("clang-22 --target={flags} -ffreestanding -S -emit-llvm protected.c")).succeeds();
        sandbox.run("seldag llc protected.ll -verify-machineinstrs -filetype=obj").succeeds();
        sandbox.run(&format!("seldag run -march={} protected.o", flags.split([' ', '-']).next().unwrap()))
    };
    for target in ["riscv32 -march=rv32im_zcmp", "riscv64", "thumbv6m-none-eabi", "aarch64"] {
        for level in ["-O0", "-O2 -fPIC", "-Oz -mstack-probe-size=1024 -DPAGE=1024"] {
            run(&format!("{target} {PROTECTIONS} {level}")).succeeds();
        }
        // Without probes, the program notices.
        run(&format!("{target} -fstack-protector-strong -O2")).expect_status(4);
    }
}

#[test]
fn the_functions_that_llc_protects_are_protected() {
    let sandbox = sandbox_with(&["protected.c", "frames.c", "features.c"]);
    let protected = |compiler: &str| {
        let text = sandbox.run(&format!("{compiler} a.ll -o -")).succeeds();
        let functions = text.split("\t.type\t").filter(|code| code.contains("bl\t__stack_chk_fail"));
        functions.map(|code| code.split(',').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    for program in ["protected.c", "frames.c", "features.c"] {
        for flags in ["-O0 -fstack-protector-strong", "-O2 -fstack-protector-strong", "-O1 -fstack-protector"] {
            let clang = "clang-22 --target=aarch64-linux-gnu -S -emit-llvm -o a.ll";
            sandbox.run(&format!("{clang} {flags} {program}")).succeeds();
            let theirs = protected("llc-22 -O0");
            assert!(!theirs.is_empty());
            assert_eq!(protected("seldag llc"), theirs, "{program} {flags}");
        }
    }
}

/// The text goes through GNU's assembler, the guard is glibc's, and the stack ends in a real guard page.
#[test]
fn glibc_reports_an_overflow_and_a_guard_page_stops_a_large_frame() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.c",
        r#"#include <pthread.h>
           #include <sys/mman.h>
           __attribute__((noinline)) void fill(volatile char *to, int count) { while (count--) *to++ = 'x'; }
           __attribute__((noinline)) void small(int count) { char buffer[16]; fill(buffer, count); }
           void *fixed(void *unused) { char buffer[400000]; fill(buffer, 1); return 0; }
           void *dynamic(void *size) { char buffer[(long)size]; fill(buffer, 1); return 0; }
           int main(int argc, char **argv) {
             small(argc == 2 ? 24 : 16);
             char *memory = mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
             if (argc > 2) mprotect(memory + (3 << 18) - 4096, 4096, PROT_NONE);
             pthread_attr_t attributes;
             pthread_t thread;
             pthread_attr_init(&attributes), pthread_attr_setstack(&attributes, memory + (3 << 18), 1 << 18);
             return pthread_create(&thread, &attributes, argc == 3 ? fixed : dynamic, (void *)400000)
                 || pthread_join(thread, 0);
           }"#,
    );
    for machine in ["aarch64", "riscv64"] {
        let triple = format!("{machine}-linux-gnu");
        sandbox.run(&format!("clang-22 --target={triple} -O2 {PROTECTIONS} -S -emit-llvm a.c")).succeeds();
        sandbox.run("seldag llc a.ll").succeeds();
        sandbox.run(&format!("{triple}-gcc -pie a.s -o program")).succeeds();
        let run = |arguments: &str| in_shell(&sandbox, &format!("qemu-{machine} -L /usr/{triple} program {arguments}"));
        run("").succeeds();
        assert!(run("overflow").expect_status(SIGABRT).stderr.contains("stack smashing detected"));
        run("large frame").expect_status(SIGSEGV);
        run("large dynamic allocation").expect_status(SIGSEGV);
    }
}

/// With no library in the program, every object has the note, and so qemu guards its pages.
#[test]
fn a_processor_with_branch_protection_stops_only_forged_branches() {
    let sandbox = sandbox_with(&["branches.c", "frames.c"]);
    let build = |name: &str, flags: &str, assembler: Option<&str>| {
        let clang = "clang-22 --target=aarch64-linux-gnu -ffreestanding -fno-pic -S -emit-llvm";
        sandbox.run(&format!("{clang} -Xclang -fexperimental-max-bitint-width=256 {flags} {name}.c")).succeeds();
        let filetype = if assembler.is_some() { "asm" } else { "obj" };
        sandbox.run(&format!("seldag llc -verify-machineinstrs -filetype={filetype} {name}.ll")).succeeds();
        assembler.map(|assembler| sandbox.run(&format!("{assembler} {name}.s -o {name}.o")).succeeds());
    };
    let run = || {
        sandbox.run("ld.lld-22 branches.o frames.o -o program").succeeds();
        in_shell(&sandbox, "qemu-aarch64 -cpu max,pauth-impdef=on program")
    };
    for (flags, assembler) in [
        ("-mbranch-protection=standard -O0", None),
        ("-mbranch-protection=standard -O2", Some("aarch64-linux-gnu-as")),
        ("-mbranch-protection=standard -Oz -fomit-frame-pointer", None),
        ("-mbranch-protection=bti+pac-ret+leaf+b-key -Oz", Some("llvm-mc-22 -triple=aarch64 -filetype=obj")),
    ] {
        let flags = format!("{flags} {PROTECTIONS}");
        ["frames", "branches"].into_iter().for_each(|name| build(name, &flags, assembler));
        run().succeeds();
        for (attack, signal) in [(1, SIGILL), (2, SIGSEGV)] {
            build("branches", &format!("{flags} -DATTACK={attack}"), assembler);
            run().expect_status(signal);
        }
    }
}
