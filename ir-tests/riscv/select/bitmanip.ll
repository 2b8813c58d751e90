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
; CHECK-LABEL: unsigned_word:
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
