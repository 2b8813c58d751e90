; NOTE: `seldag test --update` writes the checks in this file.
; `fabs`, `copysign` and `is.fpclass` need only a float's bits, so even a soft float makes no call.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=riscv32 -mattr=+f -verify-machineinstrs < %s | FileCheck %s -check-prefix=RVF
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

define float @magnitude(float %x) {
; RV32-LABEL: magnitude:
; RV32-NEXT:    slli a0, a0, 1
; RV32-NEXT:    srli a0, a0, 1
; RV32-NEXT:    ret
;
; RVF-LABEL: magnitude:
; RVF-NEXT:    fabs.s fa0, fa0
; RVF-NEXT:    ret
;
; THUMB-LABEL: magnitude:
; THUMB-NEXT:    lsls r0, r0, #1
; THUMB-NEXT:    lsrs r0, r0, #1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: magnitude:
; A64-NEXT:    fabs s0, s0
; A64-NEXT:    ret
;
; XSTG-LABEL: magnitude:
; XSTG-NEXT:    bitop1I r1, r0, 2147483647, AND, 32
; XSTG-NEXT:    jabs r511
  %magnitude = call float @llvm.fabs(float %x)
  ret float %magnitude
}

define float @with_sign_of(float %x, float %y) {
; RV32-LABEL: with_sign_of:
; RV32-NEXT:    slli a0, a0, 1
; RV32-NEXT:    srli a0, a0, 1
; RV32-NEXT:    srli a1, a1, 31
; RV32-NEXT:    slli a1, a1, 31
; RV32-NEXT:    or a0, a0, a1
; RV32-NEXT:    ret
;
; RVF-LABEL: with_sign_of:
; RVF-NEXT:    fsgnj.s fa0, fa0, fa1
; RVF-NEXT:    ret
;
; THUMB-LABEL: with_sign_of:
; THUMB-NEXT:    lsls r0, r0, #1
; THUMB-NEXT:    lsrs r0, r0, #1
; THUMB-NEXT:    lsrs r1, r1, #31
; THUMB-NEXT:    lsls r1, r1, #31
; THUMB-NEXT:    orrs r0, r1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: with_sign_of:
; A64-NEXT:    fmov w8, s0
; A64-NEXT:    fmov w9, s1
; A64-NEXT:    bfxil w9, w8, #0, #31
; A64-NEXT:    fmov s0, w9
; A64-NEXT:    ret
;
; XSTG-LABEL: with_sign_of:
; XSTG-NEXT:    bitop1I r0, r0, 2147483647, AND, 32
; XSTG-NEXT:    bitop1I r1, r1, -2147483648, AND, 32
; XSTG-NEXT:    bitop1 r1, r0, r1, OR, 32
; XSTG-NEXT:    jabs r511
  %signed = call float @llvm.copysign(float %x, float %y)
  ret float %signed
}

; 516 is the two infinities.
define i1 @is_infinite(float %x) {
; RV32-LABEL: is_infinite:
; RV32-NEXT:    slli a0, a0, 1
; RV32-NEXT:    srli a0, a0, 1
; RV32-NEXT:    lui a1, 522240
; RV32-NEXT:    xor a0, a0, a1
; RV32-NEXT:    seqz a0, a0
; RV32-NEXT:    ret
;
; RVF-LABEL: is_infinite:
; RVF-NEXT:    fclass.s a0, fa0
; RVF-NEXT:    andi a0, a0, 129
; RVF-NEXT:    snez a0, a0
; RVF-NEXT:    ret
;
; THUMB-LABEL: is_infinite:
; THUMB-NEXT:    lsls r0, r0, #1
; THUMB-NEXT:    lsrs r0, r0, #1
; THUMB-NEXT:    movs r1, #255
; THUMB-NEXT:    lsls r1, r1, #23
; THUMB-NEXT:    subs r0, r0, r1
; THUMB-NEXT:    rsbs r1, r0, #0
; THUMB-NEXT:    adcs r0, r1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: is_infinite:
; A64-NEXT:    fmov w8, s0
; A64-NEXT:    and w8, w8, #0x7fffffff
; A64-NEXT:    mov w9, #2139095040
; A64-NEXT:    cmp w8, w9
; A64-NEXT:    cset w0, eq
; A64-NEXT:    ret
;
; XSTG-LABEL: is_infinite:
; XSTG-NEXT:    bitop1I r0, r0, 2147483647, AND, 32
; XSTG-NEXT:    movimm r1, 2139095040, 32
; XSTG-NEXT:    cmp r1, r0, r1, EQ, 32
; XSTG-NEXT:    jabs r511
  %holds = call i1 @llvm.is.fpclass(float %x, i32 516)
  ret i1 %holds
}
