//! Programs that throw and catch print the same as when another compiler builds them.

use crate::common::{Sandbox, repository};

fn with_program(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, std::fs::read(repository("tests/programs").join(name)).unwrap());
    sandbox
}

/// `link` makes `program` from the file that follows it, and `run` runs that.
fn check_cxx(sandbox: &Sandbox, clang: &str, link: &str, run: &str) {
    let clang = format!("clang-22 {clang} -std=c++14 -w exceptions.cpp");
    let output_of = |file: &str| {
        sandbox.run(&format!("{link} {file} -lstdc++ -o program")).succeeds();
        sandbox.run(&format!("{run} program")).succeeds()
    };
    sandbox.run(&format!("{clang} -c")).succeeds();
    let expected = output_of("exceptions.o");
    assert!(expected.ends_with("out of range\n"), "{expected}");
    for (level, flags) in [("-O0", "-O0"), ("-O2 -g", "-function-sections"), ("-Oz", "")] {
        sandbox.run(&format!("{clang} {level} -S -emit-llvm")).succeeds();
        let llc = format!("seldag llc exceptions.ll {flags}");
        sandbox.run(&format!("{llc} -verify-machineinstrs -filetype=obj")).succeeds();
        assert_eq!(output_of("exceptions.o"), expected, "at {level}");
        if level == "-Oz" {
            sandbox.run(&llc).succeeds();
            assert_eq!(output_of("exceptions.s"), expected, "through GNU as");
        }
    }
}

/// On RISC-V the linker relaxes the calls, and so moves the landing pads.
#[test]
fn cxx_throws_through_its_standard_library() {
    for machine in ["aarch64", "riscv64"] {
        let triple = format!("{machine}-linux-gnu");
        let (link, run) = (format!("{triple}-gcc -pie -Wl,--gc-sections"), format!("qemu-{machine} -L /usr/{triple}"));
        check_cxx(&with_program("exceptions.cpp"), &format!("--target={triple}"), &link, &run);
    }
}

#[test]
fn cxx_throws_through_hardened_frames() {
    let clang =
        "--target=aarch64-linux-gnu -mbranch-protection=standard -fstack-protector-all -fstack-clash-protection";
    let run = "qemu-aarch64 -cpu max,pauth-impdef=on -L /usr/aarch64-linux-gnu";
    check_cxx(&with_program("exceptions.cpp"), clang, "aarch64-linux-gnu-gcc -pie", run);
}

#[test]
fn cxx_throws_on_thumb() {
    let sandbox = with_program("exceptions.cpp");
    sandbox.write("system.c", std::fs::read(repository("tests/programs/thumb-linux.c")).unwrap());
    let gcc = "arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb";
    sandbox.run(&format!("{gcc} -O1 -c system.c")).succeeds();
    let said = sandbox.run(&format!("{gcc} -x c++ -E -v -")).expect_status(0).stderr;
    let folders = said.lines().filter(|line| line.starts_with(" /") && !line.contains("cc1plus"));
    let includes: String = folders.map(|folder| format!(" -idirafter{folder}")).collect();
    let link = format!("{gcc} -nostartfiles --specs=nosys.specs -Wl,--gc-sections system.o");
    check_cxx(&sandbox, &format!("--target=thumbv6m-none-eabi -fshort-enums {includes}"), &link, "qemu-arm");
}

#[test]
fn rust_catches_a_panic() {
    let sandbox = with_program("panics.rs");
    let cache = std::env::var("XDG_CACHE_HOME").unwrap_or_else(|_| std::env::var("HOME").unwrap() + "/.cache");
    let rustc = format!("{cache}/seldag-rust/bin/rustc");
    let run = |program: &str| sandbox.run(&format!("qemu-aarch64 -L /usr/aarch64-linux-gnu {program}")).succeeds();
    for level in ["-Copt-level=0 -g", "-Copt-level=3"] {
        let flags = format!(
            "panics.rs --edition=2024 --target=aarch64-unknown-linux-gnu -Clinker=aarch64-linux-gnu-gcc {level} \
             -Ccodegen-units=1 -Csave-temps --emit=llvm-ir,link --print=link-args"
        );
        let linking = sandbox.run_words([&*rustc].into_iter().chain(flags.split_whitespace()), "").succeeds();
        let expected = run("panics");
        assert!(expected.contains("dropped 2, panicking: true"), "{expected}");

        // The same link, with seldag's object in place of rustc's.
        let words: Vec<_> = linking.split('"').skip(1).step_by(2).skip_while(|word| !word.ends_with("gcc")).collect();
        let object = words.iter().find(|word| word.ends_with("cgu.0.rcgu.o")).expect("rustc links its code");
        let llc = "seldag llc panics.ll -relocation-model=pic -verify-machineinstrs -filetype=obj -o";
        sandbox.run_words(llc.split(' ').chain([*object]), "").succeeds();
        std::fs::remove_file(sandbox.path("panics")).unwrap();
        sandbox.run_words(&words, "").succeeds();
        assert_eq!(run("panics"), expected, "with {level}");
    }
}
