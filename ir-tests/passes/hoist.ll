; NOTE: `seldag test --update` writes the checks in this file.
; `hoist_invariant` moves what is the same on every turn out of the loop.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITH
; RUN: llc -mtriple=riscv32 -mattr=+m -disable-rule=hoist_invariant -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITHOUT

; The constant leaves, and then the product that uses it.
define void @invariant(ptr %p, i32 %count, i32 %a) {
; WITH-LABEL: invariant:
; WITH-NEXT:    li a3, 1001
; WITH-NEXT:    mul a2, a2, a3
; WITH-NEXT:  .LBB0_1:
; WITH-NEXT:    sw a2, 0(a0)
; WITH-NEXT:    addi a1, a1, -1
; WITH-NEXT:    bnez a1, .LBB0_1
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: invariant:
; WITHOUT-NEXT:  .LBB0_1:
; WITHOUT-NEXT:    li a3, 1001
; WITHOUT-NEXT:    mul a3, a2, a3
; WITHOUT-NEXT:    sw a3, 0(a0)
; WITHOUT-NEXT:    addi a1, a1, -1
; WITHOUT-NEXT:    bnez a1, .LBB0_1
; WITHOUT-NEXT:    ret
entry:
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  %scaled = mul i32 %a, 1001
  store volatile i32 %scaled, ptr %p
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The address is invariant, but the store may change what is there.
define void @load_stays(ptr %p, i32 %count, ptr %q) {
; CHECK-LABEL: load_stays:
; CHECK-NEXT:  .LBB1_1:
; CHECK-NEXT:    lw a3, 0(a2)
; CHECK-NEXT:    add a3, a3, a1
; CHECK-NEXT:    sw a3, 0(a0)
; CHECK-NEXT:    addi a1, a1, -1
; CHECK-NEXT:    bnez a1, .LBB1_1
; CHECK-NEXT:    ret
entry:
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  %value = load i32, ptr %q
  %sum = add i32 %value, %left
  store i32 %sum, ptr %p
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
