//! The interpreter, which judges the targets, agrees with LLVM's own compiled code.

use crate::common::{Sandbox, float_ir, random_ir, repository};

#[track_caller]
fn assert_agrees(program: &str, describe_line: impl Fn(usize) -> String) {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", program);
    let (ours, theirs) = (sandbox.run("seldag run a.ll").succeeds(), sandbox.run("lli-22 -O0 a.ll").succeeds());
    for (index, (ours, theirs)) in ours.lines().zip(theirs.lines()).enumerate() {
        assert_eq!(ours, theirs, "{}", describe_line(index));
    }
    assert_eq!(ours.len(), theirs.len());
}

#[test]
fn on_the_sample_of_features() {
    assert_agrees(&std::fs::read_to_string(repository("tests/ir/features.ll")).unwrap(), |_| "features.ll".into());
}

#[test]
fn on_random_programs() {
    // LLVM crashes on a funnel shift of over 128 bits, unless the width is a power of two: it needs a remainder.
    let funnels = regex::Regex::new(r"@llvm\.fsh[lr]\.i(\d+)").unwrap();
    let is_awkward = |width: u32| width > 128 && !width.is_power_of_two();
    let suits = |program: &str| !funnels.captures_iter(program).any(|it| is_awkward(it[1].parse().unwrap()));
    let programs = (0..).map(|seed| (seed, random_ir::program_for_llvm(seed)));
    for (seed, program) in programs.filter(|(_, program)| suits(program)).take(12) {
        assert_agrees(&program, |line| format!("seed {seed}, line {line}"));
    }
}

#[test]
fn on_the_edges_of_floats() {
    for format in float_ir::FORMATS.into_iter().filter(|format| matches!(format.float, "float" | "double")) {
        let sandbox = Sandbox::new();
        sandbox.write("a.ll", format.program());
        format.assert_same(&sandbox.run("seldag run a.ll").succeeds(), &sandbox.run("lli-22 -O0 a.ll").succeeds());
    }
}
