//! The commands of the manual that need clang, rustc, make, CMake, a linker, qemu or z3.

use crate::common::manual::transcripts;

#[test]
fn commands_print_what_the_manual_shows() {
    let all: Vec<_> = transcripts().into_iter().filter(|transcript| transcript.needs_oracle()).collect();
    assert!(!all.is_empty());
    all.iter().for_each(|transcript| transcript.check());
}
