; NOTE: `seldag test --update` writes the checks in this file.
; Shifts, products and the operations on one register.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define i32 @shift_left_32(i32 %a, i32 %b) {
; CHECK-LABEL: shift_left_32:
; CHECK-NEXT:    lsl w0, w0, w1
; CHECK-NEXT:    ret
  %shl = shl i32 %a, %b
  ret i32 %shl
}

define i32 @shift_right_32(i32 %a, i32 %b) {
; CHECK-LABEL: shift_right_32:
; CHECK-NEXT:    lsr w0, w0, w1
; CHECK-NEXT:    ret
  %lshr = lshr i32 %a, %b
  ret i32 %lshr
}

define i32 @rotate_32(i32 %a, i32 %b) {
; CHECK-LABEL: rotate_32:
; CHECK-NEXT:    ror w0, w0, w1
; CHECK-NEXT:    ret
  %fshr = call i32 @llvm.fshr.i32(i32 %a, i32 %a, i32 %b)
  ret i32 %fshr
}

define i64 @shift_left_64(i64 %x, i64 %y) {
; CHECK-LABEL: shift_left_64:
; CHECK-NEXT:    lsl x0, x0, x1
; CHECK-NEXT:    ret
  %shl = shl i64 %x, %y
  ret i64 %shl
}

define i64 @shift_right_64(i64 %x, i64 %y) {
; CHECK-LABEL: shift_right_64:
; CHECK-NEXT:    lsr x0, x0, x1
; CHECK-NEXT:    ret
  %lshr = lshr i64 %x, %y
  ret i64 %lshr
}

define i64 @shift_signed_64(i64 %x, i64 %y) {
; CHECK-LABEL: shift_signed_64:
; CHECK-NEXT:    asr x0, x0, x1
; CHECK-NEXT:    ret
  %ashr = ashr i64 %x, %y
  ret i64 %ashr
}

define i64 @rotate_64(i64 %x, i64 %y) {
; CHECK-LABEL: rotate_64:
; CHECK-NEXT:    ror x0, x0, x1
; CHECK-NEXT:    ret
  %fshr = call i64 @llvm.fshr.i64(i64 %x, i64 %x, i64 %y)
  ret i64 %fshr
}

define i32 @shift_by_the_rest(i32 %a, i32 %b) {
; CHECK-LABEL: shift_by_the_rest:
; CHECK-NEXT:    neg w8, w1
; CHECK-NEXT:    lsl w0, w0, w8
; CHECK-NEXT:    ret
  %sub = sub i32 32, %b
  %shl = shl i32 %a, %sub
  ret i32 %shl
}

define i64 @shift_by_masked_word(i32 %a, i64 %x) {
; CHECK-LABEL: shift_by_masked_word:
; CHECK-NEXT:    lsl x0, x1, x0
; CHECK-NEXT:    ret
  %and = and i32 %a, 63
  %zext = zext i32 %and to i64
  %shl = shl i64 %x, %zext
  ret i64 %shl
}

define i32 @times_nine(i32 %a) {
; CHECK-LABEL: times_nine:
; CHECK-NEXT:    add w0, w0, w0, lsl #3
; CHECK-NEXT:    ret
  %mul = mul i32 %a, 9
  ret i32 %mul
}

define i64 @long_product(i32 %a, i32 %b) {
; CHECK-LABEL: {{^}}long_product:
; CHECK-NEXT:    smull x0, w0, w1
; CHECK-NEXT:    ret
  %sext = sext i32 %a to i64
  %sext2 = sext i32 %b to i64
  %mul = mul i64 %sext, %sext2
  ret i64 %mul
}

define i64 @long_product_by_constant(i32 %a) {
; CHECK-LABEL: long_product_by_constant:
; CHECK-NEXT:    mov w8, #1000
; CHECK-NEXT:    umull x0, w0, w8
; CHECK-NEXT:    ret
  %zext = zext i32 %a to i64
  %mul = mul i64 %zext, 1000
  ret i64 %mul
}

define i64 @long_product_by_constant_plus(i32 %a, i64 %x) {
; CHECK-LABEL: long_product_by_constant_plus:
; CHECK-NEXT:    mov w8, #1000
; CHECK-NEXT:    smaddl x0, w0, w8, x1
; CHECK-NEXT:    ret
  %sext = sext i32 %a to i64
  %mul = mul i64 %sext, 1000
  %add = add i64 %mul, %x
  ret i64 %add
}

define i64 @minus_long_product(i32 %a, i32 %b, i64 %x) {
; CHECK-LABEL: minus_long_product:
; CHECK-NEXT:    umsubl x0, w0, w1, x2
; CHECK-NEXT:    ret
  %zext = zext i32 %a to i64
  %zext2 = zext i32 %b to i64
  %mul = mul i64 %zext, %zext2
  %sub = sub i64 %x, %mul
  ret i64 %sub
}

define i64 @high_product(i64 %x, i64 %y) {
; CHECK-LABEL: high_product:
; CHECK-NEXT:    smulh x0, x0, x1
; CHECK-NEXT:    ret
  %sext = sext i64 %x to i128
  %sext2 = sext i64 %y to i128
  %mul = mul i128 %sext, %sext2
  %lshr = lshr i128 %mul, 64
  %trunc = trunc i128 %lshr to i64
  ret i64 %trunc
}

define i64 @leading_zeros(i64 %x) {
; CHECK-LABEL: leading_zeros:
; CHECK-NEXT:    clz x0, x0
; CHECK-NEXT:    ret
  %ctlz = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  ret i64 %ctlz
}

define i32 @swap_32(i32 %a) {
; CHECK-LABEL: swap_32:
; CHECK-NEXT:    rev w0, w0
; CHECK-NEXT:    ret
  %bswap = call i32 @llvm.bswap.i32(i32 %a)
  ret i32 %bswap
}

define i64 @swap_64(i64 %x) {
; CHECK-LABEL: swap_64:
; CHECK-NEXT:    rev x0, x0
; CHECK-NEXT:    ret
  %bswap = call i64 @llvm.bswap.i64(i64 %x)
  ret i64 %bswap
}

define i32 @swap_16(ptr %p) {
; CHECK-LABEL: swap_16:
; CHECK-NEXT:    ldrh w8, [x0]
; CHECK-NEXT:    rev16 w0, w8
; CHECK-NEXT:    ret
  %loaded = load i16, ptr %p
  %bswap = call i16 @llvm.bswap.i16(i16 %loaded)
  %zext = zext i16 %bswap to i32
  ret i32 %zext
}

define i32 @reverse_32(i32 %a) {
; CHECK-LABEL: reverse_32:
; CHECK-NEXT:    rbit w0, w0
; CHECK-NEXT:    ret
  %bitreverse = call i32 @llvm.bitreverse.i32(i32 %a)
  ret i32 %bitreverse
}

define i64 @reverse_64(i64 %x) {
; CHECK-LABEL: reverse_64:
; CHECK-NEXT:    rbit x0, x0
; CHECK-NEXT:    ret
  %bitreverse = call i64 @llvm.bitreverse.i64(i64 %x)
  ret i64 %bitreverse
}

define i64 @absolute(i64 %x) {
; CHECK-LABEL: absolute:
; CHECK-NEXT:    cmp x0, #0
; CHECK-NEXT:    cneg x0, x0, lt
; CHECK-NEXT:    ret
  %abs = call i64 @llvm.abs.i64(i64 %x, i1 false)
  ret i64 %abs
}

define void @trap() {
; CHECK-LABEL: trap:
; CHECK-NEXT:    brk #0x1
; CHECK-NEXT:    ret
  call void @llvm.trap()
  ret void
}
