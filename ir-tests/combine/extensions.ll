; Extensions and truncations.
; RUN: llc -mtriple=riscv64 -mattr=+m,+zbb -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i64 @extend_twice(i64 %x) {
; CHECK-LABEL: 'extend_twice:
; CHECK: , extend_twice {{.*}} => (zero_extend {{t[0-9]+}})
  %v0 = trunc i64 %x to i8
  %v1 = add i8 %v0, 1
  %v2 = zext i8 %v1 to i16
  %v3 = zext i16 %v2 to i64
  ret i64 %v3
}

define i64 @extend_sign_twice(i64 %x) {
; CHECK-LABEL: 'extend_sign_twice:
; CHECK: , extend_sign_twice {{.*}} => (sign_extend {{t[0-9]+}})
  %v0 = trunc i64 %x to i8
  %v1 = add i8 %v0, 1
  %v2 = sext i8 %v1 to i16
  %v3 = sext i16 %v2 to i64
  ret i64 %v3
}

define void @truncate_conversion(ptr %p, i64 %x) {
; CHECK-LABEL: 'truncate_conversion:
; CHECK: , truncate_conversion {{.*}} => (zero_extend {{t[0-9]+}})
  %v0 = trunc i64 %x to i8
  %v1 = add i8 %v0, 1
  %v2 = zext i8 %v1 to i64
  %v3 = trunc i64 %v2 to i16
  %v4 = add i16 %v3, 1
  store i16 %v4, ptr %p, align 2
  ret void
}

define i64 @extend_truncation(i64 %x) {
; CHECK-LABEL: 'extend_truncation:
; CHECK: , extend_truncation {{.*}} => (and {{t[0-9]+}}, 255)
  %v0 = trunc i64 %x to i8
  %v1 = zext i8 %v0 to i64
  ret i64 %v1
}

define i64 @extend_non_negative(i64 %x) {
; CHECK-LABEL: 'extend_non_negative:
; CHECK: , extend_non_negative {{.*}} => (zero_extend {{t[0-9]+}})
  %v0 = trunc i64 %x to i16
  %v1 = lshr i16 %v0, 1
  %v2 = sext i16 %v1 to i64
  ret i64 %v2
}

define i64 @extended_already(i64 %x) {
; CHECK-LABEL: 'extended_already:
; CHECK: , extended_already {{.*}} => {{t[0-9]+}}
  %v0 = ashr i64 %x, 60
  %v1 = shl i64 %v0, 48
  %v2 = ashr i64 %v1, 48
  %v3 = trunc i64 %v2 to i16
  %v4 = sext i16 %v3 to i64
  ret i64 %v4
}

define i64 @extend_in_register_twice(i64 %x) {
; CHECK-LABEL: 'extend_in_register_twice:
; CHECK: , extend_in_register_twice {{.*}} => (sign_extend_inreg {{t[0-9]+}}, 8)
  %v0 = shl i64 %x, 48
  %v1 = ashr i64 %v0, 48
  %v2 = shl i64 %v1, 56
  %v3 = ashr i64 %v2, 56
  ret i64 %v3
}

define i64 @extend_shifted_field(i64 %x) {
; CHECK-LABEL: 'extend_shifted_field:
; CHECK: , extend_shifted_field {{.*}} => (sra {{t[0-9]+}}, 56)
  %v0 = lshr i64 %x, 56
  %v1 = trunc i64 %v0 to i8
  %v2 = sext i8 %v1 to i64
  ret i64 %v2
}

define i64 @extend_masked(i64 %x) {
; CHECK-LABEL: 'extend_masked:
; CHECK: , extend_masked {{.*}} => (and {{t[0-9]+}}, 63)
  %v0 = trunc i64 %x to i32
  %v1 = and i32 %v0, 63
  %v2 = zext i32 %v1 to i64
  ret i64 %v2
}

define i64 @widen_comparison(i64 %x, i64 %y) {
; CHECK-LABEL: 'widen_comparison:
; CHECK: , widen_comparison {{.*}} => (setcc {{t[0-9]+}}, {{t[0-9]+}}, ult)
  %v0 = icmp ult i64 %x, %y
  %v1 = zext i1 %v0 to i64
  ret i64 %v1
}

define i8 @narrow_comparison(i64 %x, i64 %y) {
; CHECK-LABEL: 'narrow_comparison:
; CHECK: , narrow_comparison {{.*}} => (setcc {{t[0-9]+}}, {{t[0-9]+}}, ult)
  %v0 = icmp ult i64 %x, %y
  %v1 = zext i1 %v0 to i8
  %v2 = add i8 %v1, 3
  ret i8 %v2
}

define i64 @extend_shifted_sum(i64 %x) {
; CHECK-LABEL: 'extend_shifted_sum:
; CHECK: , extend_shifted_sum {{.*}} => (sign_extend_inreg (add {{t[0-9]+}}, 1), 32)
  %v0 = shl i64 %x, 32
  %v1 = add i64 %v0, 4294967296
  %v2 = ashr i64 %v1, 32
  ret i64 %v2
}

define i64 @extend_choice_of_constants(i64 %x, i64 %y) {
; CHECK-LABEL: 'extend_choice_of_constants:
; CHECK: , extend_choice_of_constants {{.*}} => (select {{t[0-9]+}}, -3, 9)
  %v0 = icmp ult i64 %x, %y
  %v1 = select i1 %v0, i8 -3, i8 9
  %v2 = sext i8 %v1 to i64
  ret i64 %v2
}

define i64 @zero_extend_choice(i1 %c) {
; CHECK-LABEL: 'zero_extend_choice:
; CHECK: , extend_choice_of_constants {{.*}} => (select t11, 253, 7)
  %v0 = select i1 %c, i8 -3, i8 7
  %v1 = zext i8 %v0 to i64
  ret i64 %v1
}

define i32 @extend_loosely_twice(i8 %x) {
; CHECK-LABEL: 'extend_loosely_twice:
; CHECK: , extend_truncation {{.*}} (any_extend (any_extend
  %v0 = add i8 %x, 1
  %v1 = sext i8 %v0 to i16
  %v2 = zext i16 %v1 to i32
  %v3 = shl i32 %v2, 24
  ret i32 %v3
}
