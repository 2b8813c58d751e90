; NOTE: `seldag test --update` writes the checks in this file.
; A phi shares a register with its inputs where it can, and is a copy on the edge where it cannot.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; Both ways leave their value in one register.
define i32 @value_or_default(ptr %p, i32 %default) {
; RV32-LABEL: value_or_default:
; RV32-NEXT:    beqz a0, .LBB0_2
; RV32-NEXT:    lw a1, 0(a0)
; RV32-NEXT:  .LBB0_2:
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:    ret
;
; THUMB-LABEL: value_or_default:
; THUMB-NEXT:    cmp r0, #0
; THUMB-NEXT:    beq .LBB0_2
; THUMB-NEXT:    ldr r1, [r0]
; THUMB-NEXT:  .LBB0_2:
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: value_or_default:
; A64-NEXT:    cbz x0, .LBB0_2
; A64-NEXT:    ldr w1, [x0]
; A64-NEXT:  .LBB0_2:
; A64-NEXT:    mov x0, x1
; A64-NEXT:    ret
;
; XSTG-LABEL: value_or_default:
; XSTG-NEXT:    movimm r2, 0, 64
; XSTG-NEXT:    br r0, r2, EQ, .LBB0_2, 64
; XSTG-NEXT:    loadu r1, 0(r0), 32
; XSTG-NEXT:  .LBB0_2:
; XSTG-NEXT:    jabs r511
entry:
  %absent = icmp eq ptr %p, null
  br i1 %absent, label %join, label %present
present:
  %value = load i32, ptr %p
  br label %join
join:
  %result = phi i32 [ %default, %entry ], [ %value, %present ]
  ret i32 %result
}

; The phis of a block all read before any writes, so two that trade values need a third register.
define i32 @swap_each_turn(i32 %first, i32 %second, i32 %count) {
; RV32-LABEL: swap_each_turn:
; RV32-NEXT:    addi a2, a2, -1
; RV32-NEXT:    beqz a2, .LBB1_2
; RV32-NEXT:  .LBB1_3:
; RV32-NEXT:    mv a3, a0
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:    mv a1, a3
; RV32-NEXT:    addi a2, a2, -1
; RV32-NEXT:    bnez a2, .LBB1_3
; RV32-NEXT:  .LBB1_2:
; RV32-NEXT:    sub a0, a0, a1
; RV32-NEXT:    ret
;
; THUMB-LABEL: swap_each_turn:
; THUMB-NEXT:    subs r2, #1
; THUMB-NEXT:    beq .LBB1_2
; THUMB-NEXT:  .LBB1_3:
; THUMB-NEXT:    mov r3, r0
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:    mov r1, r3
; THUMB-NEXT:    subs r2, #1
; THUMB-NEXT:    bne .LBB1_3
; THUMB-NEXT:  .LBB1_2:
; THUMB-NEXT:    subs r0, r0, r1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: swap_each_turn:
; A64-NEXT:    sub w2, w2, #1
; A64-NEXT:    cbz w2, .LBB1_2
; A64-NEXT:  .LBB1_3:
; A64-NEXT:    mov x8, x0
; A64-NEXT:    mov x0, x1
; A64-NEXT:    mov x1, x8
; A64-NEXT:    sub w2, w2, #1
; A64-NEXT:    cbnz w2, .LBB1_3
; A64-NEXT:  .LBB1_2:
; A64-NEXT:    sub w0, w0, w1
; A64-NEXT:    ret
;
; XSTG-LABEL: swap_each_turn:
; XSTG-NEXT:    movimm r3, 0, 32
; XSTG-NEXT:    addI r2, r2, -1, 32
; XSTG-NEXT:    br r2, r3, EQ, .LBB1_2, 32
; XSTG-NEXT:  .LBB1_3:
; XSTG-NEXT:    mov r4, r0, 64
; XSTG-NEXT:    mov r0, r1, 64
; XSTG-NEXT:    mov r1, r4, 64
; XSTG-NEXT:    addI r2, r2, -1, 32
; XSTG-NEXT:    br r2, r3, NE, .LBB1_3, 32
; XSTG-NEXT:  .LBB1_2:
; XSTG-NEXT:    sub r1, r0, r1, 32
; XSTG-NEXT:    jabs r511
entry:
  br label %loop
loop:
  %a = phi i32 [ %first, %entry ], [ %b, %loop ]
  %b = phi i32 [ %second, %entry ], [ %a, %loop ]
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  %difference = sub i32 %a, %b
  ret i32 %difference
}
