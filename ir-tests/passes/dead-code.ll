; NOTE: `seldag test --update` writes the checks in this file.
; `drop_dead_code` removes what no effect depends on, though its uses lie in other blocks.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITH
; RUN: llc -mtriple=riscv32 -mattr=+m -disable-rule=drop_dead_code -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITHOUT

; `%power` and `%higher` use each other, and nothing else uses either.
define void @dead_cycle(ptr %p, i32 %count, i32 %a) {
; WITH-LABEL: dead_cycle:
; WITH-NEXT:  .LBB0_1:
; WITH-NEXT:    sw a1, 0(a0)
; WITH-NEXT:    addi a1, a1, -1
; WITH-NEXT:    bnez a1, .LBB0_1
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: dead_cycle:
; WITHOUT-NEXT:    li a3, 1
; WITHOUT-NEXT:  .LBB0_1:
; WITHOUT-NEXT:    mul a3, a3, a2
; WITHOUT-NEXT:    sw a1, 0(a0)
; WITHOUT-NEXT:    addi a1, a1, -1
; WITHOUT-NEXT:    bnez a1, .LBB0_1
; WITHOUT-NEXT:    ret
entry:
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  %power = phi i32 [ 1, %entry ], [ %higher, %loop ]
  %higher = mul i32 %power, %a
  store volatile i32 %left, ptr %p
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A volatile load is an effect, whether or not its value is used.
define void @unused_volatile_load(ptr %p) {
; CHECK-LABEL: unused_volatile_load:
; CHECK-NEXT:    lw a0, 0(a0)
; CHECK-NEXT:    ret
  %unused = load volatile i32, ptr %p
  ret void
}
