//! seldag's code runs correctly on every target, by every route to a program, and beside llc's code.

use std::path::PathBuf;

use crate::common::repository;
use crate::rig;

/// Programs that each check for a kind of miscompile. `main` returns 0 or the number of the failing check.
fn pitfalls() -> Vec<PathBuf> {
    let paths = repository("tests/pitfalls").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).collect()
}

macro_rules! on_targets {
    ($($target:ident),*) => {$(
        mod $target {
            use super::{pitfalls, repository, rig};

            const TARGET: &str = stringify!($target);

            #[test]
            fn pitfalls_as_objects_through_lld() {
                rig::run_programs(TARGET, "--levels O0,O2", &pitfalls());
            }

            #[test]
            fn pitfalls_as_objects_through_gnu_ld() {
                rig::run_programs(TARGET, "--levels O2 --linker gnu", &pitfalls());
            }

            #[test]
            fn pitfalls_through_llvm_mc_and_lld() {
                rig::run_programs(TARGET, "--levels O2 --filetype asm", &pitfalls());
            }

            #[test]
            fn pitfalls_through_gnu_as_and_gnu_ld() {
                rig::run_programs(TARGET, "--levels O2 --filetype asm --assembler gnu --linker gnu", &pitfalls());
            }

            #[test]
            fn seldom_used_features_of_c() {
                rig::run_programs(TARGET, "--levels O0,Oz,O2", &[repository("tests/programs/features.c")]);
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
on_targets!(rv32, rv64, rv32i, rv32b, rv64b);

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
