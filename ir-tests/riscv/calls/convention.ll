; NOTE: `seldag test --update` writes the checks in this file.
; Where arguments and results travel.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 | FileCheck %s -check-prefixes=CHECK

declare void @variadic(i32, ...)
declare i32 @wide(i128)
declare i32 @next(i32)

define void @aligned_pair(i64 %x) {
; CHECK-LABEL: aligned_pair:
; CHECK-NEXT:    mv a2, a0
; CHECK-NEXT:    mv a3, a1
; CHECK-NEXT:    li a0, 1
; CHECK-NEXT:    tail variadic
  tail call void (i32, ...) @variadic(i32 1, i64 %x)
  ret void
}

define i64 @split_pair([7 x i32] %others, i64 %x) {
; CHECK-LABEL: split_pair:
; CHECK-NEXT:    mv a0, a7
; CHECK-NEXT:    lw a1, 0(sp)
; CHECK-NEXT:    ret
  ret i64 %x
}

define i32 @by_reference() {
; CHECK-LABEL: by_reference:
; CHECK-NEXT:    addi sp, sp, -32
; CHECK-NEXT:    sw ra, 28(sp)
; CHECK-NEXT:    li a0, 5
; CHECK-NEXT:    sw a0, 0(sp)
; CHECK-NEXT:    sw zero, 4(sp)
; CHECK-NEXT:    sw zero, 8(sp)
; CHECK-NEXT:    sw zero, 12(sp)
; CHECK-NEXT:    mv a0, sp
; CHECK-NEXT:    call wide
; CHECK-NEXT:    lw ra, 28(sp)
; CHECK-NEXT:    addi sp, sp, 32
; CHECK-NEXT:    ret
  %r = tail call i32 @wide(i128 5)
  ret i32 %r
}

define [3 x i32] @hidden_result() {
; CHECK-LABEL: hidden_result:
; CHECK-NEXT:    sw zero, 0(a0)
; CHECK-NEXT:    li a1, 7
; CHECK-NEXT:    sw a1, 8(a0)
; CHECK-NEXT:    ret
  ret [3 x i32] [i32 0, i32 undef, i32 7]
}

define float @soft_float(float %x) {
; CHECK-LABEL: soft_float:
; CHECK-NEXT:    addi sp, sp, -16
; CHECK-NEXT:    sw ra, 12(sp)
; CHECK-NEXT:    lui a1, 524288
; CHECK-NEXT:    xor a0, a0, a1
; CHECK-NEXT:    lui a1, 262144
; CHECK-NEXT:    call __mulsf3
; CHECK-NEXT:    lw ra, 12(sp)
; CHECK-NEXT:    addi sp, sp, 16
; CHECK-NEXT:    ret
  %a = fneg float %x
  %r = fmul float %a, 2.0
  ret float %r
}

define i32 @tail_call_before_a_join(i32 %x) {
; CHECK-LABEL: tail_call_before_a_join:
; CHECK-NEXT:    beqz a0, .LBB5_2
; CHECK-NEXT:    tail next
; CHECK-NEXT:  .LBB5_2:
; CHECK-NEXT:    ret
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %done, label %call
call:
  %a = tail call i32 @next(i32 %x)
  br label %done
done:
  %r = phi i32 [ %x, %entry ], [ %a, %call ]
  ret i32 %r
}
