; NOTE: `seldag test --update` writes the checks in this file.
; `frameaddress` and `returnaddress`.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; Asking for the frame's address makes the function set up a frame pointer.
define ptr @own_frame() {
; RV32-LABEL: own_frame:
; RV32-NEXT:    addi sp, sp, -16
; RV32-NEXT:    sw ra, 12(sp)
; RV32-NEXT:    sw s0, 8(sp)
; RV32-NEXT:    addi s0, sp, 16
; RV32-NEXT:    mv a0, s0
; RV32-NEXT:    lw ra, 12(sp)
; RV32-NEXT:    lw s0, 8(sp)
; RV32-NEXT:    addi sp, sp, 16
; RV32-NEXT:    ret
;
; THUMB-LABEL: own_frame:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    add r7, sp, #0
; THUMB-NEXT:    mov r0, r7
; THUMB-NEXT:    pop {r7, pc}
;
; A64-LABEL: own_frame:
; A64-NEXT:    stp x29, x30, [sp, #-16]!
; A64-NEXT:    mov x29, sp
; A64-NEXT:    mov x0, x29
; A64-NEXT:    ldp x29, x30, [sp], #16
; A64-NEXT:    ret
;
; XSTG-LABEL: own_frame:
; XSTG-NEXT:    addI r126, r126, -16, 64
; XSTG-NEXT:    store r124, 0(r126), 64
; XSTG-NEXT:    store r125, 8(r126), 64
; XSTG-NEXT:    addI r125, r126, 16, 64
; XSTG-NEXT:    mov r124, r126, 64
; XSTG-NEXT:    mov r1, r125, 64
; XSTG-NEXT:    loadu r124, 0(r126), 64
; XSTG-NEXT:    loadu r125, 8(r126), 64
; XSTG-NEXT:    addI r126, r126, 16, 64
; XSTG-NEXT:    jabs r511
  %frame = call ptr @llvm.frameaddress(i32 0)
  ret ptr %frame
}

define ptr @own_return_address() {
; RV32-LABEL: own_return_address:
; RV32-NEXT:    mv a0, ra
; RV32-NEXT:    ret
;
; THUMB-LABEL: own_return_address:
; THUMB-NEXT:    mov r0, lr
; THUMB-NEXT:    bx lr
;
; A64-LABEL: own_return_address:
; A64-NEXT:    mov x0, x30
; A64-NEXT:    ret
;
; XSTG-LABEL: own_return_address:
; XSTG-NEXT:    mov r1, r511, 64
; XSTG-NEXT:    jabs r511
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}
