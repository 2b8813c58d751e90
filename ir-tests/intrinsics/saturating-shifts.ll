; NOTE: `seldag test --update` writes the checks in this file.
; A shift has overflowed if shifting back does not give the operand.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

define i32 @unsigned_shift(i32 %a, i32 %amount) {
; RV32-LABEL: unsigned_shift:
; RV32-NEXT:    sll a2, a0, a1
; RV32-NEXT:    srl a1, a2, a1
; RV32-NEXT:    bne a1, a0, .Lselect0_1
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:    j .Lselect0_0
; RV32-NEXT:  .Lselect0_1:
; RV32-NEXT:    li a0, -1
; RV32-NEXT:  .Lselect0_0:
; RV32-NEXT:    ret
;
; THUMB-LABEL: unsigned_shift:
; THUMB-NEXT:    mov r2, r0
; THUMB-NEXT:    lsls r2, r1
; THUMB-NEXT:    mov r3, r2
; THUMB-NEXT:    lsrs r3, r1
; THUMB-NEXT:    cmp r3, r0
; THUMB-NEXT:    bne .LBB0_3
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB0_3:
; THUMB-NEXT:    movs r0, #0
; THUMB-NEXT:    mvns r0, r0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: unsigned_shift:
; A64-NEXT:    lsl w8, w0, w1
; A64-NEXT:    lsr w9, w8, w1
; A64-NEXT:    cmp w9, w0
; A64-NEXT:    csinv w0, w8, wzr, eq
; A64-NEXT:    ret
;
; XSTG-LABEL: unsigned_shift:
; XSTG-NEXT:    shl r2, r0, r1, 32
; XSTG-NEXT:    shr r1, r2, r1, 32
; XSTG-NEXT:    cmp r0, r1, r0, NE, 32
; XSTG-NEXT:    movimm r1, -1, 32
; XSTG-NEXT:    select r1, r0, r1, r2, 32
; XSTG-NEXT:    jabs r511
  %shifted = call i32 @llvm.ushl.sat(i32 %a, i32 %amount)
  ret i32 %shifted
}

define i32 @signed_shift(i32 %a, i32 %amount) {
; RV32-LABEL: {{^}}signed_shift:
; RV32-NEXT:    sll a2, a0, a1
; RV32-NEXT:    sra a1, a2, a1
; RV32-NEXT:    srai a3, a0, 31
; RV32-NEXT:    lui a4, 524288
; RV32-NEXT:    addi a4, a4, -1
; RV32-NEXT:    xor a3, a3, a4
; RV32-NEXT:    bne a1, a0, .Lselect1_1
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:    j .Lselect1_0
; RV32-NEXT:  .Lselect1_1:
; RV32-NEXT:    mv a0, a3
; RV32-NEXT:  .Lselect1_0:
; RV32-NEXT:    ret
;
; THUMB-LABEL: {{^}}signed_shift:
; THUMB-NEXT:    push {r4, lr}
; THUMB-NEXT:    mov r2, r0
; THUMB-NEXT:    lsls r2, r1
; THUMB-NEXT:    mov r3, r2
; THUMB-NEXT:    asrs r3, r1
; THUMB-NEXT:    asrs r1, r0, #31
; THUMB-NEXT:    ldr r4, .LCPI1_0
; THUMB-NEXT:    eors r1, r4
; THUMB-NEXT:    cmp r3, r0
; THUMB-NEXT:    bne .LBB1_3
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    pop {r4, pc}
; THUMB-NEXT:  .LBB1_3:
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:    pop {r4, pc}
; THUMB-NEXT:    .p2align 2
; THUMB-NEXT:  .LCPI1_0:
; THUMB-NEXT:    .long 2147483647
;
; A64-LABEL: {{^}}signed_shift:
; A64-NEXT:    lsl w8, w0, w1
; A64-NEXT:    asr w9, w8, w1
; A64-NEXT:    cmp w9, w0
; A64-NEXT:    asr w9, w0, #31
; A64-NEXT:    eor w9, w9, #0x7fffffff
; A64-NEXT:    csel w0, w9, w8, ne
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}signed_shift:
; XSTG-NEXT:    shl r2, r0, r1, 32
; XSTG-NEXT:    sar r1, r2, r1, 32
; XSTG-NEXT:    cmp r1, r1, r0, NE, 32
; XSTG-NEXT:    sarI r0, r0, 31, 32
; XSTG-NEXT:    bitop1I r0, r0, 2147483647, XOR, 32
; XSTG-NEXT:    select r1, r1, r0, r2, 32
; XSTG-NEXT:    jabs r511
  %shifted = call i32 @llvm.sshl.sat(i32 %a, i32 %amount)
  ret i32 %shifted
}
