; An `alloca` is a slot of the frame if its size is a constant, and moves the stack pointer if it is not.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG

declare void @fill(ptr)

; Thumb1 pushes r3 only to make room, and AArch64 uses the padding beside the return address.
; CHECK-LABEL: fixed:
; RV32-NEXT:   addi sp, sp, -16
; RV32-NEXT:   sw ra, 12(sp)
; RV32-NEXT:   mv a0, sp
; RV32-NEXT:   call fill
; RV32-NEXT:   lw a0, 0(sp)
; THUMB-NEXT:  push {r3, lr}
; THUMB-NEXT:  add r0, sp, #0
; THUMB-NEXT:  bl fill
; THUMB-NEXT:  ldr r0, [sp]
; A64-NEXT:    str x30, [sp, #-16]!
; A64-NEXT:    add x0, sp, #8
; A64-NEXT:    bl fill
; A64-NEXT:    ldr w0, [sp, #8]
; XSTG:        addI r0, r126, 0, 64
; XSTG-NEXT:   call fill
; XSTG-NEXT:   loadu r1, 0(r126), 32
define i32 @fixed() nounwind {
  %slot = alloca i32
  call void @fill(ptr %slot)
  %value = load i32, ptr %slot
  ret i32 %value
}

; The size is rounded up to the stack's alignment. `stackrestore` frees the array before the second call.
; CHECK-LABEL: variable:
; RV32:        mv s1, sp
; RV32:        addi a0, a0, 15
; RV32-NEXT:   andi a0, a0, -16
; RV32-NEXT:   sub a0, a1, a0
; RV32-NEXT:   mv sp, a0
; RV32:        call fill
; RV32-NEXT:   mv sp, s1
; THUMB:       mov r4, sp
; THUMB:       adds r0, #7
; THUMB-NEXT:  lsrs r0, r0, #3
; THUMB-NEXT:  lsls r0, r0, #3
; THUMB-NEXT:  subs r0, r1, r0
; THUMB-NEXT:  mov sp, r0
; THUMB:       bl fill
; THUMB-NEXT:  mov sp, r4
; A64:         mov x19, sp
; A64:         add x9, x9, #15
; A64-NEXT:    and x9, x9, #0xfffffffffffffff0
; A64-NEXT:    sub x8, x8, x9
; A64-NEXT:    mov sp, x8
; A64:         bl fill
; A64-NEXT:    mov sp, x19
; XSTG:        mov r64, r126, 64
; XSTG:        bitop1I r0, r0, -16, AND, 64
; XSTG-NEXT:   sub r0, r1, r0, 64
; XSTG-NEXT:   mov r126, r0, 64
; XSTG:        call fill
; XSTG-NEXT:   mov r126, r64, 64
define void @variable(i32 %count) nounwind {
  %mark = call ptr @llvm.stacksave()
  %array = alloca i8, i32 %count
  call void @fill(ptr %array)
  call void @llvm.stackrestore(ptr %mark)
  call void @fill(ptr null)
  ret void
}
