; Questions about a count of bits.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i1 @test_count_for_zero(i32 %x) {
; CHECK-LABEL: 'test_count_for_zero:
; CHECK: , test_count_for_zero {{.*}} => (setcc t1, 0, ne)
  %c = call i32 @llvm.ctpop.i32(i32 %x)
  %r = icmp ne i32 %c, 0
  ret i1 %r
}

define i1 @test_count_for_width(i32 %x) {
; CHECK-LABEL: 'test_count_for_width:
; CHECK: , test_count_for_width {{.*}} => (setcc t1, 0, eq)
  %c = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %r = icmp eq i32 %c, 32
  ret i1 %r
}

define i32 @test_count_for_width.shift(i32 %x) {
; CHECK-LABEL: 'test_count_for_width.shift:
; CHECK: , test_count_for_width {{.*}} => (setcc t1, 0, eq)
  %c = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %r = lshr i32 %c, 5
  ret i32 %r
}

define i1 @test_count_for_one.several(i32 %x) {
; CHECK-LABEL: 'test_count_for_one.several:
; CHECK: , test_count_for_one {{.*}} => (setcc (and t1, (add t1, -1)), 0, ne)
  %c = call i32 @llvm.ctpop.i32(i32 %x)
  %r = icmp ugt i32 %c, 1
  ret i1 %r
}

define i1 @test_count_for_one.exactly(i64 %x) {
; CHECK-LABEL: 'test_count_for_one.exactly:
; CHECK: , test_count_for_one {{.*}} => (setcc (add t3, -1), (xor t3, (add t3, -1)), uge)
  %c = call i64 @llvm.ctpop.i64(i64 %x)
  %r = icmp ne i64 %c, 1
  ret i1 %r
}

define i32 @count_one_bit(i32 %x) {
; CHECK-LABEL: 'count_one_bit:
; CHECK: , count_one_bit {{.*}} => t3
  %b = lshr i32 %x, 31
  %c = call i32 @llvm.ctpop.i32(i32 %b)
  ret i32 %c
}

define i32 @parity_by_halves(i32 %x) {
; CHECK-LABEL: 'parity_by_halves:
; CHECK: , parity_by_halves {{.*}} => (and (ctpop (and (xor t1, {{t[0-9]+}}), 0xffff)), 1)
  %c = call i32 @llvm.ctpop.i32(i32 %x)
  %r = and i32 %c, 1
  ret i32 %r
}

define i32 @parity_before_resizing(i64 %x) {
; CHECK-LABEL: 'parity_before_resizing:
; CHECK: , parity_before_resizing {{.*}} => (truncate (and {{t[0-9]+}}, 1))
  %c = call i64 @llvm.ctpop.i64(i64 %x)
  %t = trunc i64 %c to i32
  %r = and i32 %t, 1
  ret i32 %r
}

define i32 @count_zero_bytes(i32 %x) {
; CHECK-LABEL: 'count_zero_bytes:
; CHECK: , count_zero_bytes {{.*}} => (srl (mul (and (srl {{t[0-9]+}}, 7), 0x1010101), 0x1010101), 24)
  %c = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  %r = lshr i32 %c, 3
  ret i32 %r
}

define i32 @count_leading_zero_bytes(i32 %x) {
; CHECK-LABEL: 'count_leading_zero_bytes:
; CHECK: , count_leading_zero_bytes {{.*}} => (add (add (setcc t1, 0x1000000, ult), (setcc t1, 0x10000, ult)),
  %c = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %r = lshr i32 %c, 3
  ret i32 %r
}

define i8 @shift_count_before_truncation(i32 %x) {
; CHECK-LABEL: 'shift_count_before_truncation:
; CHECK: , shift_count_before_truncation {{.*}} => (truncate (srl {{t[0-9]+}}, 3))
  %c = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  %t = trunc i32 %c to i8
  %r = lshr i8 %t, 3
  ret i8 %r
}
