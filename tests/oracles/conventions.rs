//! Programs that meet the edges of each target's conventions, run under qemu.

use std::fmt::Write;

use crate::common::{Sandbox, repository};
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

#[test]
fn operands_of_inline_assembly_in_scratch_registers() {
    run("rv32,rv64", "--levels O0,O2", "scratch-operands-riscv.ll");
    run("aarch64", "--levels O0,O2", "scratch-operands-aarch64.ll");
}

#[test]
fn aarch64_thunks_pass_unnamed_arguments_on() {
    run("aarch64", "--levels O0,O2", "variadic-thunk.ll");
}

/// A module with a function for each type of vector that gives back one of two, and a module that calls them and checks each lane.
fn vector_modules() -> [String; 2] {
    let (mut callees, mut calls, mut declarations) = (String::new(), String::new(), String::new());
    let lanes = ["i1", "i4", "i8", "i16", "i24", "i32", "i64", "half", "float", "double"];
    for (lane, count) in lanes.into_iter().flat_map(|lane| [1, 2, 3, 4, 5, 8, 16].map(|count| (lane, count))) {
        let (ty, name, is_integer) = (format!("<{count} x {lane}>"), format!("{lane}x{count}"), lane.starts_with('i'));
        let constant = |first: u32| {
            let number = |at: u32| match lane {
                "i1" => (first + at).is_multiple_of(3).to_string(),
                _ if is_integer => ((first + at) % 7).to_string(),
                _ => format!("{}.0", first + at),
            };
            format!("<{}>", (0..count).map(|at| format!("{lane} {}", number(at))).collect::<Vec<_>>().join(", "))
        };
        let (first, second, compare) = (constant(1), constant(3), if is_integer { "icmp ne" } else { "fcmp une" });
        let header = format!("{ty} @{name}({ty} %first, i32 %which, {ty} %second)");
        writeln!(declarations, "declare {header}").unwrap();
        let body = format!("%is = icmp eq i32 %which, 1\n%chosen = select i1 %is, {ty} %first, {ty} %second");
        writeln!(callees, "define {header} {{\n{body}\nret {ty} %chosen\n}}").unwrap();
        for (which, wanted) in [(1, &first), (2, &second)] {
            let it = format!("{name}.{which}");
            writeln!(
                calls,
                "%{it} = call {ty} @{name}({ty} {first}, i32 {which}, {ty} {second})
                %{it}.differs = {compare} {ty} %{it}, {wanted}
                %{it}.wrong = call i1 @llvm.vector.reduce.or.v{count}i1(<{count} x i1> %{it}.differs)
                %{it}.status = select i1 %{it}.wrong, ptr @name.{name}, ptr null
                call void @report(ptr %{it}.status)"
            )
            .unwrap();
        }
        writeln!(declarations, "@name.{name} = constant [{} x i8] c\"{name}\\00\"", name.len() + 1).unwrap();
    }
    let report = "declare i32 @puts(ptr)
        define void @report(ptr %name) noinline {
          %is_right = icmp eq ptr %name, null
          br i1 %is_right, label %right, label %wrong
        wrong:
          call i32 @puts(ptr %name)
          br label %right
        right:
          ret void
        }";
    [callees, format!("{declarations}{report}\ndefine i32 @main() {{\n{calls}ret i32 0\n}}\n")]
}

#[test]
fn aarch64_vectors_of_any_shape_travel_as_in_llcs_code() {
    let (sandbox, [callees, callers]) = (Sandbox::new(), vector_modules());
    for (ours, theirs) in [(&callees, &callers), (&callers, &callees)] {
        let flags = "-mtriple=aarch64-linux-gnu -relocation-model=pic -filetype=obj";
        sandbox.pipe(&format!("seldag llc {flags} -verify-machineinstrs -o ours.o"), ours).succeeds();
        sandbox.pipe(&format!("llc-22 {flags} -o theirs.o"), theirs).succeeds();
        sandbox.run("aarch64-linux-gnu-gcc -static ours.o theirs.o -o program").succeeds();
        assert_eq!(sandbox.run("qemu-aarch64 program").succeeds(), "", "these types arrived wrong");
    }
}

#[test]
fn thumb1_frames_form_the_aapcs_chain() {
    run("thumb1", "--levels O0,O2", "frame-chain.c");
    run("thumb1", "--levels O0,O2 --flags=-mattr=+aapcs-frame-chain", "features.c");
}
