// Ways to write an instruction that the printer never uses.
// RUN: llvm-mc -triple=aarch64 %s | FileCheck %s

// CHECK: sub x0, x1, #1, lsl #12
add x0, x1, #-4096
// CHECK-NEXT: cmn w0, #5
cmp w0, -5
// CHECK-NEXT: and w0, w1, #0xffffff00
bic w0, w1, #0xff
// CHECK-NEXT: ldur x0, [sp, #-8]
ldr x0, [sp, #-8]
// CHECK-NEXT: ldr w0, [x1, x2, lsl #2]
ldr w0, [x1, x2, lsl 2]
// CHECK-NEXT: add sp, sp, x1
add sp, sp, x1
// CHECK-NEXT: b.hs somewhere
bcs somewhere
// CHECK-NEXT: mrs x0, TPIDR_EL0
mrs x0, s3_3_c13_c0_2
// CHECK-NEXT: fmov d0, #-1.50000000
fmov d0, #-1.5e0
// CHECK-NEXT: mov w0, #65536
ldr w0, =0x10000
// CHECK-NEXT: ldr x0, [[POOL:.*]]
// CHECK: [[POOL]]:
// CHECK-NEXT: .xword 74565
ldr x0, =0x12345
