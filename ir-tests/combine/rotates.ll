; Rotates, and shifts that only look like one.
; RUN: llc -mtriple=riscv64 -mattr=+m,+zbb -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i64 @not_shifted_bit_to_rotl(i64 %n) {
; CHECK-LABEL: 'not_shifted_bit_to_rotl:
; CHECK: , not_shifted_bit_to_rotl {{.*}} => (rotl -2, {{t[0-9]+}})
  %v0 = shl i64 1, %n
  %v1 = xor i64 %v0, -1
  ret i64 %v1
}

define i64 @shifts_to_rotate(i64 %x) {
; CHECK-LABEL: 'shifts_to_rotate:
; CHECK: , shifts_to_rotate {{.*}} => (rotl {{t[0-9]+}}, 9)
  %v0 = shl i64 %x, 9
  %v1 = lshr i64 %x, 55
  %v2 = add i64 %v0, %v1
  ret i64 %v2
}

define i64 @variable_shifts_to_rotate(i64 %x, i64 %n) {
; CHECK-LABEL: 'variable_shifts_to_rotate:
; CHECK: , variable_shifts_to_rotate {{.*}} => (rotr {{t[0-9]+}}, {{t[0-9]+}})
  %v0 = lshr i64 %x, %n
  %v1 = sub i64 64, %n
  %v2 = shl i64 %x, %v1
  %v3 = or i64 %v0, %v2
  ret i64 %v3
}

define i64 @masked_shifts_to_rotate(i64 %x, i64 %n) {
; CHECK-LABEL: 'masked_shifts_to_rotate:
; CHECK: , masked_shifts_to_rotate {{.*}} => (rotl {{t[0-9]+}}, {{t[0-9]+}})
  %v0 = and i64 %n, 63
  %v1 = shl i64 %x, %v0
  %v2 = sub i64 0, %n
  %v3 = and i64 %v2, 63
  %v4 = lshr i64 %x, %v3
  %v5 = or i64 %v1, %v4
  ret i64 %v5
}

define i64 @added_halves(i64 %x, i64 %n) {
; CHECK-LABEL: 'added_halves:
; CHECK-NOT: , masked_shifts_to_rotate
  %v0 = and i64 %n, 63
  %v1 = shl i64 %x, %v0
  %v2 = sub i64 0, %n
  %v3 = and i64 %v2, 63
  %v4 = lshr i64 %x, %v3
  %v5 = add i64 %v1, %v4
  ret i64 %v5
}

define i64 @short_mask(i64 %x, i64 %n) {
; CHECK-LABEL: 'short_mask:
; CHECK-NOT: , masked_shifts_to_rotate
  %v0 = and i64 %n, 31
  %v1 = shl i64 %x, %v0
  %v2 = sub i64 0, %n
  %v3 = and i64 %v2, 31
  %v4 = lshr i64 %x, %v3
  %v5 = or i64 %v1, %v4
  ret i64 %v5
}

define i64 @extended_amount(i64 %x, ptr %p) {
; CHECK-LABEL: 'extended_amount:
; CHECK: , converted_shifts_to_rotate {{.*}} => (rotl {{t[0-9]+}}, {{t[0-9]+}})
  %v0 = load i8, ptr %p, align 1
  %v1 = zext i8 %v0 to i64
  %v2 = shl i64 %x, %v1
  %v3 = sub i8 64, %v0
  %v4 = zext i8 %v3 to i64
  %v5 = lshr i64 %x, %v4
  %v6 = or i64 %v2, %v5
  ret i64 %v6
}

define i64 @extended_argument(i64 %x, i32 %n) {
; CHECK-LABEL: 'extended_argument:
; CHECK: , half_converted_shifts_to_rotate {{.*}} => (rotl {{t[0-9]+}}, {{t[0-9]+}})
  %v0 = zext i32 %n to i64
  %v1 = shl i64 %x, %v0
  %v2 = sub i32 64, %n
  %v3 = zext i32 %v2 to i64
  %v4 = lshr i64 %x, %v3
  %v5 = or i64 %v1, %v4
  ret i64 %v5
}

define i64 @extended_masks(i64 %x, i32 %n) {
; CHECK-LABEL: 'extended_masks:
; CHECK: , converted_shifts_to_rotate {{.*}} => (rotl {{t[0-9]+}}, (zero_extend {{t[0-9]+}}))
  %v0 = mul i32 %n, 3
  %v1 = and i32 %v0, 63
  %v2 = zext i32 %v1 to i64
  %v3 = shl i64 %x, %v2
  %v4 = sub i32 0, %v0
  %v5 = and i32 %v4, 63
  %v6 = zext i32 %v5 to i64
  %v7 = lshr i64 %x, %v6
  %v8 = or i64 %v3, %v7
  ret i64 %v8
}

define i32 @truncated_amount(i32 %x, i64 %n) {
; CHECK-LABEL: 'truncated_amount:
; CHECK: , converted_shifts_to_rotate {{.*}} => (rotl {{t[0-9]+}}, {{t[0-9]+}})
  %v0 = trunc i64 %n to i32
  %v1 = shl i32 %x, %v0
  %v2 = sub i64 32, %n
  %v3 = trunc i64 %v2 to i32
  %v4 = lshr i32 %x, %v3
  %v5 = or i32 %v1, %v4
  ret i32 %v5
}

define i64 @half_converted_shifts_to_rotate(i64 %x, i32 %n) {
; CHECK-LABEL: 'half_converted_shifts_to_rotate:
; CHECK: , half_converted_shifts_to_rotate {{.*}} => (rotl {{t[0-9]+}}, {{t[0-9]+}})
  %v0 = and i32 %n, 63
  %v1 = zext i32 %v0 to i64
  %v2 = shl i64 %x, %v1
  %v3 = sub i32 0, %n
  %v4 = and i32 %v3, 63
  %v5 = zext i32 %v4 to i64
  %v6 = lshr i64 %x, %v5
  %v7 = or i64 %v2, %v6
  ret i64 %v7
}

define i64 @funnel_shift_to_rotate(i64 %x, i64 %n) {
; CHECK-LABEL: 'funnel_shift_to_rotate:
; CHECK: , funnel_shift_to_rotate {{.*}} => (rotl {{t[0-9]+}}, {{t[0-9]+}})
  %v0 = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 %n)
  ret i64 %v0
}

define i64 @rotate_twice(i64 %x) {
; CHECK-LABEL: 'rotate_twice:
; CHECK: , rotate_twice {{.*}} => (rotl {{t[0-9]+}}, 6)
  %v0 = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 40)
  %v1 = call i64 @llvm.fshl.i64(i64 %v0, i64 %v0, i64 30)
  ret i64 %v1
}

define i64 @rotate_backwards(i64 %x, i64 %n) {
; CHECK-LABEL: 'rotate_backwards:
; CHECK: , rotate_backwards {{.*}} => (rotr {{t[0-9]+}}, {{t[0-9]+}})
  %v0 = sub i64 64, %n
  %v1 = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 %v0)
  ret i64 %v1
}

declare i64 @llvm.fshl.i64(i64, i64, i64)

define i64 @one_amount_masked(i64 %x, i64 %n) {
; CHECK-LABEL: 'one_amount_masked:
; CHECK: , masked_shifts_to_rotate {{.*}} => (rotl t1, t2)
  %v0 = shl i64 %x, %n
  %v1 = sub i64 0, %n
  %v2 = and i64 %v1, 63
  %v3 = lshr i64 %x, %v2
  %v4 = or i64 %v0, %v3
  ret i64 %v4
}
