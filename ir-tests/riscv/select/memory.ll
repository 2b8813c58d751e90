; Addresses, and accesses that must be split.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 | FileCheck %s -check-prefixes=CHECK,MEDLOW
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -code-model=medium | FileCheck %s -check-prefixes=CHECK,RELATIVE,MEDANY
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -relocation-model=pic | FileCheck %s -check-prefixes=CHECK,RELATIVE,PIC

@near = dso_local global [4 x i32] zeroinitializer
@elsewhere = external global i32
@own = thread_local global i32 0

define i32 @element() {
  %r = load i32, ptr getelementptr (i32, ptr @near, i32 2)
  ret i32 %r
}

define ptr @external() {
  ret ptr @elsewhere
}

define i32 @thread_local() {
  %r = load i32, ptr @own
  ret i32 %r
}

define i32 @far_offset(ptr %p) {
  %a = getelementptr i8, ptr %p, i32 70000
  %r = load i32, ptr %a
  ret i32 %r
}

define void @device() {
  store volatile i32 0, ptr inttoptr (i32 268435972 to ptr)
  ret void
}

define i32 @misaligned(ptr %p) {
  %r = load i32, ptr %p, align 2
  ret i32 %r
}
