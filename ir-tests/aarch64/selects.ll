; NOTE: `seldag test --update` writes the checks in this file.
; Selects, and what they can do to an operand.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define i32 @on_low_bit(i32 %a, i32 %b, i1 %t) {
; CHECK-LABEL: on_low_bit:
; CHECK-NEXT:    tst w2, #0x1
; CHECK-NEXT:    csel w0, w0, w1, ne
; CHECK-NEXT:    ret
  %chosen = select i1 %t, i32 %a, i32 %b
  ret i32 %chosen
}

define i64 @on_both(i64 %x, i64 %y, i1 %t, i1 %s) {
; CHECK-LABEL: on_both:
; CHECK-NEXT:    and w8, w2, #0x1
; CHECK-NEXT:    and w9, w3, #0x1
; CHECK-NEXT:    tst w8, w9
; CHECK-NEXT:    csel x0, x0, x1, ne
; CHECK-NEXT:    ret
  %and = and i1 %t, %s
  %chosen = select i1 %and, i64 %x, i64 %y
  ret i64 %chosen
}

define i64 @on_stored_truth(i32 %a, i64 %x, i64 %y) {
; CHECK-LABEL: on_stored_truth:
; CHECK-NEXT:    lsr w8, w0, #31
; CHECK-NEXT:    cmp w8, #0
; CHECK-NEXT:    csel x0, x1, x2, ne
; CHECK-NEXT:    ret
  %lshr = lshr i32 %a, 31
  %trunc = trunc i32 %lshr to i1
  %chosen = select i1 %trunc, i64 %x, i64 %y
  ret i64 %chosen
}

define double @on_opposite(i32 %a, i32 %b, i64 %x, i64 %y, double %d, double %e) {
; CHECK-LABEL: on_opposite:
; CHECK-NEXT:    cmp x2, x3
; CHECK-NEXT:    ccmp w0, w1, #2, lt
; CHECK-NEXT:    fcsel d0, d1, d0, lo
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %slt = icmp slt i64 %x, %y
  %and = and i1 %ult, %slt
  %xor = xor i1 %and, true
  %chosen = select i1 %xor, double %d, double %e
  ret double %chosen
}

define half @halves(i32 %a, i32 %b, half %m, half %n) {
; CHECK-LABEL: halves:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    fcsel s0, s0, s1, lo
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %chosen = select i1 %ult, half %m, half %n
  ret half %chosen
}

define i32 @or_all_ones(i32 %a, i32 %b, i32 %c) {
; CHECK-LABEL: or_all_ones:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    csinv w0, w2, wzr, lo
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %chosen = select i1 %ult, i32 %c, i32 -1
  ret i32 %chosen
}

define i32 @one_or(i32 %a, i32 %b, i32 %c) {
; CHECK-LABEL: one_or:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    csinc w0, w2, wzr, hs
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %chosen = select i1 %ult, i32 1, i32 %c
  ret i32 %chosen
}

define i32 @all_ones_or(i32 %a, i32 %b, i32 %c) {
; CHECK-LABEL: all_ones_or:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    csinv w0, w2, wzr, hs
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %chosen = select i1 %ult, i32 -1, i32 %c
  ret i32 %chosen
}

define i64 @or_next(i32 %a, i32 %b, i64 %x, i64 %y) {
; CHECK-LABEL: or_next:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    csinc x0, x2, x3, lo
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %add = add i64 %y, 1
  %chosen = select i1 %ult, i64 %x, i64 %add
  ret i64 %chosen
}

define i64 @or_complement(i32 %a, i32 %b, i64 %x, i64 %y) {
; CHECK-LABEL: or_complement:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    csinv x0, x2, x3, lo
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %xor = xor i64 %y, -1
  %chosen = select i1 %ult, i64 %x, i64 %xor
  ret i64 %chosen
}

define i64 @or_negation(i32 %a, i32 %b, i64 %x, i64 %y) {
; CHECK-LABEL: or_negation:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    csneg x0, x2, x3, lo
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %sub = sub i64 0, %y
  %chosen = select i1 %ult, i64 %x, i64 %sub
  ret i64 %chosen
}

define i64 @next_or(i32 %a, i32 %b, i64 %x, i64 %y) {
; CHECK-LABEL: next_or:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    csinc x0, x3, x2, hs
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %add = add i64 %x, 1
  %chosen = select i1 %ult, i64 %add, i64 %y
  ret i64 %chosen
}

define i64 @complement_or(i32 %a, i32 %b, i64 %x, i64 %y) {
; CHECK-LABEL: complement_or:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    csinv x0, x3, x2, hs
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %xor = xor i64 %x, -1
  %chosen = select i1 %ult, i64 %xor, i64 %y
  ret i64 %chosen
}

define i64 @negation_or(i32 %a, i32 %b, i64 %x, i64 %y) {
; CHECK-LABEL: negation_or:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    csneg x0, x3, x2, hs
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %sub = sub i64 0, %x
  %chosen = select i1 %ult, i64 %sub, i64 %y
  ret i64 %chosen
}

define i32 @rising_constants(i1 %t) {
; CHECK-LABEL: rising_constants:
; CHECK-NEXT:    mov w8, #7
; CHECK-NEXT:    tst w0, #0x1
; CHECK-NEXT:    cinc w0, w8, eq
; CHECK-NEXT:    ret
  %chosen = select i1 %t, i32 7, i32 8
  ret i32 %chosen
}

define i32 @complementary_constants(i32 %a, i32 %b) {
; CHECK-LABEL: complementary_constants:
; CHECK-NEXT:    mov w8, #7
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    cinv w0, w8, hs
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %chosen = select i1 %ult, i32 7, i32 -8
  ret i32 %chosen
}

define i32 @opposite_constants(i32 %a, i32 %b) {
; CHECK-LABEL: opposite_constants:
; CHECK-NEXT:    mov w8, #7
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    cneg w0, w8, hs
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %chosen = select i1 %ult, i32 7, i32 -7
  ret i32 %chosen
}

define i32 @at_least_zero(i32 %a) {
; CHECK-LABEL: at_least_zero:
; CHECK-NEXT:    bic w0, w0, w0, asr #31
; CHECK-NEXT:    ret
  %slt = icmp slt i32 %a, 0
  %chosen = select i1 %slt, i32 0, i32 %a
  ret i32 %chosen
}

define i64 @at_most_zero(i64 %x) {
; CHECK-LABEL: at_most_zero:
; CHECK-NEXT:    and x0, x0, x0, asr #63
; CHECK-NEXT:    ret
  %slt = icmp slt i64 %x, 0
  %chosen = select i1 %slt, i64 %x, i64 0
  ret i64 %chosen
}
