//! What clang makes for a GPU is listed as llvm-objdump lists it, and assembles back.

use crate::common::{Sandbox, repository};

/// The lines of a listing that hold instructions.
fn instructions(listing: &str) -> Vec<&str> {
    listing.lines().filter_map(|line| line.strip_prefix('\t')?.split(" <").next()).collect()
}

#[test]
fn kernels_are_listed_as_by_llvm_and_assemble_back() {
    let sandbox = Sandbox::new();
    sandbox.write("kernels.c", std::fs::read(repository("tests/programs/kernels.c")).unwrap());
    sandbox.run("clang-22 --target=amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -O2 -c kernels.c").succeeds();
    let [ours, theirs] =
        ["seldag objdump", "llvm-objdump-22"].map(|tool| sandbox.run(&format!("{tool} -drt kernels.o")).succeeds());
    ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    assert_eq!(ours.len(), theirs.len());

    sandbox.write("again.s", instructions(&ours).join("\n"));
    sandbox.run("seldag mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj again.s -o again.o").succeeds();
    assert_eq!(instructions(&sandbox.run("llvm-objdump-22 -d again.o").succeeds()), instructions(&theirs));
}
