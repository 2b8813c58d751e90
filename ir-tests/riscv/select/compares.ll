; Comparisons, branches and selects.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -mattr=+c | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+c | FileCheck %s -check-prefixes=CHECK,RV64

define i1 @equal(i32 signext %x) {
  %r = icmp eq i32 %x, 7
  ret i1 %r
}

define i1 @unequal(i32 signext %x, i32 signext %y) {
  %r = icmp ne i32 %x, %y
  ret i1 %r
}

define i1 @negative(i32 signext %x) {
  %r = icmp slt i32 %x, 0
  ret i1 %r
}

define i1 @above(i32 signext %x, i32 signext %y) {
  %r = icmp ugt i32 %x, %y
  ret i1 %r
}

define i1 @at_least(i32 signext %x, i32 signext %y) {
  %r = icmp sge i32 %x, %y
  ret i1 %r
}

define i1 @low_bits_clear(i32 signext %x) {
  %a = and i32 %x, 65535
  %r = icmp eq i32 %a, 0
  ret i1 %r
}

define i32 @choose(i32 signext %x, i32 signext %y) {
  %c = icmp ult i32 %x, %y
  %r = select i1 %c, i32 %x, i32 9
  ret i32 %r
}

define void @both_hold(i32 signext %x, i32 signext %y) {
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
  br i1 %c, label %set, label %done
set:
  store i8 0, ptr %p
  br label %done
done:
  ret void
}
