; NOTE: `seldag test --update` writes the checks in this file.
; `thread_jumps` sends a branch straight to where an empty block would lead.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=WITH
; RUN: llc -mtriple=riscv32 -disable-rule=thread_jumps -verify-machineinstrs < %s | FileCheck %s -check-prefix=WITHOUT

; Both ways are empty, so the branch decides nothing.
define void @decides_nothing(i32 %a, ptr %p) {
; WITH-LABEL: decides_nothing:
; WITH-NEXT:    sw a0, 0(a1)
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: decides_nothing:
; WITHOUT-NEXT:    beqz a0, .LBB0_1
; WITHOUT-NEXT:    sw a0, 0(a1)
; WITHOUT-NEXT:    ret
; WITHOUT-NEXT:  .LBB0_1:
; WITHOUT-NEXT:    sw a0, 0(a1)
; WITHOUT-NEXT:    ret
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  store i32 %a, ptr %p
  ret void
}
