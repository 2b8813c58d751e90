; NOTE: `seldag test --update` writes the checks in this file.
; A conversion has the shape of a step, but its two values cannot share a register.
; RUN: llc -mtriple=riscv32 -mattr=+f -target-abi=ilp32f -verify-machineinstrs < %s | FileCheck %s

define float @round_up(float %start, i32 %turns) {
; CHECK-LABEL: round_up:
; CHECK-NEXT:  .LBB0_1:
; CHECK-NEXT:    fcvt.w.s a1, fa0, rtz
; CHECK-NEXT:    addi a0, a0, -1
; CHECK-NEXT:    addi a1, a1, 1
; CHECK-NEXT:    fcvt.s.w fa0, a1
; CHECK-NEXT:    bnez a0, .LBB0_1
; CHECK-NEXT:    ret
entry:
  br label %loop
loop:
  %left = phi i32 [ %turns, %entry ], [ %fewer, %loop ]
  %old = phi float [ %start, %entry ], [ %new, %loop ]
  %whole = fptosi float %old to i32
  %more = add i32 %whole, 1
  %new = sitofp i32 %more to float
  %fewer = add i32 %left, -1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret float %new
}
