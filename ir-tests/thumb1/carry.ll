; NOTE: `seldag test --update` writes the checks in this file.
; Numbers of several words.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s

define i64 @subtract(i64 %x, i64 %y) {
; CHECK-LABEL: subtract:
; CHECK-NEXT:    subs r0, r0, r2
; CHECK-NEXT:    sbcs r1, r3
; CHECK-NEXT:    bx lr
  %r = sub i64 %x, %y
  ret i64 %r
}

define i64 @add_small(i64 %x) {
; CHECK-LABEL: add_small:
; CHECK-NEXT:    movs r2, #0
; CHECK-NEXT:    adds r0, r0, #7
; CHECK-NEXT:    adcs r1, r2
; CHECK-NEXT:    bx lr
  %r = add i64 %x, 7
  ret i64 %r
}

define i64 @add_byte(i64 %x) {
; CHECK-LABEL: add_byte:
; CHECK-NEXT:    movs r2, #0
; CHECK-NEXT:    adds r0, #255
; CHECK-NEXT:    adcs r1, r2
; CHECK-NEXT:    bx lr
  %r = add i64 %x, 255
  ret i64 %r
}

define i64 @add_negative_byte(i64 %x) {
; CHECK-LABEL: add_negative_byte:
; CHECK-NEXT:    movs r2, #0
; CHECK-NEXT:    mvns r2, r2
; CHECK-NEXT:    subs r0, #255
; CHECK-NEXT:    adcs r1, r2
; CHECK-NEXT:    bx lr
  %r = add i64 %x, -255
  ret i64 %r
}

define zeroext i1 @is_lower(i64 %x, i64 %y) {
; CHECK-LABEL: is_lower:
; CHECK-NEXT:    cmp r0, r2
; CHECK-NEXT:    sbcs r1, r3
; CHECK-NEXT:    sbcs r0, r0
; CHECK-NEXT:    rsbs r0, r0, #0
; CHECK-NEXT:    bx lr
  %r = icmp ult i64 %x, %y
  ret i1 %r
}

define zeroext i1 @is_not_lower(i64 %x) {
; CHECK-LABEL: is_not_lower:
; CHECK-NEXT:    movs r2, #0
; CHECK-NEXT:    cmp r0, #10
; CHECK-NEXT:    sbcs r1, r2
; CHECK-NEXT:    sbcs r0, r0
; CHECK-NEXT:    adds r0, #1
; CHECK-NEXT:    bx lr
  %r = icmp uge i64 %x, 10
  ret i1 %r
}

define void @branch(ptr %p, i64 %x) {
; CHECK-LABEL: branch:
; CHECK-NEXT:    movs r1, #0
; CHECK-NEXT:    cmp r2, #10
; CHECK-NEXT:    sbcs r3, r1
; CHECK-NEXT:    bge .LBB6_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB6_2:
; CHECK-NEXT:    bx lr
  %c = icmp slt i64 %x, 10
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define i32 @choose(i64 %x, i32 %a) {
; CHECK-LABEL: choose:
; CHECK-NEXT:    movs r3, #0
; CHECK-NEXT:    cmp r0, #10
; CHECK-NEXT:    sbcs r1, r3
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:    blo .LBB7_1
; CHECK-NEXT:    movs r0, #5
; CHECK-NEXT:  .LBB7_1:
; CHECK-NEXT:    bx lr
  %c = icmp ult i64 %x, 10
  %r = select i1 %c, i32 %a, i32 5
  ret i32 %r
}

define i96 @add_three_words(i96 %x) {
; CHECK-LABEL: add_three_words:
; CHECK-NEXT:    push {r4, lr}
; CHECK-NEXT:    movs r3, #125
; CHECK-NEXT:    lsls r3, r3, #3
; CHECK-NEXT:    movs r4, #0
; CHECK-NEXT:    adds r0, r0, r3
; CHECK-NEXT:    adcs r1, r4
; CHECK-NEXT:    adcs r2, r4
; CHECK-NEXT:    pop {r4, pc}
  %r = add i96 %x, 1000
  ret i96 %r
}

define zeroext i1 @three_words_are_less(i96 %x) {
; CHECK-LABEL: three_words_are_less:
; CHECK-NEXT:    push {r4, lr}
; CHECK-NEXT:    movs r3, #125
; CHECK-NEXT:    lsls r3, r3, #3
; CHECK-NEXT:    movs r4, #0
; CHECK-NEXT:    cmp r0, r3
; CHECK-NEXT:    sbcs r1, r4
; CHECK-NEXT:    sbcs r2, r4
; CHECK-NEXT:    blt .LBB9_3
; CHECK-NEXT:    movs r0, #0
; CHECK-NEXT:    pop {r4, pc}
; CHECK-NEXT:  .LBB9_3:
; CHECK-NEXT:    movs r0, #1
; CHECK-NEXT:    pop {r4, pc}
  %r = icmp slt i96 %x, 1000
  ret i1 %r
}
