//! Programs that meet the edges of each target's conventions, run under qemu.

use crate::common::repository;
use crate::rig;

fn run(targets: &str, flags: &str, name: &str) {
    rig::run_programs(targets, flags, &[repository("tests/programs").join(name)]);
}

#[test]
fn aarch64_atomics_of_16_bytes() {
    run("aarch64", "--levels O0,O2", "wide-atomics.c");
}

#[test]
fn aarch64_extremes_of_a_signalling_nan() {
    run("aarch64", "--levels O0,O2", "signalling-nan-extremes.ll");
}
