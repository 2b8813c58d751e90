//! The interpreter, which judges the targets, agrees with LLVM's own compiled code.

use std::fmt::Write;

use crate::common::{Sandbox, random_ir, repository};

#[track_caller]
fn assert_agrees(program: &str, describe_line: impl Fn(usize) -> String) {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", program);
    let (ours, theirs) = (sandbox.run("seldag run a.ll").succeeds(), sandbox.run("lli-22 -O0 a.ll").succeeds());
    for (index, (ours, theirs)) in ours.lines().zip(theirs.lines()).enumerate() {
        assert_eq!(ours, theirs, "{}", describe_line(index));
    }
    assert_eq!(ours.len(), theirs.len());
}

#[test]
fn on_the_sample_of_features() {
    assert_agrees(&std::fs::read_to_string(repository("tests/ir/features.ll")).unwrap(), |_| "features.ll".into());
}

#[test]
fn on_random_programs() {
    for seed in 0..12 {
        assert_agrees(&random_ir::program(seed), |line| format!("seed {seed}, line {line}"));
    }
}

/// `T` is the float type, `I` the integer of its size, and `%a`, `%b` and `%i` the inputs. Each makes a `T` named `%r`.
const FLOAT_OPERATIONS: &[&str] = &[
    "%r = fadd T %a, %b",
    "%r = fsub T %a, %b",
    "%r = fmul T %a, %b",
    "%r = fdiv T %a, %b",
    "%r = frem T %a, %b",
    "%r = sitofp I %i to T",
    "%w = zext I %i to i200  %x = mul i200 %w, %w  %y = trunc i200 %x to i128  %r = uitofp i128 %y to T",
    "%x = call i37 @llvm.fptosi.sat(T %a)  %r = sitofp i37 %x to T",
    "%x = call i64 @llvm.fptoui.sat(T %a)  %r = uitofp i64 %x to T",
    "%x = fcmp ule T %a, %b  %r = uitofp i1 %x to T",
    "%x = call i1 @llvm.is.fpclass(T %a, i32 341)  %r = uitofp i1 %x to T",
    "%x = call i1 @llvm.is.fpclass(T %a, i32 206)  %r = uitofp i1 %x to T",
    "%x = fpext T %a to fp128  %y = fpext T %b to fp128  %z = fdiv fp128 %x, %y  %r = fptrunc fp128 %z to T",
    "%r = call T @llvm.sqrt(T %a)",
    "%r = call T @llvm.floor(T %a)",
    "%r = call T @llvm.ceil(T %a)",
    "%r = call T @llvm.trunc(T %a)",
    "%r = call T @llvm.round(T %a)",
    "%r = call T @llvm.rint(T %a)",
    "%r = call T @llvm.fabs(T %a)",
    "%r = call T @llvm.copysign(T %a, T %b)",
    "%r = call T @llvm.minimum(T %a, T %b)",
    "%r = call T @llvm.maximumnum(T %a, T %b)",
    "%r = call T @llvm.fma(T %a, T %b, T %a)",
    "%r = call T @llvm.powi(T %a, i32 -5)",
    "%r = call T @llvm.ldexp(T %a, i32 -70)",
];

/// Prints the result of `operation` for every pair of `@inputs`, with all NaNs alike.
const FLOAT_LOOP: &str = "() {
entry:
  br label %loop
loop:
  %pair = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = udiv i32 %pair, 16  %column = urem i32 %pair, 16
  %a.at = getelementptr I, ptr @inputs, i32 %row  %b.at = getelementptr I, ptr @inputs, i32 %column
  %a = load T, ptr %a.at  %b = load T, ptr %b.at  %i = load I, ptr %a.at
  operation
  %nan = fcmp uno T %r, 0.0  %bits = bitcast T %r to I  %shown = select i1 %nan, I -1, I %bits
  call void @show(I %shown)
  %next = add i32 %pair, 1  %more = icmp ult i32 %next, 256
  br i1 %more, label %loop, label %done
done:
  ret void
}
";

const SHOW: &str = "declare i32 @putchar(i32)
define void @show(I %bits) {
entry:
  br label %loop
loop:
  %rest = phi I [ %bits, %entry ], [ %next, %loop ]
  %byte = trunc I %rest to i8  %digit = and i8 %byte, 15  %letter = add i8 %digit, 97  %code = zext i8 %letter to i32
  call i32 @putchar(i32 %code)
  %next = lshr I %rest, 4  %more = icmp ne I %next, 0
  br i1 %more, label %loop, label %done
done:
  call i32 @putchar(i32 10)
  ret void
}
";

#[test]
fn on_the_edges_of_floats() {
    let values = [
        0.0,
        -0.0,
        1.0,
        -0.5,
        2.5,
        -3.5,
        0.1,
        3.0,
        1e-40,
        -1e-310,
        3e38,
        1e308,
        -7e10,
        1.9e19,
        f64::INFINITY,
        f64::NAN,
    ];
    let singles = values.map(|value| format!("I {}", (value as f32).to_bits() as i32));
    let doubles = values.map(|value| format!("I {}", value.to_bits() as i64));
    for (float, int, inputs) in [("float", "i32", singles), ("double", "i64", doubles)] {
        let mut program = format!("@inputs = global [16 x I] [{}]\n{SHOW}", inputs.join(", "));
        let mut main = String::new();
        for (index, operation) in FLOAT_OPERATIONS.iter().enumerate() {
            write!(program, "define void @f{index}{}", FLOAT_LOOP.replace("operation", operation)).unwrap();
            writeln!(main, "  call void @f{index}()").unwrap();
        }
        let program = format!("{program}define i32 @main() {{\n{main}  ret i32 0\n}}");
        assert_agrees(&program.replace('T', float).replace('I', int), |line| {
            format!("{float}: {} of {} and {}", FLOAT_OPERATIONS[line / 256], values[line / 16 % 16], values[line % 16])
        });
    }
}
