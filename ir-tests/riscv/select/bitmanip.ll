; Zba, Zbb and Zbs.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+m,+zba,+zbb,+zbs | FileCheck %s -check-prefixes=CHECK

define ptr @index(ptr %p, i64 %i) {
  %r = getelementptr i32, ptr %p, i64 %i
  ret ptr %r
}

define ptr @unsigned_index(ptr %p, i32 %i) {
  %w = zext i32 %i to i64
  %r = getelementptr i64, ptr %p, i64 %w
  ret ptr %r
}

define i64 @unsigned_word(i32 signext %x) {
  %r = zext i32 %x to i64
  ret i64 %r
}

define i64 @times_ten(i64 %x) {
  %r = mul i64 %x, 10
  ret i64 %r
}

define i64 @and_not(i64 %x, i64 %y) {
  %a = xor i64 %y, -1
  %r = and i64 %x, %a
  ret i64 %r
}

define i64 @same_bits(i64 %x, i64 %y) {
  %a = xor i64 %x, %y
  %r = xor i64 %a, -1
  ret i64 %r
}

define i32 @clamp(i32 signext %x, i32 signext %y) {
  %a = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r
}

define i32 @rotates(i32 signext %x, i32 signext %y) {
  %a = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %y)
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 3)
  ret i32 %r
}

define i64 @swapped_half(i64 %x) {
  %a = call i64 @llvm.bswap.i64(i64 %x)
  %b = trunc i64 %a to i16
  %r = sext i16 %b to i64
  ret i64 %r
}

define i64 @clear_and_set(i64 %x, i64 %n) {
  %bit = shl i64 1, %n
  %mask = xor i64 %bit, -1
  %a = and i64 %x, %mask
  %r = or i64 %a, 4096
  ret i64 %r
}

define i64 @single_bit(i64 %n) {
  %r = shl i64 1, %n
  ret i64 %r
}

define i1 @test_bit(i64 %x) {
  %a = and i64 %x, 1048576
  %r = icmp ne i64 %a, 0
  ret i1 %r
}
