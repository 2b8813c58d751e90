; NOTE: `seldag test --update` writes the checks in this file.
; `sink_computation` moves work down to the colder block that uses it.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITH
; RUN: llc -mtriple=riscv32 -mattr=+m -disable-rule=sink_computation,sink_past_branch -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITHOUT

; The sum sinks, and the product follows it.
define i32 @one_way_only(i32 %a, i32 %b) {
; WITH-LABEL: one_way_only:
; WITH-NEXT:    bgeu a0, a1, .LBB0_2
; WITH-NEXT:    mul a1, a0, a1
; WITH-NEXT:    add a0, a1, a0
; WITH-NEXT:    ret
; WITH-NEXT:  .LBB0_2:
; WITH-NEXT:    li a0, 0
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: one_way_only:
; WITHOUT-NEXT:    mul a2, a0, a1
; WITHOUT-NEXT:    add a2, a2, a0
; WITHOUT-NEXT:    bgeu a0, a1, .LBB0_2
; WITHOUT-NEXT:    mv a0, a2
; WITHOUT-NEXT:    ret
; WITHOUT-NEXT:  .LBB0_2:
; WITHOUT-NEXT:    li a0, 0
; WITHOUT-NEXT:    ret
  %product = mul i32 %a, %b
  %sum = add i32 %product, %a
  %small = icmp ult i32 %a, %b
  br i1 %small, label %needed, label %other
needed:
  ret i32 %sum
other:
  ret i32 0
}

; Only the last turn's square is wanted, so it is made after the loop.
define i32 @out_of_a_loop(ptr %p, i32 %count) {
; WITH-LABEL: out_of_a_loop:
; WITH-NEXT:  .LBB1_1:
; WITH-NEXT:    lw a2, 0(a0)
; WITH-NEXT:    addi a1, a1, -1
; WITH-NEXT:    bnez a1, .LBB1_1
; WITH-NEXT:    mul a0, a2, a2
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: out_of_a_loop:
; WITHOUT-NEXT:  .LBB1_1:
; WITHOUT-NEXT:    lw a2, 0(a0)
; WITHOUT-NEXT:    mul a2, a2, a2
; WITHOUT-NEXT:    addi a1, a1, -1
; WITHOUT-NEXT:    bnez a1, .LBB1_1
; WITHOUT-NEXT:    mv a0, a2
; WITHOUT-NEXT:    ret
entry:
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  %value = load volatile i32, ptr %p
  %square = mul i32 %value, %value
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %square
}

; A load must not pass the store.
define i32 @load_stays(ptr %p, ptr %q, i32 %a) {
; CHECK-LABEL: load_stays:
; CHECK-NEXT:    lw a0, 0(a0)
; CHECK-NEXT:    sw a2, 0(a1)
; CHECK-NEXT:    beqz a2, .LBB2_2
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB2_2:
; CHECK-NEXT:    li a0, 0
; CHECK-NEXT:    ret
  %old = load i32, ptr %p
  store i32 %a, ptr %q
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %other, label %needed
needed:
  ret i32 %old
other:
  ret i32 0
}
