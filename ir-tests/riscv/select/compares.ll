; NOTE: `seldag test --update` writes the checks in this file.
; Comparisons, branches and selects.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -mattr=+c | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+c | FileCheck %s -check-prefixes=CHECK,RV64

define i1 @equal(i32 signext %x) {
; CHECK-LABEL: {{^}}equal:
; CHECK-NEXT:    addi a0, a0, -7
; CHECK-NEXT:    seqz a0, a0
; CHECK-NEXT:    ret
  %r = icmp eq i32 %x, 7
  ret i1 %r
}

define i1 @unequal(i32 signext %x, i32 signext %y) {
; CHECK-LABEL: unequal:
; CHECK-NEXT:    xor a0, a0, a1
; CHECK-NEXT:    snez a0, a0
; CHECK-NEXT:    ret
  %r = icmp ne i32 %x, %y
  ret i1 %r
}

define i1 @negative(i32 signext %x) {
; RV32-LABEL: negative:
; RV32-NEXT:    srli a0, a0, 31
; RV32-NEXT:    ret
;
; RV64-LABEL: negative:
; RV64-NEXT:    srli a0, a0, 63
; RV64-NEXT:    ret
  %r = icmp slt i32 %x, 0
  ret i1 %r
}

define i1 @above(i32 signext %x, i32 signext %y) {
; CHECK-LABEL: above:
; CHECK-NEXT:    sltu a0, a1, a0
; CHECK-NEXT:    ret
  %r = icmp ugt i32 %x, %y
  ret i1 %r
}

define i1 @at_least(i32 signext %x, i32 signext %y) {
; CHECK-LABEL: at_least:
; CHECK-NEXT:    slt a0, a0, a1
; CHECK-NEXT:    xori a0, a0, 1
; CHECK-NEXT:    ret
  %r = icmp sge i32 %x, %y
  ret i1 %r
}

define i1 @low_bits_clear(i32 signext %x) {
; RV32-LABEL: low_bits_clear:
; RV32-NEXT:    slli a0, a0, 16
; RV32-NEXT:    seqz a0, a0
; RV32-NEXT:    ret
;
; RV64-LABEL: low_bits_clear:
; RV64-NEXT:    slliw a0, a0, 16
; RV64-NEXT:    seqz a0, a0
; RV64-NEXT:    ret
  %a = and i32 %x, 65535
  %r = icmp eq i32 %a, 0
  ret i1 %r
}

define i32 @choose(i32 signext %x, i32 signext %y) {
; CHECK-LABEL: choose:
; CHECK-NEXT:    bltu a0, a1, .Lselect6_0
; CHECK-NEXT:    li a0, 9
; CHECK-NEXT:  .Lselect6_0:
; CHECK-NEXT:    ret
  %c = icmp ult i32 %x, %y
  %r = select i1 %c, i32 %x, i32 9
  ret i32 %r
}

define void @both_hold(i32 signext %x, i32 signext %y) {
; RV32-LABEL: both_hold:
; RV32-NEXT:    blt a1, a0, .LBB7_3
; RV32-NEXT:  .LBB7_2:
; RV32-NEXT:    ret
; RV32-NEXT:  .LBB7_3:
; RV32-NEXT:    slli a1, a1, 15
; RV32-NEXT:    bgez a1, .LBB7_2
; RV32-NEXT:    unimp
;
; RV64-LABEL: both_hold:
; RV64-NEXT:    blt a1, a0, .LBB7_3
; RV64-NEXT:  .LBB7_2:
; RV64-NEXT:    ret
; RV64-NEXT:  .LBB7_3:
; RV64-NEXT:    slliw a0, a1, 15
; RV64-NEXT:    bgez a0, .LBB7_2
; RV64-NEXT:    unimp
  %a = icmp sgt i32 %x, %y
  %bit = and i32 %y, 65536
  %b = icmp ne i32 %bit, 0
  %c = and i1 %a, %b
  br i1 %c, label %stop, label %go
stop:
  call void @llvm.trap()
  unreachable
go:
  ret void
}

define void @flag(i1 zeroext %c, ptr %p) {
; CHECK-LABEL: {{^}}flag:
; CHECK-NEXT:    beqz a0, .LBB8_2
; CHECK-NEXT:    sb zero, 0(a1)
; CHECK-NEXT:  .LBB8_2:
; CHECK-NEXT:    ret
  br i1 %c, label %set, label %done
set:
  store i8 0, ptr %p
  br label %done
done:
  ret void
}

define zeroext i1 @unequal_to_constant(i32 signext %x) {
; CHECK-LABEL: unequal_to_constant:
; CHECK-NEXT:    addi a0, a0, -5
; CHECK-NEXT:    snez a0, a0
; CHECK-NEXT:    ret
  %v0 = icmp ne i32 %x, 5
  ret i1 %v0
}

define zeroext i1 @at_most(i32 signext %x) {
; CHECK-LABEL: at_most:
; CHECK-NEXT:    slti a0, a0, 6
; CHECK-NEXT:    ret
  %v0 = icmp sle i32 %x, 5
  ret i1 %v0
}

define zeroext i1 @high_bits_equal(i32 signext %x) {
; CHECK-LABEL: high_bits_equal:
; CHECK-NEXT:    srai a0, a0, 13
; CHECK-NEXT:    addi a0, a0, -2
; CHECK-NEXT:    seqz a0, a0
; CHECK-NEXT:    ret
  %v0 = and i32 %x, -8192
  %v1 = icmp eq i32 %v0, 16384
  ret i1 %v1
}

define void @unless_flag(i1 zeroext %flag, ptr %p) {
; CHECK-LABEL: unless_flag:
; CHECK-NEXT:    bnez a0, .LBB12_2
; CHECK-NEXT:    sw zero, 0(a1)
; CHECK-NEXT:  .LBB12_2:
; CHECK-NEXT:    ret
  %is_clear = xor i1 %flag, true
  br i1 %is_clear, label %set, label %done
set:
  store i32 0, ptr %p
  br label %done
done:
  ret void
}
