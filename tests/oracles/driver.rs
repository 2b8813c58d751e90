//! `seldag cc` with a real clang, as people and build systems call it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::common::{Outcome, SELDAG, Sandbox, repository};

const LINUX: &str = "--target=aarch64-linux-gnu";
const CORTEX_M4: &str = "--target=arm-none-eabi -mcpu=cortex-m4";
const MAIN: &str = "int base(void); int main(void) { return base() + 2; }";
/// Beyond seldag on a Cortex-M4.
const ATOMIC: &str = "int next(_Atomic int *count) {\n  return ++*count;\n}";

/// Also checks that no temporary file is left.
fn cc_with(sandbox: &Sandbox, words: impl IntoIterator<Item: AsRef<OsStr>>, input: &str) -> Outcome {
    std::fs::create_dir_all(sandbox.path("tmp")).unwrap();
    let start = ["env", "CLANG=clang-22", "TMPDIR=tmp", SELDAG, "cc"].map(Into::into);
    let outcome = sandbox.run_words(start.into_iter().chain(words.into_iter().map(|it| it.as_ref().to_owned())), input);
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
    outcome
}

pub fn cc(sandbox: &Sandbox, line: &str) -> Outcome {
    cc_with(sandbox, line.split_whitespace(), "")
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8_lossy(&sandbox.read(name)).into()
}

/// LLVM's code generator signs its work in `.comment`.
fn is_clangs(sandbox: &Sandbox, object: &str) -> bool {
    text(sandbox, object).contains("clang version")
}

#[test]
fn cmake_builds_a_shared_library_and_a_program() {
    let sandbox = Sandbox::new();
    let mut configure = Vec::from(["env", "CLANG=clang-22", "cmake", "-B", "build"].map(String::from));
    for (language, name) in [("C", "seldag-cc"), ("CXX", "seldag-c++"), ("ASM", "seldag-cc")] {
        symlink(SELDAG, sandbox.path(name)).ok();
        configure.push(format!("-DCMAKE_{language}_COMPILER={}", sandbox.path(name).display()));
        configure.push(format!("-DCMAKE_{language}_COMPILER_TARGET=aarch64-linux-gnu"));
    }
    configure.extend(["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_BUILD_TYPE=RelWithDebInfo"].map(String::from));
    configure.push(repository("tests/cmake").display().to_string());
    sandbox.run_words(configure, "").succeeds();
    assert_eq!(sandbox.run("env CLANG=clang-22 cmake --build build").expect_status(0).stderr, "");
    let printed = sandbox.run("qemu-aarch64 -L /usr/aarch64-linux-gnu build/main").succeeds();
    assert_eq!(printed, "it's a \"tally\": 51 in 2 calls\nno side is -1\n");
    assert!(!sandbox.run("llvm-readelf-22 -S build/CMakeFiles/main.dir/main.cpp.o").succeeds().contains(".comment"));
}

#[test]
fn every_kind_of_input_reaches_the_program() {
    let sandbox = Sandbox::new();
    let odd_name = OsStr::from_bytes(b"it's \"$(odd)\"\n\xe9.S");
    sandbox.write("include/step.inc", "STEP = 2").write("main.c", MAIN);
    let base = "#define TEN 10\n.include \"step.inc\"\n.globl base\nbase: mov w0, TEN * STEP * TIMES\nret\n";
    std::fs::write(sandbox.path(".").join(odd_name), base).unwrap();
    sandbox.write("flags", "\u{feff}-Iinclude @more\r\n").write("more", "-DTIMES=2 -Xseldag '-explain'");
    for way in ["-pipe -O2", "-save-temps -g", "-fno-integrated-as"] {
        let words = [LINUX, "@flags", "-static", "-o", "program"].into_iter().chain(way.split(' '));
        let main = if way.starts_with("-pipe") { &["-xc", "-", "-xnone"][..] } else { &["main.c"] };
        let outcome = cc_with(&sandbox, words.chain(main.iter().copied()).map(OsStr::new).chain([odd_name]), MAIN);
        assert!(outcome.expect_status(0).stderr.contains("main"), "-explain is passed on");
        sandbox.run("qemu-aarch64 program").expect_status(42);
        std::fs::remove_file(sandbox.path("program")).unwrap();
    }
}

#[test]
fn modes_that_make_no_code_are_clangs() {
    let sandbox = Sandbox::new();
    sandbox.write("main.c", MAIN);
    for line in
        ["--version", "-dumpmachine", "-E main.c", "-M main.c", "-S -emit-llvm main.c -o -", "-c main.c absent.c", ""]
    {
        let [ours, theirs] = [cc(&sandbox, line), sandbox.run(&format!("clang-22 {line}"))];
        assert_eq!(
            (ours.status, ours.stdout, ours.stderr),
            (theirs.status, theirs.stdout, theirs.stderr),
            "for {line}"
        );
    }
}

#[test]
fn flags_for_the_back_end_are_honoured_or_named() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "_Thread_local int t; int v = 1; int *f(void) { return &v; }");
    let compile = |flags| cc(&sandbox, &format!("--target=riscv32 -march=rv32imc -O2 -S -o - a.c {flags}"));
    let plain = compile("-ffunction-sections -fdata-sections").expect_status(0);
    assert!([".text.f", "data.v", "%hi(v)"].iter().all(|part| plain.stdout.contains(part)) && plain.stderr.is_empty());
    cc(&sandbox, "--target=riscv32 -O2 -c a.c -MD -fstack-usage").succeeds();
    assert_eq!(text(&sandbox, "a.su"), "a.c:f\t0\tstatic\n");
    assert!(text(&sandbox, "a.d").contains(": a.c"));
    assert!(compile("-mcmodel=medany").succeeds().contains("%pcrel_hi(v)"));
    assert!(compile("-fPIC").succeeds().contains("%got_pcrel_hi(v)"));
    for flag in ["-flto", "-fno-zero-initialized-in-bss", "-femulated-tls"] {
        assert!(cc(&sandbox, &format!("--target=riscv32 -c a.c {flag}")).fails().contains(flag), "for {flag}");
    }
    for flag in ["-mllvm -trap-unreachable", "-falign-loops=16"] {
        assert!(compile(flag).expect_status(0).stderr.contains(flag.split('=').next().unwrap()), "for {flag}");
    }
    assert!(cc(&sandbox, &format!("{CORTEX_M4} -mfloat-abi=hard -c a.c")).fails().contains("the hard-float ABI"));
    assert!(cc(sandbox.write("a.s", "nop"), "--target=arm64-apple-macos -c a.s").fails().contains("own object format"));
}

#[test]
fn a_file_without_functions_has_the_features_of_its_flags() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", r#"asm("ldadd w0, w1, [x2]");"#);
    cc(&sandbox, &format!("{LINUX} -march=armv8.1-a -c a.c")).succeeds();
    assert!(cc(&sandbox, &format!("{LINUX} -c a.c")).fails().contains("needs +lse"));
}

#[test]
fn assembly_gets_its_attributes_its_lines_and_its_stack_note() {
    let sandbox = Sandbox::new();
    sandbox.write("twice.h", "\n.macro twice\nnop\nnop\n.endm\nnop\n");
    sandbox.write("a.S", "#include \"twice.h\"\ncall far\n\ntwice\n.section .text.other\nret\n");
    for version in [4, 5] {
        let flags = format!("-gdwarf-{version} -Wa,--noexecstack -fdebug-prefix-map=./=here/");
        cc(&sandbox, &format!("--target=riscv32 -march=rv32imc {flags} -c a.S")).succeeds();
        let object = sandbox.run("llvm-readelf-22 -S -A a.o").succeeds();
        assert!(object.contains(".note.GNU-stack") && object.contains("rv32i2p1_m2p0_c2p0"), "{object}");
        sandbox.run("ld.lld-22 a.o -Ttext=0x1000 --image-base=0 --defsym=far=0x1000 -e0 -o a.elf").succeeds();
        sandbox.run("llvm-dwarfdump-22 --verify a.elf").succeeds();
        let lines = sandbox.run("llvm-addr2line-22 --relativenames -e a.elf 1000 1002 1004 1006 1008").succeeds();
        assert_eq!(lines, "here/twice.h:6\na.S:2\na.S:4\na.S:4\na.S:6\n");
    }

    cc(sandbox.write("a.s", ".if DEPTH != 3\n.error\n.endif"), "--target=riscv32 -c a.s -Wa,--defsym,DEPTH=3")
        .succeeds();
    sandbox.write("a.S", "#include \"twice.h\"\n.warning \"look\"\n");
    assert!(cc(&sandbox, "--target=riscv32 -c a.S").expect_status(0).stderr.starts_with("a.S:2:10: warning: look"));
    assert!(cc(&sandbox, "--target=riscv32 -c a.S -Wa,--fatal-warnings").fails().starts_with("a.S:2:10: error: look"));
}

#[test]
fn an_object_goes_with_its_dependency_file() {
    let sandbox = Sandbox::new();
    for name in ["a.c", "a.S"] {
        sandbox.write(name, "#include \"missing.h\"").write("a.o", "old").write("a.d", "a.o: missing.h");
        cc(&sandbox, &format!("{LINUX} -MMD -c {name}")).fails();
        assert!(!sandbox.path("a.d").exists() && !sandbox.path("a.o").exists(), "for {name}");
    }
}

#[test]
fn an_error_spares_the_old_object_and_the_other_inputs() {
    let sandbox = Sandbox::new();
    sandbox.write("beyond.c", ATOMIC).write("beyond.o", "old").write("bad.c", "int f(").write("main.c", MAIN);
    let errors = cc(&sandbox, &format!("{CORTEX_M4} -g -c beyond.c bad.c main.c")).fails();
    assert!(errors.contains("note: this comes from beyond.c:2:10") && errors.contains("bad.c:1:7: error"), "{errors}");
    assert_eq!((text(&sandbox, "beyond.o"), sandbox.path("bad.o").exists()), ("old".into(), false));
    assert!(sandbox.path("main.o").exists());

    assert!(cc(&sandbox, &format!("{LINUX} main.c")).fails().contains("undefined reference to `base'"));
    assert!(!sandbox.path("a.out").exists());
    assert!(cc(&sandbox, "--target=x86_64-linux-gnu -c main.c").fails().contains("unknown architecture `x86_64`"));
    assert_eq!(cc(&sandbox, &format!("{LINUX} -c main.c -Xseldag -trigger-fault")).status, Some(1));
}

#[test]
fn only_what_is_beyond_seldag_falls_back() {
    let sandbox = Sandbox::new();
    sandbox.write("beyond.c", ATOMIC).write("main.c", MAIN).write("wide.s", "udiv r0, r0, r1").write("bad.rules", "(");
    let line = format!("{CORTEX_M4} -fseldag-fallback -c");
    let notes = cc(&sandbox, &format!("{line} beyond.c main.c wide.s")).expect_status(0).stderr;
    assert!(notes.lines().count() == 2 && notes.lines().all(|it| it.starts_with("note: clang compiles")), "{notes}");
    assert!(is_clangs(&sandbox, "beyond.o") && !is_clangs(&sandbox, "main.o") && sandbox.path("wide.o").exists());

    cc_with(&sandbox, format!("{line} -xc - -o piped.o").split(' '), ATOMIC).succeeds();
    assert!(sandbox.run("llvm-objdump-22 -d piped.o").succeeds().contains("ldrex"));
    assert!(
        cc(&sandbox, &format!("{line} main.c -Xseldag -rules=bad.rules")).fails().starts_with("bad.rules:1:1: error")
    );
}
