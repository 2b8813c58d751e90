; NOTE: `seldag test --update` writes the checks in this file.
; The allocator joins a value with its copies where it can, and orders the copies that remain.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB

declare i32 @pair(i32, i32)

; Each argument is computed straight into the register that the call wants it in.
define i32 @coalesced(i32 %a, i32 %b) nounwind {
; RV32-LABEL: coalesced:
; RV32-NEXT:    addi a0, a0, 1
; RV32-NEXT:    slli a1, a1, 2
; RV32-NEXT:    tail pair
;
; THUMB-LABEL: coalesced:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    adds r0, #1
; THUMB-NEXT:    lsls r1, r1, #2
; THUMB-NEXT:    bl pair
; THUMB-NEXT:    pop {r7, pc}
  %first = add i32 %a, 1
  %second = shl i32 %b, 2
  %result = tail call i32 @pair(i32 %first, i32 %second)
  ret i32 %result
}

; Two values that trade places go round by a third register.
define i32 @swapped(i32 %a, i32 %b) nounwind {
; RV32-LABEL: swapped:
; RV32-NEXT:    mv a2, a0
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:    mv a1, a2
; RV32-NEXT:    tail pair
;
; THUMB-LABEL: swapped:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    mov r2, r0
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:    mov r1, r2
; THUMB-NEXT:    bl pair
; THUMB-NEXT:    pop {r7, pc}
  %result = tail call i32 @pair(i32 %b, i32 %a)
  ret i32 %result
}

; Thumb1's `eors` overwrites its operand, so `%a` needs a copy to outlive it.
define i32 @tied(i32 %a, i32 %b) {
; RV32-LABEL: tied:
; RV32-NEXT:    xor a2, a0, a1
; RV32-NEXT:    sub a0, a2, a0
; RV32-NEXT:    sub a0, a0, a1
; RV32-NEXT:    ret
;
; THUMB-LABEL: tied:
; THUMB-NEXT:    mov r2, r0
; THUMB-NEXT:    eors r2, r1
; THUMB-NEXT:    subs r0, r2, r0
; THUMB-NEXT:    subs r0, r0, r1
; THUMB-NEXT:    bx lr
  %unlike = xor i32 %a, %b
  %product = sub i32 %unlike, %a
  %result = sub i32 %product, %b
  ret i32 %result
}
