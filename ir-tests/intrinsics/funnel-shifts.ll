; NOTE: `seldag test --update` writes the checks in this file.
; `fshl` and `fshr` shift a pair of words and keep one.
; For XSTG, which has them as instructions, see xstg/funnel-shifts.ll.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64

define i32 @by_constant(i32 %high, i32 %low) {
; RV32-LABEL: by_constant:
; RV32-NEXT:    slli a0, a0, 8
; RV32-NEXT:    srli a1, a1, 24
; RV32-NEXT:    or a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: by_constant:
; RV64-NEXT:    slli a0, a0, 8
; RV64-NEXT:    srliw a1, a1, 24
; RV64-NEXT:    or a0, a0, a1
; RV64-NEXT:    ret
;
; THUMB-LABEL: by_constant:
; THUMB-NEXT:    lsls r0, r0, #8
; THUMB-NEXT:    lsrs r1, r1, #24
; THUMB-NEXT:    orrs r0, r1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: by_constant:
; A64-NEXT:    extr w0, w0, w1, #24
; A64-NEXT:    ret
  %word = call i32 @llvm.fshl(i32 %high, i32 %low, i32 8)
  ret i32 %word
}

; The other word is shifted in two steps, since an amount of 0 would ask for one shift by 32.
define i32 @left(i32 %high, i32 %low, i32 %by) {
; RV32-LABEL: left:
; RV32-NEXT:    sll a0, a0, a2
; RV32-NEXT:    srli a1, a1, 1
; RV32-NEXT:    not a2, a2
; RV32-NEXT:    srl a1, a1, a2
; RV32-NEXT:    or a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: left:
; RV64-NEXT:    sllw a0, a0, a2
; RV64-NEXT:    srliw a1, a1, 1
; RV64-NEXT:    not a2, a2
; RV64-NEXT:    srlw a1, a1, a2
; RV64-NEXT:    or a0, a0, a1
; RV64-NEXT:    ret
;
; THUMB-LABEL: left:
; THUMB-NEXT:    push {r4, lr}
; THUMB-NEXT:    movs r3, #31
; THUMB-NEXT:    mov r4, r2
; THUMB-NEXT:    ands r4, r3
; THUMB-NEXT:    lsls r0, r4
; THUMB-NEXT:    lsrs r1, r1, #1
; THUMB-NEXT:    bics r3, r2
; THUMB-NEXT:    lsrs r1, r3
; THUMB-NEXT:    orrs r0, r1
; THUMB-NEXT:    pop {r4, pc}
;
; A64-LABEL: left:
; A64-NEXT:    lsl w8, w0, w2
; A64-NEXT:    lsr w9, w1, #1
; A64-NEXT:    mvn w10, w2
; A64-NEXT:    lsr w9, w9, w10
; A64-NEXT:    orr w0, w8, w9
; A64-NEXT:    ret
  %word = call i32 @llvm.fshl(i32 %high, i32 %low, i32 %by)
  ret i32 %word
}

define i32 @right(i32 %high, i32 %low, i32 %by) {
; RV32-LABEL: right:
; RV32-NEXT:    srl a1, a1, a2
; RV32-NEXT:    slli a0, a0, 1
; RV32-NEXT:    not a2, a2
; RV32-NEXT:    sll a0, a0, a2
; RV32-NEXT:    or a0, a1, a0
; RV32-NEXT:    ret
;
; RV64-LABEL: right:
; RV64-NEXT:    srlw a1, a1, a2
; RV64-NEXT:    slli a0, a0, 1
; RV64-NEXT:    not a2, a2
; RV64-NEXT:    sllw a0, a0, a2
; RV64-NEXT:    or a0, a1, a0
; RV64-NEXT:    ret
;
; THUMB-LABEL: right:
; THUMB-NEXT:    push {r4, lr}
; THUMB-NEXT:    movs r3, #31
; THUMB-NEXT:    mov r4, r2
; THUMB-NEXT:    ands r4, r3
; THUMB-NEXT:    lsrs r1, r4
; THUMB-NEXT:    lsls r0, r0, #1
; THUMB-NEXT:    bics r3, r2
; THUMB-NEXT:    lsls r0, r3
; THUMB-NEXT:    orrs r1, r0
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:    pop {r4, pc}
;
; A64-LABEL: right:
; A64-NEXT:    lsr w8, w1, w2
; A64-NEXT:    lsl w9, w0, #1
; A64-NEXT:    mvn w10, w2
; A64-NEXT:    lsl w9, w9, w10
; A64-NEXT:    orr w0, w8, w9
; A64-NEXT:    ret
  %word = call i32 @llvm.fshr(i32 %high, i32 %low, i32 %by)
  ret i32 %word
}
