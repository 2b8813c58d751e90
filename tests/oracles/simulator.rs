//! The simulator runs LLVM's objects and assembly, and its library agrees with the host's.

use crate::common::{Sandbox, pitfalls, repository};

/// Each target's name and triple, and the sets of flags for llc that lead to different relocations and routines.
#[rustfmt::skip]
const TARGETS: [(&str, &str, &[&str]); 4] = [
    ("riscv32", "riscv32-unknown-elf", &["", "-mattr=+m,+a,+c,+relax,+save-restore -relocation-model=pic"]),
    ("riscv64", "riscv64-unknown-elf", &[
        "-mattr=+m,+c,+relax,+save-restore -code-model=medium", "-mattr=+a,+b -relocation-model=pic",
    ]),
    ("thumbv6m", "thumbv6m-none-eabi", &["", "-mattr=+atomics-32 -relocation-model=pic"]),
    ("aarch64", "aarch64-none-elf", &[
        "", "-mattr=+outline-atomics -relocation-model=pic", "-code-model=large", "-code-model=tiny",
    ]),
];

#[test]
fn llcs_objects_of_the_pitfalls_pass() {
    let sandbox = Sandbox::new();
    for path in pitfalls() {
        for (name, triple, variants) in TARGETS {
            let line = format!("llc-22 -mtriple={triple} {} -filetype=obj -o a.o", variants[1]);
            sandbox.pipe(&line, std::fs::read(&path).unwrap()).succeeds();
            let outcome = sandbox.run(&format!("seldag run -march={name} a.o"));
            assert_eq!(outcome.status, Some(0), "{} on {name}\n{}", path.display(), outcome.stderr);
        }
    }
}

#[test]
fn a_c_program_prints_what_it_prints_on_the_host() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", std::fs::read(repository("tests/programs/simulated.c")).unwrap());
    sandbox.run("clang-22 -O1 a.c -o host").succeeds();
    let expected = sandbox.run_words([sandbox.path("host")], "").succeeds();
    for (name, triple, variants) in TARGETS {
        let check = |input: &str| {
            let printed = sandbox.run(&format!("seldag run -march={name} {input}")).succeeds();
            printed.lines().zip(expected.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{name} {input}"));
            assert_eq!(printed.len(), expected.len());
        };
        // With no features named in the IR, those of llc's flags hold.
        let base = name.strip_prefix("riscv").map(|bits| format!("-march=rv{bits}i")).unwrap_or_default();
        for (position, flags) in variants.iter().enumerate() {
            let model = if flags.contains("=pic") { "-fPIC" } else { "-fno-pic" };
            let clang =
                format!("clang-22 --target={triple} {base} {model} -O1 -w -fcommon -funwind-tables -S -emit-llvm a.c");
            sandbox.run(&clang).succeeds();
            sandbox.run(&format!("llc-22 {flags} -function-sections -filetype=obj a.ll -o {position}.o")).succeeds();
            check(&format!("{position}.o"));
            if position == 1 {
                check("a.ll");
                sandbox.run(&format!("llc-22 {flags} a.ll")).succeeds();
                let features = flags.split(' ').next().unwrap();
                sandbox.run(&format!("llvm-mc-22 -triple={triple} {features} -filetype=obj a.s -o mc.o")).succeeds();
                check("mc.o");
            }
        }
    }
}

/// That program looks into the global offset table itself.
#[test]
fn thread_locals_are_laid_out_as_the_abi_says() {
    let sandbox = Sandbox::new();
    let program = std::fs::read_to_string(repository("tests/programs/thread-locals.c")).unwrap();
    sandbox.write("a.c", program.replace("#include <stdio.h>", "int printf(const char *, ...);"));
    sandbox.run("clang-22 -O1 a.c -o host").succeeds();
    let expected = sandbox.run_words([sandbox.path("host")], "").succeeds();
    for (name, triple, _) in &TARGETS[..3] {
        sandbox.run(&format!("clang-22 --target={triple} -ffreestanding -O1 -fPIC -c a.c")).succeeds();
        assert_eq!(sandbox.run(&format!("seldag run -march={name} a.o")).succeeds(), expected, "on {name}");
    }
}

/// qemu 7.2 lacks Zcb, Zcmp and Zicond, so their meanings are checked by what llc's code for them computes.
#[test]
fn llcs_code_for_newer_riscv_extensions_prints_what_the_host_does() {
    const NEWER: &str = "c.lbu c.lhu c.lh c.sb c.sh c.zext.b c.sext.b c.zext.h c.sext.h c.zext.w c.not c.mul czero.eqz
        czero.nez cm.push cm.pop cm.popret cm.popretz cm.mvsa01 cm.mva01s";
    let sandbox = Sandbox::new();
    sandbox.write("a.c", std::fs::read(repository("tests/programs/riscv-extensions.c")).unwrap());
    sandbox.run("clang-22 -O1 a.c -o host").succeeds();
    let (expected, mut listings) = (sandbox.run_words([sandbox.path("host")], "").succeeds(), String::new());
    for (bits, base, abi) in
        [(32, "im", "ilp32"), (64, "im", "lp64"), (32, "imf", "ilp32f"), (64, "imfd", "lp64d"), (32, "em", "ilp32e")]
    {
        let march = format!("-march=rv{bits}{base}_zba_zbb_zcb_zcmp_zicond -mabi={abi}");
        sandbox.run(&format!("clang-22 --target=riscv{bits} {march} -Os -c a.c")).succeeds();
        assert_eq!(sandbox.run(&format!("seldag run -march=riscv{bits} a.o")).succeeds(), expected, "{march}");
        listings += &sandbox.run("seldag objdump -d -M no-aliases a.o").succeeds();
        sandbox.run(&format!("clang-22 --target=riscv{bits} {march} -O2 -S -emit-llvm a.c")).succeeds();
        assert_eq!(sandbox.run(&format!("seldag run -march=riscv{bits} a.ll")).succeeds(), expected, "ours, {march}");
    }
    for mnemonic in NEWER.split_whitespace() {
        assert!(listings.contains(&format!("\t{mnemonic}\t")), "llc no longer uses {mnemonic} here");
    }
}
