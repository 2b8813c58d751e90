//! Debug information passes LLVM's verifier, changes no code, and tells gdb the truth.

use crate::common::{Sandbox, repository};

struct Target {
    clang: &'static str,
    assembler: &'static str,
    gnu_assembler: &'static str,
    gnu_linker: &'static str,
    qemu: &'static str,
}

const RISCV32: Target = Target {
    clang: "--target=riscv32 -march=rv32imac",
    assembler: "-triple=riscv32 -mattr=+m,+a,+c,+relax",
    gnu_assembler: "riscv64-unknown-elf-as -march=rv32imac -mabi=ilp32",
    gnu_linker: "riscv64-unknown-elf-ld -m elf32lriscv",
    qemu: "qemu-riscv32",
};
const RISCV64: Target = Target {
    clang: "--target=riscv64 -march=rv64imac -mabi=lp64",
    assembler: "-triple=riscv64 -mattr=+m,+a,+c,+relax",
    gnu_assembler: "riscv64-unknown-elf-as -march=rv64imac -mabi=lp64",
    gnu_linker: "riscv64-unknown-elf-ld",
    qemu: "qemu-riscv64",
};
const THUMB: Target = Target {
    clang: "--target=thumbv6m-none-eabi",
    assembler: "-triple=thumbv6m-none-eabi",
    gnu_assembler: "arm-none-eabi-as -mcpu=cortex-m0 -mthumb",
    gnu_linker: "arm-none-eabi-ld",
    qemu: "qemu-arm",
};
const AARCH64: Target = Target {
    clang: "--target=aarch64",
    assembler: "-triple=aarch64",
    gnu_assembler: "aarch64-linux-gnu-as",
    gnu_linker: "aarch64-linux-gnu-ld",
    qemu: "qemu-aarch64",
};
const TARGETS: [Target; 4] = [RISCV32, RISCV64, THUMB, AARCH64];

fn input(name: &str) -> String {
    std::fs::read_to_string(repository("tests/oracles/debug_info").join(name)).unwrap()
}

/// Leaves the IR in `in.ll`.
fn compile_source(sandbox: &Sandbox, target: &Target, name: &str, flags: &str) {
    let plain = "-fno-exceptions -fno-unwind-tables -fno-asynchronous-unwind-tables";
    sandbox.write(name, input(name));
    sandbox.run(&format!("clang-22 {} {flags} {plain} -S -emit-llvm {name} -o in.ll", target.clang)).succeeds();
}

fn run_quietly(sandbox: &Sandbox, line: &str) {
    assert_eq!(sandbox.run(line).expect_status(0).stderr, "", "{line}");
}

fn verify(sandbox: &Sandbox, file: &str) {
    let said = sandbox.run(&format!("llvm-dwarfdump-22 --verify {file}")).succeeds();
    assert!(!said.contains("warning"), "{said}");
}

/// `in.ll` as an object, and as text by each assembler.
fn objects(sandbox: &Sandbox, target: &Target) -> [&'static str; 4] {
    run_quietly(sandbox, "seldag llc in.ll -filetype=obj -o direct.o");
    run_quietly(sandbox, "seldag llc in.ll -o out.s");
    run_quietly(sandbox, &format!("seldag mc {} -filetype=obj out.s -o own.o", target.assembler));
    run_quietly(sandbox, &format!("llvm-mc-22 {} -filetype=obj out.s -o llvm.o", target.assembler));
    run_quietly(sandbox, &format!("{} out.s -o gnu.o", target.gnu_assembler));
    ["direct.o", "own.o", "llvm.o", "gnu.o"]
}

#[track_caller]
fn assert_in_order(said: &str, expected: &[&str]) {
    expected.iter().fold(said, |rest, text| match rest.split_once(text) {
        Some((_, after)) => after,
        None => panic!("`{text}` is missing or out of order in\n{said}"),
    });
}

/// What gdb says of `program` without running it.
fn ask_gdb(sandbox: &Sandbox, commands: &[&str]) -> String {
    let commands = commands.iter().flat_map(|&command| ["-ex", command]);
    let outcome =
        sandbox.run_words(["gdb-multiarch", "-q", "-nx", "-batch", "program"].into_iter().chain(commands), "");
    outcome.stdout + &outcome.stderr
}

fn debug_session(target: &Target) {
    let sandbox = Sandbox::new();
    sandbox.write("debug", input("debug"));
    let source = input("session.c");
    let place = |name| format!("session.c:{}", 1 + source.lines().position(|line| line.ends_with(name)).unwrap());
    let [block, inlined, dynamic] = ["stop block", "stop inlined", "stop dynamic"].map(place);
    let (call, breaks) = (place("  inlined(x);"), [&block, &inlined, &dynamic].map(|place| format!("break {place}")));
    #[rustfmt::skip]
    let commands = [
        &breaks[0], &breaks[1], &breaks[2], "break middle",
        "continue", "print x", "print x + big.words[8]",
        "continue", "print x", "print near", "print aligned", "print calls", "print corner",
        "print flags", "print word.bytes[2] + 0", "whatis handlers", "ptype handler",
        "continue", "print counts", "backtrace 2",
        "continue", "print fixed",
    ];
    let (in_frame, in_registers) = ("$1 = 5\n$2 = 13\n", "$1 = <optimized out>\n");
    for (flags, arguments) in
        [("-O0 -gdwarf-4", in_frame), ("-O0 -gdwarf-5", in_frame), ("-O2 -gdwarf-5", in_registers)]
    {
        compile_source(&sandbox, target, "session.c", flags);
        let [direct, _, llvm, gnu] = objects(&sandbox, target);
        // Nothing sets the global pointer, and this script gives the linker none to count from.
        sandbox.write("script", "ENTRY(_start) SECTIONS { . = 0x10000; .text : { *(.text*) } . = 0x20000; }");
        for (object, linker) in
            [(direct, "ld.lld-22"), (direct, target.gnu_linker), (llvm, "ld.lld-22"), (gnu, target.gnu_linker)]
        {
            sandbox.run(&format!("{linker} -T script {object} -o program")).succeeds();
            verify(&sandbox, "program");
            let said = sandbox.run_words(["bash", "debug", target.qemu, "program"].iter().chain(&commands), "");
            #[rustfmt::skip]
            assert_in_order(&format!("{flags} {object} {linker}\n{}", said.succeeds()), &[
                arguments,
                &block, "= 99\n", "= {x = 5, y = 7}\n", "= 64\n", "= 41\n", "= {x = 3, y = 4}\n",
                "= {ready = 1, level = -3, colour = GREEN}\n", "= 3\n", "= handler [2][3]\n",
                "= int (*)(const char *, ...)\n",
                &inlined, "= {5, 11}\n", "#0  inlined (step=", &inlined, "#1  middle (x=", &call,
                &dynamic, "= 12\n",
            ]);
        }
    }
}

#[test]
fn gdb_debugs_riscv32() {
    debug_session(&RISCV32);
}

#[test]
fn gdb_debugs_riscv64() {
    debug_session(&RISCV64);
}

#[test]
fn gdb_debugs_thumb1() {
    debug_session(&THUMB);
}

#[test]
fn gdb_debugs_aarch64() {
    debug_session(&AARCH64);
}

#[test]
fn gdb_reads_the_types_of_cpp() {
    let sandbox = Sandbox::new();
    for (target, flags) in TARGETS.iter().zip(["-O0 -gdwarf-5", "-O1 -gdwarf-5", "-O0 -gdwarf-4", "-O1 -gdwarf-4"]) {
        compile_source(&sandbox, target, "types.cpp", &format!("{flags} -fstandalone-debug"));
        for object in objects(&sandbox, target) {
            sandbox.run(&format!("ld.lld-22 --unresolved-symbols=ignore-all {object} -o program")).succeeds();
            verify(&sandbox, "program");
            #[rustfmt::skip]
            let (commands, mut expected): (Vec<_>, Vec<_>) = [
                ("ptype Shape", "class Shape : public virtual Base {"),
                ("ptype Shape", "virtual int area() const;"),
                ("print Shape::ratio", "= 1.5\n"),
                ("print Shape::most", "= 4294967295\n"),
                ("print Shape::count", "= 6\n"),
                ("print many", "= {items = {{item = 4}, {item = 5}}}\n"),
                ("print mode", "Mode::On\n"),
                ("print outer::shown", "= 1\n"),
                ("whatis field", "= int Shape::*\n"),
                ("print lanes", "= {1, 2, 3, 4}\n"),
                ("whatis text", "= const volatile char16_t * restrict\n"),
                ("info address second", "is a thread-local variable at offset 0x4 in"),
            ].into_iter().unzip();
            // This ABI has no relocation for the offset.
            expected.pop_if(|_| target.qemu == AARCH64.qemu);
            assert_in_order(&ask_gdb(&sandbox, &commands), &expected);
        }
    }
}

#[test]
fn gdb_reads_the_types_of_rust() {
    let sandbox = Sandbox::new();
    sandbox.write("types.rs", input("types.rs"));
    let host = regex::Regex::new(r#"(?m)^target .*|"target-(cpu|features)"="[^"]*""#).unwrap();
    for level in [0, 2] {
        let flags = "--edition=2024 --crate-type=lib -g -Cpanic=abort -Cforce-unwind-tables=no --emit=llvm-ir";
        sandbox.run(&format!("rustc {flags} -Copt-level={level} types.rs")).succeeds();
        // The host's compiler may have no other target, and the metadata is the same for each.
        let module = String::from_utf8(sandbox.read("types.ll")).unwrap();
        let module = host.replace_all(&module, "");
        sandbox.write("in.ll", format!("target triple = \"aarch64\"\n{module}"));
        run_quietly(&sandbox, "seldag llc in.ll -filetype=obj -o out.o");
        sandbox.run("ld.lld-22 --unresolved-symbols=ignore-all out.o -o program").succeeds();
        verify(&sandbox, "program");
        let said =
            ask_gdb(&sandbox, &["set language rust", "print types::LINE", "print types::BELOW", "print types::NICHE"]);
        assert_in_order(&said, &["Shape::Line(-4)", "Signed::Below(9)", "::None, ", "::Some(120 'x')"]);
    }
}

#[test]
fn debug_information_changes_no_instruction() {
    let sandbox = Sandbox::new();
    for target in &TARGETS {
        for (name, level) in [("session.c", "-O0"), ("session.c", "-Oz"), ("types.cpp", "-O2")] {
            compile_source(&sandbox, target, name, &format!("{level} -g"));
            sandbox.run("opt-22 -strip-debug -S in.ll -o plain.ll").succeeds();
            let [described, plain] = ["in.ll", "plain.ll"].map(|module| {
                run_quietly(&sandbox, &format!("seldag llc {module} -filetype=obj -o out.o"));
                sandbox.run("ld.lld-22 --unresolved-symbols=ignore-all out.o -o program").succeeds();
                sandbox.run("llvm-readelf-22 -x .text program").succeeds()
            });
            assert!(plain.len() > 500 && described == plain, "{name} {level} {}", target.clang);
        }
    }
}

#[test]
fn linked_modules_are_described_together() {
    let sandbox = Sandbox::new();
    compile_source(&sandbox, &RISCV32, "session.c", "-O1 -g");
    sandbox.write("first.ll", sandbox.read("in.ll"));
    compile_source(&sandbox, &RISCV32, "types.cpp", "-O1 -g");
    sandbox.run("llvm-link-22 -S first.ll in.ll -o both.ll").succeeds();
    let [one, several] = [1, 3].map(|threads| {
        run_quietly(
            &sandbox,
            &format!("seldag llc both.ll -function-sections -filetype=obj -threads={threads} -o out.o"),
        );
        sandbox.read("out.o")
    });
    assert!(one == several);
    sandbox.run("ld.lld-22 --unresolved-symbols=ignore-all out.o -o program").succeeds();
    verify(&sandbox, "program");
    let said = ask_gdb(&sandbox, &["info line dynamic", "info line use", "print corner", "print Shape::count"]);
    assert_in_order(&said, &["session.c\" starts at", "types.cpp\" starts at", "= {x = 3, y = 4}", "= 6"]);
}
