; NOTE: `seldag test --update` writes the checks in this file.
; Constants, folded operands, products and bit fields.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define i64 @mask_and_one_halfword() {
; CHECK-LABEL: mask_and_one_halfword:
; CHECK-NEXT:    mov x0, #6148914691236517205
; CHECK-NEXT:    movk x0, #21846
; CHECK-NEXT:    ret
  ret i64 6148914691236517206
}

define i32 @two_additions(i32 %a) {
; CHECK-LABEL: two_additions:
; CHECK-NEXT:    sub w8, w0, #291, lsl #12
; CHECK-NEXT:    sub w0, w8, #1110
; CHECK-NEXT:    ret
  %r = add i32 %a, -1193046
  ret i32 %r
}

define i64 @extended(i64 %a, i32 %b) {
; CHECK-LABEL: {{^}}extended:
; CHECK-NEXT:    sub x0, x0, w1, sxtw #3
; CHECK-NEXT:    ret
  %w = sext i32 %b to i64
  %s = shl i64 %w, 3
  %r = sub i64 %a, %s
  ret i64 %r
}

define i32 @rotated(i32 %a, i32 %b) {
; CHECK-LABEL: rotated:
; CHECK-NEXT:    eon w0, w0, w1, ror #25
; CHECK-NEXT:    ret
  %t = call i32 @llvm.fshl.i32(i32 %b, i32 %b, i32 7)
  %x = xor i32 %a, %t
  %r = xor i32 %x, -1
  ret i32 %r
}

define i64 @funnel(i64 %a, i64 %b) {
; CHECK-LABEL: funnel:
; CHECK-NEXT:    extr x0, x0, x1, #56
; CHECK-NEXT:    ret
  %r = call i64 @llvm.fshl.i64(i64 %a, i64 %b, i64 8)
  ret i64 %r
}

define i64 @long_product(i32 %a, i32 %b, i64 %c) {
; CHECK-LABEL: long_product:
; CHECK-NEXT:    umaddl x0, w0, w1, x2
; CHECK-NEXT:    ret
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %p = mul i64 %x, %y
  %r = add i64 %p, %c
  ret i64 %r
}

define i32 @remainder(i32 %a, i32 %b) {
; CHECK-LABEL: remainder:
; CHECK-NEXT:    sdiv w8, w0, w1
; CHECK-NEXT:    msub w0, w8, w1, w0
; CHECK-NEXT:    ret
  %r = srem i32 %a, %b
  ret i32 %r
}

define i128 @carries(i128 %a, i128 %b) {
; CHECK-LABEL: carries:
; CHECK-NEXT:    adds x0, x0, x2
; CHECK-NEXT:    adc x1, x1, x3
; CHECK-NEXT:    ret
  %r = add i128 %a, %b
  ret i128 %r
}

define i32 @extract(i32 %a) {
; CHECK-LABEL: extract:
; CHECK-NEXT:    ubfx w0, w0, #5, #7
; CHECK-NEXT:    ret
  %s = lshr i32 %a, 5
  %r = and i32 %s, 127
  ret i32 %r
}

define i32 @insert(i32 %a, i32 %b) {
; CHECK-LABEL: insert:
; CHECK-NEXT:    bfi w0, w1, #8, #4
; CHECK-NEXT:    ret
  %k = and i32 %a, -3841
  %m = and i32 %b, 15
  %s = shl i32 %m, 8
  %r = or i32 %k, %s
  ret i32 %r
}

define i64 @already_extended(i32 %a, i32 %b) {
; CHECK-LABEL: already_extended:
; CHECK-NEXT:    add w0, w0, w1
; CHECK-NEXT:    ret
  %s = add i32 %a, %b
  %r = zext i32 %s to i64
  ret i64 %r
}

define i64 @argument_is_not_extended(i32 %a) {
; CHECK-LABEL: argument_is_not_extended:
; CHECK-NEXT:    mov w0, w0
; CHECK-NEXT:    ret
  %r = zext i32 %a to i64
  ret i64 %r
}

define fp128 @negated_quad(fp128 %a) {
; CHECK-LABEL: negated_quad:
; CHECK-NEXT:    fmov x8, d0
; CHECK-NEXT:    fmov x9, v0.d[1]
; CHECK-NEXT:    eor x9, x9, #0x8000000000000000
; CHECK-NEXT:    fmov d0, x8
; CHECK-NEXT:    fmov v0.d[1], x9
; CHECK-NEXT:    ret
  %r = fneg fp128 %a
  ret fp128 %r
}
