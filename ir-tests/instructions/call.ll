; NOTE: `seldag test --update` writes the checks in this file.
; The kinds of `call`, and `unreachable`. Each target's own folder has its calling convention.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

declare i32 @callee(i32)
declare void @fail() noreturn

; A call overwrites the return address, so the caller saves its own.
define i32 @direct(i32 %a) {
; RV32-LABEL: {{^}}direct:
; RV32-NEXT:    addi sp, sp, -16
; RV32-NEXT:    sw ra, 12(sp)
; RV32-NEXT:    call callee
; RV32-NEXT:    lw ra, 12(sp)
; RV32-NEXT:    addi sp, sp, 16
; RV32-NEXT:    ret
;
; THUMB-LABEL: {{^}}direct:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    bl callee
; THUMB-NEXT:    pop {r7, pc}
;
; A64-LABEL: {{^}}direct:
; A64-NEXT:    str x30, [sp, #-16]!
; A64-NEXT:    bl callee
; A64-NEXT:    ldr x30, [sp], #16
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}direct:
; XSTG-NEXT:    addI r126, r126, -16, 64
; XSTG-NEXT:    store r511, 8(r126), 64
; XSTG-NEXT:    call callee
; XSTG-NEXT:    loadu r511, 8(r126), 64
; XSTG-NEXT:    addI r126, r126, 16, 64
; XSTG-NEXT:    jabs r511
  %result = call i32 @callee(i32 %a)
  ret i32 %result
}

define i32 @indirect(i32 %a, ptr %function) {
; RV32-LABEL: indirect:
; RV32-NEXT:    addi sp, sp, -16
; RV32-NEXT:    sw ra, 12(sp)
; RV32-NEXT:    jalr a1
; RV32-NEXT:    lw ra, 12(sp)
; RV32-NEXT:    addi sp, sp, 16
; RV32-NEXT:    ret
;
; THUMB-LABEL: indirect:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    blx r1
; THUMB-NEXT:    pop {r7, pc}
;
; A64-LABEL: indirect:
; A64-NEXT:    str x30, [sp, #-16]!
; A64-NEXT:    blr x1
; A64-NEXT:    ldr x30, [sp], #16
; A64-NEXT:    ret
;
; XSTG-LABEL: indirect:
; XSTG-NEXT:    addI r126, r126, -16, 64
; XSTG-NEXT:    store r511, 8(r126), 64
; XSTG-NEXT:    callabs r1
; XSTG-NEXT:    loadu r511, 8(r126), 64
; XSTG-NEXT:    addI r126, r126, 16, 64
; XSTG-NEXT:    jabs r511
  %result = call i32 %function(i32 %a)
  ret i32 %result
}

; `tail` allows a jump, which every target but Thumb1 takes.
define i32 @may_jump(i32 %a) {
; RV32-LABEL: may_jump:
; RV32-NEXT:    tail callee
;
; THUMB-LABEL: may_jump:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    bl callee
; THUMB-NEXT:    pop {r7, pc}
;
; A64-LABEL: may_jump:
; A64-NEXT:    b callee
;
; XSTG-LABEL: may_jump:
; XSTG-NEXT:    jrel callee
  %result = tail call i32 @callee(i32 %a)
  ret i32 %result
}

; Nothing follows a call that does not return.
define void @never_returns() nounwind {
; RV32-LABEL: never_returns:
; RV32-NEXT:    addi sp, sp, -16
; RV32-NEXT:    sw ra, 12(sp)
; RV32-NEXT:    call fail
;
; THUMB-LABEL: never_returns:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    bl fail
;
; A64-LABEL: never_returns:
; A64-NEXT:    str x30, [sp, #-16]!
; A64-NEXT:    bl fail
;
; XSTG-LABEL: never_returns:
; XSTG-NEXT:    addI r126, r126, -16, 64
; XSTG-NEXT:    store r511, 8(r126), 64
; XSTG-NEXT:    call fail
  call void @fail()
  unreachable
}
