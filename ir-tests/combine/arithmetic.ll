; Sums and products.
; RUN: llc -mtriple=riscv32 -mattr=+m,+zbb -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i32 @fold_constants() {
; CHECK-LABEL: 'fold_constants:
; CHECK: , fold_constants {{.*}} => 42
  %v0 = mul i32 6, 7
  ret i32 %v0
}

define i32 @constant_to_the_right(i32 %x) {
; CHECK-LABEL: 'constant_to_the_right:
; CHECK: , constant_to_the_right {{.*}} => (mul t1, 7)
  %v0 = mul i32 7, %x
  ret i32 %v0
}

define i32 @zero_operand(i32 %x) {
; CHECK-LABEL: 'zero_operand:
; CHECK: , zero_operand {{.*}} => t1
  %v0 = add i32 %x, 0
  ret i32 %v0
}

define i32 @unit_operand(i32 %x) {
; CHECK-LABEL: 'unit_operand:
; CHECK: , unit_operand {{.*}} => t1
  %v0 = sdiv i32 %x, 1
  ret i32 %v0
}

define i32 @subtract_self(i32 %x) {
; CHECK-LABEL: 'subtract_self:
; CHECK: , subtract_self {{.*}} => 0
  %v0 = sub i32 %x, %x
  ret i32 %v0
}

define i32 @subtract_constant(i32 %x) {
; CHECK-LABEL: 'subtract_constant:
; CHECK: , subtract_constant {{.*}} => (add t1, -5)
  %v0 = sub i32 %x, 5
  ret i32 %v0
}

define i32 @subtract_from_all_ones(i32 %x) {
; CHECK-LABEL: 'subtract_from_all_ones:
; CHECK: , subtract_from_all_ones {{.*}} => (xor t1, -1)
  %v0 = sub i32 -1, %x
  ret i32 %v0
}

define i32 @add_negation(i32 %x, i32 %y) {
; CHECK-LABEL: 'add_negation:
; CHECK: , add_negation {{.*}} => (sub t1, t2)
  %v0 = sub i32 0, %y
  %v1 = add i32 %x, %v0
  ret i32 %v1
}

define i32 @cancel_term(i32 %x, i32 %y) {
; CHECK-LABEL: 'cancel_term:
; CHECK: , cancel_term {{.*}} => t1
  %v0 = sub i32 %x, %y
  %v1 = add i32 %v0, %y
  ret i32 %v1
}

define i32 @complement_plus_one(i32 %x) {
; CHECK-LABEL: 'complement_plus_one:
; CHECK: , complement_plus_one {{.*}} => (sub 0, t1)
  %v0 = xor i32 %x, -1
  %v1 = add i32 %v0, 1
  ret i32 %v1
}

define i32 @add_constants(i32 %x) {
; CHECK-LABEL: 'add_constants:
; CHECK: , add_constants {{.*}} => (add t1, 7)
  %v0 = add i32 %x, 3
  %v1 = add i32 %v0, 4
  ret i32 %v1
}

define i32 @add_to_minuend(i32 %x) {
; CHECK-LABEL: 'add_to_minuend:
; CHECK: , add_to_minuend {{.*}} => (sub 7, t1)
  %v0 = sub i32 3, %x
  %v1 = add i32 %v0, 4
  ret i32 %v1
}

define i32 @subtract_sum_from_constant(i32 %x) {
; CHECK-LABEL: 'subtract_sum_from_constant:
; CHECK: , subtract_sum_from_constant {{.*}} => (sub 5, t1)
  %v0 = add i32 %x, 4
  %v1 = sub i32 9, %v0
  ret i32 %v1
}

define i32 @constant_term_outward(i32 %x, i32 %y) {
; CHECK-LABEL: 'constant_term_outward:
; CHECK: , constant_term_outward {{.*}} => (add (add t1, t2), 3)
  %v0 = add i32 %x, 3
  %v1 = add i32 %v0, %y
  ret i32 %v1
}

define i32 @scale_constant_term(i32 %x) {
; CHECK-LABEL: 'scale_constant_term:
; CHECK: , scale_constant_term {{.*}} => (add (shl t1, 2), 12)
  %v0 = add i32 %x, 3
  %v1 = shl i32 %v0, 2
  ret i32 %v1
}

define i32 @multiply_by_power_of_2(i32 %x) {
; CHECK-LABEL: 'multiply_by_power_of_2:
; CHECK: , multiply_by_power_of_2 {{.*}} => (sub 0, (shl t1, 3))
  %v0 = mul i32 %x, -8
  ret i32 %v0
}

define i32 @multiply_constants(i32 %x) {
; CHECK-LABEL: 'multiply_constants:
; CHECK: , multiply_constants {{.*}} => (mul t1, 21)
  %v0 = mul i32 %x, 3
  %v1 = mul i32 %v0, 7
  ret i32 %v1
}

define i32 @subtract_negation(i32 %x, i32 %y) {
; CHECK-LABEL: 'subtract_negation:
; CHECK: , add_negation {{.*}} => (add t1, t2)
  %v0 = sub i32 0, %y
  %v1 = sub i32 %x, %v0
  ret i32 %v1
}

define i32 @subtract_addend(i32 %x, i32 %y) {
; CHECK-LABEL: 'subtract_addend:
; CHECK: , cancel_term {{.*}} => t1
  %v0 = add i32 %x, %y
  %v1 = sub i32 %v0, %y
  ret i32 %v1
}

define i32 @subtract_difference(i32 %x, i32 %y) {
; CHECK-LABEL: 'subtract_difference:
; CHECK: , cancel_term {{.*}} => t2
  %v0 = sub i32 %x, %y
  %v1 = sub i32 %x, %v0
  ret i32 %v1
}

define i32 @subtract_own_sum(i32 %x, i32 %y) {
; CHECK-LABEL: 'subtract_own_sum:
; CHECK: , cancel_term {{.*}} => (sub 0, t2)
  %v0 = add i32 %x, %y
  %v1 = sub i32 %x, %v0
  ret i32 %v1
}

define i32 @constant_out_of_minuend(i32 %x, i32 %y) {
; CHECK-LABEL: 'constant_out_of_minuend:
; CHECK: , constant_term_outward {{.*}} => (add (sub t1, t2), 5)
  %v0 = add i32 %x, 5
  %v1 = sub i32 %v0, %y
  ret i32 %v1
}

define i32 @multiply_constant_term(i32 %x) {
; CHECK-LABEL: 'multiply_constant_term:
; CHECK: , scale_constant_term {{.*}} => (add (mul t1, 100), 500)
  %v0 = add i32 %x, 5
  %v1 = mul i32 %v0, 100
  ret i32 %v1
}

define i32 @multiply_by_eight(i32 %x) {
; CHECK-LABEL: 'multiply_by_eight:
; CHECK: , multiply_by_power_of_2 {{.*}} => (shl t1, 3)
  %v0 = mul i32 %x, 8
  ret i32 %v0
}

define i32 @multiply_shift(i32 %x) {
; CHECK-LABEL: 'multiply_shift:
; CHECK: , multiply_constants {{.*}} => (mul t1, 400)
  %v0 = shl i32 %x, 2
  %v1 = mul i32 %v0, 100
  ret i32 %v1
}

define i32 @shift_product(i32 %x) {
; CHECK-LABEL: 'shift_product:
; CHECK: , multiply_constants {{.*}} => (mul t1, 400)
  %v0 = mul i32 %x, 100
  %v1 = shl i32 %v0, 2
  ret i32 %v1
}
