//! A write that a signal ends.
#![cfg(target_os = "linux")]

use crate::common::{SELDAG, Sandbox};

/// The limit on a file's size stops the process in the middle of its write, with no chance to clean up.
#[test]
fn an_interrupted_write_leaves_the_folder_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("big.s", ".fill 4000000, 1, 1").write("out/old.o", "whole");
    for output in ["new.o", "old.o"] {
        let script =
            r#"cd out; ulimit -c 0; ulimit -f 64; exec "$0" mc -triple=riscv32 -filetype=obj ../big.s -o "$1""#;
        assert_eq!(sandbox.run_words(["sh", "-c", script, SELDAG, output], "").status, None);
        assert_eq!(sandbox.run("ls -A out").succeeds(), "old.o\n");
        assert_eq!(sandbox.read("out/old.o"), b"whole");
    }
}
