; NOTE: `seldag test --update` writes the checks in this file.
; Sums and differences that stop at the ends of their type.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=riscv32 -mattr=+zbb -verify-machineinstrs < %s | FileCheck %s -check-prefix=ZBB
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; With Zbb, the first operand is cut down to what can be added without a carry.
define i32 @unsigned_sum(i32 %a, i32 %b) {
; RV32-LABEL: unsigned_sum:
; RV32-NEXT:    add a1, a0, a1
; RV32-NEXT:    bltu a1, a0, .Lselect0_1
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:    j .Lselect0_0
; RV32-NEXT:  .Lselect0_1:
; RV32-NEXT:    li a0, -1
; RV32-NEXT:  .Lselect0_0:
; RV32-NEXT:    ret
;
; ZBB-LABEL: unsigned_sum:
; ZBB-NEXT:    not a2, a1
; ZBB-NEXT:    minu a0, a0, a2
; ZBB-NEXT:    add a0, a0, a1
; ZBB-NEXT:    ret
;
; THUMB-LABEL: unsigned_sum:
; THUMB-NEXT:    adds r1, r0, r1
; THUMB-NEXT:    cmp r1, r0
; THUMB-NEXT:    blo .LBB0_3
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB0_3:
; THUMB-NEXT:    movs r0, #0
; THUMB-NEXT:    mvns r0, r0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: unsigned_sum:
; A64-NEXT:    adds w8, w0, w1
; A64-NEXT:    csinv w0, w8, wzr, lo
; A64-NEXT:    ret
;
; XSTG-LABEL: unsigned_sum:
; XSTG-NEXT:    add r1, r0, r1, 32
; XSTG-NEXT:    cmp r0, r1, r0, ULT, 32
; XSTG-NEXT:    movimm r2, -1, 32
; XSTG-NEXT:    select r1, r0, r2, r1, 32
; XSTG-NEXT:    jabs r511
  %sum = call i32 @llvm.uadd.sat(i32 %a, i32 %b)
  ret i32 %sum
}

define i32 @unsigned_difference(i32 %a, i32 %b) {
; RV32-LABEL: unsigned_difference:
; RV32-NEXT:    sub a2, a0, a1
; RV32-NEXT:    bltu a0, a1, .Lselect1_1
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:    j .Lselect1_0
; RV32-NEXT:  .Lselect1_1:
; RV32-NEXT:    li a0, 0
; RV32-NEXT:  .Lselect1_0:
; RV32-NEXT:    ret
;
; ZBB-LABEL: unsigned_difference:
; ZBB-NEXT:    maxu a0, a0, a1
; ZBB-NEXT:    sub a0, a0, a1
; ZBB-NEXT:    ret
;
; THUMB-LABEL: unsigned_difference:
; THUMB-NEXT:    subs r2, r0, r1
; THUMB-NEXT:    blo .LBB1_3
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB1_3:
; THUMB-NEXT:    movs r0, #0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: unsigned_difference:
; A64-NEXT:    subs w8, w0, w1
; A64-NEXT:    csel w0, wzr, w8, lo
; A64-NEXT:    ret
;
; XSTG-LABEL: unsigned_difference:
; XSTG-NEXT:    sub r2, r0, r1, 32
; XSTG-NEXT:    cmp r0, r0, r1, ULT, 32
; XSTG-NEXT:    movimm r1, 0, 32
; XSTG-NEXT:    select r1, r0, r1, r2, 32
; XSTG-NEXT:    jabs r511
  %difference = call i32 @llvm.usub.sat(i32 %a, i32 %b)
  ret i32 %difference
}

; After an overflow, the sum's sign is the opposite of the limit's.
define i32 @signed_sum(i32 %a, i32 %b) {
; RV32-LABEL: {{^}}signed_sum:
; RV32-NEXT:    add a2, a0, a1
; RV32-NEXT:    slt a5, a2, a0
; RV32-NEXT:    srli a1, a1, 31
; RV32-NEXT:    srai a3, a2, 31
; RV32-NEXT:    lui a4, 524288
; RV32-NEXT:    xor a0, a3, a4
; RV32-NEXT:    bne a5, a1, .Lselect2_0
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:  .Lselect2_0:
; RV32-NEXT:    ret
;
; ZBB-LABEL: {{^}}signed_sum:
; ZBB-NEXT:    add a2, a0, a1
; ZBB-NEXT:    slt a5, a2, a0
; ZBB-NEXT:    srli a1, a1, 31
; ZBB-NEXT:    srai a3, a2, 31
; ZBB-NEXT:    lui a4, 524288
; ZBB-NEXT:    xor a0, a3, a4
; ZBB-NEXT:    bne a5, a1, .Lselect2_0
; ZBB-NEXT:    mv a0, a2
; ZBB-NEXT:  .Lselect2_0:
; ZBB-NEXT:    ret
;
; THUMB-LABEL: {{^}}signed_sum:
; THUMB-NEXT:    push {r4, lr}
; THUMB-NEXT:    adds r2, r0, r1
; THUMB-NEXT:    asrs r3, r2, #31
; THUMB-NEXT:    movs r4, #1
; THUMB-NEXT:    lsls r4, r4, #31
; THUMB-NEXT:    eors r3, r4
; THUMB-NEXT:    cmn r0, r1
; THUMB-NEXT:    mov r0, r3
; THUMB-NEXT:    bvs .LBB2_1
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:  .LBB2_1:
; THUMB-NEXT:    pop {r4, pc}
;
; A64-LABEL: {{^}}signed_sum:
; A64-NEXT:    adds w8, w0, w1
; A64-NEXT:    asr w9, w8, #31
; A64-NEXT:    eor w9, w9, #0x80000000
; A64-NEXT:    csel w0, w9, w8, vs
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}signed_sum:
; XSTG-NEXT:    add r2, r0, r1, 32
; XSTG-NEXT:    cmp r0, r2, r0, LT, 32
; XSTG-NEXT:    movimm r3, 0, 32
; XSTG-NEXT:    cmp r1, r1, r3, LT, 32
; XSTG-NEXT:    cmp r0, r0, r1, NE, 32
; XSTG-NEXT:    sarI r1, r2, 31, 32
; XSTG-NEXT:    bitop1I r1, r1, -2147483648, XOR, 32
; XSTG-NEXT:    select r1, r0, r1, r2, 32
; XSTG-NEXT:    jabs r511
  %sum = call i32 @llvm.sadd.sat(i32 %a, i32 %b)
  ret i32 %sum
}

; A halfword's difference fits a register, and is clamped there.
define i16 @signed_difference(i16 signext %a, i16 signext %b) {
; RV32-LABEL: {{^}}signed_difference:
; RV32-NEXT:    sub a0, a0, a1
; RV32-NEXT:    lui a1, 8
; RV32-NEXT:    addi a1, a1, -1
; RV32-NEXT:    blt a0, a1, .Lselect3_0
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:  .Lselect3_0:
; RV32-NEXT:    lui a1, 1048568
; RV32-NEXT:    blt a1, a0, .Lselect3_1
; RV32-NEXT:    mv a0, a1
; RV32-NEXT:  .Lselect3_1:
; RV32-NEXT:    ret
;
; ZBB-LABEL: {{^}}signed_difference:
; ZBB-NEXT:    sub a0, a0, a1
; ZBB-NEXT:    lui a1, 8
; ZBB-NEXT:    addi a1, a1, -1
; ZBB-NEXT:    min a0, a0, a1
; ZBB-NEXT:    lui a1, 1048568
; ZBB-NEXT:    max a0, a0, a1
; ZBB-NEXT:    ret
;
; THUMB-LABEL: {{^}}signed_difference:
; THUMB-NEXT:    subs r0, r0, r1
; THUMB-NEXT:    ldr r1, .LCPI3_0
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    blt .LBB3_1
; THUMB-NEXT:    ldr r0, .LCPI3_0
; THUMB-NEXT:  .LBB3_1:
; THUMB-NEXT:    movs r1, #1
; THUMB-NEXT:    lsls r1, r1, #15
; THUMB-NEXT:    cmn r0, r1
; THUMB-NEXT:    bgt .LBB3_3
; THUMB-NEXT:    ldr r0, .LCPI3_1
; THUMB-NEXT:  .LBB3_3:
; THUMB-NEXT:    bx lr
; THUMB-NEXT:    .p2align 2
; THUMB-NEXT:  .LCPI3_0:
; THUMB-NEXT:    .long 32767
; THUMB-NEXT:  .LCPI3_1:
; THUMB-NEXT:    .long -32768
;
; A64-LABEL: {{^}}signed_difference:
; A64-NEXT:    sub w8, w0, w1
; A64-NEXT:    mov w9, #32767
; A64-NEXT:    cmp w8, w9
; A64-NEXT:    csel w8, w8, w9, lt
; A64-NEXT:    mov w9, #-32768
; A64-NEXT:    cmn w8, #8, lsl #12
; A64-NEXT:    csel w0, w8, w9, gt
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}signed_difference:
; XSTG-NEXT:    sub r0, r0, r1, 32
; XSTG-NEXT:    movimm r1, 32767, 32
; XSTG-NEXT:    cmp r2, r0, r1, LT, 32
; XSTG-NEXT:    select r0, r2, r0, r1, 32
; XSTG-NEXT:    movimm r1, -32768, 32
; XSTG-NEXT:    cmp r2, r0, r1, GT, 32
; XSTG-NEXT:    select r1, r2, r0, r1, 32
; XSTG-NEXT:    jabs r511
  %difference = call i16 @llvm.ssub.sat(i16 %a, i16 %b)
  ret i16 %difference
}
