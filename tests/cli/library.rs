//! The library gives what the commands give.

use seldag::{Assembler, CodeModel, Compiler, Disassembler, Error, OptLevel, Output, Severity, TraceEvent, TraceStage};

use crate::common::{Sandbox, repository};

const MODULE: &str = r#"
@count = dso_local global i32 0
@other = external global i32

define i32 @next(i32 %step) {
  %old = load i32, ptr @count
  %scaled = mul i32 %step, 8
  %new = mul i32 %old, %scaled
  store i32 %new, ptr @other
  %ones = call i32 @llvm.ctpop.i32(i32 %new)
  ret i32 %ones
}
"#;

const TO_SHIFT: &str = "multiply_by_power_of_2";

fn rv32() -> Compiler {
    Compiler::new().triple("riscv32")
}

fn example(name: &str) -> Vec<u8> {
    std::fs::read(repository("examples").join(name)).unwrap()
}

#[test]
fn each_option_is_its_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", MODULE);
    let mut seen = Vec::new();
    for (compiler, flags) in [
        (rv32(), ""),
        (rv32().triple("thumbv6m-none-eabi").cpu("cortex-m0"), "-mtriple=thumbv6m-none-eabi -mcpu=cortex-m0"),
        (rv32().triple("aarch64").verify(true).threads(usize::MAX), "-mtriple=aarch64"),
        (rv32().features("+m,+zbb").features("-zbb").abi("ilp32"), "-mattr=+m"),
        (rv32().opt_level(OptLevel::O0), "-O0"),
        (rv32().code_model(CodeModel::Medium), "-code-model=medium"),
        (rv32().position_independent(true), "-relocation-model=pic"),
        (rv32().function_sections(true), "-function-sections"),
        (rv32().data_sections(true), "-data-sections"),
        (rv32().features("+m").disable_rule(TO_SHIFT), &format!("-mattr=+m -disable-rule={TO_SHIFT}")),
    ] {
        let text = compiler.compile_to_assembly("in.ll", MODULE).unwrap();
        assert_eq!(text.contents, sandbox.run(&format!("seldag llc in.ll -mtriple=riscv32 {flags} -o -")).succeeds());
        assert!(text.warnings.is_empty() && text.trace.is_empty());
        sandbox.run(&format!("seldag llc in.ll -mtriple=riscv32 {flags} -filetype=obj")).succeeds();
        assert_eq!(compiler.compile_to_object("in.ll", MODULE).unwrap().contents, sandbox.read("in.o"), "{flags}");
        assert!(!seen.contains(&text.contents), "{flags} changes nothing");
        seen.push(text.contents);
    }
}

#[test]
fn errors_and_warnings_read_as_the_commands_print_them() {
    let (sandbox, wrong) = (Sandbox::new(), "define void @f() {\n  ret i8 0\n}\ndefine void @g() {\n  br label %x\n}");
    sandbox.write("wrong.ll", wrong).write("in.ll", MODULE);
    let error = rv32().compile_to_object("wrong.ll", wrong).unwrap_err();
    assert_eq!(format!("{error}\n"), sandbox.run("seldag llc -mtriple=riscv32 wrong.ll").fails());
    let lines: Vec<_> = error.diagnostics().iter().map(|it| (it.severity(), it.location().unwrap().line())).collect();
    assert_eq!(lines, [(Severity::Error, 2), (Severity::Error, 5)]);

    let warnings = rv32().features("+zbq").compile_to_object("in.ll", MODULE).unwrap().warnings;
    let printed = sandbox.run("seldag llc -mtriple=riscv32 -mattr=+zbq in.ll").stderr;
    assert_eq!((warnings[0].severity(), format!("{}\n", warnings[0])), (Severity::Warning, printed));
}

#[test]
fn a_wrong_option_is_an_error() {
    for (compiler, cause) in [
        (Compiler::new(), "has no target triple"),
        (rv32().triple("x86_64"), "`x86_64`"),
        (rv32().cpu("pentium"), "`pentium`"),
        (rv32().abi("lp64d"), "lp64d"),
        (rv32().disable_rule("nothing"), "`nothing`"),
        (rv32().rules("my.rules", "combine broken: (add x"), "my.rules:1:"),
        (rv32().rules("my.rules", "combine lie: (mul x, 8) => x").verify(true), "`lie`"),
    ] {
        let error = compiler.compile_to_assembly("in.ll", MODULE).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let error = rv32().rules_file("no/such.rules").unwrap_err();
    assert!(error.diagnostics()[0].message().starts_with("cannot read `no/such.rules`"));
}

#[test]
fn rules_come_from_text_or_from_a_file() {
    let eager = Compiler::new().triple("xstg").features("+eager-rotl");
    let has_bclr = |compiler: Compiler| {
        compiler.compile_to_assembly("bclr.ll", example("bclr.ll")).unwrap().contents.contains("\tbclr ")
    };
    assert!(has_bclr(eager.clone().rules("text", example("bclr-from-rotate.rules"))));
    assert!(has_bclr(eager.clone().rules_file(repository("examples/bclr-from-rotate.rules")).unwrap()));
    assert!(!has_bclr(eager));
}

#[test]
fn the_trace_holds_what_explain_prints() {
    let output = rv32().trace(true).compile_to_assembly("in.ll", MODULE).unwrap();
    assert_eq!(output.contents, rv32().compile_to_assembly("in.ll", MODULE).unwrap().contents);
    let shift = output.trace.iter().find(|event| event.rule() == TO_SHIFT).unwrap();
    assert_eq!((shift.function(), shift.stage(), shift.line()), ("next", TraceStage::Combine, Some(7)));
    assert!(shift.before().unwrap().starts_with("(mul ") && shift.after().unwrap().starts_with("(shl "));
    assert!(shift.rule_place().unwrap().contains(".rules:"));
    for stage in [TraceStage::Legalize, TraceStage::Select] {
        assert!(output.trace.iter().any(|event| event.stage() == stage), "no {stage:?}");
    }

    let explain = |flags| Sandbox::new().pipe(&format!("seldag llc -mtriple=riscv32 -explain {flags}"), MODULE).stderr;
    assert_eq!(explain("").lines().filter(|line| line.starts_with("  ")).count(), output.trace.len());
    let json = explain("-trace-format=json");
    assert!(output.trace.iter().all(|event| json.lines().any(|line| line == event.json())));
}

#[test]
fn the_trace_names_the_rewrites_of_machine_passes() {
    let ir = "define void @f(ptr %p, i32 %a, i32 %b) {
      %q = getelementptr i32, ptr %p, i32 1
      store i32 %a, ptr %p
      store i32 %b, ptr %q
      ret void
    }";
    let trace = Compiler::new().triple("thumbv6m").trace(true).compile_to_object("f.ll", ir).unwrap().trace;
    let merge = trace.iter().find(|event| event.stage() == TraceStage::MachinePass).unwrap();
    assert_eq!((merge.rule(), merge.before(), merge.rule_place()), ("merge_into_stm", None, None));
}

#[test]
fn assembling_and_listing_are_mc_and_objdump() {
    let (sandbox, text) = (Sandbox::new(), "f: mv a0, a1\nmul a0, a0, a0\ntail g\n");
    sandbox.pipe("seldag mc -triple=riscv64 -mattr=+m,+c -filetype=obj -o f.o", text).succeeds();
    let object = Assembler::new("riscv64").features("+m").features("+c,+nothing").assemble("f.s", text).unwrap();
    assert_eq!((&object.contents, object.warnings.len()), (&sandbox.read("f.o"), 1));

    for (disassembler, flags) in [
        (Disassembler::new(), ""),
        (Disassembler::new().aliases(false), "-M no-aliases"),
        (Disassembler::new().features("-c"), "-mattr=-c"),
    ] {
        let listing = disassembler.disassemble_elf("f.o", &object.contents).unwrap().contents;
        assert_eq!(listing, sandbox.run(&format!("seldag objdump -dr f.o {flags}")).succeeds());
    }
    assert!(Assembler::new("riscv64").assemble("f.s", text).is_err());
    assert!(Assembler::new("riscv64").cpu("pentium").assemble("f.s", "").is_err());
    assert!(Disassembler::new().disassemble_elf("f.s", text.as_bytes()).is_err());
}

#[test]
fn bytes_that_are_no_instruction_get_a_warning() {
    let code = [0x05, 0x45, 0x13, 0x15, 0x05, 0x02, 0x82, 0x80, 0x13];
    let output = Disassembler::new().triple("riscv32").disassemble_bytes(&code).unwrap();
    assert_eq!(output.contents, "\tli\ta0, 1\n\tret\n");
    let messages: Vec<_> = output.warnings.iter().map(|warning| warning.message()).collect();
    assert!(matches!(messages[..], [one, two] if one.contains("offset 0x2") && two.contains("offset 0x8")));
    assert!(Disassembler::new().disassemble_bytes(&code).is_err());
}

#[test]
fn threads_share_a_compiler() {
    fn crosses_threads<T: Send + Sync + 'static>() {}
    crosses_threads::<(Compiler, Assembler, Disassembler, Output<String>, TraceEvent, Error)>();

    // Large enough to be compiled in parallel.
    let function = |n| format!("define i32 @f{n}(i32 %x) {{\n  %y = mul i32 %x, {n}\n  ret i32 %y\n}}\n");
    let (ir, compiler) = ((0..600).map(function).collect::<String>(), rv32().threads(2));
    let alone = rv32().threads(1).compile_to_object("many.ll", &ir).unwrap().contents;
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(compiler.compile_to_object("many.ll", &ir).unwrap().contents, alone));
        }
    });
}
