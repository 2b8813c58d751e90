//! seldag's code runs correctly on every target, by every route to a program, and beside llc's code.

use std::path::PathBuf;

use crate::common::{Sandbox, pitfalls, random_ir, repository};
use crate::rig;

/// Stands in for `putchar`, and exits with 1 at the first character that is not the next of `@expected`.
const CHECK: &str = "
@position = global i32 0
declare i32 @putchar(i32)
declare void @exit(i32)

define i32 @check(i32 %code) {
  %position = load i32, ptr @position
  %next = add i32 %position, 1
  store i32 %next, ptr @position
  %address = getelementptr i8, ptr @expected, i32 %position
  %expected = load i8, ptr %address
  %actual = trunc i32 %code to i8
  %agrees = icmp eq i8 %actual, %expected
  br i1 %agrees, label %same, label %different
same:
  %result = call i32 @putchar(i32 %code)
  ret i32 %result
different:
  call void @exit(i32 1)
  unreachable
}
";

/// A random program that fails unless it prints what it prints in the interpreter.
fn checked_random_program(sandbox: &Sandbox, seed: u64) -> PathBuf {
    let (name, program) = (format!("seed{seed}.ll"), random_ir::program_for_llvm(seed));
    let output = sandbox.pipe("seldag run", &program).succeeds();
    let expected = format!("@expected = constant [{} x i8] c\"{}\"", output.len(), output.replace('\n', "\\0A"));
    let program = program.replace("declare i32 @putchar(i32)", &expected).replace("@putchar", "@check");
    sandbox.write(&name, program + CHECK).path(&name)
}

/// One pitfall walks a `va_list` by hand, and aligns pairs as ilp32e does not.
fn pitfalls_for(target: &str) -> Vec<PathBuf> {
    let suits = |path: &PathBuf| target != "rv32e" || !path.ends_with("varargs-pair-alignment.ll");
    pitfalls().into_iter().filter(suits).collect()
}

macro_rules! on_targets {
    ($($target:ident),*) => {$(
        mod $target {
            use super::{Sandbox, checked_random_program, pitfalls_for, repository, rig};

            const TARGET: &str = stringify!($target);

            #[test]
            fn pitfalls_as_objects_through_lld() {
                rig::run_programs(TARGET, "--levels O0,O2", &pitfalls_for(TARGET));
            }

            #[test]
            fn pitfalls_as_objects_through_gnu_ld() {
                rig::run_programs(TARGET, "--levels O2 --linker gnu", &pitfalls_for(TARGET));
            }

            #[test]
            fn pitfalls_through_llvm_mc_and_lld() {
                rig::run_programs(TARGET, "--levels O2 --filetype asm", &pitfalls_for(TARGET));
            }

            #[test]
            fn pitfalls_through_gnu_as_and_gnu_ld() {
                rig::run_programs(TARGET, "--levels O2 --filetype asm --assembler gnu --linker gnu", &pitfalls_for(TARGET));
            }

            #[test]
            fn seldom_used_features_of_c() {
                rig::run_programs(TARGET, "--levels O0,Oz,O2", &[repository("tests/programs/features.c")]);
            }

            #[test]
            fn shared_slots_merged_globals_and_spared_registers() {
                rig::run_programs(TARGET, "--levels Oz,O2", &[repository("tests/programs/sharing.c")]);
            }

            #[test]
            fn random_programs_agree_with_the_interpreter() {
                let sandbox = Sandbox::new();
                // In the next program, llc's 32-bit code calls `__umodti3`, which libgcc lacks there.
                let programs: Vec<_> = (0..7).map(|seed| checked_random_program(&sandbox, seed)).collect();
                rig::run_programs(TARGET, "--levels O0,O2", &programs);
            }

            #[test]
            fn calls_to_and_from_llcs_code() {
                rig::compare(&format!("abi --targets {TARGET} --levels O2 --seeds 1-3"), &[]);
                rig::compare(&format!("abi --targets {TARGET} --levels O0 --seeds 4-4"), &[]);
            }
        }
    )*};
}

// As `bench/toolchain.py` names them.
on_targets!(rv32, rv64, rv32i, rv32e, rv32b, rv64b, thumb1, aarch64);
on_targets!(rv32f, rv32d, rv64d, rv32d_ilp32);

/// The other ABIs share their instructions with a target above.
#[test]
fn calls_under_the_other_float_abis() {
    rig::compare("abi --targets rv64f,rv32d_ilp32f,rv64d_lp64 --levels O2 --seeds 1-3", &[]);
}

/// clang's default code for Linux, vectors included, as a shared library and a position-independent executable.
fn runs_with_glibc(arch: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("hosted.c", std::fs::read(repository("tests/programs/hosted.c")).unwrap());
    for level in ["-O0", "-O2", "-Oz"] {
        for part in ["-fPIC -DLIBRARY -o library.ll", "-o main.ll"] {
            sandbox
                .run(&format!("clang-22 --target={arch}-linux-gnu {level} -S -emit-llvm hosted.c {part}"))
                .succeeds();
        }
        let [ours, theirs] = ["seldag llc -verify-machineinstrs", "llc-22"].map(|llc| {
            for part in ["library", "main"] {
                sandbox.run(&format!("{llc} -relocation-model=pic -filetype=obj {part}.ll -o {part}.o")).succeeds();
            }
            sandbox.run(&format!("{arch}-linux-gnu-gcc -shared library.o -o library.so")).succeeds();
            sandbox.run(&format!("{arch}-linux-gnu-gcc -pie main.o ./library.so -lm -o main")).succeeds();
            sandbox.run(&format!("qemu-{arch} -L /usr/{arch}-linux-gnu main")).succeeds()
        });
        assert_eq!(ours, theirs, "at {level}");
    }
}

#[test]
fn aarch64_runs_with_glibc() {
    runs_with_glibc("aarch64");
}

#[test]
fn riscv64_runs_with_glibc() {
    runs_with_glibc("riscv64");
}

#[test]
fn losses_accounts_for_what_compare_measures() {
    let program = [repository("tests/pitfalls/wide-shift-boundaries.ll")];
    let compared = rig::bench("compare", "code --targets rv32 --levels O2", &program);
    let ratio = |figure| compared.split_whitespace().find_map(|word| word.strip_prefix(figure)).unwrap();
    let report = rig::bench("losses", "--target rv32 --level O2 --program", &program);
    for expected in [format!("bytes, {} of llc", ratio("size=")), format!("executed, {} of llc", ratio("executed="))] {
        assert!(report.contains(&expected), "no `{expected}` in:\n{report}");
    }
}

#[test]
fn thumb1_split_arguments_long_tables_and_high_registers() {
    let program = [repository("tests/programs/thumb1.c")];
    rig::run_programs("thumb1", "--levels O0,Oz,O2", &program);
    rig::run_programs("thumb1", "--levels O2 --filetype asm --assembler gnu --linker gnu", &program);
}

#[test]
fn thumb1_position_independent_code() {
    rig::run_programs("thumb1", "--levels O2 --flags=-relocation-model=pic", &pitfalls());
}

#[test]
fn thread_locals_of_every_model() {
    let program = [repository("tests/programs/thread-locals.c")];
    for linker in ["llvm", "gnu"] {
        let flags = format!("--levels O0,O2 --linker {linker} --flags=-relocation-model=pic");
        rig::run_programs("rv32,rv64,thumb1", &flags, &program);
    }
}
