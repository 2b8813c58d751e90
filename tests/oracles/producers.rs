//! IR from other producers than clang 22, and names that other assemblers must be able to read.

use crate::common::{Sandbox, repository};
use crate::rig;

#[test]
fn ir_from_older_clangs_and_from_rustc_runs() {
    for (producer, target) in
        [("clang-14", "rv32"), ("clang-16", "thumb1"), ("clang-19", "aarch64"), ("rustc", "aarch64")]
    {
        rig::run_programs(target, "--levels O0,O2", &[repository(&format!("tests/producers/{producer}.ll"))]);
    }
}

#[test]
fn llvm_stress_modules_compile_for_every_target() {
    let sandbox = Sandbox::new();
    for seed in 1..=8 {
        sandbox.run(&format!("llvm-stress-22 -seed={seed} -size=100 -o {seed}.ll")).succeeds();
        for target in ["riscv32", "riscv64 -mattr=+m,+c,+b", "thumbv6m", "aarch64", "xstg"] {
            for level in ["-O0", "-O2"] {
                sandbox.run(&format!("seldag llc {seed}.ll -march={target} {level} -verify-machineinstrs")).succeeds();
            }
        }
    }
}

#[test]
fn odd_names_reach_the_object_through_other_assemblers() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", std::fs::read(repository("tests/ir/names.ll")).unwrap());
    let symbols = || sandbox.run("llvm-nm-22 --extern-only in.o").succeeds();
    for (triple, gnu) in [
        ("riscv64", "riscv64-unknown-elf-as"),
        ("thumbv6m-none-eabi", "arm-none-eabi-as"),
        ("aarch64", "aarch64-linux-gnu-as"),
    ] {
        sandbox.run(&format!("seldag llc -mtriple={triple} in.ll -filetype=obj")).succeeds();
        let expected = symbols();
        sandbox.run(&format!("seldag llc -mtriple={triple} in.ll")).succeeds();
        for assembler in [&format!("llvm-mc-22 -triple={triple} -filetype=obj"), gnu] {
            sandbox.run(&format!("{assembler} in.s -o in.o")).succeeds();
            assert_eq!(symbols(), expected, "through {assembler}");
        }
    }
}
