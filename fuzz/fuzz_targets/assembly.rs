//! Assembly text, for every instruction set.
#![no_main]

use seldag_fuzz::{choose, run};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let format = choose(&["--filetype=obj", "--filetype=obj", "--show-encoding"], input.len());
    let machines: [&[&str]; 6] = [
        &["--triple=riscv32", format],
        &["--triple=riscv64", "--mattr=+m,+a,+c,+b,+relax", format],
        &["--triple=thumbv6m", format],
        &["--triple=aarch64", format],
        &["--triple=amdgcn", "--mcpu=gfx1100", format],
        &["--triple=xstg"],
    ];
    for machine in machines {
        run("mc", &[machine, &["-o/dev/null"]].concat(), input);
    }
});
