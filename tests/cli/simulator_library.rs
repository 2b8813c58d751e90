//! What the simulator provides beyond the interpreter: `printf` and the heap.

use crate::common::Sandbox;
use crate::simulator::TARGETS;

const DECLARATIONS: &str = "declare i32 @printf(ptr, ...)  declare void @free(ptr)
    declare ptr @malloc(SIZE)  declare ptr @calloc(SIZE, SIZE)  declare ptr @realloc(ptr, SIZE)";

fn run(target: &str, program: &str) -> crate::common::Outcome {
    let size = if matches!(target, "riscv32" | "thumbv6m") { "i32" } else { "i64" };
    let long_double = if target == "thumbv6m" { "double 2.5" } else { "fp128 0xL00000000000000004000400000000000" };
    let program = format!("{DECLARATIONS}\n{program}").replace("SIZE", size).replace("LONG_DOUBLE", long_double);
    Sandbox::new().pipe(&format!("seldag run -march={target} -O0"), program)
}

fn printing(format: &str, arguments: &str) -> String {
    format!(
        r#"@format = constant [{} x i8] c"{format}\00"  @text = constant [6 x i8] c"hello\00"
        define i32 @main() {{ %count = call i32 (ptr, ...) @printf(ptr @format, {arguments})  ret i32 %count }}"#,
        format.len() + 1
    )
}

#[test]
fn printf_converts_as_c_does() {
    let integers = "i32 -5, i64 -6000000000, i32 255, SIZE -1, i32 300, i32 8, i32 0, i32 -4, i32 2, i32 7";
    let doubles = |values: &str| values.split(' ').map(|it| format!("double {it}")).collect::<Vec<_>>().join(", ");
    let cases = [
        ("%05d|%lld|%#X|%+ld|%hhu|%#o|%.0d|%*.*i|%%", integers.into(), "-0005|-6000000000|0XFF|-1|44|010||07  |%"),
        (
            "%c|%7s|%-4.2s|%p",
            "i32 65, ptr @text, ptr @text, ptr inttoptr (i32 16 to ptr)".into(),
            "A|  hello|he  |0x10",
        ),
        ("%d %f %d %Lg", "i32 1, double 0.5, i32 2, LONG_DOUBLE".into(), "1 0.500000 2 2.5"),
        (
            "%.0f|%#.0f|%+08.2f|%E|%g|%g|%g|%#g|%.1a|%a|% 05F",
            doubles("2.5 3.5 -1.125 1234.5 1.0e5 1.0e6 0x3F1A36E2EB1C432D 1.5 1.96875 0.0 0x7FF0000000000000"),
            "2|4.|-0001.12|1.234500E+03|100000|1e+06|0.0001|1.50000|0x2.0p+0|0x0p+0|  INF",
        ),
    ];
    for target in TARGETS {
        for (format, arguments, expected) in &cases {
            let outcome = run(target, &printing(format, arguments)).expect_status(expected.len() as i32);
            assert_eq!(outcome.stdout, *expected, "on {target}");
        }
    }
}

#[test]
fn printf_refuses_what_it_cannot_do() {
    for (format, expected) in [
        ("%n", "has no conversion `%n`"),
        ("%ls", "has no conversion `%ls`"),
        ("%5", "ends inside a conversion"),
        ("%99999999999d", "the step limit"),
        ("%s", "a 1-byte read at 0x0 is outside"),
    ] {
        let report = run("riscv32", &printing(format, "ptr null")).fails();
        assert!(report.contains(expected), "{format}: {report}");
    }
}

#[test]
fn the_heap_keeps_clears_and_reuses_its_blocks() {
    let program = "define i32 @main() {
        entry:
          br label %churn
        churn:
          %round = phi i32 [ 0, %entry ], [ %next, %churn ]
          %large = call ptr @malloc(SIZE 1000000)
          store i32 -1, ptr %large
          call void @free(ptr %large)
          %next = add i32 %round, 1
          %more = icmp ult i32 %next, 900
          br i1 %more, label %churn, label %done
        done:
          %cleared = call ptr @calloc(SIZE 1000, SIZE 1000)
          %zero = load i32, ptr %cleared
          %small = call ptr @realloc(ptr null, SIZE 4)
          store i32 40, ptr %small
          %grown = call ptr @realloc(ptr %small, SIZE 4000)
          %kept = load i32, ptr %grown
          call void @free(ptr null)
          %refused = call ptr @calloc(SIZE -1, SIZE 2)
          %is_null = icmp eq ptr %refused, null
          %two = select i1 %is_null, i32 2, i32 0
          %sum = add i32 %zero, %kept
          %status = add i32 %sum, %two
          ret i32 %status
        }";
    for target in TARGETS {
        run(target, program).expect_status(42);
    }
}

#[test]
fn misuse_of_the_heap_is_reported() {
    for (body, expected) in [
        ("%q = getelementptr i8, ptr %p, i32 32  store i8 0, ptr %q", "write at 0x40000020 is in no block"),
        ("call void @free(ptr %p)  %x = load volatile i8, ptr %p", "read at 0x40000000 is in no block"),
        ("call void @free(ptr %p)  call void @free(ptr %p)", "frees 0x40000000, which is no block"),
        ("call ptr @realloc(ptr @main, SIZE 1)", "which is no block"),
    ] {
        let program = format!("define void @main() {{ %p = call ptr @malloc(SIZE 32)  {body}  ret void }}");
        let report = run("aarch64", &program).fails();
        assert!(report.contains(expected), "{body}: {report}");
    }
}

#[test]
fn on_thumb1_the_ir_decides_what_the_long_double_functions_take() {
    let declarations = "declare double @sqrtl(double)  declare double @fmodl(double, double)
        declare double @modfl(double, ptr)  declare double @frexpl(double, ptr)";
    let doubles = "define double @f(double %x) {
          %second = alloca double
          %root = call double @sqrtl(double %x)
          %rest = call double @fmodl(double %root, double 5.0)
          %scaled = call double @frexpl(double %rest, ptr %second)
          %fraction = call double @modfl(double %scaled, ptr %second)
          ret double %fraction
        }";
    let quads = "define i32 @g(i32 %x) {
          %wide = sitofp i32 %x to fp128
          %root = call fp128 @llvm.sqrt.f128(fp128 %wide)
          %whole = fptosi fp128 %root to i32
          ret i32 %whole
        }";
    let main = "declare double @f(double)
        define i32 @main() { %x = call double @f(double 64.0)  %y = fmul double %x, 100.0
          %status = fptosi double %y to i32  ret i32 %status }";
    let sandbox = Sandbox::new();
    sandbox.write("f.ll", format!("{declarations}\n{doubles}")).write("g.ll", quads).write("main.ll", main);
    sandbox.write("double.ll", declarations).write("quad.ll", "declare fp128 @sqrtl(fp128)");
    for file in ["f.ll", "g.ll"] {
        sandbox.run(&format!("seldag llc -march=thumbv6m -filetype=obj {file}")).succeeds();
    }
    let run = |files: &str| sandbox.run(&format!("seldag run -march=thumbv6m {files}"));
    for files in ["main.ll f.ll", "main.ll f.o double.ll"] {
        run(files).expect_status(75);
    }
    for files in ["g.ll", "g.o quad.ll"] {
        assert_eq!(run(&format!("{files} -entry-function=g -args=49")).succeeds(), "7\n");
    }
    for files in ["main.ll f.o", "main.ll f.ll g.ll", "main.ll f.o g.ll", "g.o -entry-function=g -args=49"] {
        assert!(run(files).fails().contains("`@sqrtl` may take a `double` or an `fp128`"), "{files}");
    }
}
