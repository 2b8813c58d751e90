; NOTE: `seldag test --update` writes the checks in this file.
; Operations on registers, shifts, extensions and the fields that two shifts cut out.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s

define i32 @sum(i32 %x, i32 %y) {
; CHECK-LABEL: sum:
; CHECK-NEXT:    adds r0, r0, r1
; CHECK-NEXT:    bx lr
  %r = add i32 %x, %y
  ret i32 %r
}

define i32 @difference(i32 %x, i32 %y) {
; CHECK-LABEL: difference:
; CHECK-NEXT:    subs r0, r0, r1
; CHECK-NEXT:    bx lr
  %r = sub i32 %x, %y
  ret i32 %r
}

define i32 @product(i32 %x, i32 %y) {
; CHECK-LABEL: product:
; CHECK-NEXT:    muls r0, r1, r0
; CHECK-NEXT:    bx lr
  %r = mul i32 %x, %y
  ret i32 %r
}

define i32 @both(i32 %x, i32 %y) {
; CHECK-LABEL: both:
; CHECK-NEXT:    ands r0, r1
; CHECK-NEXT:    bx lr
  %r = and i32 %x, %y
  ret i32 %r
}

define i32 @either(i32 %x, i32 %y) {
; CHECK-LABEL: either:
; CHECK-NEXT:    orrs r0, r1
; CHECK-NEXT:    bx lr
  %r = or i32 %x, %y
  ret i32 %r
}

define i32 @unlike(i32 %x, i32 %y) {
; CHECK-LABEL: unlike:
; CHECK-NEXT:    eors r0, r1
; CHECK-NEXT:    bx lr
  %r = xor i32 %x, %y
  ret i32 %r
}

define i32 @left(i32 %x, i32 %y) {
; CHECK-LABEL: left:
; CHECK-NEXT:    lsls r0, r1
; CHECK-NEXT:    bx lr
  %r = shl i32 %x, %y
  ret i32 %r
}

define i32 @right(i32 %x, i32 %y) {
; CHECK-LABEL: {{^}}right:
; CHECK-NEXT:    lsrs r0, r1
; CHECK-NEXT:    bx lr
  %r = lshr i32 %x, %y
  ret i32 %r
}

define i32 @signed_right(i32 %x, i32 %y) {
; CHECK-LABEL: signed_right:
; CHECK-NEXT:    asrs r0, r1
; CHECK-NEXT:    bx lr
  %r = ashr i32 %x, %y
  ret i32 %r
}

define i32 @rotate(i32 %x, i32 %y) {
; CHECK-LABEL: rotate:
; CHECK-NEXT:    rors r0, r1
; CHECK-NEXT:    bx lr
  %r = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 %y)
  ret i32 %r
}

define i32 @left_by_low_byte(i32 %x, i32 %y) {
; CHECK-LABEL: left_by_low_byte:
; CHECK-NEXT:    lsls r0, r1
; CHECK-NEXT:    bx lr
  %n = and i32 %y, 255
  %r = shl i32 %x, %n
  ret i32 %r
}

define i32 @signed_right_by_low_byte(i32 %x, i32 %y) {
; CHECK-LABEL: signed_right_by_low_byte:
; CHECK-NEXT:    asrs r0, r1
; CHECK-NEXT:    bx lr
  %n = and i32 %y, 255
  %r = ashr i32 %x, %n
  ret i32 %r
}

define i32 @add_twice(i32 %x) {
; CHECK-LABEL: add_twice:
; CHECK-NEXT:    adds r0, #255
; CHECK-NEXT:    adds r0, #45
; CHECK-NEXT:    bx lr
  %r = add i32 %x, 300
  ret i32 %r
}

define i32 @subtract_cheaper(i32 %x) {
; CHECK-LABEL: subtract_cheaper:
; CHECK-NEXT:    movs r1, #1
; CHECK-NEXT:    lsls r1, r1, #10
; CHECK-NEXT:    subs r0, r0, r1
; CHECK-NEXT:    bx lr
  %r = add i32 %x, -1024
  ret i32 %r
}

define i32 @left_by_constant(i32 %x) {
; CHECK-LABEL: left_by_constant:
; CHECK-NEXT:    lsls r0, r0, #3
; CHECK-NEXT:    bx lr
  %r = shl i32 %x, 3
  ret i32 %r
}

define i32 @signed_right_by_constant(i32 %x) {
; CHECK-LABEL: signed_right_by_constant:
; CHECK-NEXT:    asrs r0, r0, #3
; CHECK-NEXT:    bx lr
  %r = ashr i32 %x, 3
  ret i32 %r
}

define i32 @low_byte(i32 %x) {
; CHECK-LABEL: {{^}}low_byte:
; CHECK-NEXT:    uxtb r0, r0
; CHECK-NEXT:    bx lr
  %r = and i32 %x, 255
  ret i32 %r
}

define i32 @signed_byte(i32 %x) {
; CHECK-LABEL: signed_byte:
; CHECK-NEXT:    sxtb r0, r0
; CHECK-NEXT:    bx lr
  %t = trunc i32 %x to i8
  %r = sext i8 %t to i32
  ret i32 %r
}

define i32 @signed_half(i32 %x) {
; CHECK-LABEL: {{^}}signed_half:
; CHECK-NEXT:    sxth r0, r0
; CHECK-NEXT:    bx lr
  %t = trunc i32 %x to i16
  %r = sext i16 %t to i32
  ret i32 %r
}

define i32 @reverse_signed_half(i32 %x) {
; CHECK-LABEL: reverse_signed_half:
; CHECK-NEXT:    revsh r0, r0
; CHECK-NEXT:    bx lr
  %b = call i32 @llvm.bswap.i32(i32 %x)
  %r = ashr i32 %b, 16
  ret i32 %r
}

define i32 @reverse_each_half(i32 %x) {
; CHECK-LABEL: reverse_each_half:
; CHECK-NEXT:    rev16 r0, r0
; CHECK-NEXT:    bx lr
  %b = call i32 @llvm.bswap.i32(i32 %x)
  %r = call i32 @llvm.fshr.i32(i32 %b, i32 %b, i32 16)
  ret i32 %r
}

define i32 @clear_bits(i32 %x, i32 %y) {
; CHECK-LABEL: clear_bits:
; CHECK-NEXT:    bics r0, r1
; CHECK-NEXT:    bx lr
  %n = xor i32 %y, -1
  %r = and i32 %x, %n
  ret i32 %r
}

define i32 @mask_then_shift(i32 %x) {
; CHECK-LABEL: mask_then_shift:
; CHECK-NEXT:    lsls r0, r0, #20
; CHECK-NEXT:    lsrs r0, r0, #24
; CHECK-NEXT:    bx lr
  %m = and i32 %x, 4080
  %r = lshr i32 %m, 4
  ret i32 %r
}

define i32 @shift_then_mask(i32 %x) {
; CHECK-LABEL: shift_then_mask:
; CHECK-NEXT:    lsls r0, r0, #24
; CHECK-NEXT:    lsrs r0, r0, #20
; CHECK-NEXT:    bx lr
  %s = shl i32 %x, 4
  %r = and i32 %s, 4080
  ret i32 %r
}

define i32 @top_field_moved(i32 %x) {
; CHECK-LABEL: top_field_moved:
; CHECK-NEXT:    lsrs r0, r0, #22
; CHECK-NEXT:    lsls r0, r0, #2
; CHECK-NEXT:    bx lr
  %s = lshr i32 %x, 20
  %r = and i32 %s, 4092
  ret i32 %r
}

define i32 @shifted_signed_field(i32 %x) {
; CHECK-LABEL: shifted_signed_field:
; CHECK-NEXT:    lsls r0, r0, #20
; CHECK-NEXT:    asrs r0, r0, #23
; CHECK-NEXT:    bx lr
  %t = trunc i32 %x to i12
  %e = sext i12 %t to i32
  %r = ashr i32 %e, 3
  ret i32 %r
}

define i32 @inner_signed_field(i32 %x) {
; CHECK-LABEL: inner_signed_field:
; CHECK-NEXT:    lsls r0, r0, #17
; CHECK-NEXT:    asrs r0, r0, #20
; CHECK-NEXT:    bx lr
  %s = lshr i32 %x, 3
  %t = trunc i32 %s to i12
  %r = sext i12 %t to i32
  ret i32 %r
}

define void @stop() {
; CHECK-LABEL: stop:
; CHECK-NEXT:    .inst.n 0xdefe
  call void @llvm.trap()
  unreachable
}
