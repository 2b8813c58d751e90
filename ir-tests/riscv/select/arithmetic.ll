; Arithmetic, masks and fields.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -mattr=+m | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+m | FileCheck %s -check-prefixes=CHECK,RV64

define i32 @registers(i32 signext %x, i32 signext %y) {
  %a = add i32 %x, %y
  %b = mul i32 %a, %y
  %c = sdiv i32 %b, %x
  %r = xor i32 %c, %y
  ret i32 %r
}

define signext i32 @immediates(i32 signext %x) {
  %a = add i32 %x, -2048
  %b = or i32 %a, 2047
  %r = ashr i32 %b, 3
  ret i32 %r
}

define ptr @two_steps(ptr %p) {
  %r = getelementptr i8, ptr %p, i32 3000
  ret ptr %r
}

define i32 @masked_amount(i32 signext %x, i32 signext %y) {
  %n = and i32 %y, 31
  %r = shl i32 %x, %n
  ret i32 %r
}

define i32 @low_mask(i32 signext %x) {
  %r = and i32 %x, 1048575
  ret i32 %r
}

define i32 @high_mask(i32 signext %x) {
  %r = and i32 %x, -8192
  ret i32 %r
}

define i32 @field(i32 signext %x) {
  %a = lshr i32 %x, 5
  %r = and i32 %a, 4095
  ret i32 %r
}

define i32 @scaled_field(i32 signext %x) {
  %a = and i32 %x, 65535
  %r = shl i32 %a, 2
  ret i32 %r
}

define i32 @signed_field(i32 signext %x) {
  %a = lshr i32 %x, 4
  %b = trunc i32 %a to i8
  %r = sext i8 %b to i32
  ret i32 %r
}

define i32 @small_shifts(i8 zeroext %x) {
  %a = zext i8 %x to i32
  %r = shl i32 %a, 3
  ret i32 %r
}
