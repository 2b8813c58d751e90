; Division by constants.
; RUN: llc -mtriple=riscv32 -mattr=+m,+zbb -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i32 @divide_by_power_of_2(i32 %x) {
; CHECK-LABEL: 'divide_by_power_of_2:
; CHECK: , divide_by_power_of_2 {{.*}} => (and t1, 15)
  %v0 = urem i32 %x, 16
  ret i32 %v0
}

define i32 @divide_non_negative(i32 %x, i32 %y) {
; CHECK-LABEL: 'divide_non_negative:
; CHECK: , divide_non_negative {{.*}} => (udiv {{t[0-9]+}}, {{t[0-9]+}})
  %v0 = lshr i32 %x, 1
  %v1 = and i32 %y, 255
  %v2 = sdiv i32 %v0, %v1
  ret i32 %v2
}

define i32 @signed_divide_by_power_of_2(i32 %x) minsize {
; CHECK-LABEL: 'signed_divide_by_power_of_2:
; CHECK: , signed_divide_by_power_of_2 {{.*}} => (sra (add t1, (srl (sra t1, 31), 29)), 3)
  %v0 = sdiv i32 %x, 8
  ret i32 %v0
}

define i32 @signed_remainder_by_power_of_2(i32 %x) {
; CHECK-LABEL: 'signed_remainder_by_power_of_2:
; CHECK: , signed_remainder_by_power_of_2 {{.*}} => (sub t1, (and (add t1, (srl {{t[0-9]+}}, 29)), -8))
  %v0 = srem i32 %x, -8
  ret i32 %v0
}

define i64 @narrow_division(i32 %x, i32 %y) {
; CHECK-LABEL: 'narrow_division:
; CHECK: , narrow_division {{.*}} => (zero_extend (udiv (truncate {{t[0-9]+}}), (truncate {{t[0-9]+}})))
  %v0 = zext i32 %x to i64
  %v1 = zext i32 %y to i64
  %v2 = udiv i64 %v0, %v1
  ret i64 %v2
}

define i64 @quotient_may_need_two_words(i32 %x, i32 %y) {
; CHECK-LABEL: 'quotient_may_need_two_words:
; CHECK-NOT: , narrow_division
  %v0 = sext i32 %x to i64
  %v1 = sext i32 %y to i64
  %v2 = sdiv i64 %v0, %v1
  ret i64 %v2
}

define i32 @high_product(i32 %x) {
; CHECK-LABEL: 'high_product:
; CHECK: , divide_by_constant {{.*}} => (srl (mulhu t1, 0xcccccccd), 3)
  %v0 = udiv i32 %x, 10
  ret i32 %v0
}

define i32 @factor_of_33_bits(i32 %x) {
; CHECK-LABEL: 'factor_of_33_bits:
; CHECK: , divide_by_constant {{.*}} => (srl (add (srl (sub t1, {{t[0-9]+}}), 1), (mulhu t1, 0x24924925)), 2)
  %v0 = udiv i32 %x, 7
  ret i32 %v0
}

define i32 @even_divisor(i32 %x) {
; CHECK-LABEL: 'even_divisor:
; CHECK: , divide_by_constant {{.*}} => (srl (mulhu (srl t1, 1), 0x92492493), 2)
  %v0 = udiv i32 %x, 14
  ret i32 %v0
}

define i32 @small_dividend(i32 %x) {
; CHECK-LABEL: 'small_dividend:
; CHECK: , divide_by_constant {{.*}} => (srl (mul {{t[0-9]+}}, 205), 11)
  %v0 = and i32 %x, 255
  %v1 = udiv i32 %v0, 10
  ret i32 %v1
}

define i32 @signed(i32 %x) {
; CHECK-LABEL: 'signed:
; CHECK: , divide_by_constant {{.*}} => (add (mulhs t1, 0x55555556), (srl t1, 31))
  %v0 = sdiv i32 %x, 3
  ret i32 %v0
}

define i32 @huge_divisor(i32 %x) {
; CHECK-LABEL: 'huge_divisor:
; CHECK: , divide_by_constant {{.*}} => (setcc t1, -5, uge)
  %v0 = udiv i32 %x, -5
  ret i32 %v0
}

define i32 @shortest(i32 %x) minsize {
; CHECK-LABEL: 'shortest:
; CHECK-NOT: , divide_by_constant
  %v0 = udiv i32 %x, 10
  ret i32 %v0
}

define i32 @unsigned_by_eight(i32 %x) {
; CHECK-LABEL: 'unsigned_by_eight:
; CHECK: , divide_by_power_of_2 {{.*}} => (srl t1, 3)
  %v0 = udiv i32 %x, 8
  ret i32 %v0
}

define i32 @signed_by_minus_eight(i32 %x) {
; CHECK-LABEL: 'signed_by_minus_eight:
; CHECK: , signed_divide_by_power_of_2 {{.*}} => (sub 0, (sra (add t1, (srl t7, 29)), 3))
  %v0 = sdiv i32 %x, -8
  ret i32 %v0
}

define i32 @signed_by_minus_one(i32 %x) {
; CHECK-LABEL: 'signed_by_minus_one:
; CHECK: , signed_divide_by_power_of_2 {{.*}} => (sub 0, t1)
  %v0 = sdiv i32 %x, -1
  ret i32 %v0
}

define i32 @remainder_by_one(i32 %x) {
; CHECK-LABEL: 'remainder_by_one:
; CHECK: , signed_remainder_by_power_of_2 {{.*}} => 0
  %v0 = srem i32 %x, 1
  ret i32 %v0
}

define i32 @remainder_by_eight(i32 %x) {
; CHECK-LABEL: 'remainder_by_eight:
; CHECK: , signed_remainder_by_power_of_2 {{.*}} => (sub t1, (and (add t1, (srl t6, 29)), -8))
  %v0 = srem i32 %x, 8
  ret i32 %v0
}
