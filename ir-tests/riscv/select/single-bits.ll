; NOTE: `seldag test --update` writes the checks in this file.
; The ways to write one bit of a register.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+zbb,+zbs | FileCheck %s

define i64 @clear_masked(i64 %x, i64 %n) {
; CHECK-LABEL: clear_masked:
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    ret
  %k = and i64 %n, 63
  %bit = shl i64 1, %k
  %mask = xor i64 %bit, -1
  %r = and i64 %x, %mask
  ret i64 %r
}

define i64 @set_masked(i64 %x, i64 %n) {
; CHECK-LABEL: set_masked:
; CHECK-NEXT:    bset a0, a0, a1
; CHECK-NEXT:    ret
  %k = and i64 %n, 63
  %bit = shl i64 1, %k
  %r = or i64 %x, %bit
  ret i64 %r
}

define i64 @bit_masked(i64 %n) {
; CHECK-LABEL: bit_masked:
; CHECK-NEXT:    bset a0, zero, a0
; CHECK-NEXT:    ret
  %k = and i64 %n, 63
  %r = shl i64 1, %k
  ret i64 %r
}

define i64 @extract_masked(i64 %x, i64 %n) {
; CHECK-LABEL: extract_masked:
; CHECK-NEXT:    bext a0, a0, a1
; CHECK-NEXT:    ret
  %k = and i64 %n, 63
  %s = lshr i64 %x, %k
  %r = and i64 %s, 1
  ret i64 %r
}

define i64 @clear_extended(i64 %x, i32 signext %n) {
; CHECK-LABEL: clear_extended:
; CHECK-NEXT:    addiw a1, a1, 1
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    ret
  %s1 = add i32 %n, 1
  %k = zext i32 %s1 to i64
  %bit = shl i64 1, %k
  %mask = xor i64 %bit, -1
  %r = and i64 %x, %mask
  ret i64 %r
}

define i64 @set_extended(i64 %x, i32 signext %n) {
; CHECK-LABEL: set_extended:
; CHECK-NEXT:    addiw a1, a1, 1
; CHECK-NEXT:    bset a0, a0, a1
; CHECK-NEXT:    ret
  %s1 = add i32 %n, 1
  %k = zext i32 %s1 to i64
  %bit = shl i64 1, %k
  %r = or i64 %x, %bit
  ret i64 %r
}

define i64 @bit_extended(i32 signext %n) {
; CHECK-LABEL: bit_extended:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    bset a0, zero, a0
; CHECK-NEXT:    ret
  %s1 = add i32 %n, 1
  %k = zext i32 %s1 to i64
  %r = shl i64 1, %k
  ret i64 %r
}

define i64 @extract_extended(i64 %x, i32 signext %n) {
; CHECK-LABEL: extract_extended:
; CHECK-NEXT:    addiw a1, a1, 1
; CHECK-NEXT:    bext a0, a0, a1
; CHECK-NEXT:    ret
  %s1 = add i32 %n, 1
  %k = zext i32 %s1 to i64
  %s = lshr i64 %x, %k
  %r = and i64 %s, 1
  ret i64 %r
}

define i64 @clear_masked_extended(i64 %x, i32 signext %n) {
; CHECK-LABEL: clear_masked_extended:
; CHECK-NEXT:    addiw a1, a1, 1
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    ret
  %s1 = add i32 %n, 1
  %m = and i32 %s1, 63
  %k = zext i32 %m to i64
  %bit = shl i64 1, %k
  %mask = xor i64 %bit, -1
  %r = and i64 %x, %mask
  ret i64 %r
}

define i64 @set_masked_extended(i64 %x, i32 signext %n) {
; CHECK-LABEL: set_masked_extended:
; CHECK-NEXT:    addiw a1, a1, 1
; CHECK-NEXT:    bset a0, a0, a1
; CHECK-NEXT:    ret
  %s1 = add i32 %n, 1
  %m = and i32 %s1, 63
  %k = zext i32 %m to i64
  %bit = shl i64 1, %k
  %r = or i64 %x, %bit
  ret i64 %r
}

define i64 @bit_masked_extended(i32 signext %n) {
; CHECK-LABEL: bit_masked_extended:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    bset a0, zero, a0
; CHECK-NEXT:    ret
  %s1 = add i32 %n, 1
  %m = and i32 %s1, 63
  %k = zext i32 %m to i64
  %r = shl i64 1, %k
  ret i64 %r
}

define i64 @extract_masked_extended(i64 %x, i32 signext %n) {
; CHECK-LABEL: extract_masked_extended:
; CHECK-NEXT:    addiw a1, a1, 1
; CHECK-NEXT:    bext a0, a0, a1
; CHECK-NEXT:    ret
  %s1 = add i32 %n, 1
  %m = and i32 %s1, 63
  %k = zext i32 %m to i64
  %s = lshr i64 %x, %k
  %r = and i64 %s, 1
  ret i64 %r
}

define signext i32 @clear_in_word(i32 signext %x, i32 signext %k) {
; CHECK-LABEL: clear_in_word:
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    sext.w a0, a0
; CHECK-NEXT:    ret
  %bit = shl i32 1, %k
  %mask = xor i32 %bit, -1
  %r = and i32 %x, %mask
  ret i32 %r
}

define signext i32 @set_in_word(i32 signext %x, i32 signext %k) {
; CHECK-LABEL: set_in_word:
; CHECK-NEXT:    bset a0, a0, a1
; CHECK-NEXT:    sext.w a0, a0
; CHECK-NEXT:    ret
  %bit = shl i32 1, %k
  %r = or i32 %x, %bit
  ret i32 %r
}

define signext i32 @invert_in_word(i32 signext %x, i32 signext %k) {
; CHECK-LABEL: invert_in_word:
; CHECK-NEXT:    binv a0, a0, a1
; CHECK-NEXT:    sext.w a0, a0
; CHECK-NEXT:    ret
  %bit = shl i32 1, %k
  %r = xor i32 %x, %bit
  ret i32 %r
}

define signext i32 @clear_masked_in_word(i32 signext %x, i32 signext %n) {
; CHECK-LABEL: clear_masked_in_word:
; CHECK-NEXT:    andi a1, a1, 31
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    sext.w a0, a0
; CHECK-NEXT:    ret
  %k = and i32 %n, 31
  %bit = shl i32 1, %k
  %mask = xor i32 %bit, -1
  %r = and i32 %x, %mask
  ret i32 %r
}

define i64 @clear_by_rotate_i64(i64 %x, i64 %n) {
; CHECK-LABEL: clear_by_rotate_i64:
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    ret
  %mask = call i64 @llvm.fshl.i64(i64 -2, i64 -2, i64 %n)
  %r = and i64 %mask, %x
  ret i64 %r
}

define i32 @clear_by_rotate_i32(i32 %x, i32 %n) {
; CHECK-LABEL: clear_by_rotate_i32:
; CHECK-NEXT:    andi a1, a1, 31
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    ret
  %mask = call i32 @llvm.fshl.i32(i32 -2, i32 -2, i32 %n)
  %r = and i32 %mask, %x
  ret i32 %r
}

define i64 @clear_in_another_block_i64(i64 %x, i64 %n, i1 zeroext %c) {
; CHECK-LABEL: clear_in_another_block_i64:
; CHECK-NEXT:    beqz a2, .LBB18_2
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB18_2:
; CHECK-NEXT:    ret
  %k = and i64 %n, 63
  %bit = shl i64 1, %k
  %mask = xor i64 %bit, -1
  br i1 %c, label %clear, label %keep
clear:
  %r = and i64 %x, %mask
  ret i64 %r
keep:
  ret i64 %x
}

define i32 @clear_in_another_block_i32(i32 %x, i32 %n, i1 zeroext %c) {
; CHECK-LABEL: clear_in_another_block_i32:
; CHECK-NEXT:    beqz a2, .LBB19_2
; CHECK-NEXT:    andi a1, a1, 31
; CHECK-NEXT:    bclr a0, a0, a1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB19_2:
; CHECK-NEXT:    ret
  %k = and i32 %n, 31
  %bit = shl i32 1, %k
  %mask = xor i32 %bit, -1
  br i1 %c, label %clear, label %keep
clear:
  %r = and i32 %x, %mask
  ret i32 %r
keep:
  ret i32 %x
}
