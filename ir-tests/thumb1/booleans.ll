; NOTE: `seldag test --update` writes the checks in this file.
; Comparisons as the numbers 0 and 1.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s

define zeroext i1 @is_negative(i32 %x) {
; CHECK-LABEL: is_negative:
; CHECK-NEXT:    lsrs r0, r0, #31
; CHECK-NEXT:    bx lr
  %r = icmp slt i32 %x, 0
  ret i1 %r
}

define zeroext i1 @is_below(i32 %x) {
; CHECK-LABEL: is_below:
; CHECK-NEXT:    cmp r0, #10
; CHECK-NEXT:    sbcs r0, r0
; CHECK-NEXT:    rsbs r0, r0, #0
; CHECK-NEXT:    bx lr
  %r = icmp ult i32 %x, 10
  ret i1 %r
}

define zeroext i1 @is_at_most(i32 %x) {
; CHECK-LABEL: is_at_most:
; CHECK-NEXT:    cmp r0, #11
; CHECK-NEXT:    sbcs r0, r0
; CHECK-NEXT:    rsbs r0, r0, #0
; CHECK-NEXT:    bx lr
  %r = icmp ule i32 %x, 10
  ret i1 %r
}

define zeroext i1 @is_at_least(i32 %x) {
; CHECK-LABEL: is_at_least:
; CHECK-NEXT:    cmp r0, #10
; CHECK-NEXT:    sbcs r0, r0
; CHECK-NEXT:    adds r0, #1
; CHECK-NEXT:    bx lr
  %r = icmp uge i32 %x, 10
  ret i1 %r
}

define zeroext i1 @is_above(i32 %x) {
; CHECK-LABEL: is_above:
; CHECK-NEXT:    cmp r0, #11
; CHECK-NEXT:    sbcs r0, r0
; CHECK-NEXT:    adds r0, #1
; CHECK-NEXT:    bx lr
  %r = icmp ugt i32 %x, 10
  ret i1 %r
}

define i32 @mask_if_lower(i32 %x, i32 %y) {
; CHECK-LABEL: mask_if_lower:
; CHECK-NEXT:    cmp r0, r1
; CHECK-NEXT:    sbcs r0, r0
; CHECK-NEXT:    bx lr
  %c = icmp ult i32 %x, %y
  %r = sext i1 %c to i32
  ret i32 %r
}

define zeroext i1 @is_ten(i32 %x) {
; CHECK-LABEL: is_ten:
; CHECK-NEXT:    subs r0, #10
; CHECK-NEXT:    rsbs r1, r0, #0
; CHECK-NEXT:    adcs r0, r1
; CHECK-NEXT:    bx lr
  %r = icmp eq i32 %x, 10
  ret i1 %r
}

define zeroext i1 @is_equal(i32 %x, i32 %y) {
; CHECK-LABEL: is_equal:
; CHECK-NEXT:    subs r0, r0, r1
; CHECK-NEXT:    rsbs r1, r0, #0
; CHECK-NEXT:    adcs r0, r1
; CHECK-NEXT:    bx lr
  %r = icmp eq i32 %x, %y
  ret i1 %r
}

define zeroext i1 @is_not_zero(i32 %x) {
; CHECK-LABEL: is_not_zero:
; CHECK-NEXT:    subs r1, r0, #1
; CHECK-NEXT:    sbcs r0, r1
; CHECK-NEXT:    bx lr
  %r = icmp ne i32 %x, 0
  ret i1 %r
}

define zeroext i1 @is_not_ten(i32 %x) {
; CHECK-LABEL: is_not_ten:
; CHECK-NEXT:    subs r0, #10
; CHECK-NEXT:    subs r1, r0, #1
; CHECK-NEXT:    sbcs r0, r1
; CHECK-NEXT:    bx lr
  %r = icmp ne i32 %x, 10
  ret i1 %r
}

define zeroext i1 @is_unequal(i32 %x, i32 %y) {
; CHECK-LABEL: is_unequal:
; CHECK-NEXT:    subs r0, r0, r1
; CHECK-NEXT:    subs r1, r0, #1
; CHECK-NEXT:    sbcs r0, r1
; CHECK-NEXT:    bx lr
  %r = icmp ne i32 %x, %y
  ret i1 %r
}

define zeroext i1 @is_less(i32 %x, i32 %y) {
; CHECK-LABEL: is_less:
; CHECK-NEXT:    cmp r0, r1
; CHECK-NEXT:    blt .LBB11_3
; CHECK-NEXT:    movs r0, #0
; CHECK-NEXT:    bx lr
; CHECK-NEXT:  .LBB11_3:
; CHECK-NEXT:    movs r0, #1
; CHECK-NEXT:    bx lr
  %r = icmp slt i32 %x, %y
  ret i1 %r
}
