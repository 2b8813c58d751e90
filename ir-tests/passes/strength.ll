; NOTE: `seldag test --update` writes the checks in this file.
; Addresses that are computed from a counter become pointers that each turn steps.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64

; The counter goes too. RISC-V compares the pointer with its end, and Arm's cores count down to zero.
define i32 @sum(ptr %a, i32 %n) {
; RV32-LABEL: sum:
; RV32-NEXT:    slli a1, a1, 2
; RV32-NEXT:    add a2, a0, a1
; RV32-NEXT:    li a1, 0
; RV32-NEXT:  .LBB0_1:
; RV32-NEXT:    lw a3, 0(a0)
; RV32-NEXT:    addi a0, a0, 4
; RV32-NEXT:    add a1, a1, a3
; RV32-NEXT:    bne a0, a2, .LBB0_1
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:    ret
;
; THUMB-LABEL: sum:
; THUMB-NEXT:    movs r2, #0
; THUMB-NEXT:  .LBB0_1:
; THUMB-NEXT:    ldm r0!, {r3}
; THUMB-NEXT:    adds r2, r2, r3
; THUMB-NEXT:    subs r1, #1
; THUMB-NEXT:    bne .LBB0_1
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
;
; A64-LABEL: sum:
; A64-NEXT:    mov w8, #0
; A64-NEXT:  .LBB0_1:
; A64-NEXT:    ldr w9, [x0], #4
; A64-NEXT:    sub w1, w1, #1
; A64-NEXT:    add w8, w8, w9
; A64-NEXT:    cbnz w1, .LBB0_1
; A64-NEXT:    mov x0, x8
; A64-NEXT:    ret
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %address = getelementptr i32, ptr %a, i32 %i
  %value = load i32, ptr %address
  %more = add i32 %total, %value
  %next = add nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; A stride that is not known takes no multiplication in the loop.
define void @column(ptr %a, i32 %n, i32 %stride) {
; RV32-LABEL: column:
; RV32-NEXT:    slli a2, a2, 1
; RV32-NEXT:  .LBB1_1:
; RV32-NEXT:    sh zero, 0(a0)
; RV32-NEXT:    add a0, a0, a2
; RV32-NEXT:    addi a1, a1, -1
; RV32-NEXT:    bnez a1, .LBB1_1
; RV32-NEXT:    ret
;
; THUMB-LABEL: column:
; THUMB-NEXT:    movs r3, #0
; THUMB-NEXT:    lsls r2, r2, #1
; THUMB-NEXT:  .LBB1_1:
; THUMB-NEXT:    strh r3, [r0]
; THUMB-NEXT:    adds r0, r0, r2
; THUMB-NEXT:    subs r1, #1
; THUMB-NEXT:    bne .LBB1_1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: column:
; A64-NEXT:    sxtw x8, w2
; A64-NEXT:  .LBB1_1:
; A64-NEXT:    strh wzr, [x0]
; A64-NEXT:    add x0, x0, x8, lsl #1
; A64-NEXT:    sub w1, w1, #1
; A64-NEXT:    cbnz w1, .LBB1_1
; A64-NEXT:    ret
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = mul nsw i32 %i, %stride
  %address = getelementptr i16, ptr %a, i32 %index
  store i16 0, ptr %address
  %next = add nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; With another way out, `n` may be so large that `a + 4 * n` wraps around, so the turns are still counted.
define i32 @has_zero(ptr %a, i32 %n) {
; RV32-LABEL: has_zero:
; RV32-NEXT:  .LBB2_1:
; RV32-NEXT:    lw a2, 0(a0)
; RV32-NEXT:    beqz a2, .LBB2_3
; RV32-NEXT:    addi a0, a0, 4
; RV32-NEXT:    addi a1, a1, -1
; RV32-NEXT:    bnez a1, .LBB2_1
; RV32-NEXT:  .LBB2_3:
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:    ret
;
; THUMB-LABEL: has_zero:
; THUMB-NEXT:  .LBB2_1:
; THUMB-NEXT:    ldr r2, [r0]
; THUMB-NEXT:    cmp r2, #0
; THUMB-NEXT:    beq .LBB2_3
; THUMB-NEXT:    adds r0, #4
; THUMB-NEXT:    subs r1, #1
; THUMB-NEXT:    bne .LBB2_1
; THUMB-NEXT:  .LBB2_3:
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
;
; A64-LABEL: has_zero:
; A64-NEXT:    mov x8, x0
; A64-NEXT:    mov w9, #0
; A64-NEXT:  .LBB2_1:
; A64-NEXT:    ldr w0, [x8, w9, sxtw #2]
; A64-NEXT:    cbz w0, .LBB2_3
; A64-NEXT:    add w9, w9, #1
; A64-NEXT:    cmp w9, w1
; A64-NEXT:    b.ne .LBB2_1
; A64-NEXT:  .LBB2_3:
; A64-NEXT:    ret
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %address = getelementptr i32, ptr %a, i32 %i
  %value = load i32, ptr %address
  %found = icmp eq i32 %value, 0
  br i1 %found, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %value
}

; An index that may wrap is extended on every turn.
define void @ring(ptr %a, i8 %first, i8 %last) {
; RV32-LABEL: ring:
; RV32-NEXT:    zext.b a2, a2
; RV32-NEXT:    zext.b a1, a1
; RV32-NEXT:  .LBB3_1:
; RV32-NEXT:    slli a3, a1, 2
; RV32-NEXT:    add a3, a0, a3
; RV32-NEXT:    sw zero, 0(a3)
; RV32-NEXT:    addi a1, a1, 1
; RV32-NEXT:    zext.b a1, a1
; RV32-NEXT:    bne a1, a2, .LBB3_1
; RV32-NEXT:    ret
;
; THUMB-LABEL: ring:
; THUMB-NEXT:    push {r4, lr}
; THUMB-NEXT:    uxtb r2, r2
; THUMB-NEXT:    uxtb r1, r1
; THUMB-NEXT:    movs r3, #0
; THUMB-NEXT:  .LBB3_1:
; THUMB-NEXT:    lsls r4, r1, #2
; THUMB-NEXT:    str r3, [r0, r4]
; THUMB-NEXT:    adds r1, #1
; THUMB-NEXT:    uxtb r1, r1
; THUMB-NEXT:    cmp r1, r2
; THUMB-NEXT:    bne .LBB3_1
; THUMB-NEXT:    pop {r4, pc}
;
; A64-LABEL: ring:
; A64-NEXT:    and w9, w2, #0xff
; A64-NEXT:    and w8, w1, #0xff
; A64-NEXT:  .LBB3_1:
; A64-NEXT:    str wzr, [x0, w8, uxtw #2]
; A64-NEXT:    add w8, w8, #1
; A64-NEXT:    cmp w9, w8, uxtb
; A64-NEXT:    and w8, w8, #0xff
; A64-NEXT:    b.ne .LBB3_1
; A64-NEXT:    ret
entry:
  br label %loop
loop:
  %i = phi i8 [ %first, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i32
  %address = getelementptr i32, ptr %a, i32 %index
  store i32 0, ptr %address
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, %last
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
