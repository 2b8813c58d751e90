; NOTE: `seldag test --update` writes the checks in this file.
; Immediates, and operands that are shifted, extended or complemented.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define i32 @add_negative(i32 %a) {
; CHECK-LABEL: add_negative:
; CHECK-NEXT:    sub w0, w0, #7
; CHECK-NEXT:    ret
  %add = add i32 %a, -7
  ret i32 %add
}

define i64 @add_shifted_immediate(i64 %x) {
; CHECK-LABEL: add_shifted_immediate:
; CHECK-NEXT:    add x0, x0, #5, lsl #12
; CHECK-NEXT:    ret
  %add = add i64 %x, 20480
  ret i64 %add
}

define i64 @add_negative_shifted_immediate(i64 %x) {
; CHECK-LABEL: add_negative_shifted_immediate:
; CHECK-NEXT:    sub x0, x0, #5, lsl #12
; CHECK-NEXT:    ret
  %add = add i64 %x, -20480
  ret i64 %add
}

define i64 @add_in_two_steps(i64 %x) {
; CHECK-LABEL: add_in_two_steps:
; CHECK-NEXT:    add x8, x0, #291, lsl #12
; CHECK-NEXT:    add x0, x8, #1110
; CHECK-NEXT:    ret
  %add = add i64 %x, 1193046
  ret i64 %add
}

define i64 @add_what_is_cheaper_negated(i64 %x) {
; CHECK-LABEL: add_what_is_cheaper_negated:
; CHECK-NEXT:    mov w8, #305397760
; CHECK-NEXT:    sub x0, x0, x8
; CHECK-NEXT:    ret
  %add = add i64 %x, -305397760
  ret i64 %add
}

define i64 @add_unsigned_byte(i32 %a, i64 %x) {
; CHECK-LABEL: add_unsigned_byte:
; CHECK-NEXT:    add x0, x1, w0, uxtb
; CHECK-NEXT:    ret
  %and = and i32 %a, 255
  %zext = zext i32 %and to i64
  %add = add i64 %x, %zext
  ret i64 %add
}

define i64 @add_signed_halfword(i32 %a, i64 %x) {
; CHECK-LABEL: add_signed_halfword:
; CHECK-NEXT:    add x0, x1, w0, sxth
; CHECK-NEXT:    ret
  %shl = shl i32 %a, 16
  %ashr = ashr i32 %shl, 16
  %sext = sext i32 %ashr to i64
  %add = add i64 %x, %sext
  ret i64 %add
}

define i64 @add_unsigned_word(i32 %a, i64 %x) {
; CHECK-LABEL: add_unsigned_word:
; CHECK-NEXT:    add x0, x1, w0, uxtw
; CHECK-NEXT:    ret
  %zext = zext i32 %a to i64
  %add = add i64 %x, %zext
  ret i64 %add
}

define i32 @add_signed_byte(i32 %a, i8 %u) {
; CHECK-LABEL: add_signed_byte:
; CHECK-NEXT:    add w0, w0, w1, sxtb
; CHECK-NEXT:    ret
  %sext = sext i8 %u to i32
  %add = add i32 %a, %sext
  ret i32 %add
}

define i32 @add_unsigned_halfword(i32 %a, i16 %v) {
; CHECK-LABEL: add_unsigned_halfword:
; CHECK-NEXT:    add w0, w0, w1, uxth
; CHECK-NEXT:    ret
  %zext = zext i16 %v to i32
  %add = add i32 %a, %zext
  ret i32 %add
}

define i32 @subtract_shifted(i32 %a, i32 %b) {
; CHECK-LABEL: subtract_shifted:
; CHECK-NEXT:    sub w0, w0, w1, lsr #3
; CHECK-NEXT:    ret
  %lshr = lshr i32 %b, 3
  %sub = sub i32 %a, %lshr
  ret i32 %sub
}

define i32 @negate(i32 %a) {
; CHECK-LABEL: negate:
; CHECK-NEXT:    neg w0, w0
; CHECK-NEXT:    ret
  %sub = sub i32 0, %a
  ret i32 %sub
}

define i64 @negate_shifted(i64 %x) {
; CHECK-LABEL: negate_shifted:
; CHECK-NEXT:    neg x0, x0, asr #3
; CHECK-NEXT:    ret
  %ashr = ashr i64 %x, 3
  %sub = sub i64 0, %ashr
  ret i64 %sub
}

define i256 @long_sum(i256 %big, i256 %huge) {
; CHECK-LABEL: long_sum:
; CHECK-NEXT:    adds x0, x0, x4
; CHECK-NEXT:    adcs x1, x1, x5
; CHECK-NEXT:    adcs x2, x2, x6
; CHECK-NEXT:    adc x3, x3, x7
; CHECK-NEXT:    ret
  %add = add i256 %big, %huge
  ret i256 %add
}

define i128 @wide_difference(i128 %w, i128 %k) {
; CHECK-LABEL: wide_difference:
; CHECK-NEXT:    subs x0, x0, x2
; CHECK-NEXT:    sbc x1, x1, x3
; CHECK-NEXT:    ret
  %sub = sub i128 %w, %k
  ret i128 %sub
}

define i64 @and_immediate(i64 %x) {
; CHECK-LABEL: and_immediate:
; CHECK-NEXT:    and x0, x0, #0xffffffffffffff00
; CHECK-NEXT:    ret
  %and = and i64 %x, -256
  ret i64 %and
}

define i32 @xor_immediate(i32 %a) {
; CHECK-LABEL: xor_immediate:
; CHECK-NEXT:    eor w0, w0, #0xff
; CHECK-NEXT:    ret
  %xor = xor i32 %a, 255
  ret i32 %xor
}

define i64 @low_word(i64 %x) {
; CHECK-LABEL: low_word:
; CHECK-NEXT:    mov w0, w0
; CHECK-NEXT:    ret
  %and = and i64 %x, 4294967295
  ret i64 %and
}

define i32 @and_complemented_shift(i32 %a, i32 %b) {
; CHECK-LABEL: and_complemented_shift:
; CHECK-NEXT:    bic w0, w0, w1, lsr #3
; CHECK-NEXT:    ret
  %lshr = lshr i32 %b, 3
  %xor = xor i32 %lshr, -1
  %and = and i32 %a, %xor
  ret i32 %and
}

define i32 @shift_with_two_users(i32 %a, i32 %b, i32 %c) {
; CHECK-LABEL: shift_with_two_users:
; CHECK-NEXT:    orr w8, w0, w2, lsr #3
; CHECK-NEXT:    and w9, w1, w2, lsr #3
; CHECK-NEXT:    eor w0, w8, w9
; CHECK-NEXT:    ret
  %lshr = lshr i32 %c, 3
  %or = or i32 %a, %lshr
  %and = and i32 %b, %lshr
  %xor = xor i32 %or, %and
  ret i32 %xor
}

define i32 @equivalence(i32 %a, i32 %b) {
; CHECK-LABEL: equivalence:
; CHECK-NEXT:    eon w0, w0, w1
; CHECK-NEXT:    ret
  %xor = xor i32 %a, %b
  %xor2 = xor i32 %xor, -1
  ret i32 %xor2
}

define i64 @complement(i64 %x) {
; CHECK-LABEL: complement:
; CHECK-NEXT:    mvn x0, x0
; CHECK-NEXT:    ret
  %xor = xor i64 %x, -1
  ret i64 %xor
}

define i32 @complement_shifted(i32 %a) {
; CHECK-LABEL: complement_shifted:
; CHECK-NEXT:    mvn w0, w0, lsr #3
; CHECK-NEXT:    ret
  %lshr = lshr i32 %a, 3
  %xor = xor i32 %lshr, -1
  ret i32 %xor
}
