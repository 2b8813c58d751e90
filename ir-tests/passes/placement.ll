; NOTE: `seldag test --update` writes the checks in this file.
; Blocks are ordered so that the likely way falls through.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITH
; RUN: llc -mtriple=riscv32 -disable-rule=reorder_blocks -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITHOUT

; The weights send the rare block to the end, although it comes first in the source.
define void @rare_block(i32 %a, ptr %p) {
; WITH-LABEL: rare_block:
; WITH-NEXT:    beqz a0, .LBB0_1
; WITH-NEXT:  .LBB0_2:
; WITH-NEXT:    sw a0, 0(a1)
; WITH-NEXT:    ret
; WITH-NEXT:  .LBB0_1:
; WITH-NEXT:    sb zero, 0(a1)
; WITH-NEXT:    j .LBB0_2
;
; WITHOUT-LABEL: rare_block:
; WITHOUT-NEXT:    bnez a0, .LBB0_2
; WITHOUT-NEXT:    sb zero, 0(a1)
; WITHOUT-NEXT:  .LBB0_2:
; WITHOUT-NEXT:    sw a0, 0(a1)
; WITHOUT-NEXT:    ret
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %rare, label %usual, !prof !0
rare:
  store volatile i8 0, ptr %p
  br label %usual
usual:
  store volatile i32 %a, ptr %p
  ret void
}

; `invert_branch` tests for the opposite, so that the next block needs no jump.
define void @skip(i32 %a, ptr %p) {
; CHECK-LABEL: skip:
; CHECK-NEXT:    blez a0, .LBB1_2
; CHECK-NEXT:    sw a0, 0(a1)
; CHECK-NEXT:  .LBB1_2:
; CHECK-NEXT:    ret
  %positive = icmp sgt i32 %a, 0
  br i1 %positive, label %store, label %done
store:
  store i32 %a, ptr %p
  br label %done
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 1000}
