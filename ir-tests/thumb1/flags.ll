; NOTE: `seldag test --update` writes the checks in this file.
; Comparisons, selects and carry chains.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s

declare void @work()

define void @count_down(i32 %start) {
; CHECK-LABEL: count_down:
; CHECK-NEXT:    push {r4, lr}
; CHECK-NEXT:    mov r4, r0
; CHECK-NEXT:  .LBB0_1:
; CHECK-NEXT:    bl work
; CHECK-NEXT:    subs r4, #1
; CHECK-NEXT:    bne .LBB0_1
; CHECK-NEXT:    pop {r4, pc}
entry:
  br label %loop
loop:
  %n = phi i32 [ %start, %entry ], [ %less, %loop ]
  call void @work()
  %less = add i32 %n, -1
  %more = icmp ne i32 %less, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @one_bit(i32 %x, i32 %a, i32 %b) {
; CHECK-LABEL: one_bit:
; CHECK-NEXT:    lsls r0, r0, #21
; CHECK-NEXT:    bpl .LBB1_3
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:    bx lr
; CHECK-NEXT:  .LBB1_3:
; CHECK-NEXT:    mov r0, r1
; CHECK-NEXT:    bx lr
  %bit = and i32 %x, 1024
  %c = icmp eq i32 %bit, 0
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @negative_constant(i32 %a, i32 %x) {
; CHECK-LABEL: negative_constant:
; CHECK-NEXT:    movs r2, #100
; CHECK-NEXT:    cmn r1, r2
; CHECK-NEXT:    blt .LBB2_1
; CHECK-NEXT:    movs r0, #7
; CHECK-NEXT:  .LBB2_1:
; CHECK-NEXT:    bx lr
  %c = icmp slt i32 %x, -100
  %r = select i1 %c, i32 %a, i32 7
  ret i32 %r
}

define zeroext i1 @is_zero(i32 %x) {
; CHECK-LABEL: is_zero:
; CHECK-NEXT:    rsbs r1, r0, #0
; CHECK-NEXT:    adcs r0, r1
; CHECK-NEXT:    bx lr
  %c = icmp eq i32 %x, 0
  ret i1 %c
}

define zeroext i1 @is_lower(i32 %x, i32 %y) {
; CHECK-LABEL: is_lower:
; CHECK-NEXT:    cmp r0, r1
; CHECK-NEXT:    sbcs r0, r0
; CHECK-NEXT:    rsbs r0, r0, #0
; CHECK-NEXT:    bx lr
  %c = icmp ult i32 %x, %y
  ret i1 %c
}

define i64 @add_wide(i64 %x, i64 %y) {
; CHECK-LABEL: add_wide:
; CHECK-NEXT:    adds r0, r0, r2
; CHECK-NEXT:    adcs r1, r3
; CHECK-NEXT:    bx lr
  %r = add i64 %x, %y
  ret i64 %r
}

define i64 @decrement_wide(i64 %x) {
; CHECK-LABEL: decrement_wide:
; CHECK-NEXT:    movs r2, #0
; CHECK-NEXT:    mvns r2, r2
; CHECK-NEXT:    subs r0, r0, #1
; CHECK-NEXT:    adcs r1, r2
; CHECK-NEXT:    bx lr
  %r = add i64 %x, -1
  ret i64 %r
}

define zeroext i1 @less_wide(i64 %x, i64 %y) {
; CHECK-LABEL: less_wide:
; CHECK-NEXT:    cmp r0, r2
; CHECK-NEXT:    sbcs r1, r3
; CHECK-NEXT:    blt .LBB7_3
; CHECK-NEXT:    movs r0, #0
; CHECK-NEXT:    bx lr
; CHECK-NEXT:  .LBB7_3:
; CHECK-NEXT:    movs r0, #1
; CHECK-NEXT:    bx lr
  %c = icmp slt i64 %x, %y
  ret i1 %c
}
