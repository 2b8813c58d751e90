; Arithmetic on floats is an instruction where the target has one for the type, and otherwise a call.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBGCC
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBGCC
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBGCC
; RUN: llc -mtriple=riscv32 -mattr=+f -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RVF
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64

; CHECK-LABEL: {{^}}sum:
; LIBGCC:      call __addsf3
; RVF-NEXT:    fadd.s fa0, fa0, fa1
; THUMB:       bl __aeabi_fadd
; A64-NEXT:    fadd s0, s0, s1
define float @sum(float %x, float %y) {
  %sum = fadd float %x, %y
  ret float %sum
}

; CHECK-LABEL: difference:
; LIBGCC:      call __subsf3
; RVF-NEXT:    fsub.s fa0, fa0, fa1
; THUMB:       bl __aeabi_fsub
; A64-NEXT:    fsub s0, s0, s1
define float @difference(float %x, float %y) {
  %difference = fsub float %x, %y
  ret float %difference
}

; The F extension has no doubles.
; CHECK-LABEL: product:
; LIBGCC:      call __muldf3
; RVF:         call __muldf3
; THUMB:       bl __aeabi_dmul
; A64-NEXT:    fmul d0, d0, d1
define double @product(double %x, double %y) {
  %product = fmul double %x, %y
  ret double %product
}

; No target has instructions for `fp128`.
; CHECK-LABEL: quotient:
; CHECK:       __divtf3
define fp128 @quotient(fp128 %x, fp128 %y) {
  %quotient = fdiv fp128 %x, %y
  ret fp128 %quotient
}

; Nor has any an instruction for `frem`.
; CHECK-LABEL: remainder:
; CHECK:       fmodf
define float @remainder(float %x, float %y) {
  %remainder = frem float %x, %y
  ret float %remainder
}

; A soft float's sign is flipped with no call.
; CHECK-LABEL: negation:
; LIBGCC:      {{lui a1, 524288|-2147483648, XOR}}
; RVF-NEXT:    fneg.s fa0, fa0
; THUMB-NEXT:  movs r1, #1
; THUMB-NEXT:  lsls r1, r1, #31
; THUMB-NEXT:  eors r0, r1
; A64-NEXT:    fneg s0, s0
define float @negation(float %x) {
  %negation = fneg float %x
  ret float %negation
}

; Halves are added as floats, and the sum is rounded back.
; CHECK-LABEL:    half_sum:
; LIBGCC-COUNT-2: call __extendhfsf2
; LIBGCC:         call __addsf3
; LIBGCC:         call __truncsfhf2
; RVF-COUNT-2:    call __extendhfsf2
; RVF-NEXT:       fadd.s
; RVF-NEXT:       call __truncsfhf2
; THUMB-COUNT-2:  bl __gnu_h2f_ieee
; THUMB:          bl __aeabi_fadd
; THUMB-NEXT:     bl __gnu_f2h_ieee
; A64-NEXT:       fcvt s0, h0
; A64-NEXT:       fcvt s1, h1
; A64-NEXT:       fadd s0, s0, s1
; A64-NEXT:       fcvt h0, s0
define half @half_sum(half %x, half %y) {
  %sum = fadd half %x, %y
  ret half %sum
}
