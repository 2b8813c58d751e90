; NOTE: `seldag test --update` writes the checks in this file.
; Bits that nobody wants are filled so that a constant becomes an immediate.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s
; RUN: llc < %s -mtriple=aarch64 -stats -o /dev/null 2>&1 | grep "6 target_constant"

define void @widest_element(i32 %a, ptr %p) {
; CHECK-LABEL: widest_element:
; CHECK-NEXT:    and w8, w0, #0xfffffffb
; CHECK-NEXT:    strb w8, [x1]
; CHECK-NEXT:    ret
  %m = and i32 %a, 251
  %t = trunc i32 %m to i8
  store i8 %t, ptr %p
  ret void
}

define void @repeated_element(i32 %a, ptr %p) {
; CHECK-LABEL: repeated_element:
; CHECK-NEXT:    orr w8, w0, #0xe1e1e1e1
; CHECK-NEXT:    strh w8, [x1]
; CHECK-NEXT:    ret
  %m = or i32 %a, 24929
  %n = or i32 %m, 32896
  %t = trunc i32 %n to i16
  store i16 %t, ptr %p
  ret void
}

define i64 @doubleword(i64 %a) {
; CHECK-LABEL: doubleword:
; CHECK-NEXT:    eor x8, x0, #0x5555555555555555
; CHECK-NEXT:    mov x9, #844424930131968
; CHECK-NEXT:    mul x0, x8, x9
; CHECK-NEXT:    ret
  %m = xor i64 %a, 21845
  %s = mul i64 %m, 844424930131968
  ret i64 %s
}

define i32 @between_masks(i32 %a) {
; CHECK-LABEL: between_masks:
; CHECK-NEXT:    and w8, w0, #0xfffffffd
; CHECK-NEXT:    orr w0, w8, #0xfffffff0
; CHECK-NEXT:    ret
  %m = and i32 %a, 13
  %r = or i32 %m, -16
  ret i32 %r
}

define i64 @high_bits(i64 %a) {
; CHECK-LABEL: high_bits:
; CHECK-NEXT:    orr x8, x0, #0xfffffffffffffff9
; CHECK-NEXT:    orr x9, x0, #0x9fffffffffffffff
; CHECK-NEXT:    lsr x9, x9, #60
; CHECK-NEXT:    add x0, x9, x8, lsl #60
; CHECK-NEXT:    ret
  %m = or i64 %a, -8070450532247928832
  %r = lshr i64 %m, 60
  %s = or i64 %a, 9
  %t = shl i64 %s, 60
  %u = add i64 %r, %t
  ret i64 %u
}

define void @impossible(i32 %a, ptr %p) {
; CHECK-LABEL: impossible:
; CHECK-NEXT:    mov w8, #4660
; CHECK-NEXT:    and w8, w0, w8
; CHECK-NEXT:    strh w8, [x1]
; CHECK-NEXT:    ret
  %m = and i32 %a, 4660
  %t = trunc i32 %m to i16
  store i16 %t, ptr %p
  ret void
}

define void @already_encodable(i32 %a, ptr %p) {
; CHECK-LABEL: already_encodable:
; CHECK-NEXT:    and w8, w0, #0x3c
; CHECK-NEXT:    strb w8, [x1]
; CHECK-NEXT:    ret
  %m = and i32 %a, 60
  %t = trunc i32 %m to i8
  store i8 %t, ptr %p
  ret void
}

define void @not_stays(i32 %a, i32 %b, ptr %p) {
; CHECK-LABEL: not_stays:
; CHECK-NEXT:    bic w8, w0, w1
; CHECK-NEXT:    strb w8, [x2]
; CHECK-NEXT:    ret
  %n = xor i32 %b, -1
  %m = and i32 %a, %n
  %t = trunc i32 %m to i8
  store i8 %t, ptr %p
  ret void
}
