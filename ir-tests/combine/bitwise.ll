; And, or and xor, and the bits that their users demand.
; RUN: llc -mtriple=riscv32 -mattr=+m,+zbb -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i32 @same_operands(i32 %x) {
; CHECK-LABEL: 'same_operands:
; CHECK: , same_operands {{.*}} => t1
  %v0 = or i32 %x, %x
  ret i32 %v0
}

define i32 @xor_self(i32 %x, i32 %y) {
; CHECK-LABEL: 'xor_self:
; CHECK: , xor_self {{.*}} => t1
  %v0 = xor i32 %x, %y
  %v1 = xor i32 %v0, %y
  ret i32 %v1
}

define i32 @redundant_mask(i32 %x) {
; CHECK-LABEL: 'redundant_mask:
; CHECK: , redundant_mask {{.*}} => {{t[0-9]+}}
  %v0 = lshr i32 %x, 24
  %v1 = and i32 %v0, 255
  ret i32 %v1
}

define i32 @bitwise_constants(i32 %x) {
; CHECK-LABEL: 'bitwise_constants:
; CHECK: , bitwise_constants {{.*}} => (or t1, 7)
  %v0 = or i32 %x, 1
  %v1 = or i32 %v0, 6
  ret i32 %v1
}

define i32 @merge_masks(i32 %x) {
; CHECK-LABEL: 'merge_masks:
; CHECK: , merge_masks {{.*}} => (and t1, 7)
  %v0 = and i32 %x, 1
  %v1 = and i32 %x, 6
  %v2 = or i32 %v0, %v1
  ret i32 %v2
}

define i32 @absorb(i32 %x, i32 %y) {
; CHECK-LABEL: 'absorb:
; CHECK: , absorb {{.*}} => t1
  %v0 = or i32 %x, %y
  %v1 = and i32 %v0, %x
  ret i32 %v1
}

define i32 @clear_through_complement(i32 %x) {
; CHECK-LABEL: 'clear_through_complement:
; CHECK: , clear_through_complement {{.*}} => (and (xor t1, -1), 12)
  %v0 = and i32 %x, 12
  %v1 = xor i32 %v0, 12
  ret i32 %v1
}

define i32 @de_morgan(i32 %x, i32 %y) {
; CHECK-LABEL: 'de_morgan:
; CHECK: , de_morgan {{.*}} => (xor (or t1, t2), -1)
  %v0 = xor i32 %x, -1
  %v1 = xor i32 %y, -1
  %v2 = and i32 %v0, %v1
  ret i32 %v2
}

define i32 @complement_of_sum(i32 %x) {
; CHECK-LABEL: 'complement_of_sum:
; CHECK: , complement_of_sum {{.*}} => (sub 0, t1)
  %v0 = add i32 %x, -1
  %v1 = xor i32 %v0, -1
  ret i32 %v1
}

define i32 @freeze_again(i32 %x) {
; CHECK-LABEL: 'freeze_again:
; CHECK: , freeze_again {{.*}} => {{t[0-9]+}}
  %v0 = freeze i32 %x
  %v1 = freeze i32 %v0
  ret i32 %v1
}

define i32 @demanded_bits_known(i32 %y, i32 %x) {
; CHECK-LABEL: 'demanded_bits_known:
; CHECK: , demanded_bits_known {{.*}} => 5 in the bits 0xff
  %v0 = shl i32 %x, 8
  %v1 = or i32 %v0, 5
  %v2 = add i32 %y, %v1
  %v3 = and i32 %v2, 255
  ret i32 %v3
}

define i32 @demanded_bits_unchanged(i32 %x) {
; CHECK-LABEL: 'demanded_bits_unchanged:
; CHECK: , demanded_bits_unchanged {{.*}} => t1 in the bits 0xffff
  %v0 = and i32 %x, 65535
  %v1 = shl i32 %v0, 16
  ret i32 %v1
}

define i32 @another_user_demands_more(i32 %x) {
; CHECK-LABEL: 'another_user_demands_more:
; CHECK-NOT: , demanded_bits_unchanged
  %v0 = and i32 %x, 65535
  %v1 = shl i32 %v0, 16
  %v2 = lshr i32 %v0, 3
  %v3 = add i32 %v1, %v2
  ret i32 %v3
}

define i32 @demanded_extension(i32 %x) {
; CHECK-LABEL: 'demanded_extension:
; CHECK: , demanded_extension {{.*}} => (any_extend {{t[0-9]+}}) in the bits 0xff
  %v0 = trunc i32 %x to i8
  %v1 = add i8 %v0, 1
  %v2 = sext i8 %v1 to i32
  %v3 = shl i32 %v2, 24
  ret i32 %v3
}

define i32 @demanded_logical_shift(i32 %x) {
; CHECK-LABEL: 'demanded_logical_shift:
; CHECK: , demanded_logical_shift {{.*}} => (srl t1, 4) in the bits 0xff
  %v0 = ashr i32 %x, 4
  %v1 = and i32 %v0, 255
  ret i32 %v1
}

define i32 @demanded_not(i32 %x) {
; CHECK-LABEL: 'demanded_not:
; CHECK: , demanded_not {{.*}} => (xor t1, -1) in the bits 0xf
  %v0 = xor i32 %x, 255
  %v1 = and i32 %v0, 15
  ret i32 %v1
}

define i32 @a_not_stays(i32 %x) {
; CHECK-LABEL: 'a_not_stays:
; CHECK-NOT: , shrink_constant
  %v0 = xor i32 %x, -1
  %v1 = and i32 %v0, 15
  ret i32 %v1
}

define i32 @shrink_constant(i32 %x) {
; CHECK-LABEL: 'shrink_constant:
; CHECK: , shrink_constant {{.*}} => (or t1, 1) in the bits 0xf
  %v0 = or i32 %x, 4097
  %v1 = and i32 %v0, 15
  ret i32 %v1
}

define i32 @demanded_load_extension(ptr %p) {
; CHECK-LABEL: 'demanded_load_extension:
; CHECK: , demanded_load_extension {{.*}} => (load t1, i8) in the bits 0xff
  %v0 = load i8, ptr %p, align 1
  %v1 = zext i8 %v0 to i32
  %v2 = shl i32 %v1, 24
  %v3 = ashr i32 %v2, 24
  %v4 = and i32 %v1, 3
  %v5 = add i32 %v3, %v4
  ret i32 %v5
}

define i32 @xor_of_equals(i32 %x) {
; CHECK-LABEL: 'xor_of_equals:
; CHECK: , xor_self {{.*}} => 0
  %v0 = xor i32 %x, %x
  ret i32 %v0
}

define i32 @two_masks(i32 %x) {
; CHECK-LABEL: 'two_masks:
; CHECK: , bitwise_constants {{.*}} => (and t1, 12)
  %v0 = and i32 %x, 60
  %v1 = and i32 %v0, 15
  ret i32 %v1
}

define i32 @two_flips(i32 %x) {
; CHECK-LABEL: 'two_flips:
; CHECK: , bitwise_constants {{.*}} => (xor t1, 51)
  %v0 = xor i32 %x, 60
  %v1 = xor i32 %v0, 15
  ret i32 %v1
}

define i32 @absorb_and(i32 %x, i32 %y) {
; CHECK-LABEL: 'absorb_and:
; CHECK: , absorb {{.*}} => t1
  %v0 = and i32 %x, %y
  %v1 = or i32 %v0, %x
  ret i32 %v1
}
