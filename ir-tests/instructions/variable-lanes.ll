; NOTE: `seldag test --update` writes the checks in this file.
; A lane whose number is not a constant is found by comparing that number with each, and never through memory.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

define i32 @extract(<4 x i32> %vector, i32 %lane) {
; RV32-LABEL: extract:
; RV32-NEXT:    li a5, 1
; RV32-NEXT:    bne a4, a5, .Lselect0_0
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:  .Lselect0_0:
; RV32-NEXT:    li a1, 2
; RV32-NEXT:    bne a4, a1, .Lselect0_1
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:  .Lselect0_1:
; RV32-NEXT:    li a1, 3
; RV32-NEXT:    bne a4, a1, .Lselect0_2
; RV32-NEXT:    mv a0, a3
; RV32-NEXT:  .Lselect0_2:
; RV32-NEXT:    ret
;
; THUMB-LABEL: extract:
; THUMB-NEXT:    push {r4, lr}
; THUMB-NEXT:    ldr r4, [sp, #8]
; THUMB-NEXT:    cmp r4, #1
; THUMB-NEXT:    bne .LBB0_1
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:  .LBB0_1:
; THUMB-NEXT:    cmp r4, #2
; THUMB-NEXT:    bne .LBB0_3
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:  .LBB0_3:
; THUMB-NEXT:    cmp r4, #3
; THUMB-NEXT:    bne .LBB0_5
; THUMB-NEXT:    mov r0, r3
; THUMB-NEXT:  .LBB0_5:
; THUMB-NEXT:    pop {r4, pc}
;
; A64-LABEL: extract:
; A64-NEXT:    fmov x8, d0
; A64-NEXT:    cmp w0, #1
; A64-NEXT:    fmov x9, v0.d[1]
; A64-NEXT:    lsr x10, x9, #32
; A64-NEXT:    lsr x11, x8, #32
; A64-NEXT:    csel w8, w11, w8, eq
; A64-NEXT:    cmp w0, #2
; A64-NEXT:    csel w8, w9, w8, eq
; A64-NEXT:    cmp w0, #3
; A64-NEXT:    csel w0, w10, w8, eq
; A64-NEXT:    ret
;
; XSTG-LABEL: extract:
; XSTG-NEXT:    movimm r5, 1, 32
; XSTG-NEXT:    cmp r5, r4, r5, EQ, 32
; XSTG-NEXT:    select r0, r5, r1, r0, 32
; XSTG-NEXT:    movimm r1, 2, 32
; XSTG-NEXT:    cmp r1, r4, r1, EQ, 32
; XSTG-NEXT:    select r0, r1, r2, r0, 32
; XSTG-NEXT:    movimm r1, 3, 32
; XSTG-NEXT:    cmp r1, r4, r1, EQ, 32
; XSTG-NEXT:    select r1, r1, r3, r0, 32
; XSTG-NEXT:    jabs r511
  %value = extractelement <4 x i32> %vector, i32 %lane
  ret i32 %value
}

define <2 x i32> @insert(<2 x i32> %vector, i32 %value, i32 %lane) {
; RV32-LABEL: insert:
; RV32-NEXT:    bnez a3, .Lselect1_0
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:  .Lselect1_0:
; RV32-NEXT:    li a4, 1
; RV32-NEXT:    bne a3, a4, .Lselect1_1
; RV32-NEXT:    mv a1, a2
; RV32-NEXT:  .Lselect1_1:
; RV32-NEXT:    ret
;
; THUMB-LABEL: insert:
; THUMB-NEXT:    cmp r3, #0
; THUMB-NEXT:    bne .LBB1_1
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:  .LBB1_1:
; THUMB-NEXT:    cmp r3, #1
; THUMB-NEXT:    bne .LBB1_3
; THUMB-NEXT:    mov r1, r2
; THUMB-NEXT:  .LBB1_3:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: insert:
; A64-NEXT:    fmov x8, d0
; A64-NEXT:    cmp w1, #0
; A64-NEXT:    csel w9, w0, w8, eq
; A64-NEXT:    cmp w1, #1
; A64-NEXT:    lsr x8, x8, #32
; A64-NEXT:    csel w8, w0, w8, eq
; A64-NEXT:    orr x8, x9, x8, lsl #32
; A64-NEXT:    fmov d0, x8
; A64-NEXT:    ret
;
; XSTG-LABEL: insert:
; XSTG-NEXT:    movimm r4, 0, 32
; XSTG-NEXT:    cmp r4, r3, r4, EQ, 32
; XSTG-NEXT:    select r0, r4, r2, r0, 32
; XSTG-NEXT:    movimm r4, 1, 32
; XSTG-NEXT:    cmp r3, r3, r4, EQ, 32
; XSTG-NEXT:    select r2, r3, r2, r1, 32
; XSTG-NEXT:    mov r1, r0, 64
; XSTG-NEXT:    jabs r511
  %changed = insertelement <2 x i32> %vector, i32 %value, i32 %lane
  ret <2 x i32> %changed
}
