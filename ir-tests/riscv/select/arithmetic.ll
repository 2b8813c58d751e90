; NOTE: `seldag test --update` writes the checks in this file.
; Arithmetic, masks and fields.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -mattr=+m | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+m | FileCheck %s -check-prefixes=CHECK,RV64

define i32 @registers(i32 signext %x, i32 signext %y) {
; RV32-LABEL: registers:
; RV32-NEXT:    add a2, a0, a1
; RV32-NEXT:    mul a2, a2, a1
; RV32-NEXT:    div a0, a2, a0
; RV32-NEXT:    xor a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: registers:
; RV64-NEXT:    add a2, a0, a1
; RV64-NEXT:    mulw a2, a2, a1
; RV64-NEXT:    divw a0, a2, a0
; RV64-NEXT:    xor a0, a0, a1
; RV64-NEXT:    ret
  %a = add i32 %x, %y
  %b = mul i32 %a, %y
  %c = sdiv i32 %b, %x
  %r = xor i32 %c, %y
  ret i32 %r
}

define signext i32 @immediates(i32 signext %x) {
; RV32-LABEL: immediates:
; RV32-NEXT:    addi a0, a0, -2048
; RV32-NEXT:    ori a0, a0, 2040
; RV32-NEXT:    srai a0, a0, 3
; RV32-NEXT:    ret
;
; RV64-LABEL: immediates:
; RV64-NEXT:    addiw a0, a0, -2048
; RV64-NEXT:    ori a0, a0, 2040
; RV64-NEXT:    srai a0, a0, 3
; RV64-NEXT:    ret
  %a = add i32 %x, -2048
  %b = or i32 %a, 2047
  %r = ashr i32 %b, 3
  ret i32 %r
}

define ptr @two_steps(ptr %p) {
; CHECK-LABEL: two_steps:
; CHECK-NEXT:    addi a0, a0, 2047
; CHECK-NEXT:    addi a0, a0, 953
; CHECK-NEXT:    ret
  %r = getelementptr i8, ptr %p, i32 3000
  ret ptr %r
}

define i32 @masked_amount(i32 signext %x, i32 signext %y) {
; RV32-LABEL: masked_amount:
; RV32-NEXT:    sll a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: masked_amount:
; RV64-NEXT:    sllw a0, a0, a1
; RV64-NEXT:    ret
  %n = and i32 %y, 31
  %r = shl i32 %x, %n
  ret i32 %r
}

define i32 @low_mask(i32 signext %x) {
; RV32-LABEL: low_mask:
; RV32-NEXT:    slli a0, a0, 12
; RV32-NEXT:    srli a0, a0, 12
; RV32-NEXT:    ret
;
; RV64-LABEL: low_mask:
; RV64-NEXT:    slli a0, a0, 44
; RV64-NEXT:    srli a0, a0, 44
; RV64-NEXT:    ret
  %r = and i32 %x, 1048575
  ret i32 %r
}

define i32 @high_mask(i32 signext %x) {
; CHECK-LABEL: high_mask:
; CHECK-NEXT:    srli a0, a0, 13
; CHECK-NEXT:    slli a0, a0, 13
; CHECK-NEXT:    ret
  %r = and i32 %x, -8192
  ret i32 %r
}

define i32 @field(i32 signext %x) {
; RV32-LABEL: {{^}}field:
; RV32-NEXT:    slli a0, a0, 15
; RV32-NEXT:    srli a0, a0, 20
; RV32-NEXT:    ret
;
; RV64-LABEL: {{^}}field:
; RV64-NEXT:    slli a0, a0, 47
; RV64-NEXT:    srli a0, a0, 52
; RV64-NEXT:    ret
  %a = lshr i32 %x, 5
  %r = and i32 %a, 4095
  ret i32 %r
}

define i32 @scaled_field(i32 signext %x) {
; RV32-LABEL: scaled_field:
; RV32-NEXT:    slli a0, a0, 16
; RV32-NEXT:    srli a0, a0, 14
; RV32-NEXT:    ret
;
; RV64-LABEL: scaled_field:
; RV64-NEXT:    slli a0, a0, 48
; RV64-NEXT:    srli a0, a0, 46
; RV64-NEXT:    ret
  %a = and i32 %x, 65535
  %r = shl i32 %a, 2
  ret i32 %r
}

define i32 @signed_field(i32 signext %x) {
; RV32-LABEL: signed_field:
; RV32-NEXT:    slli a0, a0, 20
; RV32-NEXT:    srai a0, a0, 24
; RV32-NEXT:    ret
;
; RV64-LABEL: signed_field:
; RV64-NEXT:    slli a0, a0, 52
; RV64-NEXT:    srai a0, a0, 56
; RV64-NEXT:    ret
  %a = lshr i32 %x, 4
  %b = trunc i32 %a to i8
  %r = sext i8 %b to i32
  ret i32 %r
}

define i32 @small_shifts(i8 zeroext %x) {
; CHECK-LABEL: small_shifts:
; CHECK-NEXT:    slli a0, a0, 3
; CHECK-NEXT:    ret
  %a = zext i8 %x to i32
  %r = shl i32 %a, 3
  ret i32 %r
}

define signext i32 @variable_shifts(i32 signext %x, i32 signext %y) {
; RV32-LABEL: variable_shifts:
; RV32-NEXT:    sll a2, a0, a1
; RV32-NEXT:    srl a2, a2, a1
; RV32-NEXT:    sra a0, a2, a0
; RV32-NEXT:    sub a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: variable_shifts:
; RV64-NEXT:    sllw a2, a0, a1
; RV64-NEXT:    srlw a2, a2, a1
; RV64-NEXT:    sraw a0, a2, a0
; RV64-NEXT:    subw a0, a0, a1
; RV64-NEXT:    ret
  %v0 = shl i32 %x, %y
  %v1 = lshr i32 %v0, %y
  %v2 = ashr i32 %v1, %x
  %v3 = sub i32 %v2, %y
  ret i32 %v3
}

define signext i32 @remainders(i32 signext %x, i32 signext %y) {
; RV32-LABEL: remainders:
; RV32-NEXT:    divu a2, a0, a1
; RV32-NEXT:    rem a0, a2, a0
; RV32-NEXT:    remu a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: remainders:
; RV64-NEXT:    divuw a2, a0, a1
; RV64-NEXT:    remw a0, a2, a0
; RV64-NEXT:    remuw a0, a0, a1
; RV64-NEXT:    ret
  %v0 = udiv i32 %x, %y
  %v1 = srem i32 %v0, %x
  %v2 = urem i32 %v1, %y
  ret i32 %v2
}

define ptr @two_steps_back(ptr %p) {
; CHECK-LABEL: two_steps_back:
; CHECK-NEXT:    addi a0, a0, -2048
; CHECK-NEXT:    addi a0, a0, -952
; CHECK-NEXT:    ret
  %v0 = getelementptr i8, ptr %p, i32 -3000
  ret ptr %v0
}

define signext i32 @amount_from_width(i32 signext %x, i32 signext %y) {
; RV32-LABEL: amount_from_width:
; RV32-NEXT:    neg a1, a1
; RV32-NEXT:    srl a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: amount_from_width:
; RV64-NEXT:    neg a1, a1
; RV64-NEXT:    srlw a0, a0, a1
; RV64-NEXT:    ret
  %v0 = sub i32 32, %y
  %v1 = lshr i32 %x, %v0
  ret i32 %v1
}

define i32 @masked_after_scaling(i32 signext %x) {
; RV32-LABEL: masked_after_scaling:
; RV32-NEXT:    slli a0, a0, 16
; RV32-NEXT:    srli a0, a0, 14
; RV32-NEXT:    ret
;
; RV64-LABEL: masked_after_scaling:
; RV64-NEXT:    slli a0, a0, 48
; RV64-NEXT:    srli a0, a0, 46
; RV64-NEXT:    ret
  %v0 = shl i32 %x, 2
  %v1 = and i32 %v0, 262140
  ret i32 %v1
}

define i32 @signed_byte(i32 signext %x) {
; RV32-LABEL: signed_byte:
; RV32-NEXT:    slli a0, a0, 24
; RV32-NEXT:    srai a0, a0, 24
; RV32-NEXT:    ret
;
; RV64-LABEL: signed_byte:
; RV64-NEXT:    slli a0, a0, 56
; RV64-NEXT:    srai a0, a0, 56
; RV64-NEXT:    ret
  %v0 = trunc i32 %x to i8
  %v1 = sext i8 %v0 to i32
  ret i32 %v1
}

define i32 @signed_byte_halved(i32 signext %x) {
; RV32-LABEL: signed_byte_halved:
; RV32-NEXT:    slli a0, a0, 24
; RV32-NEXT:    srai a0, a0, 25
; RV32-NEXT:    ret
;
; RV64-LABEL: signed_byte_halved:
; RV64-NEXT:    slli a0, a0, 56
; RV64-NEXT:    srai a0, a0, 57
; RV64-NEXT:    ret
  %v0 = trunc i32 %x to i8
  %v1 = sext i8 %v0 to i32
  %v2 = ashr i32 %v1, 1
  ret i32 %v2
}

define i32 @signed_byte_doubled(i32 signext %x) {
; RV32-LABEL: signed_byte_doubled:
; RV32-NEXT:    slli a0, a0, 24
; RV32-NEXT:    srai a0, a0, 23
; RV32-NEXT:    ret
;
; RV64-LABEL: signed_byte_doubled:
; RV64-NEXT:    slli a0, a0, 56
; RV64-NEXT:    srai a0, a0, 55
; RV64-NEXT:    ret
  %v0 = trunc i32 %x to i8
  %v1 = sext i8 %v0 to i32
  %v2 = shl i32 %v1, 1
  ret i32 %v2
}

define void @breakpoint() {
; CHECK-LABEL: breakpoint:
; CHECK-NEXT:    ebreak
; CHECK-NEXT:    ret
  call void @llvm.debugtrap()
  ret void
}
