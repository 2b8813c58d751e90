//! What a function's frame asks of registers, and the messages about it.

use crate::common::{Sandbox, repository};

/// Each target's flag, its frame pointer and its base pointer.
const TARGETS: [(&str, &str, &str); 5] = [
    ("-mtriple=riscv32", "s0", "s1"),
    ("-mtriple=aarch64", "x29", "x19"),
    ("-mtriple=thumbv6m-none-eabi", "r7", "r6"),
    ("-mtriple=thumbv6m-none-eabi -mattr=+aapcs-frame-chain", "r11", "r6"),
    ("-march=xstg", "r125", "r124"),
];

/// The allocations come after the assembly, which is lowered before the frame is known.
fn with_assembly(call: &str, has_pointers: bool) -> String {
    let size = if has_pointers { "i32 %n, align 64" } else { "i32 1" };
    format!(
        "declare void @use(ptr, ptr)
        define void @f(i32 %n) nounwind {{
          {call}
          %fixed = alloca i8, align {}
          %other = alloca i8, {size}
          call void @use(ptr %fixed, ptr %other)
          ret void
        }}",
        if has_pointers { 64 } else { 1 }
    )
}

#[test]
fn an_operand_in_a_pointer_to_the_frame_is_an_error_and_a_clobber_is_a_warning() {
    for (flags, frame_pointer, base_pointer) in TARGETS {
        for register in [frame_pointer, base_pointer] {
            let statements = [
                (format!(r#"call void asm sideeffect "", "{{{register}}}"(i32 %n)"#), "error"),
                (format!(r#"call i32 asm sideeffect "", "={{{register}}}"()"#), "error"),
                (format!(r#"call void asm sideeffect "", "~{{{register}}}"()"#), "warning"),
            ];
            for (call, severity) in statements {
                let compile = |has_pointers| {
                    Sandbox::new().pipe(&format!("seldag llc {flags}"), with_assembly(&call, has_pointers))
                };
                let outcome = compile(true);
                let line = outcome.stderr.lines().next().unwrap_or_default();
                assert!(line.contains(":3:") && line.contains(severity) && line.contains(register), "{flags}: {line}");
                assert_eq!(outcome.status == Some(0), severity == "warning", "{flags}: {call}");
                assert_eq!(compile(false).stderr, "", "{flags}: {call}");
            }
        }
    }
}

#[test]
fn a_leaf_allocates_the_frame_pointer_only_if_it_is_not_reserved() {
    let loads: String = (0..32).map(|at| format!("%v{at} = load volatile i32, ptr %p\n")).collect();
    let stores: String = (0..32).map(|at| format!("store volatile i32 %v{at}, ptr %p\n")).collect();
    for (flags, view) in
        [("-mtriple=riscv32", "s0,"), ("-mtriple=aarch64", "w29,"), ("-mtriple=thumbv6m-none-eabi", "r7,")]
    {
        for (value, is_free) in
            [("none", true), ("non-leaf-no-reserve", true), ("reserved", false), ("non-leaf", false)]
        {
            let function =
                format!("define void @f(ptr %p) \"frame-pointer\"=\"{value}\" {{\n{loads}{stores}ret void\n}}");
            let code = Sandbox::new().pipe(&format!("seldag llc {flags}"), function).succeeds();
            assert_eq!(code.contains(&format!("\t{view}")), is_free, "{flags} {value}:\n{code}");
        }
    }
}

#[test]
fn a_frame_beyond_its_limit_draws_a_warning() {
    for (flags, ..) in TARGETS {
        for (limit, warns) in [(256, true), (400, false)] {
            let function = format!(
                "declare void @use(ptr)
                define void @f() \"warn-stack-size\"=\"{limit}\" {{
                  %buffer = alloca [300 x i8]
                  call void @use(ptr %buffer)
                  ret void
                }}"
            );
            let outcome = Sandbox::new().pipe(&format!("seldag llc {flags}"), function);
            let line = outcome.stderr.lines().next().unwrap_or_default();
            assert_eq!(outcome.status, Some(0));
            assert_eq!(line.contains(":2:") && line.ends_with("exceeds the limit of 256"), warns, "{flags}: {line}");
            assert_eq!(line.is_empty(), !warns);
        }
    }
}

#[test]
fn a_thunk_passes_its_unnamed_arguments_on() {
    let program = std::fs::read(repository("tests/programs/variadic-thunk.ll")).unwrap();
    for level in ["-O0", "-O2"] {
        Sandbox::new().pipe(&format!("seldag run -march=xstg -verify-machineinstrs {level}"), &program).succeeds();
    }
}
