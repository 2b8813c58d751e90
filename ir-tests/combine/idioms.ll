; Longer ways to say what a few instructions do.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i32 @divide_by_shifted_bit(i32 %x, i32 %y) {
; CHECK-LABEL: 'divide_by_shifted_bit:
; CHECK: , divide_by_shifted_bit {{.*}} => (srl t1, (add t2, 2))
  %d = shl i32 4, %y
  %r = udiv i32 %x, %d
  ret i32 %r
}

define i32 @divide_by_shifted_bit.remainder(i32 %x, i32 %y) {
; CHECK-LABEL: 'divide_by_shifted_bit.remainder:
; CHECK: , divide_by_shifted_bit {{.*}} => (and t1, (add {{t[0-9]+}}, -1))
  %d = shl i32 1, %y
  %r = urem i32 %x, %d
  ret i32 %r
}

define i1 @test_signed_remainder(i32 %x) {
; CHECK-LABEL: 'test_signed_remainder:
; CHECK: , test_signed_remainder {{.*}} => (setcc (and t1, 7), 0, eq)
  %m = srem i32 %x, 8
  %r = icmp eq i32 %m, 0
  ret i1 %r
}

define i1 @test_signed_remainder.odd(i32 %x) {
; CHECK-LABEL: 'test_signed_remainder.odd:
; CHECK: , test_signed_remainder {{.*}} => (setcc (and t1, 1), 0, ne)
  %m = srem i32 %x, 2
  %r = icmp ne i32 %m, 0
  ret i1 %r
}

define i1 @test_divisibility(i32 %x) {
; CHECK-LABEL: 'test_divisibility:
; CHECK: , test_divisibility {{.*}} => (setcc (rotr (mul t1, 0xcccccccd), 1), 0x1999999a, ult)
  %m = urem i32 %x, 10
  %r = icmp eq i32 %m, 0
  ret i1 %r
}

define i1 @test_divisibility.signed(i32 %x) {
; CHECK-LABEL: 'test_divisibility.signed:
; CHECK: , test_divisibility {{.*}} => (setcc (rotr (add (mul t1, 0xc28f5c29), 0x51eb850), 2), 0x28f5c29, uge)
  %m = srem i32 %x, -100
  %r = icmp ne i32 %m, 0
  ret i1 %r
}

define i64 @remainder_by_words(i64 %x) {
; CHECK-LABEL: 'remainder_by_words:
; CHECK: , remainder_by_words {{.*}} => (zero_extend (or (shl (urem {{t[0-9]+}}, 5), 1), (and (truncate t3), 1)))
  %r = urem i64 %x, 10
  ret i64 %r
}

define i64 @remainder_by_words.not_by_7(i64 %x) {
; CHECK-LABEL: 'remainder_by_words.not_by_7:
; CHECK-NOT: , remainder_by_words
  %r = urem i64 %x, 7
  ret i64 %r
}

define i64 @share_quotient(i64 %x, i64 %y) {
; CHECK-LABEL: 'share_quotient:
; CHECK: , share_quotient {{.*}} => (sub t3, (mul {{t[0-9]+}}, {{t[0-9]+}}))
  %m = srem i64 %x, %y
  %q = sdiv i64 %x, %y
  %r = xor i64 %q, %m
  ret i64 %r
}

define i32 @average_in_place(i32 %x, i32 %y) {
; CHECK-LABEL: 'average_in_place:
; CHECK: , average_in_place {{.*}} => (add (and t1, t2), (srl (xor t1, t2), 1))
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %s = add i64 %a, %b
  %h = lshr i64 %s, 1
  %r = trunc i64 %h to i32
  ret i32 %r
}

define i32 @average_in_place.signed(i32 %x, i32 %y) {
; CHECK-LABEL: 'average_in_place.signed:
; CHECK: , average_in_place {{.*}} => (add (and t1, t2), (sra (xor t1, t2), 1))
  %a = sext i32 %x to i64
  %b = sext i32 %y to i64
  %s = add i64 %a, %b
  %h = lshr i64 %s, 1
  %r = trunc i64 %h to i32
  ret i32 %r
}

define i32 @negate_difference(i32 %x, i32 %y) {
; CHECK-LABEL: 'negate_difference:
; CHECK: , negate_difference {{.*}} => (sub t2, t1)
  %d = sub i32 %x, %y
  %r = sub i32 0, %d
  ret i32 %r
}

define i32 @subtract_complement(i32 %x, i32 %y) {
; CHECK-LABEL: 'subtract_complement:
; CHECK: , subtract_complement {{.*}} => (add (add t1, t2), 1)
  %n = xor i32 %y, -1
  %r = sub i32 %x, %n
  ret i32 %r
}

define i32 @bitwise_constants_apart(i32 %x, i32 %y) {
; CHECK-LABEL: 'bitwise_constants_apart:
; CHECK: , bitwise_constants_apart {{.*}} => (xor (xor t1, t2), (xor 5, 9))
  %a = xor i32 %x, 5
  %b = xor i32 %a, %y
  %r = xor i32 %b, 9
  ret i32 %r
}

define i32 @flip_cleared_bits(i32 %x) {
; CHECK-LABEL: 'flip_cleared_bits:
; CHECK: , flip_cleared_bits {{.*}} => (or t1, 8)
  %a = and i32 %x, -9
  %r = xor i32 %a, 8
  ret i32 %r
}

define i32 @both_or_either(i32 %x, i32 %y) {
; CHECK-LABEL: 'both_or_either:
; CHECK: , both_or_either {{.*}} => (or t2, t1)
  %a = and i32 %x, %y
  %b = xor i32 %y, %x
  %r = add i32 %a, %b
  ret i32 %r
}

define i1 @compare_with_masked_self(i32 %x) {
; CHECK-LABEL: 'compare_with_masked_self:
; CHECK: , compare_with_masked_self {{.*}} => (setcc (and t1, -256), 0, ne)
  %a = and i32 %x, 255
  %r = icmp ne i32 %x, %a
  ret i1 %r
}

define i1 @join_neighbouring_values(i32 %x) {
; CHECK-LABEL: 'join_neighbouring_values:
; CHECK: , join_neighbouring_values {{.*}} => (setcc (and (add t1, -65), -33), 0, eq)
  %a = icmp eq i32 %x, 97
  %b = icmp eq i32 %x, 65
  %r = or i1 %a, %b
  ret i1 %r
}

define i32 @select_by_sign(i32 %x, i32 %y) {
; CHECK-LABEL: 'select_by_sign:
; CHECK: , select_by_sign {{.*}} => (and (sra t1, 31), (freeze t2))
  %c = icmp slt i32 %x, 0
  %r = select i1 %c, i32 %y, i32 0
  ret i32 %r
}

define i32 @select_by_sign.reversed(i32 %x, i32 %y) {
; CHECK-LABEL: 'select_by_sign.reversed:
; CHECK: , select_by_sign {{.*}} => (and (sra t1, 31), (freeze t2))
  %c = icmp sgt i32 %x, -1
  %r = select i1 %c, i32 0, i32 %y
  ret i32 %r
}

define i32 @select_by_sign.ones(i32 %x, i32 %y) {
; CHECK-LABEL: 'select_by_sign.ones:
; CHECK: , select_by_sign {{.*}} => (or (sra t1, 31), (freeze t2))
  %c = icmp slt i32 %x, 0
  %r = select i1 %c, i32 -1, i32 %y
  ret i32 %r
}

define i32 @select_by_sign.ones_reversed(i32 %x) {
; CHECK-LABEL: 'select_by_sign.ones_reversed:
; CHECK: , select_by_sign {{.*}} => (or (sra t1, 31), (freeze 1))
  %c = icmp sgt i32 %x, -1
  %r = select i1 %c, i32 1, i32 -1
  ret i32 %r
}

define double @find_negation.product(double %x) {
; CHECK-LABEL: 'find_negation.product:
; CHECK: , find_negation {{.*}} => (fneg {{t[0-9]+}})
  %r = fmul double %x, -1.0
  ret double %r
}

define i1 @compare_float_bits.zero(double %x) {
; CHECK-LABEL: 'compare_float_bits.zero:
; CHECK: , compare_float_bits {{.*}} => (setcc (and t3, 0x7fffffffffffffff), 0, ne)
  %r = fcmp une double %x, -0.0
  ret i1 %r
}

define i1 @compare_float_bits.number(float %x) {
; CHECK-LABEL: 'compare_float_bits.number:
; CHECK: , compare_float_bits {{.*}} => (setcc (and t1, -1), 0x3f800000, eq)
  %r = fcmp oeq float %x, 1.0
  ret i1 %r
}

define i1 @compare_float_bits.ordered(float %x) {
; CHECK-LABEL: 'compare_float_bits.ordered:
; CHECK: , compare_float_bits {{.*}} => (setcc (and t1, 0x7fffffff), 0x7f800000, ule)
  %r = fcmp ord float %x, 0.0
  ret i1 %r
}

define i1 @compare_float_bits.not_for_less(float %x) {
; CHECK-LABEL: 'compare_float_bits.not_for_less:
; CHECK-NOT: , compare_float_bits
  %r = fcmp olt float %x, 0.0
  ret i1 %r
}

define i1 @compare_float_bits.not_with_a_nan(float %x) {
; CHECK-LABEL: 'compare_float_bits.not_with_a_nan:
; CHECK-NOT: , compare_float_bits
  %r = fcmp oeq float %x, 0x7FF8000000000000
  ret i1 %r
}

define i32 @factor_mask(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: 'factor_mask:
; CHECK: , factor_mask {{.*}} => (and (xor t1, t2), t3)
  %a = and i32 %z, %x
  %b = and i32 %y, %z
  %r = xor i32 %a, %b
  ret i32 %r
}

define i32 @factor_shift(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: 'factor_shift:
; CHECK: , factor_shift {{.*}} => (sra (or t1, t2), t3)
  %a = ashr i32 %x, %z
  %b = ashr i32 %y, %z
  %r = or i32 %a, %b
  ret i32 %r
}

define i32 @merge_by_difference(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: 'merge_by_difference:
; CHECK: , merge_by_difference {{.*}} => (xor (and (xor t1, t2), t3), t2)
  %a = and i32 %x, %z
  %n = xor i32 %z, -1
  %b = and i32 %n, %y
  %r = or i32 %b, %a
  ret i32 %r
}

define i1 @test_shifted_bit(i32 %x, i32 %y) {
; CHECK-LABEL: 'test_shifted_bit:
; CHECK: , test_shifted_bit {{.*}} => (setcc (and (srl t1, t2), 1), 0, eq)
  %b = shl i32 1, %y
  %m = and i32 %b, %x
  %r = icmp eq i32 %m, 0
  ret i1 %r
}

define i1 @compare_range_unmasked(i8 zeroext %x) {
; CHECK-LABEL: 'compare_range_unmasked:
; CHECK: , compare_range_unmasked {{.*}} => (setcc {{t[0-9]+}}, 10, ult)
  %d = add i8 %x, -48
  %r = icmp ult i8 %d, 10
  ret i1 %r
}

define i1 @compare_range_unmasked.outside(i8 zeroext %x) {
; CHECK-LABEL: 'compare_range_unmasked.outside:
; CHECK: , compare_range_unmasked {{.*}} => (setcc (add t1, -48), 10, uge)
  %d = add i8 %x, -58
  %r = icmp ult i8 %d, -10
  ret i1 %r
}

define i1 @join_tests(i32 %x, i32 %y) {
; CHECK-LABEL: 'join_tests:
; CHECK: , join_tests {{.*}} => (setcc (or t1, t2), 0, lt)
  %a = icmp slt i32 %x, 0
  %b = icmp slt i32 %y, 0
  %r = or i1 %a, %b
  ret i1 %r
}

define i1 @join_equalities(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: 'join_equalities:
; CHECK: , join_equalities {{.*}} => (setcc (or (xor t1, t2), (xor t3, 5)), 0, eq)
  %a = icmp eq i32 %x, %y
  %b = icmp eq i32 %z, 5
  %r = and i1 %a, %b
  ret i1 %r
}

define i1 @compare_pieces(ptr %p, ptr %q) {
; CHECK-LABEL: 'compare_pieces:
; CHECK: , compare_pieces {{.*}} => (and (setcc {{t[0-9]+}}, {{t[0-9]+}}, eq), (setcc {{t[0-9]+}}, {{t[0-9]+}}, eq))
  %a = load i32, ptr %p, align 1
  %b = load i32, ptr %q, align 1
  %r = icmp eq i32 %a, %b
  ret i1 %r
}

define i32 @spread_sign(i32 %x) {
; CHECK-LABEL: 'spread_sign:
; CHECK: , spread_sign {{.*}} => (xor (sra t1, 31), -1)
  %c = icmp sgt i32 %x, -1
  %r = sext i1 %c to i32
  ret i32 %r
}

define i1 @test_field_at_top(i16 %x) {
; CHECK-LABEL: 'test_field_at_top:
; CHECK: , test_field_at_top {{.*}} => (setcc (shl t1, 16), 0, lt)
  %r = icmp slt i16 %x, 0
  ret i1 %r
}

define i32 @select_magnitude(i32 %x) optsize {
; CHECK-LABEL: 'select_magnitude:
; CHECK: , select_magnitude {{.*}} => (abs t1)
  %n = sub i32 0, %x
  %c = icmp sgt i32 %x, -1
  %r = select i1 %c, i32 %x, i32 %n
  ret i32 %r
}

define i32 @select_magnitude.negative_first(i32 %x) optsize {
; CHECK-LABEL: 'select_magnitude.negative_first:
; CHECK: , select_magnitude {{.*}} => (abs t1)
  %n = sub i32 0, %x
  %c = icmp slt i32 %x, 0
  %r = select i1 %c, i32 %n, i32 %x
  ret i32 %r
}

define i32 @rotated_mask_to_shift(i32 %x) {
; CHECK-LABEL: 'rotated_mask_to_shift:
; CHECK: , rotated_mask_to_shift {{.*}} => (xor (shl 1, (and t1, 31)), -1)
  %r = call i32 @llvm.fshl.i32(i32 -2, i32 -2, i32 %x)
  ret i32 %r
}

define double @absorb_negation(double %x, double %y) {
; CHECK-LABEL: 'absorb_negation:
; CHECK: , absorb_negation {{.*}} => (fsub {{t[0-9]+}}, {{t[0-9]+}})
  %n = fneg double %y
  %r = fadd double %n, %x
  ret double %r
}

define double @absorb_negation.product(double %x, double %y) {
; CHECK-LABEL: 'absorb_negation.product:
; CHECK: , absorb_negation {{.*}} => (fneg (fmul {{t[0-9]+}}, {{t[0-9]+}}))
  %n = fneg double %y
  %p = fmul double %x, %n
  %r = fadd double %p, %x
  ret double %r
}

define double @find_negation(double %x) {
; CHECK-LABEL: 'find_negation:
; CHECK: , find_negation {{.*}} => (fneg {{t[0-9]+}})
  %r = fsub double -0.0, %x
  ret double %r
}

define double @find_negation.not_from_positive_zero(double %x) {
; CHECK-LABEL: 'find_negation.not_from_positive_zero:
; CHECK-NOT: , find_negation
  %r = fsub double 0.0, %x
  ret double %r
}
