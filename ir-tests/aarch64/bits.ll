; NOTE: `seldag test --update` writes the checks in this file.
; Masks, shifts, signed fields and operations on all the bits of a register.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define i64 @low_word(i64 %a) {
; CHECK-LABEL: low_word:
; CHECK-NEXT:    and w0, w0, #0xff00ff00
; CHECK-NEXT:    ret
  %r = and i64 %a, 4278255360
  ret i64 %r
}

define i32 @clear_from_constant(i32 %a) {
; CHECK-LABEL: clear_from_constant:
; CHECK-NEXT:    mov w8, #1234
; CHECK-NEXT:    bic w0, w8, w0, lsl #3
; CHECK-NEXT:    ret
  %s = shl i32 %a, 3
  %n = xor i32 %s, -1
  %r = and i32 %n, 1234
  ret i32 %r
}

define i32 @clamp_at_zero(i32 %a) {
; CHECK-LABEL: clamp_at_zero:
; CHECK-NEXT:    bic w0, w0, w0, asr #31
; CHECK-NEXT:    ret
  %c = icmp sgt i32 %a, 0
  %r = select i1 %c, i32 %a, i32 0
  ret i32 %r
}

define i1 @is_negative(i64 %a) {
; CHECK-LABEL: is_negative:
; CHECK-NEXT:    lsr x0, x0, #63
; CHECK-NEXT:    ret
  %r = icmp slt i64 %a, 0
  ret i1 %r
}

define i32 @shift(i32 %a, i32 %b) {
; CHECK-LABEL: shift:
; CHECK-NEXT:    asr w0, w0, w1
; CHECK-NEXT:    ret
  %r = ashr i32 %a, %b
  ret i32 %r
}

define i32 @shift_by_low_bits(i32 %a, i32 %b) {
; CHECK-LABEL: shift_by_low_bits:
; CHECK-NEXT:    lsl w0, w0, w1
; CHECK-NEXT:    ret
  %n = and i32 %b, 31
  %r = shl i32 %a, %n
  ret i32 %r
}

define i64 @shift_by_word(i64 %a, i32 %b) {
; CHECK-LABEL: shift_by_word:
; CHECK-NEXT:    lsr x0, x0, x1
; CHECK-NEXT:    ret
  %n = zext i32 %b to i64
  %r = lshr i64 %a, %n
  ret i64 %r
}

define i64 @high_product(i64 %a, i64 %b) {
; CHECK-LABEL: high_product:
; CHECK-NEXT:    umulh x0, x0, x1
; CHECK-NEXT:    ret
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %p = mul i128 %x, %y
  %h = lshr i128 %p, 64
  %r = trunc i128 %h to i64
  ret i64 %r
}

define i32 @leading_zeros(i32 %a) {
; CHECK-LABEL: leading_zeros:
; CHECK-NEXT:    clz w0, w0
; CHECK-NEXT:    ret
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  ret i32 %r
}

define i32 @swap_halfwords(i32 %a) {
; CHECK-LABEL: swap_halfwords:
; CHECK-NEXT:    rev16 w0, w0
; CHECK-NEXT:    ret
  %s = call i32 @llvm.bswap.i32(i32 %a)
  %r = call i32 @llvm.fshr.i32(i32 %s, i32 %s, i32 16)
  ret i32 %r
}

define i32 @count_ones(i32 %a) {
; CHECK-LABEL: count_ones:
; CHECK-NEXT:    fmov s0, w0
; CHECK-NEXT:    cnt v0.8b, v0.8b
; CHECK-NEXT:    addv b0, v0.8b
; CHECK-NEXT:    fmov w0, s0
; CHECK-NEXT:    ret
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r
}

define i32 @signed_field(i32 %a) {
; CHECK-LABEL: signed_field:
; CHECK-NEXT:    sbfx w0, w0, #13, #12
; CHECK-NEXT:    ret
  %s = shl i32 %a, 7
  %r = ashr i32 %s, 20
  ret i32 %r
}

define i64 @scaled_index(i32 %a) {
; CHECK-LABEL: scaled_index:
; CHECK-NEXT:    sbfiz x0, x0, #3, #32
; CHECK-NEXT:    ret
  %w = sext i32 %a to i64
  %r = shl i64 %w, 3
  ret i64 %r
}

define void @breakpoint() {
; CHECK-LABEL: breakpoint:
; CHECK-NEXT:    brk #0xf000
; CHECK-NEXT:    ret
  call void @llvm.debugtrap()
  ret void
}
