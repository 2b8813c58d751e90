; NOTE: `seldag test --update` writes the checks in this file.
; Each scalar float instruction that a pattern selects.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define float @difference(float %f, float %g) {
; CHECK-LABEL: difference:
; CHECK-NEXT:    fsub s0, s0, s1
; CHECK-NEXT:    ret
  %fsub = fsub float %f, %g
  ret float %fsub
}

define double @product(double %d, double %e) {
; CHECK-LABEL: {{^}}product:
; CHECK-NEXT:    fmul d0, d0, d1
; CHECK-NEXT:    ret
  %fmul = fmul double %d, %e
  ret double %fmul
}

define float @quotient(float %f, float %g) {
; CHECK-LABEL: quotient:
; CHECK-NEXT:    fdiv s0, s0, s1
; CHECK-NEXT:    ret
  %fdiv = fdiv float %f, %g
  ret float %fdiv
}

define double @least(double %d, double %e) {
; CHECK-LABEL: least:
; CHECK-NEXT:    fminnm d0, d0, d1
; CHECK-NEXT:    ret
  %minnum = call double @llvm.minnum.f64(double %d, double %e)
  ret double %minnum
}

define float @greatest(float %f, float %g) {
; CHECK-LABEL: greatest:
; CHECK-NEXT:    fmaxnm s0, s0, s1
; CHECK-NEXT:    ret
  %maxnum = call float @llvm.maxnum.f32(float %f, float %g)
  ret float %maxnum
}

define double @negation(double %d) {
; CHECK-LABEL: negation:
; CHECK-NEXT:    fneg d0, d0
; CHECK-NEXT:    ret
  %fneg = fneg double %d
  ret double %fneg
}

define float @magnitude(float %f) {
; CHECK-LABEL: magnitude:
; CHECK-NEXT:    fabs s0, s0
; CHECK-NEXT:    ret
  %fabs = call float @llvm.fabs.f32(float %f)
  ret float %fabs
}

define float @fused(float %f, float %g, float %h) {
; CHECK-LABEL: fused:
; CHECK-NEXT:    fmadd s0, s0, s1, s2
; CHECK-NEXT:    ret
  %fma = call float @llvm.fma.f32(float %f, float %g, float %h)
  ret float %fma
}

define float @fused_all_negated(float %f, float %g, float %h) {
; CHECK-LABEL: fused_all_negated:
; CHECK-NEXT:    fnmadd s0, s0, s1, s2
; CHECK-NEXT:    ret
  %fneg = fneg float %f
  %fneg2 = fneg float %h
  %fma = call float @llvm.fma.f32(float %fneg, float %g, float %fneg2)
  ret float %fma
}

define float @fused_minus(float %f, float %g, float %h) {
; CHECK-LABEL: fused_minus:
; CHECK-NEXT:    fnmsub s0, s0, s1, s2
; CHECK-NEXT:    ret
  %fneg = fneg float %h
  %fma = call float @llvm.fma.f32(float %f, float %g, float %fneg)
  ret float %fma
}

define double @negated_product(double %d, double %e) {
; CHECK-LABEL: negated_product:
; CHECK-NEXT:    fnmul d0, d0, d1
; CHECK-NEXT:    ret
  %fmul = fmul double %d, %e
  %fneg = fneg double %fmul
  ret double %fneg
}

define float @half_to_float(half %m) {
; CHECK-LABEL: half_to_float:
; CHECK-NEXT:    fcvt s0, h0
; CHECK-NEXT:    ret
  %fpext = fpext half %m to float
  ret float %fpext
}

define float @double_to_float(double %d) {
; CHECK-LABEL: double_to_float:
; CHECK-NEXT:    fcvt s0, d0
; CHECK-NEXT:    ret
  %fptrunc = fptrunc double %d to float
  ret float %fptrunc
}

define half @float_to_half(float %f) {
; CHECK-LABEL: float_to_half:
; CHECK-NEXT:    fcvt h0, s0
; CHECK-NEXT:    ret
  %fptrunc = fptrunc float %f to half
  ret half %fptrunc
}

define half @double_to_half(double %d) {
; CHECK-LABEL: double_to_half:
; CHECK-NEXT:    fcvt h0, d0
; CHECK-NEXT:    ret
  %fptrunc = fptrunc double %d to half
  ret half %fptrunc
}

define i64 @floor_to_integer(double %d) {
; CHECK-LABEL: floor_to_integer:
; CHECK-NEXT:    fcvtms x0, d0
; CHECK-NEXT:    ret
  %floor = call double @llvm.floor.f64(double %d)
  %fptosi = fptosi double %floor to i64
  ret i64 %fptosi
}

define i32 @rounded_to_unsigned(float %f) {
; CHECK-LABEL: rounded_to_unsigned:
; CHECK-NEXT:    fcvtau w0, s0
; CHECK-NEXT:    ret
  %round = call float @llvm.round.f32(float %f)
  %fptoui = fptoui float %round to i32
  ret i32 %fptoui
}

define double @constant(double %d) {
; CHECK-LABEL: constant:
; CHECK-NEXT:    fmov d1, #2.50000000
; CHECK-NEXT:    fadd d0, d0, d1
; CHECK-NEXT:    ret
  %fadd = fadd double %d, 2.5
  ret double %fadd
}
