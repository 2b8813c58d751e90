; RUN: llc -mtriple=riscv32 -verify-combines -explain -filetype=null < %s 2>&1 | FileCheck %s

define i32 @constant_branch(i32 %x) {
; CHECK-LABEL: 'constant_branch:
; CHECK: , constant_branch
  %byte = and i32 %x, 255
  %fits = icmp ult i32 %byte, 256
  br i1 %fits, label %yes, label %no
yes:
  ret i32 %x
no:
  ret i32 0
}
