; NOTE: `seldag test --update` writes the checks in this file.
; The magnitude of an integer, and the comparisons that give -1, 0 or 1.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=riscv32 -mattr=+zbb -verify-machineinstrs < %s | FileCheck %s -check-prefix=ZBB
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; The sign, spread over the word, flips the bits and adds one.
define i32 @magnitude(i32 %a) {
; RV32-LABEL: magnitude:
; RV32-NEXT:    srai a1, a0, 31
; RV32-NEXT:    xor a0, a0, a1
; RV32-NEXT:    sub a0, a0, a1
; RV32-NEXT:    ret
;
; ZBB-LABEL: magnitude:
; ZBB-NEXT:    neg a1, a0
; ZBB-NEXT:    max a0, a0, a1
; ZBB-NEXT:    ret
;
; THUMB-LABEL: magnitude:
; THUMB-NEXT:    asrs r1, r0, #31
; THUMB-NEXT:    eors r0, r1
; THUMB-NEXT:    subs r0, r0, r1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: magnitude:
; A64-NEXT:    cmp w0, #0
; A64-NEXT:    cneg w0, w0, lt
; A64-NEXT:    ret
;
; XSTG-LABEL: magnitude:
; XSTG-NEXT:    sarI r1, r0, 31, 32
; XSTG-NEXT:    bitop1 r0, r0, r1, XOR, 32
; XSTG-NEXT:    sub r1, r0, r1, 32
; XSTG-NEXT:    jabs r511
  %magnitude = call i32 @llvm.abs(i32 %a, i1 false)
  ret i32 %magnitude
}

; The order is `(a > b) - (a < b)`.
define i32 @signed_order(i32 %a, i32 %b) {
; RV32-LABEL: {{^}}signed_order:
; RV32-NEXT:    slt a2, a1, a0
; RV32-NEXT:    slt a0, a0, a1
; RV32-NEXT:    sub a0, a2, a0
; RV32-NEXT:    ret
;
; ZBB-LABEL: {{^}}signed_order:
; ZBB-NEXT:    slt a2, a1, a0
; ZBB-NEXT:    slt a0, a0, a1
; ZBB-NEXT:    sub a0, a2, a0
; ZBB-NEXT:    ret
;
; THUMB-LABEL: {{^}}signed_order:
; THUMB-NEXT:    movs r2, #1
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    bgt .LBB1_1
; THUMB-NEXT:    movs r2, #0
; THUMB-NEXT:  .LBB1_1:
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    blt .LBB1_5
; THUMB-NEXT:    movs r0, #0
; THUMB-NEXT:    subs r0, r2, r0
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB1_5:
; THUMB-NEXT:    movs r0, #1
; THUMB-NEXT:    subs r0, r2, r0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: {{^}}signed_order:
; A64-NEXT:    cmp w0, w1
; A64-NEXT:    cset w8, gt
; A64-NEXT:    csinv w0, w8, wzr, ge
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}signed_order:
; XSTG-NEXT:    cmp r2, r0, r1, GT, 32
; XSTG-NEXT:    cmp r0, r0, r1, LT, 32
; XSTG-NEXT:    sub r1, r2, r0, 32
; XSTG-NEXT:    jabs r511
  %order = call i32 @llvm.scmp(i32 %a, i32 %b)
  ret i32 %order
}

define i32 @unsigned_order(i32 %a, i32 %b) {
; RV32-LABEL: unsigned_order:
; RV32-NEXT:    sltu a2, a1, a0
; RV32-NEXT:    sltu a0, a0, a1
; RV32-NEXT:    sub a0, a2, a0
; RV32-NEXT:    ret
;
; ZBB-LABEL: unsigned_order:
; ZBB-NEXT:    sltu a2, a1, a0
; ZBB-NEXT:    sltu a0, a0, a1
; ZBB-NEXT:    sub a0, a2, a0
; ZBB-NEXT:    ret
;
; THUMB-LABEL: unsigned_order:
; THUMB-NEXT:    cmp r1, r0
; THUMB-NEXT:    sbcs r2, r2
; THUMB-NEXT:    rsbs r2, r2, #0
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    sbcs r0, r0
; THUMB-NEXT:    rsbs r0, r0, #0
; THUMB-NEXT:    subs r0, r2, r0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: unsigned_order:
; A64-NEXT:    cmp w0, w1
; A64-NEXT:    cset w8, hi
; A64-NEXT:    csinv w0, w8, wzr, hs
; A64-NEXT:    ret
;
; XSTG-LABEL: unsigned_order:
; XSTG-NEXT:    cmp r2, r0, r1, UGT, 32
; XSTG-NEXT:    cmp r0, r0, r1, ULT, 32
; XSTG-NEXT:    sub r1, r2, r0, 32
; XSTG-NEXT:    jabs r511
  %order = call i32 @llvm.ucmp(i32 %a, i32 %b)
  ret i32 %order
}
