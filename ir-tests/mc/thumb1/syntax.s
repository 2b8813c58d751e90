@ Other spellings, literal pools and Thumb functions.
@ RUN: llvm-mc -triple=thumbv6m-none-eabi -filetype=obj %s -o %t
@ RUN: llvm-objdump -dr %t | FileCheck %s
@ RUN: llvm-objdump -t %t | FileCheck %s -check-prefix=SYMBOLS

        .syntax unified
        .cpu    cortex-m0
        .thumb
        .thumb_func
start:  push    {r4-r6, lr}
@ CHECK: 0: b570 push {r4, r5, r6, lr}
        adds    r0, r0, #200
@ CHECK-NEXT: 30c8 adds r0, #0xc8
        adds    r1, #-1
@ CHECK-NEXT: 3901 subs r1, #0x1
        ands    r2, r3, r2
@ CHECK-NEXT: 401a ands r2, r3
        ldmia   r0!, {r1, r2}
@ CHECK-NEXT: c806 ldm r0!, {r1, r2}
        ldr     r0, =0x12345678
@ CHECK-NEXT: ldr r0, [pc, #0xc] @ 0x18
        ldr     r1, =elsewhere + 8
@ CHECK-NEXT: ldr r1, [pc, #0xc] @ 0x1c
        ldr     r2, =0x12345678
@ CHECK-NEXT: ldr r2, [pc, #0x8] @ 0x18
        bl      elsewhere
@ CHECK-NEXT: f7ff fffe bl
@ CHECK-NEXT: R_ARM_THM_CALL elsewhere
        bcs.n   start
@ CHECK-NEXT: d2f4 bhs 0x0 <start>
        .inst   0xbf30
@ CHECK-NEXT: bf30 wfi
        .ltorg
@ CHECK-NEXT: 18: {{.*}} .word 0x12345678
@ CHECK-NEXT: 1c: {{.*}} .word 0x00000008
@ CHECK-NEXT: R_ARM_ABS32 elsewhere
1:      .word   start - 1b
@ A function's address has its lowest bit set.
@ CHECK-NEXT: 20: {{.*}} .word 0xffffffe1
        .word   counter(TPOFF)
@ CHECK-NEXT: .word 0x00000000
@ CHECK-NEXT: R_ARM_TLS_LE32 counter
@ SYMBOLS: 00000000 l F .text 00000000 start
