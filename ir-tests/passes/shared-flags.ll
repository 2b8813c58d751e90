; NOTE: `seldag test --update` writes the checks in this file.
; A comparison that repeats the one before the branch is dropped, since the flags still hold it.
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=thumbv6m-none-eabi -disable-rule=share_cmp -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB-WITHOUT
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=aarch64 -disable-rule=drop_comparison -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64-WITHOUT

define i32 @three_ways(i32 %a, i32 %b) {
; THUMB-LABEL: three_ways:
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    bge .LBB0_1
; THUMB-NEXT:    movs r0, #1
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB0_1:
; THUMB-NEXT:    beq .LBB0_3
; THUMB-NEXT:    movs r0, #3
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB0_3:
; THUMB-NEXT:    movs r0, #2
; THUMB-NEXT:    bx lr
;
; THUMB-WITHOUT-LABEL: three_ways:
; THUMB-WITHOUT-NEXT:    cmp r0, r1
; THUMB-WITHOUT-NEXT:    bge .LBB0_1
; THUMB-WITHOUT-NEXT:    movs r0, #1
; THUMB-WITHOUT-NEXT:    bx lr
; THUMB-WITHOUT-NEXT:  .LBB0_1:
; THUMB-WITHOUT-NEXT:    cmp r0, r1
; THUMB-WITHOUT-NEXT:    beq .LBB0_3
; THUMB-WITHOUT-NEXT:    movs r0, #3
; THUMB-WITHOUT-NEXT:    bx lr
; THUMB-WITHOUT-NEXT:  .LBB0_3:
; THUMB-WITHOUT-NEXT:    movs r0, #2
; THUMB-WITHOUT-NEXT:    bx lr
;
; A64-LABEL: three_ways:
; A64-NEXT:    cmp w0, w1
; A64-NEXT:    b.ge .LBB0_1
; A64-NEXT:    mov w0, #1
; A64-NEXT:    ret
; A64-NEXT:  .LBB0_1:
; A64-NEXT:    b.eq .LBB0_3
; A64-NEXT:    mov w0, #3
; A64-NEXT:    ret
; A64-NEXT:  .LBB0_3:
; A64-NEXT:    mov w0, #2
; A64-NEXT:    ret
;
; A64-WITHOUT-LABEL: three_ways:
; A64-WITHOUT-NEXT:    cmp w0, w1
; A64-WITHOUT-NEXT:    b.ge .LBB0_1
; A64-WITHOUT-NEXT:    mov w0, #1
; A64-WITHOUT-NEXT:    ret
; A64-WITHOUT-NEXT:  .LBB0_1:
; A64-WITHOUT-NEXT:    cmp w0, w1
; A64-WITHOUT-NEXT:    b.eq .LBB0_3
; A64-WITHOUT-NEXT:    mov w0, #3
; A64-WITHOUT-NEXT:    ret
; A64-WITHOUT-NEXT:  .LBB0_3:
; A64-WITHOUT-NEXT:    mov w0, #2
; A64-WITHOUT-NEXT:    ret
  %less = icmp slt i32 %a, %b
  br i1 %less, label %below, label %rest
rest:
  %same = icmp eq i32 %a, %b
  br i1 %same, label %equal, label %above
below:
  ret i32 1
equal:
  ret i32 2
above:
  ret i32 3
}
