; NOTE: `seldag test --update` writes the checks in this file.
; A counter's old value dies at its step, so the two share a register, and an access can make the step.
; RUN: llc -mtriple=thumbv6m -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64

; `*to++ = *from++`: each step waits for its access.
define void @copy(ptr %to, ptr %from, ptr %end) {
; THUMB-LABEL: copy:
; THUMB-NEXT:  .LBB0_1:
; THUMB-NEXT:    ldm r1!, {r3}
; THUMB-NEXT:    stm r0!, {r3}
; THUMB-NEXT:    cmp r1, r2
; THUMB-NEXT:    bne .LBB0_1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: copy:
; A64-NEXT:  .LBB0_1:
; A64-NEXT:    ldr w8, [x1], #4
; A64-NEXT:    cmp x1, x2
; A64-NEXT:    str w8, [x0], #4
; A64-NEXT:    b.ne .LBB0_1
; A64-NEXT:    ret
entry:
  br label %loop
loop:
  %t = phi ptr [ %to, %entry ], [ %t1, %loop ]
  %f = phi ptr [ %from, %entry ], [ %f1, %loop ]
  %f1 = getelementptr i8, ptr %f, i32 4
  %v = load i32, ptr %f
  %t1 = getelementptr i8, ptr %t, i32 4
  store i32 %v, ptr %t
  %done = icmp eq ptr %f1, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The second half of an unrolled loop steps on from the first.
define i32 @unrolled(ptr %from, ptr %end) {
; THUMB-LABEL: unrolled:
; THUMB-NEXT:  .LBB1_1:
; THUMB-NEXT:    ldr r2, [r0]
; THUMB-NEXT:    adds r0, #4
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    beq .LBB1_3
; THUMB-NEXT:    ldm r0!, {r3}
; THUMB-NEXT:    cmp r2, r3
; THUMB-NEXT:    bne .LBB1_1
; THUMB-NEXT:  .LBB1_3:
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
;
; A64-LABEL: unrolled:
; A64-NEXT:  .LBB1_1:
; A64-NEXT:    ldr w8, [x0], #4
; A64-NEXT:    cmp x0, x1
; A64-NEXT:    b.eq .LBB1_3
; A64-NEXT:    ldr w9, [x0], #4
; A64-NEXT:    cmp w8, w9
; A64-NEXT:    b.ne .LBB1_1
; A64-NEXT:  .LBB1_3:
; A64-NEXT:    mov x0, x8
; A64-NEXT:    ret
entry:
  br label %first
first:
  %p = phi ptr [ %from, %entry ], [ %p2, %second ]
  %p1 = getelementptr i8, ptr %p, i32 4
  %v1 = load volatile i32, ptr %p
  %done1 = icmp eq ptr %p1, %end
  br i1 %done1, label %exit, label %second
second:
  %p2 = getelementptr i8, ptr %p, i32 8
  %v2 = load i32, ptr %p1
  %done2 = icmp eq i32 %v1, %v2
  br i1 %done2, label %exit, label %first
exit:
  ret i32 %v1
}

; The test of `i` becomes one of `i + 1`.
define void @tests_old_value(ptr %port) {
; THUMB-LABEL: tests_old_value:
; THUMB-NEXT:    movs r1, #0
; THUMB-NEXT:  .LBB2_1:
; THUMB-NEXT:    str r1, [r0]
; THUMB-NEXT:    adds r1, #1
; THUMB-NEXT:    cmp r1, #100
; THUMB-NEXT:    bne .LBB2_1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: tests_old_value:
; A64-NEXT:    mov w8, #0
; A64-NEXT:  .LBB2_1:
; A64-NEXT:    str w8, [x0]
; A64-NEXT:    add w8, w8, #1
; A64-NEXT:    cmp w8, #100
; A64-NEXT:    b.ne .LBB2_1
; A64-NEXT:    ret
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %port
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, 99
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The pointer to the last byte is found after the loop, by a step back.
define ptr @end_of_string(ptr %text) {
; THUMB-LABEL: end_of_string:
; THUMB-NEXT:  .LBB3_1:
; THUMB-NEXT:    ldrb r1, [r0]
; THUMB-NEXT:    adds r0, #1
; THUMB-NEXT:    cmp r1, #0
; THUMB-NEXT:    bne .LBB3_1
; THUMB-NEXT:    subs r0, #1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: end_of_string:
; A64-NEXT:  .LBB3_1:
; A64-NEXT:    ldrb w8, [x0], #1
; A64-NEXT:    cbnz w8, .LBB3_1
; A64-NEXT:    sub x0, x0, #1
; A64-NEXT:    ret
entry:
  br label %loop
loop:
  %p = phi ptr [ %text, %entry ], [ %next, %loop ]
  %byte = load i8, ptr %p
  %next = getelementptr i8, ptr %p, i32 1
  %done = icmp eq i8 %byte, 0
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %p
}

; The insertion reads the old value too, but as the register that it changes: it is no step.
define i64 @insert(ptr %p, i64 %start) {
; THUMB-LABEL: insert:
; THUMB-NEXT:    push {r4, r5, r7, lr}
; THUMB-NEXT:    mov r1, r0
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:  .LBB4_1:
; THUMB-NEXT:    ldr r2, [r1]
; THUMB-NEXT:    ldr r4, [r1, #4]
; THUMB-NEXT:    lsrs r5, r0, #8
; THUMB-NEXT:    lsls r5, r5, #8
; THUMB-NEXT:    adds r0, r2, r0
; THUMB-NEXT:    uxtb r0, r0
; THUMB-NEXT:    orrs r0, r5
; THUMB-NEXT:    orrs r2, r4
; THUMB-NEXT:    bne .LBB4_1
; THUMB-NEXT:    mov r1, r3
; THUMB-NEXT:    pop {r4, r5, r7, pc}
;
; A64-LABEL: insert:
; A64-NEXT:  .LBB4_1:
; A64-NEXT:    ldr x8, [x0]
; A64-NEXT:    add x9, x8, x1
; A64-NEXT:    bfxil x1, x9, #0, #8
; A64-NEXT:    cbnz x8, .LBB4_1
; A64-NEXT:    mov x0, x1
; A64-NEXT:    ret
entry:
  br label %loop
loop:
  %old = phi i64 [ %start, %entry ], [ %new, %loop ]
  %v = load volatile i64, ptr %p
  %high = and i64 %old, -256
  %sum = add i64 %v, %old
  %low = and i64 %sum, 255
  %new = or disjoint i64 %low, %high
  %done = icmp eq i64 %v, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %new
}
