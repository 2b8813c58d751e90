; NOTE: `seldag test --update` writes the checks in this file.
; Every float comparison as a value, and the signs that fused and sign-copying instructions absorb.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+d | FileCheck %s

define i1 @oeq(float %x, float %y) {
; CHECK-LABEL: oeq:
; CHECK-NEXT:    feq.s a0, fa0, fa1
; CHECK-NEXT:    ret
  %r = fcmp oeq float %x, %y
  ret i1 %r
}

define i1 @ogt(float %x, float %y) {
; CHECK-LABEL: ogt:
; CHECK-NEXT:    flt.s a0, fa1, fa0
; CHECK-NEXT:    ret
  %r = fcmp ogt float %x, %y
  ret i1 %r
}

define i1 @oge(float %x, float %y) {
; CHECK-LABEL: oge:
; CHECK-NEXT:    fle.s a0, fa1, fa0
; CHECK-NEXT:    ret
  %r = fcmp oge float %x, %y
  ret i1 %r
}

define i1 @ole(float %x, float %y) {
; CHECK-LABEL: ole:
; CHECK-NEXT:    fle.s a0, fa0, fa1
; CHECK-NEXT:    ret
  %r = fcmp ole float %x, %y
  ret i1 %r
}

define i1 @one(float %x, float %y) {
; CHECK-LABEL: one:
; CHECK-NEXT:    flt.s a0, fa0, fa1
; CHECK-NEXT:    flt.s a1, fa1, fa0
; CHECK-NEXT:    or a0, a0, a1
; CHECK-NEXT:    ret
  %r = fcmp one float %x, %y
  ret i1 %r
}

define i1 @ord(float %x, float %y) {
; CHECK-LABEL: ord:
; CHECK-NEXT:    feq.s a0, fa0, fa0
; CHECK-NEXT:    feq.s a1, fa1, fa1
; CHECK-NEXT:    and a0, a0, a1
; CHECK-NEXT:    ret
  %r = fcmp ord float %x, %y
  ret i1 %r
}

define i1 @uno(float %x, float %y) {
; CHECK-LABEL: uno:
; CHECK-NEXT:    feq.s a0, fa0, fa0
; CHECK-NEXT:    feq.s a1, fa1, fa1
; CHECK-NEXT:    and a0, a0, a1
; CHECK-NEXT:    xori a0, a0, 1
; CHECK-NEXT:    ret
  %r = fcmp uno float %x, %y
  ret i1 %r
}

define i1 @ueq(float %x, float %y) {
; CHECK-LABEL: ueq:
; CHECK-NEXT:    flt.s a0, fa0, fa1
; CHECK-NEXT:    flt.s a1, fa1, fa0
; CHECK-NEXT:    or a0, a0, a1
; CHECK-NEXT:    xori a0, a0, 1
; CHECK-NEXT:    ret
  %r = fcmp ueq float %x, %y
  ret i1 %r
}

define i1 @ugt(float %x, float %y) {
; CHECK-LABEL: ugt:
; CHECK-NEXT:    fle.s a0, fa0, fa1
; CHECK-NEXT:    xori a0, a0, 1
; CHECK-NEXT:    ret
  %r = fcmp ugt float %x, %y
  ret i1 %r
}

define i1 @uge(float %x, float %y) {
; CHECK-LABEL: uge:
; CHECK-NEXT:    flt.s a0, fa0, fa1
; CHECK-NEXT:    xori a0, a0, 1
; CHECK-NEXT:    ret
  %r = fcmp uge float %x, %y
  ret i1 %r
}

define i1 @ult(float %x, float %y) {
; CHECK-LABEL: ult:
; CHECK-NEXT:    fle.s a0, fa1, fa0
; CHECK-NEXT:    xori a0, a0, 1
; CHECK-NEXT:    ret
  %r = fcmp ult float %x, %y
  ret i1 %r
}

define i1 @ule(float %x, float %y) {
; CHECK-LABEL: ule:
; CHECK-NEXT:    flt.s a0, fa1, fa0
; CHECK-NEXT:    xori a0, a0, 1
; CHECK-NEXT:    ret
  %r = fcmp ule float %x, %y
  ret i1 %r
}

define i1 @une(float %x, float %y) {
; CHECK-LABEL: une:
; CHECK-NEXT:    feq.s a0, fa0, fa1
; CHECK-NEXT:    xori a0, a0, 1
; CHECK-NEXT:    ret
  %r = fcmp une float %x, %y
  ret i1 %r
}

define i1 @is_nan(float %x) {
; CHECK-LABEL: is_nan:
; CHECK-NEXT:    feq.s a0, fa0, fa0
; CHECK-NEXT:    xori a0, a0, 1
; CHECK-NEXT:    ret
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}

define float @choose_by_integers(float %x, float %y, i64 %a, i64 %b) {
; CHECK-LABEL: choose_by_integers:
; CHECK-NEXT:    blt a0, a1, .Lselect14_0
; CHECK-NEXT:    fmv.s fa0, fa1
; CHECK-NEXT:  .Lselect14_0:
; CHECK-NEXT:    ret
  %c = icmp slt i64 %a, %b
  %r = select i1 %c, float %x, float %y
  ret float %r
}

define float @fused(float %x, float %y, float %z) {
; CHECK-LABEL: fused:
; CHECK-NEXT:    fmadd.s fa0, fa0, fa1, fa2
; CHECK-NEXT:    ret
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}

define float @first_factor_negated(float %x, float %y, float %z) {
; CHECK-LABEL: first_factor_negated:
; CHECK-NEXT:    fnmsub.s fa0, fa0, fa1, fa2
; CHECK-NEXT:    ret
  %nx = fneg float %x
  %r = call float @llvm.fma(float %nx, float %y, float %z)
  ret float %r
}

define float @second_factor_and_addend_negated(float %x, float %y, float %z) {
; CHECK-LABEL: second_factor_and_addend_negated:
; CHECK-NEXT:    fnmadd.s fa0, fa1, fa0, fa2
; CHECK-NEXT:    ret
  %ny = fneg float %y
  %nz = fneg float %z
  %r = call float @llvm.fma(float %x, float %ny, float %nz)
  ret float %r
}

define float @negated(float %x) {
; CHECK-LABEL: {{^}}negated:
; CHECK-NEXT:    fneg.s fa0, fa0
; CHECK-NEXT:    ret
  %r = fneg float %x
  ret float %r
}

define float @opposite_sign(float %x, float %y) {
; CHECK-LABEL: opposite_sign:
; CHECK-NEXT:    fsgnjn.s fa0, fa0, fa1
; CHECK-NEXT:    ret
  %copy = call float @llvm.copysign(float %x, float %y)
  %r = fneg float %copy
  ret float %r
}

define float @least(float %x, float %y) {
; CHECK-LABEL: least:
; CHECK-NEXT:    fmin.s fa0, fa0, fa1
; CHECK-NEXT:    ret
  %r = call float @llvm.minnum(float %x, float %y)
  ret float %r
}

define double @word_to_double(i32 signext %x) {
; CHECK-LABEL: {{^}}word_to_double:
; CHECK-NEXT:    fcvt.d.w fa0, a0
; CHECK-NEXT:    ret
  %r = sitofp i32 %x to double
  ret double %r
}

define float @doubleword_to_float(i64 %x) {
; CHECK-LABEL: doubleword_to_float:
; CHECK-NEXT:    fcvt.s.lu fa0, a0
; CHECK-NEXT:    ret
  %r = uitofp i64 %x to float
  ret float %r
}

define double @doubleword_to_double(i64 %x) {
; CHECK-LABEL: doubleword_to_double:
; CHECK-NEXT:    fcvt.d.l fa0, a0
; CHECK-NEXT:    ret
  %r = sitofp i64 %x to double
  ret double %r
}
