; NOTE: `seldag test --update` writes the checks in this file.
; Overflow from the flags, divisions and cleared bits.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s

define i32 @signed_sum(i32 %x, i32 %y) {
; CHECK-LABEL: signed_sum:
; CHECK-NEXT:    mov r2, r0
; CHECK-NEXT:    adds r0, r0, r1
; CHECK-NEXT:    cmn r2, r1
; CHECK-NEXT:    bvs .LBB0_1
; CHECK-NEXT:    bx lr
; CHECK-NEXT:  .LBB0_1:
; CHECK-NEXT:    .inst.n 0xdefe
  %s = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %x, i32 %y)
  %o = extractvalue {i32, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i32, i1} %s, 0
  ret i32 %r
}

define i32 @signed_difference(i32 %x, i32 %y) {
; CHECK-LABEL: signed_difference:
; CHECK-NEXT:    mov r2, r0
; CHECK-NEXT:    subs r0, r0, r1
; CHECK-NEXT:    cmp r2, r1
; CHECK-NEXT:    bvs .LBB1_1
; CHECK-NEXT:    bx lr
; CHECK-NEXT:  .LBB1_1:
; CHECK-NEXT:    .inst.n 0xdefe
  %s = call {i32, i1} @llvm.ssub.with.overflow.i32(i32 %x, i32 %y)
  %o = extractvalue {i32, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i32, i1} %s, 0
  ret i32 %r
}

define i32 @saturated_sum(i32 %x, i32 %y) {
; CHECK-LABEL: saturated_sum:
; CHECK-NEXT:    push {r4, lr}
; CHECK-NEXT:    adds r2, r0, r1
; CHECK-NEXT:    asrs r3, r2, #31
; CHECK-NEXT:    movs r4, #1
; CHECK-NEXT:    lsls r4, r4, #31
; CHECK-NEXT:    eors r3, r4
; CHECK-NEXT:    cmn r0, r1
; CHECK-NEXT:    mov r0, r3
; CHECK-NEXT:    bvs .LBB2_1
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:  .LBB2_1:
; CHECK-NEXT:    pop {r4, pc}
  %r = call i32 @llvm.sadd.sat.i32(i32 %x, i32 %y)
  ret i32 %r
}

define i1 @difference_overflows(i32 %x, i32 %y) {
; CHECK-LABEL: difference_overflows:
; CHECK-NEXT:    cmp r0, r1
; CHECK-NEXT:    bvs .LBB3_3
; CHECK-NEXT:    movs r0, #0
; CHECK-NEXT:    bx lr
; CHECK-NEXT:  .LBB3_3:
; CHECK-NEXT:    movs r0, #1
; CHECK-NEXT:    bx lr
  %s = call {i32, i1} @llvm.ssub.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue {i32, i1} %s, 1
  ret i1 %r
}

define i32 @swap_bytes_of_halves(i32 %x) {
; CHECK-LABEL: swap_bytes_of_halves:
; CHECK-NEXT:    rev16 r0, r0
; CHECK-NEXT:    bx lr
  %h = lshr i32 %x, 8
  %a = and i32 %h, 16711935
  %l = shl i32 %x, 8
  %b = and i32 %l, -16711936
  %r = or i32 %b, %a
  ret i32 %r
}

define i32 @clear_in_another_block_i32(i32 %x, i32 %n, i1 zeroext %c) {
; CHECK-LABEL: clear_in_another_block_i32:
; CHECK-NEXT:    cmp r2, #0
; CHECK-NEXT:    beq .LBB5_2
; CHECK-NEXT:    movs r2, #31
; CHECK-NEXT:    ands r1, r2
; CHECK-NEXT:    movs r2, #1
; CHECK-NEXT:    lsls r2, r1
; CHECK-NEXT:    bics r0, r2
; CHECK-NEXT:    bx lr
; CHECK-NEXT:  .LBB5_2:
; CHECK-NEXT:    bx lr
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

define i32 @quotient_and_remainder(i32 %x, i32 %y) {
; CHECK-LABEL: quotient_and_remainder:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    bl __aeabi_idivmod
; CHECK-NEXT:    subs r0, r0, r1
; CHECK-NEXT:    pop {r7, pc}
  %m = srem i32 %x, %y
  %q = sdiv i32 %x, %y
  %r = sub i32 %q, %m
  ret i32 %r
}

define i32 @at_least_zero(i32 %x) {
; CHECK-LABEL: at_least_zero:
; CHECK-NEXT:    asrs r1, r0, #31
; CHECK-NEXT:    bics r0, r1
; CHECK-NEXT:    bx lr
  %r = call i32 @llvm.smax.i32(i32 %x, i32 0)
  ret i32 %r
}

define i32 @zero_if_negative(i32 %x) {
; CHECK-LABEL: zero_if_negative:
; CHECK-NEXT:    asrs r1, r0, #31
; CHECK-NEXT:    bics r0, r1
; CHECK-NEXT:    bx lr
  %c = icmp slt i32 %x, 0
  %r = select i1 %c, i32 0, i32 %x
  ret i32 %r
}

define i32 @leading_zeros(i32 %x) {
; CHECK-LABEL: leading_zeros:
; CHECK-NEXT:    push {r4, lr}
; CHECK-NEXT:    mov r4, r0
; CHECK-NEXT:    bl __clzsi2
; CHECK-NEXT:    cmp r4, #0
; CHECK-NEXT:    bne .LBB9_1
; CHECK-NEXT:    movs r0, #32
; CHECK-NEXT:  .LBB9_1:
; CHECK-NEXT:    pop {r4, pc}
  %r = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  ret i32 %r
}

define i64 @shift_two_words(i64 %x, i64 %n) {
; CHECK-LABEL: shift_two_words:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    bl __aeabi_llsl
; CHECK-NEXT:    pop {r7, pc}
  %r = shl i64 %x, %n
  ret i64 %r
}

define i64 @both_of_two_words(i64 %x, i64 %y) {
; CHECK-LABEL: both_of_two_words:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    bl __aeabi_uldivmod
; CHECK-NEXT:    eors r0, r2
; CHECK-NEXT:    eors r1, r3
; CHECK-NEXT:    pop {r7, pc}
  %q = udiv i64 %x, %y
  %m = urem i64 %x, %y
  %r = xor i64 %q, %m
  ret i64 %r
}

define i32 @tenth(i32 %x) {
; CHECK-LABEL: tenth:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    movs r1, #10
; CHECK-NEXT:    bl __aeabi_uidiv
; CHECK-NEXT:    pop {r7, pc}
  %r = udiv i32 %x, 10
  ret i32 %r
}
