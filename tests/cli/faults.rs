//! What happens to the output, and what the user is told, when something goes wrong.

use crate::common::Sandbox;

const FUNCTION: &str = "define void @first() {\n  ret void\n}\n";

#[test]
fn an_internal_fault_names_the_function_and_the_stage() {
    let sandbox = Sandbox::new();
    // Threads start only for a file of some size.
    sandbox.write("in.ll", FUNCTION.to_owned() + &";".repeat(100_000)).write("in.s", "old");
    for threads in [1, 2] {
        let command = format!("llc in.ll -march=riscv32 -threads={threads} -trigger-fault");
        let outcome = sandbox.run(&format!("seldag {command}"));
        assert_eq!((outcome.status, sandbox.read("in.s")), (Some(1), b"old".into()));
        let wanted = ["error: internal fault in seldag", "`regalloc`, while compiling @first", "please send", &command];
        assert!(wanted.iter().all(|words| outcome.stderr.contains(words)), "{}", outcome.stderr);
    }
}

#[test]
fn a_file_cut_short_anywhere_compiles_or_gets_a_located_error() {
    let ir = "%t = type { i8, [2 x ptr] }\n@s = constant [2 x i8] c\"a\\00\"\ndefine i8 @f(ptr %p) #0 {\n\
              %v = load i8, ptr getelementptr (%t, ptr @s, i32 0, i32 1), !range !0\nret i8 %v\n}\n\
              attributes #0 = { \"a\"=\"b\" }\n!0 = !{i8 0, i8 2}";
    let assembly = ".macro m a=1\nli a0, (\\a << 2)\n.endm\n.section \"s\",\"ax\",@progbits\nm 'x'\nlw a0, %lo(s)(a1)";
    let rules = "combine r in legal for op in add, sub:\n(op:i32 x, C) => x if C == 0 when one_use(x)";
    let compiler = seldag::Compiler::new().triple("riscv32");
    let prefixes = |text: &'static str| (0..text.len()).map(|length| &text[..length]);
    let errors = (prefixes(ir).map(|text| compiler.compile_to_object("in", text).err()))
        .chain(prefixes(assembly).map(|text| seldag::Assembler::new("riscv32").assemble("in", text).err()))
        .chain(prefixes(rules).map(|text| compiler.clone().rules("in", text).compile_to_object("f", FUNCTION).err()));
    let shape = regex::Regex::new(r"^in:\d+:\d+: error: .+\n.*\n\s*\^").unwrap();
    let located = errors.flatten().inspect(|error| assert!(shape.is_match(&error.to_string()), "{error}"));
    assert!(located.count() > 200);
}

#[test]
fn globals_that_no_object_can_hold_are_refused() {
    for (second, reason) in [
        (r#"@"\01a" = global i8 0"#, "also the symbol `a`"),
        ("@__unnamed_0 = global i8 0", "also the symbol `__unnamed_0`"),
        (r#"@"\01" = global i8 0"#, "cannot be empty"),
        (r#"@b = global i8 0, section "caf\E9""#, "must be UTF-8"),
        (r#"@b = global i8 0, section "a\00b""#, "with no NUL"),
        ("@b = common global i8 1", "that is zero"),
    ] {
        let error = Sandbox::new()
            .pipe("seldag llc -march=riscv32", format!("@a = global i8 0 @0 = global i8 0\n{second}"))
            .fails();
        assert!(error.starts_with("<stdin>:2:") && error.contains(reason), "{error}");
    }
    let zeros = ["float 0.0", "ptr null", "i128 0", "[2 x i8] c\"\\00\\00\"", "{ i8, ptr } { i8 0, ptr undef }"];
    for zero in zeros {
        assert!(
            Sandbox::new()
                .pipe("seldag llc -march=riscv32", format!("@b = common global {zero}"))
                .succeeds()
                .contains(".comm")
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let sandbox = Sandbox::new();
    // More than a pipe holds.
    sandbox.write("in.ll", format!("@g = global [200000 x i8] c\"{}\"", "a".repeat(200_000)));
    let shell = |redirection: &str| {
        let script = format!("{{ \"$0\" llc -march=riscv32 in.ll {redirection}; echo status $? >&2; }} | true");
        sandbox.run_words(["sh", "-c", &script, crate::common::SELDAG], "").stderr
    };
    for output in ["-o -", "-o /dev/stdout", "-o /dev/null"] {
        assert_eq!(shell(output), "status 0\n");
    }
    for output in ["-o - >/dev/full", "-o /dev/full"] {
        assert!(shell(output).ends_with(": no space left on device\nstatus 1\n"));
    }
}
