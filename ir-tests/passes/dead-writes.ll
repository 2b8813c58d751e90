; NOTE: `seldag test --update` writes the checks in this file.
; After allocation, `drop_dead_write` removes what writes a register that nothing reads.
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=WITH
; RUN: llc -mtriple=aarch64 -disable-rule=drop_dead_write -verify-machineinstrs < %s | FileCheck %s -check-prefix=WITHOUT

declare void @work()

; The allocator moves `%p` back to x0 after the call, and then lets the store read the move's source.
define void @unread_copy(ptr %p, i1 %skips, i1 %also_skips, i1 %stores) nounwind {
; WITH-LABEL: unread_copy:
; WITH-NEXT:    tbnz w1, #0, .LBB0_4
; WITH-NEXT:    and w8, w2, #0x1
; WITH-NEXT:    cbnz w8, .LBB0_4
; WITH-NEXT:    stp x30, x19, [sp, #-32]!
; WITH-NEXT:    str x20, [sp, #16]
; WITH-NEXT:    mov x19, x0
; WITH-NEXT:    and w20, w3, #0x1
; WITH-NEXT:    bl work
; WITH-NEXT:    cbz w20, .LBB0_5
; WITH-NEXT:    str wzr, [x19]
; WITH-NEXT:    ldr x20, [sp, #16]
; WITH-NEXT:    ldp x30, x19, [sp], #32
; WITH-NEXT:    ret
; WITH-NEXT:  .LBB0_5:
; WITH-NEXT:    ldr x20, [sp, #16]
; WITH-NEXT:    ldp x30, x19, [sp], #32
; WITH-NEXT:  .LBB0_4:
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: unread_copy:
; WITHOUT-NEXT:    tbnz w1, #0, .LBB0_4
; WITHOUT-NEXT:    and w8, w2, #0x1
; WITHOUT-NEXT:    cbnz w8, .LBB0_4
; WITHOUT-NEXT:    stp x30, x19, [sp, #-32]!
; WITHOUT-NEXT:    str x20, [sp, #16]
; WITHOUT-NEXT:    mov x19, x0
; WITHOUT-NEXT:    and w20, w3, #0x1
; WITHOUT-NEXT:    bl work
; WITHOUT-NEXT:    mov x0, x19
; WITHOUT-NEXT:    cbz w20, .LBB0_5
; WITHOUT-NEXT:    str wzr, [x19]
; WITHOUT-NEXT:    ldr x20, [sp, #16]
; WITHOUT-NEXT:    ldp x30, x19, [sp], #32
; WITHOUT-NEXT:    ret
; WITHOUT-NEXT:  .LBB0_5:
; WITHOUT-NEXT:    ldr x20, [sp, #16]
; WITHOUT-NEXT:    ldp x30, x19, [sp], #32
; WITHOUT-NEXT:  .LBB0_4:
; WITHOUT-NEXT:    ret
  br i1 %skips, label %done, label %second
second:
  br i1 %also_skips, label %done, label %third
third:
  call void @work()
  br i1 %stores, label %store, label %done
store:
  store i32 0, ptr %p
  ret void
done:
  ret void
}
