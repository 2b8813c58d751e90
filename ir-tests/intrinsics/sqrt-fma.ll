; `sqrt`, `fma` and `fmuladd`.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=riscv32 -mattr=+f -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RVF
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64

; CHECK-LABEL: root:
; LIBRARY:     sqrtf
; RVF-NEXT:    fsqrt.s fa0, fa0
; A64-NEXT:    fsqrt s0, s0
define float @root(float %x) {
  %root = call float @llvm.sqrt(float %x)
  ret float %root
}

; `fma` must round only once.
; CHECK-LABEL: fused:
; LIBRARY:     fmaf
; RVF-NEXT:    fmadd.s fa0, fa0, fa1, fa2
; A64-NEXT:    fmadd s0, s0, s1, s2
define float @fused(float %x, float %y, float %z) {
  %result = call float @llvm.fma(float %x, float %y, float %z)
  ret float %result
}

; `fmuladd` may round twice, which is quicker in software.
; CHECK-LABEL: fused_if_quicker:
; LIBRARY:     {{__mulsf3|__aeabi_fmul}}
; LIBRARY:     {{__addsf3|__aeabi_fadd}}
; RVF-NEXT:    fmadd.s fa0, fa0, fa1, fa2
; A64-NEXT:    fmadd s0, s0, s1, s2
define float @fused_if_quicker(float %x, float %y, float %z) {
  %result = call float @llvm.fmuladd(float %x, float %y, float %z)
  ret float %result
}
