; NOTE: `seldag test --update` writes the checks in this file.
; Selection sees one block at a time. `share_computation` finds what an earlier block has computed already.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITH
; RUN: llc -mtriple=riscv32 -mattr=+m -disable-rule=share_computation -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITHOUT

; The first product is made on every way to the second.
define i32 @dominated(i32 %a, i32 %b, ptr %p) {
; WITH-LABEL: dominated:
; WITH-NEXT:    mul a3, a0, a1
; WITH-NEXT:    sw a3, 0(a2)
; WITH-NEXT:    bgeu a0, a1, .LBB0_2
; WITH-NEXT:    addi a0, a3, 1
; WITH-NEXT:    ret
; WITH-NEXT:  .LBB0_2:
; WITH-NEXT:    li a0, 0
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: dominated:
; WITHOUT-NEXT:    mul a3, a0, a1
; WITHOUT-NEXT:    sw a3, 0(a2)
; WITHOUT-NEXT:    bgeu a0, a1, .LBB0_2
; WITHOUT-NEXT:    mul a0, a0, a1
; WITHOUT-NEXT:    addi a0, a0, 1
; WITHOUT-NEXT:    ret
; WITHOUT-NEXT:  .LBB0_2:
; WITHOUT-NEXT:    li a0, 0
; WITHOUT-NEXT:    ret
  %first = mul i32 %a, %b
  store i32 %first, ptr %p
  %small = icmp ult i32 %a, %b
  br i1 %small, label %again, label %other
again:
  %second = mul i32 %a, %b
  %next = add i32 %second, 1
  ret i32 %next
other:
  ret i32 0
}

; Selection makes a constant afresh for each use, even within a block.
define void @constant(ptr %p) {
; WITH-LABEL: constant:
; WITH-NEXT:    lui a1, 74565
; WITH-NEXT:    addi a1, a1, 1656
; WITH-NEXT:    sw a1, 0(a0)
; WITH-NEXT:    sw a1, 0(a0)
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: constant:
; WITHOUT-NEXT:    lui a1, 74565
; WITHOUT-NEXT:    addi a1, a1, 1656
; WITHOUT-NEXT:    sw a1, 0(a0)
; WITHOUT-NEXT:    lui a1, 74565
; WITHOUT-NEXT:    addi a1, a1, 1656
; WITHOUT-NEXT:    sw a1, 0(a0)
; WITHOUT-NEXT:    ret
  store volatile i32 305419896, ptr %p
  store volatile i32 305419896, ptr %p
  ret void
}

; Neither product is made on the way to the other, so both stay.
define i32 @siblings(i32 %a, i32 %b) {
; CHECK-LABEL: siblings:
; CHECK-NEXT:    bgeu a0, a1, .LBB2_2
; CHECK-NEXT:    mul a0, a0, a1
; CHECK-NEXT:    addi a0, a0, 1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB2_2:
; CHECK-NEXT:    mul a0, a0, a1
; CHECK-NEXT:    ret
  %small = icmp ult i32 %a, %b
  br i1 %small, label %left, label %right
left:
  %first = mul i32 %a, %b
  %next = add i32 %first, 1
  ret i32 %next
right:
  %second = mul i32 %a, %b
  ret i32 %second
}
