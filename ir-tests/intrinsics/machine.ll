; NOTE: `seldag test --update` writes the checks in this file.
; The intrinsics that reach the machine. Each target's `builtins.ll` has those of its own.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64

define i32 @stack_pointer() {
; RV32-LABEL: stack_pointer:
; RV32-NEXT:    mv a0, sp
; RV32-NEXT:    ret
;
; RV64-LABEL: stack_pointer:
; RV64-NEXT:    mv a0, sp
; RV64-NEXT:    ret
;
; THUMB-LABEL: stack_pointer:
; THUMB-NEXT:    mov r0, sp
; THUMB-NEXT:    bx lr
;
; A64-LABEL: stack_pointer:
; A64-NEXT:    mov x0, sp
; A64-NEXT:    ret
  %sp = call i32 @llvm.read_register(metadata !0)
  ret i32 %sp
}

; RV32 reads the high half twice, in case the low half has carried in between. Thumb1 has no counter.
define i64 @cycles() {
; RV32-LABEL: cycles:
; RV32-NEXT:  .Lread1_0:
; RV32-NEXT:    rdcycleh a1
; RV32-NEXT:    rdcycle a0
; RV32-NEXT:    rdcycleh t0
; RV32-NEXT:    bne a1, t0, .Lread1_0
; RV32-NEXT:    ret
;
; RV64-LABEL: cycles:
; RV64-NEXT:    rdcycle a0
; RV64-NEXT:    ret
;
; THUMB-LABEL: cycles:
; THUMB-NEXT:    movs r0, #0
; THUMB-NEXT:    movs r1, #0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: cycles:
; A64-NEXT:    mrs x0, CNTVCT_EL0
; A64-NEXT:    ret
  %count = call i64 @llvm.readcyclecounter()
  ret i64 %count
}

; Only RISC-V has this one.
define i64 @time() {
; RV32-LABEL: time:
; RV32-NEXT:  .Lread2_0:
; RV32-NEXT:    rdtimeh a1
; RV32-NEXT:    rdtime a0
; RV32-NEXT:    rdtimeh t0
; RV32-NEXT:    bne a1, t0, .Lread2_0
; RV32-NEXT:    ret
;
; RV64-LABEL: time:
; RV64-NEXT:    rdtime a0
; RV64-NEXT:    ret
;
; THUMB-LABEL: time:
; THUMB-NEXT:    movs r0, #0
; THUMB-NEXT:    movs r1, #0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: time:
; A64-NEXT:    mov w0, #0
; A64-NEXT:    ret
  %count = call i64 @llvm.readsteadycounter()
  ret i64 %count
}

define void @flush(ptr %start, ptr %end) {
; RV32-LABEL: flush:
; RV32-NEXT:    addi sp, sp, -16
; RV32-NEXT:    sw ra, 12(sp)
; RV32-NEXT:    call __clear_cache
; RV32-NEXT:    lw ra, 12(sp)
; RV32-NEXT:    addi sp, sp, 16
; RV32-NEXT:    ret
;
; RV64-LABEL: flush:
; RV64-NEXT:    addi sp, sp, -16
; RV64-NEXT:    sd ra, 8(sp)
; RV64-NEXT:    call __clear_cache
; RV64-NEXT:    ld ra, 8(sp)
; RV64-NEXT:    addi sp, sp, 16
; RV64-NEXT:    ret
;
; THUMB-LABEL: flush:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    bl __clear_cache
; THUMB-NEXT:    pop {r7, pc}
;
; A64-LABEL: flush:
; A64-NEXT:    str x30, [sp, #-16]!
; A64-NEXT:    bl __clear_cache
; A64-NEXT:    ldr x30, [sp], #16
; A64-NEXT:    ret
  call void @llvm.clear_cache(ptr %start, ptr %end)
  ret void
}

!0 = !{!"sp"}
