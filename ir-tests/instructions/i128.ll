; NOTE: `seldag test --update` writes the checks in this file.
; An `i128` is two registers on a 64-bit target.
; RUN: llc -mtriple=riscv64 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV64
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; Only AArch64 has a carry flag. The others compare the low sum with an operand.
define i128 @sum(i128 %a, i128 %b) {
; RV64-LABEL: sum:
; RV64-NEXT:    add a2, a0, a2
; RV64-NEXT:    add a1, a1, a3
; RV64-NEXT:    sltu a0, a2, a0
; RV64-NEXT:    add a1, a1, a0
; RV64-NEXT:    mv a0, a2
; RV64-NEXT:    ret
;
; A64-LABEL: sum:
; A64-NEXT:    adds x0, x0, x2
; A64-NEXT:    adc x1, x1, x3
; A64-NEXT:    ret
;
; XSTG-LABEL: sum:
; XSTG-NEXT:    add r4, r0, r2, 64
; XSTG-NEXT:    add r1, r1, r3, 64
; XSTG-NEXT:    cmp r0, r4, r0, ULT, 64
; XSTG-NEXT:    add r2, r1, r0, 64
; XSTG-NEXT:    mov r1, r4, 64
; XSTG-NEXT:    jabs r511
  %sum = add i128 %a, %b
  ret i128 %sum
}

; The high halves' own product lies beyond the result.
define i128 @product(i128 %a, i128 %b) {
; RV64-LABEL: product:
; RV64-NEXT:    mul a4, a1, a2
; RV64-NEXT:    mulhu a5, a0, a2
; RV64-NEXT:    mul a6, a0, a2
; RV64-NEXT:    mul a0, a0, a3
; RV64-NEXT:    add a2, a4, a5
; RV64-NEXT:    add a1, a0, a2
; RV64-NEXT:    mv a0, a6
; RV64-NEXT:    ret
;
; A64-LABEL: product:
; A64-NEXT:    umulh x9, x0, x2
; A64-NEXT:    mul x8, x0, x2
; A64-NEXT:    madd x9, x1, x2, x9
; A64-NEXT:    madd x1, x0, x3, x9
; A64-NEXT:    mov x0, x8
; A64-NEXT:    ret
;
; XSTG-LABEL: product:
; XSTG-NEXT:    mul r4, r0, r2, 64
; XSTG-NEXT:    mul r3, r0, r3, 64
; XSTG-NEXT:    mul r1, r1, r2, 64
; XSTG-NEXT:    mulhu r0, r0, r2, 64
; XSTG-NEXT:    add r0, r1, r0, 64
; XSTG-NEXT:    add r2, r3, r0, 64
; XSTG-NEXT:    mov r1, r4, 64
; XSTG-NEXT:    jabs r511
  %product = mul i128 %a, %b
  ret i128 %product
}

define i128 @remainder(i128 %a, i128 %divisor) {
; RV64-LABEL: remainder:
; RV64-NEXT:    addi sp, sp, -16
; RV64-NEXT:    sd ra, 8(sp)
; RV64-NEXT:    call __umodti3
; RV64-NEXT:    ld ra, 8(sp)
; RV64-NEXT:    addi sp, sp, 16
; RV64-NEXT:    ret
;
; A64-LABEL: remainder:
; A64-NEXT:    str x30, [sp, #-16]!
; A64-NEXT:    bl __umodti3
; A64-NEXT:    ldr x30, [sp], #16
; A64-NEXT:    ret
;
; XSTG-LABEL: remainder:
; XSTG-NEXT:    addI r126, r126, -16, 64
; XSTG-NEXT:    store r511, 8(r126), 64
; XSTG-NEXT:    call __umodti3
; XSTG-NEXT:    loadu r511, 8(r126), 64
; XSTG-NEXT:    addI r126, r126, 16, 64
; XSTG-NEXT:    jabs r511
  %remainder = urem i128 %a, %divisor
  ret i128 %remainder
}

; The low word takes the bits that leave the high one.
define i128 @shift_right(i128 %a) {
; RV64-LABEL: shift_right:
; RV64-NEXT:    srli a0, a0, 8
; RV64-NEXT:    slli a2, a1, 56
; RV64-NEXT:    or a0, a0, a2
; RV64-NEXT:    srli a1, a1, 8
; RV64-NEXT:    ret
;
; A64-LABEL: shift_right:
; A64-NEXT:    extr x0, x1, x0, #8
; A64-NEXT:    lsr x1, x1, #8
; A64-NEXT:    ret
;
; XSTG-LABEL: shift_right:
; XSTG-NEXT:    movimm r2, 8, 64
; XSTG-NEXT:    fshr r0, r1, r0, r2, 64
; XSTG-NEXT:    shrI r2, r1, 8, 64
; XSTG-NEXT:    mov r1, r0, 64
; XSTG-NEXT:    jabs r511
  %shifted = lshr i128 %a, 8
  ret i128 %shifted
}
