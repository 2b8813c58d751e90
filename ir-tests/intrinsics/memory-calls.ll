; A long or a variable length makes a call of the library, except for the `.inline` forms.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBC,RV32
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBC,A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBC
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB

; CHECK-LABEL: copy:
; LIBC:        memcpy
; THUMB:       bl __aeabi_memcpy{{$}}
define void @copy(ptr %to, ptr %from, i32 %count) {
  call void @llvm.memcpy(ptr %to, ptr %from, i32 %count, i1 false)
  ret void
}

; Arm's library has routines for aligned pointers.
; CHECK-LABEL: move:
; LIBC:        200
; LIBC-NEXT:   memmove
; THUMB:       movs r2, #200
; THUMB-NEXT:  bl __aeabi_memmove4
define void @move(ptr %to, ptr %from) {
  call void @llvm.memmove(ptr align 4 %to, ptr align 4 %from, i32 200, i1 false)
  ret void
}

; Arm's routine takes the length before the byte.
; CHECK-LABEL: fill:
; LIBC:        memset
; THUMB:       mov r3, r1
; THUMB-NEXT:  mov r1, r2
; THUMB-NEXT:  mov r2, r3
; THUMB-NEXT:  bl __aeabi_memset{{$}}
define void @fill(ptr %to, i8 %byte, i32 %count) {
  call void @llvm.memset(ptr %to, i8 %byte, i32 %count, i1 false)
  ret void
}

; CHECK-LABEL:   copy_inline:
; CHECK-NOT:     memcpy
; RV32-COUNT-50: sw
; A64-COUNT-6:   stp q0, q1,
; A64-NEXT:      ldr x8, [x1, #192]
; A64-NEXT:      str x8, [x0, #192]
define void @copy_inline(ptr %to, ptr %from) {
  call void @llvm.memcpy.inline(ptr align 4 %to, ptr align 4 %from, i32 200, i1 false)
  ret void
}

; A product spreads the byte over a register.
; CHECK-LABEL:   fill_inline:
; CHECK:         mul
; CHECK-NOT:     memset
; RV32-COUNT-50: sw a1,
; A64-COUNT-12:  stp x8, x8,
; A64-NEXT:      str x8, [x0, #192]
define void @fill_inline(ptr %to, i8 %byte) {
  call void @llvm.memset.inline(ptr align 4 %to, i8 %byte, i32 200, i1 false)
  ret void
}
