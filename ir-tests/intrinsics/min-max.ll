; NOTE: `seldag test --update` writes the checks in this file.
; The least and the greatest of two integers. Only Zbb has instructions for them; elsewhere they are selects.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=riscv32 -mattr=+zbb -verify-machineinstrs < %s | FileCheck %s -check-prefix=ZBB
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

define i32 @signed_min(i32 %a, i32 %b) {
; RV32-LABEL: {{^}}signed_min:
; RV32-NEXT:    blt a0, a1, .Lselect0_0
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:  .Lselect0_0:
; RV32-NEXT:    ret
;
; ZBB-LABEL: {{^}}signed_min:
; ZBB-NEXT:    min a0, a0, a1
; ZBB-NEXT:    ret
;
; THUMB-LABEL: {{^}}signed_min:
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    blt .LBB0_1
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:  .LBB0_1:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: {{^}}signed_min:
; A64-NEXT:    cmp w0, w1
; A64-NEXT:    csel w0, w0, w1, lt
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}signed_min:
; XSTG-NEXT:    cmp r2, r0, r1, LT, 32
; XSTG-NEXT:    select r1, r2, r0, r1, 32
; XSTG-NEXT:    jabs r511
  %least = call i32 @llvm.smin(i32 %a, i32 %b)
  ret i32 %least
}

define i32 @signed_max(i32 %a, i32 %b) {
; RV32-LABEL: {{^}}signed_max:
; RV32-NEXT:    blt a1, a0, .Lselect1_0
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:  .Lselect1_0:
; RV32-NEXT:    ret
;
; ZBB-LABEL: {{^}}signed_max:
; ZBB-NEXT:    max a0, a0, a1
; ZBB-NEXT:    ret
;
; THUMB-LABEL: {{^}}signed_max:
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    bgt .LBB1_1
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:  .LBB1_1:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: {{^}}signed_max:
; A64-NEXT:    cmp w0, w1
; A64-NEXT:    csel w0, w0, w1, gt
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}signed_max:
; XSTG-NEXT:    cmp r2, r0, r1, GT, 32
; XSTG-NEXT:    select r1, r2, r0, r1, 32
; XSTG-NEXT:    jabs r511
  %greatest = call i32 @llvm.smax(i32 %a, i32 %b)
  ret i32 %greatest
}

define i32 @unsigned_min(i32 %a, i32 %b) {
; RV32-LABEL: unsigned_min:
; RV32-NEXT:    bltu a0, a1, .Lselect2_0
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:  .Lselect2_0:
; RV32-NEXT:    ret
;
; ZBB-LABEL: unsigned_min:
; ZBB-NEXT:    minu a0, a0, a1
; ZBB-NEXT:    ret
;
; THUMB-LABEL: unsigned_min:
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    blo .LBB2_1
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:  .LBB2_1:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: unsigned_min:
; A64-NEXT:    cmp w0, w1
; A64-NEXT:    csel w0, w0, w1, lo
; A64-NEXT:    ret
;
; XSTG-LABEL: unsigned_min:
; XSTG-NEXT:    cmp r2, r0, r1, ULT, 32
; XSTG-NEXT:    select r1, r2, r0, r1, 32
; XSTG-NEXT:    jabs r511
  %least = call i32 @llvm.umin(i32 %a, i32 %b)
  ret i32 %least
}

define i32 @unsigned_max(i32 %a, i32 %b) {
; RV32-LABEL: unsigned_max:
; RV32-NEXT:    bltu a1, a0, .Lselect3_0
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:  .Lselect3_0:
; RV32-NEXT:    ret
;
; ZBB-LABEL: unsigned_max:
; ZBB-NEXT:    maxu a0, a0, a1
; ZBB-NEXT:    ret
;
; THUMB-LABEL: unsigned_max:
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    bhi .LBB3_1
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:  .LBB3_1:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: unsigned_max:
; A64-NEXT:    cmp w0, w1
; A64-NEXT:    csel w0, w0, w1, hi
; A64-NEXT:    ret
;
; XSTG-LABEL: unsigned_max:
; XSTG-NEXT:    cmp r2, r0, r1, UGT, 32
; XSTG-NEXT:    select r1, r2, r0, r1, 32
; XSTG-NEXT:    jabs r511
  %greatest = call i32 @llvm.umax(i32 %a, i32 %b)
  ret i32 %greatest
}
