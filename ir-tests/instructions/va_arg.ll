; `va_arg` takes the next argument from a list, which `va_start` makes and `va_copy` duplicates.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG

; DEFINE: %{sum} = %s -entry-function=caller -args=3,1.5 | FileCheck %s -match-full-lines -check-prefix=SUM
; RUN: seldag run %{sum}
; RUN: seldag run -mtriple=riscv32 %{sum}
; RUN: seldag run -mtriple=riscv64 %{sum}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{sum}
; RUN: seldag run -mtriple=aarch64 %{sum}
; RUN: seldag run -mtriple=xstg %{sum}
; SUM: 5.25

; A list is a pointer to the next word, except on AArch64. There an offset, at 24 for integers, is negative while
; saved registers remain, and then the pointer at 0 takes over.
; CHECK-LABEL: next_word:
; RV32-NEXT:   lw a1, 0(a0)
; RV32-NEXT:   addi a2, a1, 4
; RV32-NEXT:   sw a2, 0(a0)
; RV32-NEXT:   lw a0, 0(a1)
; RV64-NEXT:   ld a1, 0(a0)
; RV64-NEXT:   addi a2, a1, 8
; RV64-NEXT:   sd a2, 0(a0)
; RV64-NEXT:   lw a0, 0(a1)
; THUMB-NEXT:  ldr r1, [r0]
; THUMB-NEXT:  adds r2, r1, #4
; THUMB-NEXT:  str r2, [r0]
; THUMB-NEXT:  ldr r0, [r1]
; A64-NEXT:    ldr {{w[0-9]+}}, [x0, #24]
; A64:         csel x8, {{.*}}, lt
; A64:         ldr w0, [x8]
; XSTG-NEXT:   loadu r1, 0(r0), 64
; XSTG-NEXT:   addI r2, r1, 8, 64
; XSTG-NEXT:   store r2, 0(r0), 64
; XSTG-NEXT:   loadu r1, 0(r1), 32
define i32 @next_word(ptr %list) {
  %word = va_arg ptr %list, i32
  ret i32 %word
}

; The 32-bit targets align the pointer to 8 first. AArch64's floats have an offset of their own, and 16 bytes each.
; CHECK-LABEL: next_double:
; RV32-NEXT:   lw a1, 0(a0)
; RV32-NEXT:   addi a1, a1, 7
; RV32-NEXT:   andi a1, a1, -8
; THUMB-NEXT:  ldr r1, [r0]
; THUMB-NEXT:  adds r1, #7
; THUMB-NEXT:  lsrs r1, r1, #3
; THUMB-NEXT:  lsls r1, r1, #3
; A64-NEXT:    ldr {{w[0-9]+}}, [x0, #28]
; A64:         add {{w.*}}, #16
; A64:         ldr d0,
define double @next_double(ptr %list) {
  %x = va_arg ptr %list, double
  ret double %x
}

; CHECK-LABEL: copy_list:
; RV32-NEXT:   lw a1, 0(a1)
; RV32-NEXT:   sw a1, 0(a0)
; A64-NEXT:    ldp q0, q1, [x1]
; A64-NEXT:    stp q0, q1, [x0]
define void @copy_list(ptr %to, ptr %from) {
  call void @llvm.va_copy(ptr %to, ptr %from)
  ret void
}

; CHECK-LABEL: end_list:
; CHECK-NEXT:  {{ret|bx lr|jabs r511}}
define void @end_list(ptr %list) {
  call void @llvm.va_end(ptr %list)
  ret void
}

; It returns the first unnamed argument plus the square of the third, which it reads once from each list.
; The registers that may hold unnamed arguments are saved on entry.
; CHECK-LABEL: read_twice:
; RV32:        sw a1,
; RV32:        sw a7,
; RV64:        sd a1,
; RV64:        sd a7,
; THUMB-NEXT:  push {r1, r2, r3}
; A64:         stp x1, x2,
; A64:         stp q6, q7,
; XSTG:        store r1,
; XSTG:        store r7,
define double @read_twice(i32 %named, ...) {
  %list = alloca [4 x i64]
  %copy = alloca [4 x i64]
  call void @llvm.va_start(ptr %list)
  %word = call i32 @next_word(ptr %list)
  %skipped = call i32 @next_word(ptr %list)
  call void @copy_list(ptr %copy, ptr %list)
  %x = call double @next_double(ptr %list)
  %again = call double @next_double(ptr %copy)
  call void @end_list(ptr %copy)
  call void @end_list(ptr %list)
  %whole = sitofp i32 %word to double
  %square = fmul double %x, %again
  %result = fadd double %whole, %square
  ret double %result
}

define double @caller(i32 %word, double %x) {
  %result = call double (i32, ...) @read_twice(i32 0, i32 %word, i32 -1, double %x)
  ret double %result
}
