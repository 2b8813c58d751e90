; NOTE: `seldag test --update` writes the checks in this file.
; After allocation, `sink_past_branch` moves an instruction to the one way of the branch that needs its result.
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=WITH
; RUN: llc -mtriple=aarch64 -disable-rule=sink_past_branch -verify-machineinstrs < %s | FileCheck %s -check-prefix=WITHOUT

declare void @work(i32)

; The copies into saved registers go below the early exit, so the prologue can go there too.
define void @early_exit(i32 %count, i32 %a) nounwind {
; WITH-LABEL: early_exit:
; WITH-NEXT:    cbz w0, .LBB0_2
; WITH-NEXT:    stp x30, x19, [sp, #-32]!
; WITH-NEXT:    str x20, [sp, #16]
; WITH-NEXT:    mov x19, x0
; WITH-NEXT:    mov x20, x1
; WITH-NEXT:  .LBB0_1:
; WITH-NEXT:    mov x0, x20
; WITH-NEXT:    bl work
; WITH-NEXT:    sub w19, w19, #1
; WITH-NEXT:    cbnz w19, .LBB0_1
; WITH-NEXT:    ldr x20, [sp, #16]
; WITH-NEXT:    ldp x30, x19, [sp], #32
; WITH-NEXT:  .LBB0_2:
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: early_exit:
; WITHOUT-NEXT:    stp x30, x19, [sp, #-32]!
; WITHOUT-NEXT:    str x20, [sp, #16]
; WITHOUT-NEXT:    mov x19, x0
; WITHOUT-NEXT:    mov x20, x1
; WITHOUT-NEXT:    cbz w0, .LBB0_2
; WITHOUT-NEXT:  .LBB0_1:
; WITHOUT-NEXT:    mov x0, x20
; WITHOUT-NEXT:    bl work
; WITHOUT-NEXT:    sub w19, w19, #1
; WITHOUT-NEXT:    cbnz w19, .LBB0_1
; WITHOUT-NEXT:  .LBB0_2:
; WITHOUT-NEXT:    ldr x20, [sp, #16]
; WITHOUT-NEXT:    ldp x30, x19, [sp], #32
; WITHOUT-NEXT:    ret
entry:
  %none = icmp eq i32 %count, 0
  br i1 %none, label %done, label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  call void @work(i32 %a)
  %next = add i32 %left, -1
  %last = icmp eq i32 %next, 0
  br i1 %last, label %done, label %loop
done:
  ret void
}
