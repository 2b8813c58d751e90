; A caller that catches an exception gets its registers back, so a path that ends with a throw may not take as a
; temporary one that the prologue has not saved. Here all the others are in use, and one is pushed.
; RUN: llc -mtriple=riscv32 -mattr=+e -target-abi=ilp32e -verify-machineinstrs < %s | FileCheck %s --implicit-check-not='s{{[01]}},'

declare void @throw() noreturn

; CHECK-LABEL: far_store:
; CHECK:       addi sp, sp, -4
; CHECK:       addi sp, sp, 4
; CHECK:       call throw
define void @far_store(ptr %p) uwtable {
  %far = alloca [2000 x i32]
  %near = alloca [1000 x i32]
  %v0 = load volatile i32, ptr %p
  %v1 = load volatile i32, ptr %p
  %v2 = load volatile i32, ptr %p
  %v3 = load volatile i32, ptr %p
  %v4 = load volatile i32, ptr %p
  %v5 = load volatile i32, ptr %p
  %v6 = load volatile i32, ptr %p
  %v7 = load volatile i32, ptr %p
  %v8 = load volatile i32, ptr %p
  %middle = getelementptr i32, ptr %far, i32 500
  store volatile i32 0, ptr %near
  store volatile i32 0, ptr %near
  store volatile i32 %v0, ptr %middle
  store volatile i32 %v0, ptr %p
  store volatile i32 %v1, ptr %p
  store volatile i32 %v2, ptr %p
  store volatile i32 %v3, ptr %p
  store volatile i32 %v4, ptr %p
  store volatile i32 %v5, ptr %p
  store volatile i32 %v6, ptr %p
  store volatile i32 %v7, ptr %p
  store volatile i32 %v8, ptr %p
  call void @throw()
  unreachable
}

; A handler that saves nothing has no register to spare, so its far jump pushes one.
; CHECK-LABEL: handler:
; CHECK:       sw [[REG:[a-z0-9]+]], 0(sp)
; CHECK:       jump .LBB{{.*}}, [[REG]]
define void @handler() "interrupt"="machine" uwtable {
  br label %loop
loop:
  call void asm sideeffect ".space 1100000", ""()
  br label %loop
}
