//! Assembly text.
#![no_main]

use seldag_fuzz::{choose, run};

const MACHINES: [&[&str]; 7] = [
    &["--triple=riscv32"],
    &["--triple=riscv32", "--mattr=+m,+c"],
    &["--triple=riscv64", "--mattr=+m,+a,+c,+b,+relax"],
    &["--triple=thumbv6m"],
    &["--triple=aarch64"],
    &["--triple=amdgcn", "--mcpu=gfx1100"],
    &["--triple=xstg"],
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let format = choose(&["--filetype=obj", "--filetype=obj", "--show-encoding"], input.len());
    run("mc", &[choose(&MACHINES, input.len()), &[format, "-o/dev/null"]].concat(), input);
});
