; NOTE: `seldag test --update` writes the checks in this file.
; Shifts by constants, and bit fields.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define i32 @left(i32 %a) {
; CHECK-LABEL: {{^}}left:
; CHECK-NEXT:    lsl w0, w0, #3
; CHECK-NEXT:    ret
  %shl = shl i32 %a, 3
  ret i32 %shl
}

define i64 @right_signed(i64 %x) {
; CHECK-LABEL: right_signed:
; CHECK-NEXT:    asr x0, x0, #3
; CHECK-NEXT:    ret
  %ashr = ashr i64 %x, 3
  ret i64 %ashr
}

define i32 @rotate(i32 %a) {
; CHECK-LABEL: rotate:
; CHECK-NEXT:    ror w0, w0, #3
; CHECK-NEXT:    ret
  %fshr = call i32 @llvm.fshr.i32(i32 %a, i32 %a, i32 3)
  ret i32 %fshr
}

define i32 @mask_then_right(i32 %a) {
; CHECK-LABEL: mask_then_right:
; CHECK-NEXT:    ubfx w0, w0, #4, #8
; CHECK-NEXT:    ret
  %and = and i32 %a, 4080
  %lshr = lshr i32 %and, 4
  ret i32 %lshr
}

define i32 @mask_then_left(i32 %a) {
; CHECK-LABEL: mask_then_left:
; CHECK-NEXT:    ubfiz w0, w0, #4, #6
; CHECK-NEXT:    ret
  %and = and i32 %a, 63
  %shl = shl i32 %and, 4
  ret i32 %shl
}

define i32 @left_then_mask(i32 %a) {
; CHECK-LABEL: left_then_mask:
; CHECK-NEXT:    ubfiz w0, w0, #4, #6
; CHECK-NEXT:    ret
  %shl = shl i32 %a, 4
  %and = and i32 %shl, 1008
  ret i32 %and
}

define i32 @left_then_right(i32 %a) {
; CHECK-LABEL: left_then_right:
; CHECK-NEXT:    ubfx w0, w0, #5, #23
; CHECK-NEXT:    ret
  %shl = shl i32 %a, 4
  %lshr = lshr i32 %shl, 9
  ret i32 %lshr
}

define i32 @signed_byte(i8 %u) {
; CHECK-LABEL: signed_byte:
; CHECK-NEXT:    sxtb w0, w0
; CHECK-NEXT:    ret
  %sext = sext i8 %u to i32
  ret i32 %sext
}

define i32 @signed_byte_of_word(i32 %a) {
; CHECK-LABEL: signed_byte_of_word:
; CHECK-NEXT:    sbfx w0, w0, #5, #8
; CHECK-NEXT:    ret
  %lshr = lshr i32 %a, 5
  %trunc = trunc i32 %lshr to i8
  %sext = sext i8 %trunc to i32
  ret i32 %sext
}

define i32 @signed_byte_right(i8 %u) {
; CHECK-LABEL: signed_byte_right:
; CHECK-NEXT:    sbfx w0, w0, #2, #6
; CHECK-NEXT:    ret
  %sext = sext i8 %u to i32
  %ashr = ashr i32 %sext, 2
  ret i32 %ashr
}

define i32 @signed_byte_left(i8 %u) {
; CHECK-LABEL: signed_byte_left:
; CHECK-NEXT:    sbfiz w0, w0, #2, #8
; CHECK-NEXT:    ret
  %sext = sext i8 %u to i32
  %shl = shl i32 %sext, 2
  ret i32 %shl
}

define i64 @signed_word(i32 %a) {
; CHECK-LABEL: signed_word:
; CHECK-NEXT:    sxtw x0, w0
; CHECK-NEXT:    ret
  %sext = sext i32 %a to i64
  ret i64 %sext
}

define i64 @signed_halfword(i32 %a) {
; CHECK-LABEL: signed_halfword:
; CHECK-NEXT:    sxth x0, w0
; CHECK-NEXT:    ret
  %shl = shl i32 %a, 16
  %ashr = ashr i32 %shl, 16
  %sext = sext i32 %ashr to i64
  ret i64 %sext
}

define i64 @right_then_signed(i32 %a) {
; CHECK-LABEL: right_then_signed:
; CHECK-NEXT:    sbfx x0, x0, #3, #29
; CHECK-NEXT:    ret
  %ashr = ashr i32 %a, 3
  %sext = sext i32 %ashr to i64
  ret i64 %sext
}

define i64 @signed_word_right(i32 %a) {
; CHECK-LABEL: {{^}}signed_word_right:
; CHECK-NEXT:    sbfx x0, x0, #3, #29
; CHECK-NEXT:    ret
  %sext = sext i32 %a to i64
  %ashr = ashr i64 %sext, 3
  ret i64 %ashr
}

define i64 @unsigned_word_right(i32 %a) {
; CHECK-LABEL: unsigned_word_right:
; CHECK-NEXT:    lsr w0, w0, #3
; CHECK-NEXT:    ret
  %zext = zext i32 %a to i64
  %lshr = lshr i64 %zext, 3
  ret i64 %lshr
}

define i64 @unsigned_word_left(i32 %a) {
; CHECK-LABEL: unsigned_word_left:
; CHECK-NEXT:    ubfiz x0, x0, #3, #32
; CHECK-NEXT:    ret
  %zext = zext i32 %a to i64
  %shl = shl i64 %zext, 3
  ret i64 %shl
}

define i64 @unsigned_field_left(i32 %a) {
; CHECK-LABEL: unsigned_field_left:
; CHECK-NEXT:    ubfiz x0, x0, #3, #6
; CHECK-NEXT:    ret
  %and = and i32 %a, 63
  %zext = zext i32 %and to i64
  %shl = shl i64 %zext, 3
  ret i64 %shl
}

define i32 @insert_low(i32 %a, i32 %b) {
; CHECK-LABEL: insert_low:
; CHECK-NEXT:    bfxil w0, w1, #0, #8
; CHECK-NEXT:    ret
  %and = and i32 %a, -256
  %and2 = and i32 %b, 255
  %or = or i32 %and, %and2
  ret i32 %or
}

define i32 @insert_low_from_above(i32 %a, i32 %b) {
; CHECK-LABEL: insert_low_from_above:
; CHECK-NEXT:    bfxil w0, w1, #5, #8
; CHECK-NEXT:    ret
  %and = and i32 %a, -256
  %lshr = lshr i32 %b, 5
  %and2 = and i32 %lshr, 255
  %or = or i32 %and, %and2
  ret i32 %or
}

define i32 @insert_shifted_then_masked(i32 %a, i32 %b) {
; CHECK-LABEL: insert_shifted_then_masked:
; CHECK-NEXT:    bfi w0, w1, #8, #4
; CHECK-NEXT:    ret
  %and = and i32 %a, -3841
  %shl = shl i32 %b, 8
  %and2 = and i32 %shl, 3840
  %or = or i32 %and, %and2
  ret i32 %or
}

define i32 @insert_top(i32 %a, i32 %b) {
; CHECK-LABEL: insert_top:
; CHECK-NEXT:    bfi w0, w1, #8, #24
; CHECK-NEXT:    ret
  %and = and i32 %a, 255
  %shl = shl i32 %b, 8
  %or = or i32 %and, %shl
  ret i32 %or
}

define i32 @insert_narrow(i32 %a, i32 %b) {
; CHECK-LABEL: insert_narrow:
; CHECK-NEXT:    lsr w8, w1, #24
; CHECK-NEXT:    bfxil w0, w8, #0, #8
; CHECK-NEXT:    ret
  %and = and i32 %a, -256
  %lshr = lshr i32 %b, 24
  %or = or i32 %and, %lshr
  ret i32 %or
}
