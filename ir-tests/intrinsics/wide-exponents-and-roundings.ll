; `llvm.ldexp` and `llvm.lround` take any integer type, though C's functions have only an `int` and a `long`.
; RUN: seldag run %s
; RUN: seldag run -march=riscv32 %s
; RUN: seldag run -march=riscv64 -O0 %s
; RUN: seldag run -march=thumbv6m %s
; RUN: seldag run -march=aarch64 %s
; RUN: seldag run -march=xstg %s

define double @scale(double %x, i64 %power) noinline nounwind {
  %scaled = call double @llvm.ldexp.f64.i64(double %x, i64 %power)
  ret double %scaled
}

define i64 @away(double %x) noinline nounwind {
  %whole = call i64 @llvm.lround.i64.f64(double %x)
  ret i64 %whole
}

define i64 @even(double %x) noinline nounwind {
  %whole = call i64 @llvm.lrint.i64.f64(double %x)
  ret i64 %whole
}

define i128 @huge(double %x) noinline nounwind {
  %whole = call i128 @llvm.llround.i128.f64(double %x)
  ret i128 %whole
}

define i32 @main() {
  %large = call double @scale(double 1.0, i64 4294967297)
  %small = call double @scale(double 1.0, i64 -4294967295)
  %plain = call double @scale(double 1.0, i64 -3)
  %away = call i64 @away(double 10000000000.5)
  %even = call i64 @even(double -10000000000.5)
  %huge = call i128 @huge(double 0x4450000000000000)
  %ok0 = fcmp oeq double %large, 0x7FF0000000000000
  %ok1 = fcmp oeq double %small, 0.0
  %ok2 = fcmp oeq double %plain, 0.125
  %ok3 = icmp eq i64 %away, 10000000001
  %ok4 = icmp eq i64 %even, -10000000000
  %ok5 = icmp eq i128 %huge, 1180591620717411303424
  %status5 = select i1 %ok5, i32 0, i32 6
  %status4 = select i1 %ok4, i32 %status5, i32 5
  %status3 = select i1 %ok3, i32 %status4, i32 4
  %status2 = select i1 %ok2, i32 %status3, i32 3
  %status1 = select i1 %ok1, i32 %status2, i32 2
  %status = select i1 %ok0, i32 %status1, i32 1
  ret i32 %status
}
