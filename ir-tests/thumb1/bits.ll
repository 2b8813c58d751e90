; NOTE: `seldag test --update` writes the checks in this file.
; Masks and fields by shifts, and comparisons as numbers.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s

define i32 @negate(i32 %a) {
; CHECK-LABEL: negate:
; CHECK-NEXT:    rsbs r0, r0, #0
; CHECK-NEXT:    bx lr
  %r = sub i32 0, %a
  ret i32 %r
}

define i32 @complement(i32 %a) {
; CHECK-LABEL: complement:
; CHECK-NEXT:    mvns r0, r0
; CHECK-NEXT:    bx lr
  %r = xor i32 %a, -1
  ret i32 %r
}

define i32 @shift_by_low_byte(i32 %a, i32 %b) {
; CHECK-LABEL: shift_by_low_byte:
; CHECK-NEXT:    lsrs r0, r1
; CHECK-NEXT:    bx lr
  %n = and i32 %b, 255
  %r = lshr i32 %a, %n
  ret i32 %r
}

define i32 @reverse_bytes(i32 %a) {
; CHECK-LABEL: reverse_bytes:
; CHECK-NEXT:    rev r0, r0
; CHECK-NEXT:    bx lr
  %r = call i32 @llvm.bswap.i32(i32 %a)
  ret i32 %r
}

define i32 @low_half(i32 %a) {
; CHECK-LABEL: low_half:
; CHECK-NEXT:    uxth r0, r0
; CHECK-NEXT:    bx lr
  %r = and i32 %a, 65535
  ret i32 %r
}

define i32 @low_mask(i32 %a) {
; CHECK-LABEL: low_mask:
; CHECK-NEXT:    lsls r0, r0, #20
; CHECK-NEXT:    lsrs r0, r0, #20
; CHECK-NEXT:    bx lr
  %r = and i32 %a, 4095
  ret i32 %r
}

define i32 @scaled_field(i32 %a) {
; CHECK-LABEL: scaled_field:
; CHECK-NEXT:    lsls r0, r0, #22
; CHECK-NEXT:    lsrs r0, r0, #20
; CHECK-NEXT:    bx lr
  %m = and i32 %a, 1023
  %r = shl i32 %m, 2
  ret i32 %r
}

define i32 @moved_field(i32 %a) {
; CHECK-LABEL: moved_field:
; CHECK-NEXT:    lsls r0, r0, #15
; CHECK-NEXT:    lsrs r0, r0, #22
; CHECK-NEXT:    lsls r0, r0, #2
; CHECK-NEXT:    bx lr
  %s = lshr i32 %a, 5
  %r = and i32 %s, 4092
  ret i32 %r
}

define i32 @signed_field(i32 %a) {
; CHECK-LABEL: signed_field:
; CHECK-NEXT:    lsls r0, r0, #20
; CHECK-NEXT:    asrs r0, r0, #20
; CHECK-NEXT:    bx lr
  %t = trunc i32 %a to i12
  %r = sext i12 %t to i32
  ret i32 %r
}

define i32 @is_not_negative(i32 %a) {
; CHECK-LABEL: is_not_negative:
; CHECK-NEXT:    mvns r0, r0
; CHECK-NEXT:    lsrs r0, r0, #31
; CHECK-NEXT:    bx lr
  %c = icmp sge i32 %a, 0
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @is_not_lower(i32 %a, i32 %b) {
; CHECK-LABEL: is_not_lower:
; CHECK-NEXT:    cmp r0, r1
; CHECK-NEXT:    sbcs r0, r0
; CHECK-NEXT:    adds r0, #1
; CHECK-NEXT:    bx lr
  %c = icmp uge i32 %a, %b
  %r = zext i1 %c to i32
  ret i32 %r
}

define void @breakpoint() {
; CHECK-LABEL: breakpoint:
; CHECK-NEXT:    bkpt #0
; CHECK-NEXT:    bx lr
  call void @llvm.debugtrap()
  ret void
}
