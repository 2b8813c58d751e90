; Comparisons and selects.
; RUN: llc -mtriple=riscv32 -mattr=+m,+zbb -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i32 @compare_self(i32 %x) {
; CHECK-LABEL: 'compare_self:
; CHECK: , compare_self {{.*}} => 1
  %v0 = icmp ule i32 %x, %x
  %v1 = zext i1 %v0 to i32
  ret i32 %v1
}

define i32 @compare_near_zero(i32 %x) {
; CHECK-LABEL: 'compare_near_zero:
; CHECK: , compare_near_zero {{.*}} => (setcc t1, 0, eq)
  %v0 = icmp ult i32 %x, 1
  %v1 = zext i1 %v0 to i32
  ret i32 %v1
}

define i32 @invert_comparison(i32 %x, i32 %y) {
; CHECK-LABEL: 'invert_comparison:
; CHECK: , invert_comparison {{.*}} => (setcc t1, t2, uge)
  %v0 = icmp ult i32 %x, %y
  %v1 = zext i1 %v0 to i32
  %v2 = xor i32 %v1, 1
  ret i32 %v2
}

define i32 @compare_boolean(i32 %x) {
; CHECK-LABEL: 'compare_boolean:
; CHECK: , compare_boolean {{.*}} => {{t[0-9]+}}
  %v0 = lshr i32 %x, 31
  %v1 = icmp ne i32 %v0, 0
  %v2 = zext i1 %v1 to i32
  ret i32 %v2
}

define i32 @compare_difference(i32 %x, i32 %y) {
; CHECK-LABEL: 'compare_difference:
; CHECK: , compare_difference {{.*}} => (setcc t1, t2, eq)
  %v0 = sub i32 %x, %y
  %v1 = icmp eq i32 %v0, 0
  %v2 = zext i1 %v1 to i32
  ret i32 %v2
}

define i32 @compare_through_constant(i32 %x) {
; CHECK-LABEL: 'compare_through_constant:
; CHECK: , compare_through_constant {{.*}} => (setcc t1, 7, eq)
  %v0 = add i32 %x, 3
  %v1 = icmp eq i32 %v0, 10
  %v2 = zext i1 %v1 to i32
  ret i32 %v2
}

define i32 @order_survives_no_addition(i32 %x) {
; CHECK-LABEL: 'order_survives_no_addition:
; CHECK-NOT: , compare_through_constant
  %v0 = add i32 %x, 3
  %v1 = icmp ult i32 %v0, 10
  %v2 = zext i1 %v1 to i32
  ret i32 %v2
}

define i32 @compare_single_bit(i32 %x) {
; CHECK-LABEL: 'compare_single_bit:
; CHECK: , compare_single_bit {{.*}} => (setcc {{t[0-9]+}}, 0, ne)
  %v0 = and i32 %x, 8
  %v1 = icmp eq i32 %v0, 8
  %v2 = zext i1 %v1 to i32
  ret i32 %v2
}

define i32 @compare_sign_bit(i32 %x) {
; CHECK-LABEL: 'compare_sign_bit:
; CHECK: , compare_sign_bit {{.*}} => (setcc t1, 0, ge)
  %v0 = and i32 %x, -2147483648
  %v1 = icmp eq i32 %v0, 0
  %v2 = zext i1 %v1 to i32
  ret i32 %v2
}

define i32 @compare_extension_with_zero(i32 %x) {
; CHECK-LABEL: 'compare_extension_with_zero:
; CHECK: , compare_extension_with_zero {{.*}} => (setcc t1, 0, eq)
  %v0 = sext i32 %x to i64
  %v1 = icmp eq i64 %v0, 0
  %v2 = zext i1 %v1 to i32
  ret i32 %v2
}

define i32 @select_by_constant(i32 %x, i32 %y) {
; CHECK-LABEL: 'select_by_constant:
; CHECK: , select_by_constant {{.*}} => t2
  %v0 = icmp ne i32 %x, %x
  %v1 = select i1 %v0, i32 %x, i32 %y
  ret i32 %v1
}

define i32 @select_same(i32 %x, i32 %y) {
; CHECK-LABEL: 'select_same:
; CHECK: , select_same {{.*}} => t1
  %v0 = icmp ult i32 %x, %y
  %v1 = select i1 %v0, i32 %x, i32 %x
  ret i32 %v1
}

define i32 @select_by_inverse(i32 %x, i32 %y) {
; CHECK-LABEL: 'select_by_inverse:
; CHECK: , select_by_inverse {{.*}} => (select {{t[0-9]+}}, t2, t1)
  %v0 = icmp ult i32 %x, %y
  %v1 = xor i1 %v0, 1
  %v2 = select i1 %v1, i32 %x, i32 %y
  %v3 = zext i1 %v0 to i32
  %v4 = add i32 %v2, %v3
  ret i32 %v4
}

define i32 @select_neighbours(i32 %x, i32 %y) {
; CHECK-LABEL: 'select_neighbours:
; CHECK: , select_neighbours {{.*}} => (add {{t[0-9]+}}, 7)
  %v0 = icmp ult i32 %x, %y
  %v1 = select i1 %v0, i32 8, i32 7
  ret i32 %v1
}

define i32 @spread_sign(i32 %x) {
; CHECK-LABEL: 'spread_sign:
; CHECK: , spread_sign {{.*}} => (sra t1, 31)
  %v0 = icmp slt i32 %x, 0
  %v1 = zext i1 %v0 to i32
  %v2 = sub i32 0, %v1
  ret i32 %v2
}

define i1 @unsigned_at_least_one(i32 %x) {
; CHECK-LABEL: 'unsigned_at_least_one:
; CHECK: , compare_near_zero {{.*}} => (setcc t1, 0, ne)
  %v0 = icmp uge i32 %x, 1
  ret i1 %v0
}

define i1 @unsigned_above_zero(i32 %x) {
; CHECK-LABEL: 'unsigned_above_zero:
; CHECK: , compare_near_zero {{.*}} => (setcc t1, 0, ne)
  %v0 = icmp ugt i32 %x, 0
  ret i1 %v0
}

define i1 @unsigned_at_most_zero(i32 %x) {
; CHECK-LABEL: 'unsigned_at_most_zero:
; CHECK: , compare_near_zero {{.*}} => (setcc t1, 0, eq)
  %v0 = icmp ule i32 %x, 0
  ret i1 %v0
}

define i1 @above_minus_one(i32 %x) {
; CHECK-LABEL: 'above_minus_one:
; CHECK: , compare_near_zero {{.*}} => (setcc t1, 0, ge)
  %v0 = icmp sgt i32 %x, -1
  ret i1 %v0
}

define i1 @at_most_minus_one(i32 %x) {
; CHECK-LABEL: 'at_most_minus_one:
; CHECK: , compare_near_zero {{.*}} => (setcc t1, 0, lt)
  %v0 = icmp sle i32 %x, -1
  ret i1 %v0
}

define i1 @below_one(i32 %x) {
; CHECK-LABEL: 'below_one:
; CHECK: , compare_near_zero {{.*}} => (setcc t1, 0, le)
  %v0 = icmp slt i32 %x, 1
  ret i1 %v0
}

define i1 @at_least_one(i32 %x) {
; CHECK-LABEL: 'at_least_one:
; CHECK: , compare_near_zero {{.*}} => (setcc t1, 0, gt)
  %v0 = icmp sge i32 %x, 1
  ret i1 %v0
}

define i1 @comparison_is_false(i32 %x, i32 %y) {
; CHECK-LABEL: 'comparison_is_false:
; CHECK: , invert_comparison {{.*}} => (setcc t1, t2, uge)
  %v0 = icmp ult i32 %x, %y
  %v1 = icmp eq i1 %v0, false
  ret i1 %v1
}

define i1 @boolean_is_one(i32 %x) {
; CHECK-LABEL: 'boolean_is_one:
; CHECK: , compare_boolean {{.*}} => (setcc t3, 0, ne)
  %v0 = lshr i32 %x, 31
  %v1 = icmp eq i32 %v0, 1
  ret i1 %v1
}

define i1 @compare_through_flip(i32 %x) {
; CHECK-LABEL: 'compare_through_flip:
; CHECK: , compare_through_constant {{.*}} => (setcc t1, 6, eq)
  %v0 = xor i32 %x, 12
  %v1 = icmp eq i32 %v0, 10
  ret i1 %v1
}

define i32 @select_by_true(i32 %x, i32 %y) {
; CHECK-LABEL: 'select_by_true:
; CHECK: , select_by_constant {{.*}} => t1
  %v0 = select i1 true, i32 %x, i32 %y
  ret i32 %v0
}

define i32 @select_all_ones(i1 %c) {
; CHECK-LABEL: 'select_all_ones:
; CHECK: , select_neighbours {{.*}} => (sub 0, t9)
  %v0 = select i1 %c, i32 -1, i32 0
  ret i32 %v0
}

define i32 @select_lower_neighbour(i32 %x, i32 %y) {
; CHECK-LABEL: 'select_lower_neighbour:
; CHECK: , select_neighbours {{.*}} => (add (setcc t1, t2, uge), 4)
  %v0 = icmp ult i32 %x, %y
  %v1 = select i1 %v0, i32 4, i32 5
  ret i32 %v1
}
