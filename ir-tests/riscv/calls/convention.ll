; Where arguments and results travel.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 | FileCheck %s -check-prefixes=CHECK

declare void @variadic(i32, ...)
declare i32 @wide(i128)
declare i32 @next(i32)

define void @aligned_pair(i64 %x) {
  tail call void (i32, ...) @variadic(i32 1, i64 %x)
  ret void
}

define i64 @split_pair([7 x i32] %others, i64 %x) {
  ret i64 %x
}

define i32 @by_reference() {
  %r = tail call i32 @wide(i128 5)
  ret i32 %r
}

define [3 x i32] @hidden_result() {
  ret [3 x i32] [i32 0, i32 undef, i32 7]
}

define float @soft_float(float %x) {
  %a = fneg float %x
  %r = fmul float %a, 2.0
  ret float %r
}

define i32 @tail_call_before_a_join(i32 %x) {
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
