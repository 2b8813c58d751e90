; On RV64 an i32 stays sign-extended, and extensions that nobody needs go.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+m | FileCheck %s -check-prefixes=CHECK

define i64 @free_extension(i32 signext %x) {
  %r = sext i32 %x to i64
  ret i64 %r
}

define i64 @zero_extension(i32 signext %x) {
  %a = zext i32 %x to i64
  %r = shl i64 %a, 3
  ret i64 %r
}

define signext i32 @truncation(i64 %x) {
  %r = trunc i64 %x to i32
  ret i32 %r
}

define i1 @truncated_sum(i64 %x, i64 %y) {
  %a = add i64 %x, %y
  %b = trunc i64 %a to i32
  %c = add i64 %x, 5
  %d = trunc i64 %c to i32
  %r = icmp slt i32 %b, %d
  ret i1 %r
}

define i64 @shift_word_right(i64 %x) {
  %a = lshr i64 %x, 8
  %r = and i64 %a, 16777215
  ret i64 %r
}

define i64 @wide_amount(i64 %x, i32 %y) {
  %n = zext i32 %y to i64
  %r = lshr i64 %x, %n
  ret i64 %r
}

define void @only_stored(i64 %x, i32 %y, ptr %p) {
  %a = trunc i64 %x to i32
  br label %next
next:
  %b = add i32 %a, %y
  store i32 %b, ptr %p
  ret void
}
