@ Every statement's error is reported, with its place and what was allowed.
@ RUN: not llvm-mc -triple=thumbv6m-none-eabi %s -o %t 2>&1 | FileCheck %s -implicit-check-not=error:

movs r0, #256
@ CHECK: :[[#@LINE-1]]:{{[0-9]+}}: error: expected an integer in the range [0, 255]
ldrh r0, [r1, #3]
@ CHECK: :[[#@LINE-1]]:{{[0-9]+}}: error: expected a multiple of 2 in the range [0, 62]
ands r0, r8
@ CHECK: :[[#@LINE-1]]:10: error: expected one of r0 to r7
push {r4, r8}
@ CHECK: :[[#@LINE-1]]:6: error: expected a list of some of r0 to r7 and lr
ldm r0, {r1, r2}
@ CHECK: :[[#@LINE-1]]:7: error: this instruction advances its base, so it needs a `!`
ldm r0!, {r0, r2}
@ CHECK: :[[#@LINE-1]]:7: error: a base that is loaded is not advanced, so it takes no `!`
.arm
@ CHECK: :[[#@LINE-1]]:1: error: ARMv6-M has only Thumb instructions
.syntax divided
@ CHECK: :[[#@LINE-1]]:9: error: expected `unified`
