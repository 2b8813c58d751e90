; Shifts.
; RUN: llc -mtriple=riscv32 -mattr=+m,+zbb -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i32 @shift_twice(i32 %x) {
; CHECK-LABEL: 'shift_twice:
; CHECK: , shift_twice {{.*}} => (shl t1, 5)
  %v0 = shl i32 %x, 2
  %v1 = shl i32 %v0, 3
  ret i32 %v1
}

define i32 @shift_sign_twice(i32 %x) {
; CHECK-LABEL: 'shift_sign_twice:
; CHECK: , shift_sign_twice {{.*}} => (sra t1, 31)
  %v0 = ashr i32 %x, 20
  %v1 = ashr i32 %v0, 20
  ret i32 %v1
}

define i32 @shift_non_negative(i32 %x, i32 %n) {
; CHECK-LABEL: 'shift_non_negative:
; CHECK: , shift_non_negative {{.*}} => (srl {{t[0-9]+}}, t2)
  %v0 = and i32 %x, 255
  %v1 = ashr i32 %v0, %n
  ret i32 %v1
}

define i32 @shift_all_sign_bits(i32 %x, i32 %n) {
; CHECK-LABEL: 'shift_all_sign_bits:
; CHECK: , shift_all_sign_bits {{.*}} => {{t[0-9]+}}
  %v0 = ashr i32 %x, 31
  %v1 = ashr i32 %v0, %n
  ret i32 %v1
}

define i32 @sign_bit_of_shift(i32 %x, i32 %n) {
; CHECK-LABEL: 'sign_bit_of_shift:
; CHECK: , sign_bit_of_shift {{.*}} => (srl t1, 31)
  %v0 = ashr i32 %x, %n
  %v1 = lshr i32 %v0, 31
  ret i32 %v1
}

define i32 @shift_there_and_back(i32 %x) {
; CHECK-LABEL: 'shift_there_and_back:
; CHECK: , shift_there_and_back {{.*}} => (and t1, 255)
  %v0 = shl i32 %x, 24
  %v1 = lshr i32 %v0, 24
  ret i32 %v1
}

define i32 @shift_without_loss(i32 %x) {
; CHECK-LABEL: 'shift_without_loss:
; CHECK: , shift_without_loss {{.*}} => (shl {{t[0-9]+}}, 5)
  %v0 = and i32 %x, 255
  %v1 = shl i32 %v0, 8
  %v2 = lshr i32 %v1, 3
  ret i32 %v2
}

define i32 @scale_field(i32 %x) {
; CHECK-LABEL: 'scale_field:
; CHECK: , scale_field {{.*}} => (and (srl t1, 6), 1020)
  %v0 = lshr i32 %x, 8
  %v1 = and i32 %v0, 255
  %v2 = shl i32 %v1, 2
  ret i32 %v2
}

define i32 @down_and_back(i32 %x) {
; CHECK-LABEL: 'down_and_back:
; CHECK: , shift_there_and_back {{.*}} => (and t1, -8)
  %v0 = lshr i32 %x, 3
  %v1 = shl i32 %v0, 3
  ret i32 %v1
}

define i32 @up_and_further_down(i8 zeroext %b) {
; CHECK-LABEL: 'up_and_further_down:
; CHECK: , shift_without_loss {{.*}} => (srl t1, 3)
  %v0 = zext i8 %b to i32
  %v1 = shl i32 %v0, 2
  %v2 = lshr i32 %v1, 5
  ret i32 %v2
}

define i32 @down_and_further_up(i32 %x, i32 %y) {
; CHECK-LABEL: 'down_and_further_up:
; CHECK: , shift_without_loss {{.*}} => (shl t6, 3)
  %v0 = shl i32 %x, 4
  %v1 = shl i32 %y, 4
  %v2 = mul i32 %v0, %v1
  %v3 = lshr i32 %v2, 2
  %v4 = shl i32 %v3, 5
  ret i32 %v4
}

define i32 @down_and_less_up(i32 %x, i32 %y) {
; CHECK-LABEL: 'down_and_less_up:
; CHECK: , shift_without_loss {{.*}} => (srl t6, 3)
  %v0 = shl i32 %x, 4
  %v1 = shl i32 %y, 4
  %v2 = mul i32 %v0, %v1
  %v3 = lshr i32 %v2, 5
  %v4 = shl i32 %v3, 2
  ret i32 %v4
}
