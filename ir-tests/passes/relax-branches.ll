; A branch that cannot reach its destination goes there by way of a jump.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=riscv32 -debug-only=passes < %s 2>&1 | FileCheck %s -check-prefix=TRACE

; TRACE: lengthen_branch

; CHECK-LABEL: near:
; RV32:        beqz a1, .LBB0_2
; RV32-NEXT:   nop
; THUMB:       beq .LBB0_2
; THUMB-NEXT:  nop
; A64-NEXT:    tbz w0, #0, .LBB0_2
; A64-NEXT:    nop
define i32 @near(i32 %a) {
  %bit = and i32 %a, 1
  %even = icmp eq i32 %bit, 0
  br i1 %even, label %done, label %padded
padded:
  call void asm sideeffect ".rept 16; nop; .endr", ""()
  br label %done
done:
  ret i32 %a
}

; The opposite branch skips a jump. RISC-V's assemblers do that themselves.
; Thumb1's longest jump is `bl`, so it saves lr.
; CHECK-LABEL: beyond_a_branch:
; RV32:        beqz a1, .LBB1_2
; RV32-NEXT:   .zero 40000
; THUMB-NEXT:  push {r7, lr}
; THUMB:       bne [[SKIP:.*]]
; THUMB-NEXT:  bl .LBB1_2
; THUMB-NEXT:  [[SKIP]]:
; A64-NEXT:    tbnz w0, #0, [[SKIP:.*]]
; A64-NEXT:    b .LBB1_2
; A64-NEXT:    [[SKIP]]:
define i32 @beyond_a_branch(i32 %a) {
  %bit = and i32 %a, 1
  %even = icmp eq i32 %bit, 0
  br i1 %even, label %done, label %padded
padded:
  call void asm sideeffect ".space 40000", ""()
  br label %done
done:
  ret i32 %a
}

; Past a mebibyte, RISC-V's jump needs a temporary, and finds a register that is free.
; CHECK-LABEL: beyond_a_jump:
; RV32:        bnez a1, [[SKIP:.*]]
; RV32-NEXT:   jump .LBB2_2, a1
; RV32-NEXT:   [[SKIP]]:
define i32 @beyond_a_jump(i32 %a) {
  %bit = and i32 %a, 1
  %even = icmp eq i32 %bit, 0
  br i1 %even, label %done, label %padded
padded:
  call void asm sideeffect ".space 1100000", ""()
  br label %done
done:
  ret i32 %a
}
