; ilp32e has six argument registers, and aligns nothing to more than a word.
; RUN: llc -mtriple=riscv32 -mattr=+e -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=riscv32 -target-abi=ilp32e -verify-machineinstrs < %s | FileCheck %s

declare void @variadic(i32, ...)

; CHECK-LABEL: split_pair:
; CHECK-DAG:   mv a0, a5
; CHECK-DAG:   lw a1, 0(sp)
define i64 @split_pair([5 x i32], i64 %pair) {
  ret i64 %pair
}

; CHECK-LABEL: pair_on_the_stack:
; CHECK-DAG:   lw a0, 4(sp)
; CHECK-DAG:   lw a1, 8(sp)
define i64 @pair_on_the_stack([7 x i32], i64 %pair) {
  ret i64 %pair
}

; CHECK-LABEL: variadic_pair:
; CHECK:       addi sp, sp, -4
; CHECK-DAG:   li a1, 2
; CHECK-DAG:   li a2, 0
; CHECK:       call variadic
define void @variadic_pair() {
  call void (i32, ...) @variadic(i32 1, i64 2)
  ret void
}

; CHECK-LABEL: first_unnamed:
; CHECK-NOT:   {{a6|andi}}
; CHECK:       sw a5,
; CHECK-NOT:   {{a6|andi}}
; CHECK:       ret
define i64 @first_unnamed(i32, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %pair = va_arg ptr %list, i64
  ret i64 %pair
}
