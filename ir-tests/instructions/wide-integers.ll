; NOTE: `seldag test --update` writes the checks in this file.
; An integer of two registers: `i64` on a 32-bit target.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB

; Bits cross from the low word to the high one: the result is 0xc000000080000000.
; DEFINE: %{shifted} = %s -entry-function=shift_by_variable -args=0x180000001,31 | FileCheck %s -match-full-lines -check-prefix=SHIFTED
; RUN: seldag run %{shifted}
; RUN: seldag run -mtriple=riscv32 %{shifted}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{shifted}
; SHIFTED: -4611686016279904256

; RISC-V has no carry flag, and compares the low sum with an operand.
define i64 @sum(i64 %a, i64 %b) {
; RV32-LABEL: sum:
; RV32-NEXT:    add a2, a0, a2
; RV32-NEXT:    add a1, a1, a3
; RV32-NEXT:    sltu a0, a2, a0
; RV32-NEXT:    add a1, a1, a0
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:    ret
;
; THUMB-LABEL: sum:
; THUMB-NEXT:    adds r0, r0, r2
; THUMB-NEXT:    adcs r1, r3
; THUMB-NEXT:    bx lr
  %sum = add i64 %a, %b
  ret i64 %sum
}

define i64 @difference(i64 %a, i64 %b) {
; RV32-LABEL: difference:
; RV32-NEXT:    sub a4, a0, a2
; RV32-NEXT:    sub a1, a1, a3
; RV32-NEXT:    sltu a0, a0, a2
; RV32-NEXT:    sub a1, a1, a0
; RV32-NEXT:    mv a0, a4
; RV32-NEXT:    ret
;
; THUMB-LABEL: difference:
; THUMB-NEXT:    subs r0, r0, r2
; THUMB-NEXT:    sbcs r1, r3
; THUMB-NEXT:    bx lr
  %difference = sub i64 %a, %b
  ret i64 %difference
}

; Three products make the high word. Thumb1's `muls` gives no high half, so it calls the library.
define i64 @product(i64 %a, i64 %b) {
; RV32-LABEL: product:
; RV32-NEXT:    mul a4, a1, a2
; RV32-NEXT:    mulhu a5, a0, a2
; RV32-NEXT:    mul a6, a0, a2
; RV32-NEXT:    mul a0, a0, a3
; RV32-NEXT:    add a2, a4, a5
; RV32-NEXT:    add a1, a0, a2
; RV32-NEXT:    mv a0, a6
; RV32-NEXT:    ret
;
; THUMB-LABEL: product:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    bl __aeabi_lmul
; THUMB-NEXT:    pop {r7, pc}
  %product = mul i64 %a, %b
  ret i64 %product
}

define i64 @quotient(i64 %a, i64 %divisor) {
; RV32-LABEL: quotient:
; RV32-NEXT:    addi sp, sp, -16
; RV32-NEXT:    sw ra, 12(sp)
; RV32-NEXT:    call __divdi3
; RV32-NEXT:    lw ra, 12(sp)
; RV32-NEXT:    addi sp, sp, 16
; RV32-NEXT:    ret
;
; THUMB-LABEL: quotient:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    bl __aeabi_ldivmod
; THUMB-NEXT:    pop {r7, pc}
  %quotient = sdiv i64 %a, %divisor
  ret i64 %quotient
}

; The low word is shifted out whole.
define i64 @shift_past_a_word(i64 %a) {
; RV32-LABEL: shift_past_a_word:
; RV32-NEXT:    srai a0, a1, 8
; RV32-NEXT:    srai a1, a1, 31
; RV32-NEXT:    ret
;
; THUMB-LABEL: shift_past_a_word:
; THUMB-NEXT:    asrs r0, r1, #8
; THUMB-NEXT:    asrs r1, r1, #31
; THUMB-NEXT:    bx lr
  %shifted = ashr i64 %a, 40
  ret i64 %shifted
}

; Bit 5 of the amount says whether the low word becomes the high one.
define i64 @shift_by_variable(i64 %a, i64 %amount) {
; RV32-LABEL: shift_by_variable:
; RV32-NEXT:    andi a4, a2, 32
; RV32-NEXT:    andi a5, a2, 31
; RV32-NEXT:    sll a6, a0, a2
; RV32-NEXT:    li a3, 0
; RV32-NEXT:    bnez a4, .Lselect5_0
; RV32-NEXT:    mv a3, a6
; RV32-NEXT:  .Lselect5_0:
; RV32-NEXT:    sll a1, a1, a2
; RV32-NEXT:    srli a0, a0, 1
; RV32-NEXT:    not a2, a5
; RV32-NEXT:    srl a0, a0, a2
; RV32-NEXT:    or a1, a1, a0
; RV32-NEXT:    beqz a4, .Lselect5_1
; RV32-NEXT:    mv a1, a6
; RV32-NEXT:  .Lselect5_1:
; RV32-NEXT:    mv a0, a3
; RV32-NEXT:    ret
;
; THUMB-LABEL: shift_by_variable:
; THUMB-NEXT:    push {r7, lr}
; THUMB-NEXT:    bl __aeabi_llsl
; THUMB-NEXT:    pop {r7, pc}
  %shifted = shl i64 %a, %amount
  ret i64 %shifted
}

; The low words decide, as unsigned, only if the high words are equal.
define i1 @is_less(i64 %a, i64 %b) {
; RV32-LABEL: is_less:
; RV32-NEXT:    sltu a0, a0, a2
; RV32-NEXT:    slt a2, a1, a3
; RV32-NEXT:    beq a1, a3, .Lselect6_0
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:  .Lselect6_0:
; RV32-NEXT:    ret
;
; THUMB-LABEL: is_less:
; THUMB-NEXT:    cmp r0, r2
; THUMB-NEXT:    sbcs r1, r3
; THUMB-NEXT:    blt .LBB6_3
; THUMB-NEXT:    movs r0, #0
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB6_3:
; THUMB-NEXT:    movs r0, #1
; THUMB-NEXT:    bx lr
  %less = icmp slt i64 %a, %b
  ret i1 %less
}
