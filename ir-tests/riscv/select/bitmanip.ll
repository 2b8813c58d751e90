; NOTE: `seldag test --update` writes the checks in this file.
; Zba, Zbb and Zbs.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+m,+zba,+zbb,+zbs | FileCheck %s -check-prefixes=CHECK

define ptr @index(ptr %p, i64 %i) {
; CHECK-LABEL: {{^}}index:
; CHECK-NEXT:    sh2add a0, a1, a0
; CHECK-NEXT:    ret
  %r = getelementptr i32, ptr %p, i64 %i
  ret ptr %r
}

define ptr @unsigned_index(ptr %p, i32 %i) {
; CHECK-LABEL: unsigned_index:
; CHECK-NEXT:    sh3add.uw a0, a1, a0
; CHECK-NEXT:    ret
  %w = zext i32 %i to i64
  %r = getelementptr i64, ptr %p, i64 %w
  ret ptr %r
}

define i64 @unsigned_word(i32 signext %x) {
; CHECK-LABEL: {{^}}unsigned_word:
; CHECK-NEXT:    zext.w a0, a0
; CHECK-NEXT:    ret
  %r = zext i32 %x to i64
  ret i64 %r
}

define i64 @times_ten(i64 %x) {
; CHECK-LABEL: times_ten:
; CHECK-NEXT:    sh2add a0, a0, a0
; CHECK-NEXT:    slli a0, a0, 1
; CHECK-NEXT:    ret
  %r = mul i64 %x, 10
  ret i64 %r
}

define i64 @and_not(i64 %x, i64 %y) {
; CHECK-LABEL: and_not:
; CHECK-NEXT:    andn a0, a0, a1
; CHECK-NEXT:    ret
  %a = xor i64 %y, -1
  %r = and i64 %x, %a
  ret i64 %r
}

define i64 @same_bits(i64 %x, i64 %y) {
; CHECK-LABEL: same_bits:
; CHECK-NEXT:    xnor a0, a0, a1
; CHECK-NEXT:    ret
  %a = xor i64 %x, %y
  %r = xor i64 %a, -1
  ret i64 %r
}

define i32 @clamp(i32 signext %x, i32 signext %y) {
; CHECK-LABEL: clamp:
; CHECK-NEXT:    min a0, a0, a1
; CHECK-NEXT:    cpopw a0, a0
; CHECK-NEXT:    ret
  %a = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r
}

define i32 @rotates(i32 signext %x, i32 signext %y) {
; CHECK-LABEL: rotates:
; CHECK-NEXT:    rolw a0, a0, a1
; CHECK-NEXT:    roriw a0, a0, 29
; CHECK-NEXT:    ret
  %a = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %y)
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 3)
  ret i32 %r
}

define i64 @swapped_half(i64 %x) {
; CHECK-LABEL: swapped_half:
; CHECK-NEXT:    rev8 a0, a0
; CHECK-NEXT:    sext.h a0, a0
; CHECK-NEXT:    ret
  %a = call i64 @llvm.bswap.i64(i64 %x)
  %b = trunc i64 %a to i16
  %r = sext i16 %b to i64
  ret i64 %r
}

define i64 @clear_and_set(i64 %x, i64 %n) {
; CHECK-LABEL: clear_and_set:
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    bseti a0, a0, 12
; CHECK-NEXT:    ret
  %bit = shl i64 1, %n
  %mask = xor i64 %bit, -1
  %a = and i64 %x, %mask
  %r = or i64 %a, 4096
  ret i64 %r
}

define i64 @single_bit(i64 %n) {
; CHECK-LABEL: single_bit:
; CHECK-NEXT:    bset a0, zero, a0
; CHECK-NEXT:    ret
  %r = shl i64 1, %n
  ret i64 %r
}

define i1 @test_bit(i64 %x) {
; CHECK-LABEL: test_bit:
; CHECK-NEXT:    bexti a0, a0, 20
; CHECK-NEXT:    ret
  %a = and i64 %x, 1048576
  %r = icmp ne i64 %a, 0
  ret i1 %r
}

define i64 @times_five(i64 %x) {
; CHECK-LABEL: times_five:
; CHECK-NEXT:    sh2add a0, a0, a0
; CHECK-NEXT:    ret
  %v0 = mul i64 %x, 5
  ret i64 %v0
}

define i64 @counts(i64 %x) {
; CHECK-LABEL: {{^}}counts:
; CHECK-NEXT:    clz a0, a0
; CHECK-NEXT:    ctz a0, a0
; CHECK-NEXT:    cpop a0, a0
; CHECK-NEXT:    ret
  %v0 = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  %v1 = call i64 @llvm.cttz.i64(i64 %v0, i1 false)
  %v2 = call i64 @llvm.ctpop.i64(i64 %v1)
  ret i64 %v2
}

define signext i32 @word_counts(i32 signext %x) {
; CHECK-LABEL: word_counts:
; CHECK-NEXT:    clzw a0, a0
; CHECK-NEXT:    ctzw a0, a0
; CHECK-NEXT:    ret
  %v0 = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %v1 = call i32 @llvm.cttz.i32(i32 %v0, i1 false)
  ret i32 %v1
}

define i64 @rotate_right_by_constant(i64 %x) {
; CHECK-LABEL: rotate_right_by_constant:
; CHECK-NEXT:    rori a0, a0, 5
; CHECK-NEXT:    ret
  %v0 = call i64 @llvm.fshr.i64(i64 %x, i64 %x, i64 5)
  ret i64 %v0
}

define signext i32 @rotate_word_right(i32 signext %x, i32 signext %y) {
; CHECK-LABEL: rotate_word_right:
; CHECK-NEXT:    rorw a0, a0, a1
; CHECK-NEXT:    add a0, a0, a1
; CHECK-NEXT:    roriw a0, a0, 5
; CHECK-NEXT:    ret
  %v0 = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 %y)
  %v1 = add i32 %v0, %y
  %v2 = call i32 @llvm.fshr.i32(i32 %v1, i32 %v1, i32 5)
  ret i32 %v2
}

define i64 @clear_fixed_bit(i64 %x) {
; CHECK-LABEL: clear_fixed_bit:
; CHECK-NEXT:    bclri a0, a0, 20
; CHECK-NEXT:    ret
  %v0 = and i64 %x, -1048577
  ret i64 %v0
}

define i64 @invert_bit(i64 %x, i64 %y) {
; CHECK-LABEL: invert_bit:
; CHECK-NEXT:    binv a0, a0, a1
; CHECK-NEXT:    ret
  %v0 = shl i64 1, %y
  %v1 = xor i64 %x, %v0
  ret i64 %v1
}

define i64 @variable_bit(i64 %x, i64 %y) {
; CHECK-LABEL: variable_bit:
; CHECK-NEXT:    bext a0, a0, a1
; CHECK-NEXT:    ret
  %v0 = lshr i64 %x, %y
  %v1 = and i64 %v0, 1
  ret i64 %v1
}

define i64 @low_word(i64 %x) {
; CHECK-LABEL: {{^}}low_word:
; CHECK-NEXT:    zext.w a0, a0
; CHECK-NEXT:    ret
  %v0 = and i64 %x, 4294967295
  ret i64 %v0
}

define i64 @add_unsigned_word(i32 signext %x, i64 %y) {
; CHECK-LABEL: add_unsigned_word:
; CHECK-NEXT:    add.uw a0, a0, a1
; CHECK-NEXT:    ret
  %v0 = zext i32 %x to i64
  %v1 = add i64 %v0, %y
  ret i64 %v1
}

define i64 @add_low_word(i64 %x, i64 %y) {
; CHECK-LABEL: add_low_word:
; CHECK-NEXT:    add.uw a0, a0, a1
; CHECK-NEXT:    ret
  %v0 = and i64 %x, 4294967295
  %v1 = add i64 %v0, %y
  ret i64 %v1
}

define i64 @add_scaled_low_word(i64 %x, i64 %y) {
; CHECK-LABEL: add_scaled_low_word:
; CHECK-NEXT:    sh2add.uw a0, a0, a1
; CHECK-NEXT:    ret
  %v0 = and i64 %x, 4294967295
  %v1 = shl i64 %v0, 2
  %v2 = add i64 %v1, %y
  ret i64 %v2
}

define i64 @shift_unsigned_word(i32 signext %x) {
; CHECK-LABEL: shift_unsigned_word:
; CHECK-NEXT:    slli.uw a0, a0, 5
; CHECK-NEXT:    ret
  %v0 = zext i32 %x to i64
  %v1 = shl i64 %v0, 5
  ret i64 %v1
}

define i64 @low_half(i64 %x) {
; CHECK-LABEL: low_half:
; CHECK-NEXT:    zext.h a0, a0
; CHECK-NEXT:    ret
  %v0 = and i64 %x, 65535
  ret i64 %v0
}

define signext i32 @swapped_word(i32 signext %x) {
; CHECK-LABEL: swapped_word:
; CHECK-NEXT:    rev8 a0, a0
; CHECK-NEXT:    srai a0, a0, 32
; CHECK-NEXT:    ret
  %v0 = call i32 @llvm.bswap.i32(i32 %x)
  ret i32 %v0
}

define i64 @unsigned_sum(i32 signext %x) {
; CHECK-LABEL: {{^}}unsigned_sum:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    zext.w a0, a0
; CHECK-NEXT:    ret
  %v0 = add i32 %x, 1
  %v1 = zext i32 %v0 to i64
  ret i64 %v1
}

define i64 @add_unsigned_sum(i32 signext %x, i64 %y) {
; CHECK-LABEL: add_unsigned_sum:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    add.uw a0, a0, a1
; CHECK-NEXT:    ret
  %v0 = add i32 %x, 1
  %v1 = zext i32 %v0 to i64
  %v2 = add i64 %v1, %y
  ret i64 %v2
}

define i64 @shift_unsigned_sum(i32 signext %x) {
; CHECK-LABEL: shift_unsigned_sum:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    slli.uw a0, a0, 5
; CHECK-NEXT:    ret
  %v0 = add i32 %x, 1
  %v1 = zext i32 %v0 to i64
  %v2 = shl i64 %v1, 5
  ret i64 %v2
}

define i64 @index_by_unsigned_sum(i32 signext %x, i64 %y) {
; CHECK-LABEL: index_by_unsigned_sum:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    sh2add.uw a0, a0, a1
; CHECK-NEXT:    ret
  %v0 = add i32 %x, 1
  %v1 = zext i32 %v0 to i64
  %v2 = shl i64 %v1, 2
  %v3 = add i64 %v2, %y
  ret i64 %v3
}
