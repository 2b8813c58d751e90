; NOTE: `seldag test --update` writes the checks in this file.
; The ways to set the flags, and truth values.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define i1 @wide(i128 %w, i128 %k) {
; CHECK-LABEL: wide:
; CHECK-NEXT:    cmp x0, x2
; CHECK-NEXT:    sbcs xzr, x1, x3
; CHECK-NEXT:    cset w0, lt
; CHECK-NEXT:    ret
  %slt = icmp slt i128 %w, %k
  ret i1 %slt
}

define i1 @wider(i256 %big, i256 %huge) {
; CHECK-LABEL: wider:
; CHECK-NEXT:    cmp x0, x4
; CHECK-NEXT:    sbcs xzr, x1, x5
; CHECK-NEXT:    sbcs xzr, x2, x6
; CHECK-NEXT:    sbcs xzr, x3, x7
; CHECK-NEXT:    cset w0, lo
; CHECK-NEXT:    ret
  %ult = icmp ult i256 %big, %huge
  ret i1 %ult
}

define i1 @test_immediate(i32 %a) {
; CHECK-LABEL: test_immediate:
; CHECK-NEXT:    tst w0, #0x6
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %and = and i32 %a, 6
  %eq = icmp eq i32 %and, 0
  ret i1 %eq
}

define i1 @test_complement(i32 %a, i32 %b) {
; CHECK-LABEL: test_complement:
; CHECK-NEXT:    bics wzr, w0, w1
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %xor = xor i32 %b, -1
  %and = and i32 %a, %xor
  %eq = icmp eq i32 %and, 0
  ret i1 %eq
}

define i1 @test_shifted(i64 %x, i64 %y) {
; CHECK-LABEL: test_shifted:
; CHECK-NEXT:    tst x0, x1, lsr #3
; CHECK-NEXT:    cset w0, ne
; CHECK-NEXT:    ret
  %lshr = lshr i64 %y, 3
  %and = and i64 %x, %lshr
  %ne = icmp ne i64 %and, 0
  ret i1 %ne
}

define i1 @test_registers(i32 %a, i32 %b) {
; CHECK-LABEL: test_registers:
; CHECK-NEXT:    tst w0, w1
; CHECK-NEXT:    cset w0, gt
; CHECK-NEXT:    ret
  %and = and i32 %a, %b
  %sgt = icmp sgt i32 %and, 0
  ret i1 %sgt
}

define i1 @sum_is_zero(i32 %a, i32 %b) {
; CHECK-LABEL: sum_is_zero:
; CHECK-NEXT:    cmn w0, w1
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %add = add i32 %a, %b
  %eq = icmp eq i32 %add, 0
  ret i1 %eq
}

define i1 @negative(i32 %a) {
; CHECK-LABEL: {{^}}negative:
; CHECK-NEXT:    cmn w0, #7
; CHECK-NEXT:    cset w0, gt
; CHECK-NEXT:    ret
  %sgt = icmp sgt i32 %a, -7
  ret i1 %sgt
}

define i1 @shifted_immediate(i64 %x) {
; CHECK-LABEL: {{^}}shifted_immediate:
; CHECK-NEXT:    cmp x0, #5, lsl #12
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %eq = icmp eq i64 %x, 20480
  ret i1 %eq
}

define i1 @negative_shifted_immediate(i32 %a) {
; CHECK-LABEL: negative_shifted_immediate:
; CHECK-NEXT:    cmn w0, #5, lsl #12
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %eq = icmp eq i32 %a, -20480
  ret i1 %eq
}

define i1 @negative_neighbour(i32 %a) {
; CHECK-LABEL: negative_neighbour:
; CHECK-NEXT:    cmn w0, #2, lsl #12
; CHECK-NEXT:    cset w0, ge
; CHECK-NEXT:    ret
  %sgt = icmp sgt i32 %a, -8193
  ret i1 %sgt
}

define i1 @extended(i32 %a, i64 %x) {
; CHECK-LABEL: extended:
; CHECK-NEXT:    cmp x1, w0, sxtw
; CHECK-NEXT:    cset w0, lt
; CHECK-NEXT:    ret
  %sext = sext i32 %a to i64
  %slt = icmp slt i64 %x, %sext
  ret i1 %slt
}

define i1 @shifted_first(i32 %a, i32 %b) {
; CHECK-LABEL: shifted_first:
; CHECK-NEXT:    cmp w1, w0, lsr #3
; CHECK-NEXT:    cset w0, hi
; CHECK-NEXT:    ret
  %lshr = lshr i32 %a, 3
  %ult = icmp ult i32 %lshr, %b
  ret i1 %ult
}

define i1 @float_with_zero(float %f) {
; CHECK-LABEL: float_with_zero:
; CHECK-NEXT:    fcmp s0, #0.0
; CHECK-NEXT:    cset w0, mi
; CHECK-NEXT:    ret
  %olt = fcmp olt float %f, 0.0
  ret i1 %olt
}

define i1 @floats_unordered_or_greater(double %d, double %e) {
; CHECK-LABEL: floats_unordered_or_greater:
; CHECK-NEXT:    fcmp d0, d1
; CHECK-NEXT:    cset w0, hi
; CHECK-NEXT:    ret
  %ugt = fcmp ugt double %d, %e
  ret i1 %ugt
}

define i1 @floats_unordered_or_equal(float %f, float %g) {
; CHECK-LABEL: floats_unordered_or_equal:
; CHECK-NEXT:    fcmp s0, s1
; CHECK-NEXT:    fccmp s0, s1, #1, ne
; CHECK-NEXT:    cset w0, vs
; CHECK-NEXT:    ret
  %ueq = fcmp ueq float %f, %g
  ret i1 %ueq
}

define i1 @chain_after_test(i32 %a, i32 %b) {
; CHECK-LABEL: chain_after_test:
; CHECK-NEXT:    tst w1, #0xf
; CHECK-NEXT:    ccmp w0, #1, #4, ne
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %eq = icmp eq i32 %a, 1
  %and = and i32 %b, 15
  %eq2 = icmp eq i32 %and, 0
  %or = or i1 %eq, %eq2
  ret i1 %or
}

define i1 @chain_negative(i32 %a, i32 %b, i64 %x) {
; CHECK-LABEL: chain_negative:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    ccmn x2, #3, #0, lo
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %eq = icmp eq i64 %x, -3
  %and = and i1 %ult, %eq
  ret i1 %and
}

define i1 @chain_registers(i32 %a, i32 %b, i64 %x, i64 %y) {
; CHECK-LABEL: chain_registers:
; CHECK-NEXT:    cmp x2, x3
; CHECK-NEXT:    ccmp w0, w1, #0, ge
; CHECK-NEXT:    cset w0, lo
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %slt = icmp slt i64 %x, %y
  %or = or i1 %ult, %slt
  ret i1 %or
}

define i1 @chain_of_three(i32 %a, i32 %b, i32 %c, i64 %x, i64 %y) {
; CHECK-LABEL: chain_of_three:
; CHECK-NEXT:    cmp x3, x4
; CHECK-NEXT:    ccmp w0, w1, #0, ge
; CHECK-NEXT:    ccmp w2, #4, #4, lo
; CHECK-NEXT:    cset w0, ne
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %slt = icmp slt i64 %x, %y
  %or = or i1 %ult, %slt
  %ne = icmp ne i32 %c, 4
  %and = and i1 %or, %ne
  ret i1 %and
}

define i1 @chain_after_opposite(i32 %a, i32 %b, i32 %c, i64 %x, i64 %y) {
; CHECK-LABEL: chain_after_opposite:
; CHECK-NEXT:    cmp x3, x4
; CHECK-NEXT:    ccmp w0, w1, #2, lt
; CHECK-NEXT:    ccmp w2, #4, #4, hs
; CHECK-NEXT:    cset w0, ne
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %slt = icmp slt i64 %x, %y
  %and = and i1 %ult, %slt
  %xor = xor i1 %and, true
  %ne = icmp ne i32 %c, 4
  %and2 = and i1 %xor, %ne
  ret i1 %and2
}

define i32 @count(i32 %a, i64 %x, i64 %y) {
; CHECK-LABEL: count:
; CHECK-NEXT:    cmp x1, x2
; CHECK-NEXT:    cinc w0, w0, lo
; CHECK-NEXT:    ret
  %ult = icmp ult i64 %x, %y
  %zext = zext i1 %ult to i32
  %add = add i32 %a, %zext
  ret i32 %add
}

define i32 @all_ones(float %f, float %g) {
; CHECK-LABEL: all_ones:
; CHECK-NEXT:    fcmp s0, s1
; CHECK-NEXT:    csetm w0, eq
; CHECK-NEXT:    ret
  %oeq = fcmp oeq float %f, %g
  %sext = sext i1 %oeq to i32
  ret i32 %sext
}
