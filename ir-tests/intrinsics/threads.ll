; NOTE: `seldag test --update` writes the checks in this file.
; The thread pointer, and a variable at a known offset from it. XSTG has one thread, and ordinary addresses.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

@counter = internal thread_local global i32 5

define ptr @thread_pointer() {
; RV32-LABEL: thread_pointer:
; RV32-NEXT:    mv a0, tp
; RV32-NEXT:    ret
;
; THUMB-LABEL: thread_pointer:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    bl __aeabi_read_tp
; THUMB-NEXT:    pop {r7, pc}
;
; A64-LABEL: thread_pointer:
; A64-NEXT:    mrs x0, TPIDR_EL0
; A64-NEXT:    ret
;
; XSTG-LABEL: thread_pointer:
; XSTG-NEXT:    movimm r1, 0, 64
; XSTG-NEXT:    jabs r511
  %pointer = call ptr @llvm.thread.pointer()
  ret ptr %pointer
}

define i32 @own_counter() {
; RV32-LABEL: own_counter:
; RV32-NEXT:    lui a0, %tprel_hi(counter)
; RV32-NEXT:    add a0, a0, tp, %tprel_add(counter)
; RV32-NEXT:    addi a0, a0, %tprel_lo(counter)
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    ret
;
; THUMB-LABEL: own_counter:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    bl __aeabi_read_tp
; THUMB-NEXT:    ldr r1, .LCPI1_0
; THUMB-NEXT:    ldr r0, [r0, r1]
; THUMB-NEXT:    pop {r7, pc}
; THUMB-NEXT:    .p2align 2
; THUMB-NEXT:  .LCPI1_0:
; THUMB-NEXT:    .long counter(TPOFF)
;
; A64-LABEL: own_counter:
; A64-NEXT:    mrs x8, TPIDR_EL0
; A64-NEXT:    add x8, x8, :tprel_hi12:counter
; A64-NEXT:    add x8, x8, :tprel_lo12_nc:counter
; A64-NEXT:    ldr w0, [x8]
; A64-NEXT:    ret
;
; XSTG-LABEL: own_counter:
; XSTG-NEXT:    movimm r0, counter, 64
; XSTG-NEXT:    loadu r1, 0(r0), 32
; XSTG-NEXT:    jabs r511
  %address = call ptr @llvm.threadlocal.address(ptr @counter)
  %value = load i32, ptr %address
  ret i32 %value
}
