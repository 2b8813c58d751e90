//! IR programs that print what each operation on floats gives for awkward inputs. Like the random programs, they have
//! no triple, print through `putchar` and return 0.

use std::fmt::Write;

/// Each float type, with the integer of its size and the cast that makes it from a double.
pub const FORMATS: [Format; 4] = [
    Format { float: "half", integer: "i16", cast: "fptrunc" },
    Format { float: "float", integer: "i32", cast: "fptrunc" },
    Format { float: "double", integer: "i64", cast: "bitcast" },
    Format { float: "fp128", integer: "i128", cast: "fpext" },
];

#[derive(Clone, Copy)]
pub struct Format {
    pub float: &'static str,
    integer: &'static str,
    cast: &'static str,
}

#[rustfmt::skip]
const INPUTS: [f64; 16] =
    [0.0, -0.0, 1.0, -0.5, 2.5, -3.5, 0.1, 3.0, 1e-40, -1e-310, 3e38, 1e308, -7e10, 1.9e19, f64::INFINITY, f64::NAN];

/// `T` is the float type, `I` the integer of its size, and `%a` and `%b` the inputs; `%i` is the bits of `%a` while it
/// was a double. Each makes a `T` named `%r`.
const OPERATIONS: &[&str] = &[
    "%r = fadd T %a, %b",
    "%r = fsub T %a, %b",
    "%r = fmul T %a, %b",
    "%r = fdiv T %a, %b",
    "%r = frem T %a, %b",
    "%r = fneg T %a",
    "%r = sitofp i64 %i to T",
    "%x = lshr i64 %i, 43  %y = trunc i64 %x to i13  %r = sitofp i13 %y to T",
    "%x = trunc i64 %i to i32  %r = uitofp i32 %x to T",
    "%w = zext i64 %i to i128  %x = mul i128 %w, %w  %r = uitofp i128 %x to T",
    "%x = call i37 @llvm.fptosi.sat(T %a)  %r = sitofp i37 %x to T",
    "%x = call i64 @llvm.fptoui.sat(T %a)  %r = uitofp i64 %x to T",
    "%x = call i7 @llvm.fptoui.sat(T %a)  %r = uitofp i7 %x to T",
    "%x = call i128 @llvm.fptosi.sat(T %a)  %r = sitofp i128 %x to T",
    "%x = fptosi T %a to i200  %y = sitofp i200 %x to T  %size = call T @llvm.fabs(T %a)  %limit = uitofp i128 -1 to T
     %fits = fcmp olt T %size, %limit  %r = select i1 %fits, T %y, T %a",
    "%x = call i32 @llvm.fptosi.sat(T %a)  %r = sitofp i32 %x to T",
    "%x = call i32 @llvm.fptoui.sat(T %a)  %r = uitofp i32 %x to T",
    "%x = call i9 @llvm.fptosi.sat(T %a)  %r = sitofp i9 %x to T",
    "%x = call T @llvm.floor(T %a)  %y = call i32 @llvm.fptosi.sat(T %x)  %r = sitofp i32 %y to T",
    "%size = call T @llvm.fabs(T %a)  %fits = fcmp olt T %size, 1024.0  %small = select i1 %fits, T %a, T -7.5
     %x = call i32 @llvm.lround(T %small)  %y = call i32 @llvm.lrint(T %small)  %up = call T @llvm.ceil(T %small)
     %z = fptosi T %up to i32  %xs = shl i32 %x, 3  %ys = mul i32 %y, 3  %xy = add i32 %xs, %ys  %all = add i32 %xy, %z
     %r = sitofp i32 %all to T",
    "%x = fcmp ogt T %a, %b  %y = fcmp ueq T %a, %b  %z = fcmp ult T %a, %b  %w = fcmp ord T %a, %b
     %p = select i1 %x, T 1.0, T 0.0  %q = select i1 %y, T 2.0, T %p  %s = select i1 %z, T 4.0, T 8.0
     %t = select i1 %w, T %s, T 16.0  %r = fadd T %q, %t",
    // The sign of a NaN that an operation makes is up to the machine, so it is not copied.
    "%x = fneg T %a  %y = fneg T %b  %z = call T @llvm.fma(T %x, T %b, T %y)  %w = call T @llvm.fma(T %b, T %y, T %z)
     %v = call T @llvm.fma(T %a, T %a, T %y)  %is_number = fcmp ord T %v, 0.0  %sign = select i1 %is_number, T %v, T 1.0
     %r = call T @llvm.copysign(T %w, T %sign)",
    "%size = call T @llvm.fabs(T %a)  %huge = fdiv T 1.0, 0.0  %x = fcmp one T %size, %huge
     %y = fcmp oeq T %size, %huge  %twice = fmul T %a, 2.0  %z = select i1 %x, T %twice, T 3.0
     %r = select i1 %y, T 5.0, T %z",
    "%x = fcmp ule T %a, %b  %r = uitofp i1 %x to T",
    "%x = fcmp one T %a, %b  %r = sitofp i1 %x to T",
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
    "%x = call { T, T } @llvm.modf(T %a)  %r = extractvalue { T, T } %x, 0",
    "%x = call { T, T } @llvm.modf(T %a)  %r = extractvalue { T, T } %x, 1",
    "%x = call { T, i32 } @llvm.frexp(T %a)  %r = extractvalue { T, i32 } %x, 0",
    "%x = call { T, i32 } @llvm.frexp(T %a)  %y = extractvalue { T, i32 } %x, 1  %power = sitofp i32 %y to T
     %finite = call i1 @llvm.is.fpclass(T %a, i32 504)  %r = select i1 %finite, T %power, T %a",
];

/// Prints a line for each input, or for each pair of them, with all NaNs alike.
const LOOP: &str = "() {
entry:
  br label %loop
loop:
  %case = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = udiv i32 %case, 16  %column = urem i32 %case, 16
  %a.at = getelementptr double, ptr @inputs, i32 %column  %b.at = getelementptr double, ptr @inputs, i32 %row
  %a.double = load double, ptr %a.at  %b.double = load double, ptr %b.at  %i = load i64, ptr %a.at
  %a = {cast} double %a.double to T  %b = {cast} double %b.double to T
  {operation}
  %nan = fcmp uno T %r, %r  %bits = bitcast T %r to I  %shown = select i1 %nan, I -1, I %bits
  call void @show(I %shown)
  %next = add i32 %case, 1  %more = icmp ult i32 %next, {cases}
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
  %byte = trunc I %rest to i8  %digit = and i8 %byte, 63  %letter = add i8 %digit, 48  %code = zext i8 %letter to i32
  call i32 @putchar(i32 %code)
  %next = lshr I %rest, 6  %more = icmp ne I %next, 0
  br i1 %more, label %loop, label %done
done:
  call i32 @putchar(i32 10)
  ret void
}
";

fn cases(operation: &str) -> usize {
    INPUTS.len().pow(if operation.contains("%b") { 2 } else { 1 })
}

impl Format {
    fn operations(self) -> impl Iterator<Item = &'static str> {
        OPERATIONS.iter().copied().filter(move |operation| !operation.contains(self.float))
    }

    pub fn program(self) -> String {
        let inputs = INPUTS.map(|value| format!("i64 {}", value.to_bits() as i64)).join(", ");
        let (mut program, mut main) = (format!("@inputs = global [16 x i64] [{inputs}]\n{SHOW}"), String::new());
        for (index, operation) in self.operations().enumerate() {
            let body = LOOP.replace("{operation}", operation).replace("{cases}", &cases(operation).to_string());
            write!(program, "define void @f{index}{}", body.replace("{cast}", self.cast)).unwrap();
            writeln!(main, "  call void @f{index}()").unwrap();
        }
        let program = format!("{program}define i32 @main() {{\n{main}  ret i32 0\n}}\n");
        program.replace('T', self.float).replace('I', self.integer)
    }

    /// Asserts that two runs of the program printed the same, and names the first operation where they did not.
    #[track_caller]
    pub fn assert_same(self, actual: &str, expected: &str) {
        let all = self.operations().flat_map(|operation| (0..cases(operation)).map(move |case| (operation, case)));
        for ((actual, expected), (operation, case)) in actual.lines().zip(expected.lines()).zip(all) {
            let (a, b) = (INPUTS[case % INPUTS.len()], INPUTS[case / INPUTS.len()]);
            assert_eq!(actual, expected, "{}: {operation}, with a = {a:e} and b = {b:e}", self.float);
        }
        assert_eq!(actual.len(), expected.len());
    }
}
