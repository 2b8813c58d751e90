; `__powidf2` takes an `int`, so a wider exponent must be a constant that fits one.
; RUN: not llc -mtriple=riscv64 < %s 2>&1 | FileCheck %s

; CHECK-NOT: error:
define double @constant(double %x) {
  %power = call double @llvm.powi.f64.i64(double %x, i64 -5)
  ret double %power
}

define double @variable(double %x, i64 %n) {
; CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: an exponent of more than 32 bits is not supported
  %power = call double @llvm.powi.f64.i64(double %x, i64 %n)
  ret double %power
}
