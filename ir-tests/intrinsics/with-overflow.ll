; NOTE: `seldag test --update` writes the checks in this file.
; Sums and differences that report overflow. Arm's cores read a flag, and the others compare.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; DEFINE: %{overflows} = %s -entry-function=signed_sum -args=2147483647,1 | FileCheck %s -match-full-lines -check-prefix=OVERFLOWS
; RUN: seldag run %{overflows}
; RUN: seldag run -mtriple=riscv32 %{overflows}
; RUN: seldag run -mtriple=riscv64 %{overflows}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{overflows}
; RUN: seldag run -mtriple=aarch64 %{overflows}
; RUN: seldag run -mtriple=xstg %{overflows}
; OVERFLOWS: { -2147483648, true }

; The sum is below the first operand exactly if the second is negative, unless it has overflowed.
; RV64 adds in 64 bits, and asks whether the sum fits a word.
define { i32, i1 } @signed_sum(i32 %a, i32 %b) {
; RV32-LABEL: {{^}}signed_sum:
; RV32-NEXT:    add a2, a0, a1
; RV32-NEXT:    slt a0, a2, a0
; RV32-NEXT:    srli a1, a1, 31
; RV32-NEXT:    xor a1, a0, a1
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:    ret
;
; RV64-LABEL: {{^}}signed_sum:
; RV64-NEXT:    sext.w a0, a0
; RV64-NEXT:    sext.w a1, a1
; RV64-NEXT:    add a1, a0, a1
; RV64-NEXT:    sext.w a0, a1
; RV64-NEXT:    xor a1, a0, a1
; RV64-NEXT:    snez a1, a1
; RV64-NEXT:    ret
;
; THUMB-LABEL: {{^}}signed_sum:
; THUMB-NEXT:    adds r2, r0, r1
; THUMB-NEXT:    cmn r0, r1
; THUMB-NEXT:    bvs .LBB0_3
; THUMB-NEXT:    movs r1, #0
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB0_3:
; THUMB-NEXT:    movs r1, #1
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
;
; A64-LABEL: {{^}}signed_sum:
; A64-NEXT:    adds w0, w0, w1
; A64-NEXT:    cset w1, vs
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}signed_sum:
; XSTG-NEXT:    add r4, r0, r1, 32
; XSTG-NEXT:    cmp r0, r4, r0, LT, 32
; XSTG-NEXT:    movimm r3, 0, 32
; XSTG-NEXT:    cmp r1, r1, r3, LT, 32
; XSTG-NEXT:    cmp r2, r0, r1, NE, 32
; XSTG-NEXT:    mov r1, r4, 64
; XSTG-NEXT:    jabs r511
  %pair = call { i32, i1 } @llvm.sadd.with.overflow(i32 %a, i32 %b)
  ret { i32, i1 } %pair
}

; A sum that has carried is below its operands.
define { i32, i1 } @unsigned_sum(i32 %a, i32 %b) {
; RV32-LABEL: unsigned_sum:
; RV32-NEXT:    mv a2, a0
; RV32-NEXT:    add a0, a0, a1
; RV32-NEXT:    sltu a1, a0, a2
; RV32-NEXT:    ret
;
; RV64-LABEL: unsigned_sum:
; RV64-NEXT:    sext.w a2, a0
; RV64-NEXT:    addw a0, a2, a1
; RV64-NEXT:    sltu a1, a0, a2
; RV64-NEXT:    ret
;
; THUMB-LABEL: unsigned_sum:
; THUMB-NEXT:    mov r2, r0
; THUMB-NEXT:    adds r0, r0, r1
; THUMB-NEXT:    cmp r0, r2
; THUMB-NEXT:    sbcs r1, r1
; THUMB-NEXT:    rsbs r1, r1, #0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: unsigned_sum:
; A64-NEXT:    adds w0, w0, w1
; A64-NEXT:    cset w1, hs
; A64-NEXT:    ret
;
; XSTG-LABEL: unsigned_sum:
; XSTG-NEXT:    add r1, r0, r1, 32
; XSTG-NEXT:    cmp r2, r1, r0, ULT, 32
; XSTG-NEXT:    jabs r511
  %pair = call { i32, i1 } @llvm.uadd.with.overflow(i32 %a, i32 %b)
  ret { i32, i1 } %pair
}

; The difference is above the first operand exactly if the second is negative, unless it has overflowed.
define { i32, i1 } @signed_difference(i32 %a, i32 %b) {
; RV32-LABEL: {{^}}signed_difference:
; RV32-NEXT:    sub a2, a0, a1
; RV32-NEXT:    slt a0, a0, a2
; RV32-NEXT:    srli a1, a1, 31
; RV32-NEXT:    xor a1, a0, a1
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:    ret
;
; RV64-LABEL: {{^}}signed_difference:
; RV64-NEXT:    sext.w a0, a0
; RV64-NEXT:    sext.w a1, a1
; RV64-NEXT:    sub a1, a0, a1
; RV64-NEXT:    sext.w a0, a1
; RV64-NEXT:    xor a1, a0, a1
; RV64-NEXT:    snez a1, a1
; RV64-NEXT:    ret
;
; THUMB-LABEL: {{^}}signed_difference:
; THUMB-NEXT:    subs r2, r0, r1
; THUMB-NEXT:    bvs .LBB2_3
; THUMB-NEXT:    movs r1, #0
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB2_3:
; THUMB-NEXT:    movs r1, #1
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
;
; A64-LABEL: {{^}}signed_difference:
; A64-NEXT:    subs w0, w0, w1
; A64-NEXT:    cset w1, vs
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}signed_difference:
; XSTG-NEXT:    sub r4, r0, r1, 32
; XSTG-NEXT:    cmp r0, r4, r0, GT, 32
; XSTG-NEXT:    movimm r3, 0, 32
; XSTG-NEXT:    cmp r1, r1, r3, LT, 32
; XSTG-NEXT:    cmp r2, r0, r1, NE, 32
; XSTG-NEXT:    mov r1, r4, 64
; XSTG-NEXT:    jabs r511
  %pair = call { i32, i1 } @llvm.ssub.with.overflow(i32 %a, i32 %b)
  ret { i32, i1 } %pair
}

; It borrows if the first operand is below the second.
define { i32, i1 } @unsigned_difference(i32 %a, i32 %b) {
; RV32-LABEL: unsigned_difference:
; RV32-NEXT:    sub a2, a0, a1
; RV32-NEXT:    sltu a1, a0, a1
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:    ret
;
; RV64-LABEL: unsigned_difference:
; RV64-NEXT:    sext.w a2, a0
; RV64-NEXT:    sext.w a1, a1
; RV64-NEXT:    subw a0, a2, a1
; RV64-NEXT:    sltu a1, a2, a1
; RV64-NEXT:    ret
;
; THUMB-LABEL: unsigned_difference:
; THUMB-NEXT:    subs r2, r0, r1
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    sbcs r0, r0
; THUMB-NEXT:    rsbs r1, r0, #0
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
;
; A64-LABEL: unsigned_difference:
; A64-NEXT:    subs w0, w0, w1
; A64-NEXT:    cset w1, lo
; A64-NEXT:    ret
;
; XSTG-LABEL: unsigned_difference:
; XSTG-NEXT:    sub r3, r0, r1, 32
; XSTG-NEXT:    cmp r2, r0, r1, ULT, 32
; XSTG-NEXT:    mov r1, r3, 64
; XSTG-NEXT:    jabs r511
  %pair = call { i32, i1 } @llvm.usub.with.overflow(i32 %a, i32 %b)
  ret { i32, i1 } %pair
}
