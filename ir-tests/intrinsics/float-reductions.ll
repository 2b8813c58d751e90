; NOTE: `seldag test --update` writes the checks in this file.
; Sums and products of floats depend on their order, so these take the start and then each lane in turn.
; RUN: llc -mtriple=riscv32 -mattr=+f -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64

define float @sum(float %start, <2 x float> %lanes) {
; RV32-LABEL: sum:
; RV32-NEXT:    fadd.s fa0, fa0, fa1
; RV32-NEXT:    fadd.s fa0, fa0, fa2
; RV32-NEXT:    ret
;
; A64-LABEL: sum:
; A64-NEXT:    fmov x8, d1
; A64-NEXT:    fmov s1, w8
; A64-NEXT:    lsr x8, x8, #32
; A64-NEXT:    fadd s0, s0, s1
; A64-NEXT:    fmov s1, w8
; A64-NEXT:    fadd s0, s0, s1
; A64-NEXT:    ret
  %sum = call float @llvm.vector.reduce.fadd(float %start, <2 x float> %lanes)
  ret float %sum
}

define float @product(float %start, <2 x float> %lanes) {
; RV32-LABEL: product:
; RV32-NEXT:    fmul.s fa0, fa0, fa1
; RV32-NEXT:    fmul.s fa0, fa0, fa2
; RV32-NEXT:    ret
;
; A64-LABEL: product:
; A64-NEXT:    fmov x8, d1
; A64-NEXT:    fmov s1, w8
; A64-NEXT:    lsr x8, x8, #32
; A64-NEXT:    fmul s0, s0, s1
; A64-NEXT:    fmov s1, w8
; A64-NEXT:    fmul s0, s0, s1
; A64-NEXT:    ret
  %product = call float @llvm.vector.reduce.fmul(float %start, <2 x float> %lanes)
  ret float %product
}

define float @least(<2 x float> %lanes) {
; RV32-LABEL: least:
; RV32-NEXT:    fmin.s fa0, fa0, fa1
; RV32-NEXT:    ret
;
; A64-LABEL: least:
; A64-NEXT:    fmov x8, d0
; A64-NEXT:    lsr x9, x8, #32
; A64-NEXT:    fmov s0, w8
; A64-NEXT:    fmov s1, w9
; A64-NEXT:    fminnm s0, s0, s1
; A64-NEXT:    ret
  %least = call float @llvm.vector.reduce.fmin(<2 x float> %lanes)
  ret float %least
}

define float @greatest(<2 x float> %lanes) {
; RV32-LABEL: greatest:
; RV32-NEXT:    fmax.s fa0, fa0, fa1
; RV32-NEXT:    ret
;
; A64-LABEL: greatest:
; A64-NEXT:    fmov x8, d0
; A64-NEXT:    lsr x9, x8, #32
; A64-NEXT:    fmov s0, w8
; A64-NEXT:    fmov s1, w9
; A64-NEXT:    fmaxnm s0, s0, s1
; A64-NEXT:    ret
  %greatest = call float @llvm.vector.reduce.fmax(<2 x float> %lanes)
  ret float %greatest
}
