; NOTE: `seldag test --update` writes the checks in this file.
; Arithmetic and conversions in the floating-point registers.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define double @root(double %a) {
; CHECK-LABEL: root:
; CHECK-NEXT:    fsqrt d0, d0
; CHECK-NEXT:    ret
  %r = call double @llvm.sqrt.f64(double %a)
  ret double %r
}

define float @round_down(float %a) {
; CHECK-LABEL: round_down:
; CHECK-NEXT:    frintm s0, s0
; CHECK-NEXT:    ret
  %r = call float @llvm.floor.f32(float %a)
  ret float %r
}

define double @fused_subtraction(double %a, double %b, double %c) {
; CHECK-LABEL: fused_subtraction:
; CHECK-NEXT:    fmsub d0, d0, d1, d2
; CHECK-NEXT:    ret
  %n = fneg double %a
  %r = call double @llvm.fma.f64(double %n, double %b, double %c)
  ret double %r
}

define double @widen(float %a) {
; CHECK-LABEL: widen:
; CHECK-NEXT:    fcvt d0, s0
; CHECK-NEXT:    ret
  %r = fpext float %a to double
  ret double %r
}

define i64 @to_unsigned(float %a) {
; CHECK-LABEL: to_unsigned:
; CHECK-NEXT:    fcvtzu x0, s0
; CHECK-NEXT:    ret
  %r = fptoui float %a to i64
  ret i64 %r
}

define double @from_signed(i32 %a) {
; CHECK-LABEL: from_signed:
; CHECK-NEXT:    scvtf d0, w0
; CHECK-NEXT:    ret
  %r = sitofp i32 %a to double
  ret double %r
}

define i64 @bits(double %a) {
; CHECK-LABEL: bits:
; CHECK-NEXT:    fmov x0, d0
; CHECK-NEXT:    ret
  %r = bitcast double %a to i64
  ret i64 %r
}
