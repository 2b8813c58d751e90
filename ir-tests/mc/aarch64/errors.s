// RUN: not llvm-mc -triple=aarch64 %s 2>&1 | FileCheck %s

// CHECK: :[[#@LINE+1]]:14: error: expected a 32-bit pattern that repeats one run of ones
and w0, w1, #0x1234
// CHECK: :[[#@LINE+1]]:{{.*}} error: expected a multiple of 8 in the range [-512, 504]
ldp x0, x1, [sp, #4]
// CHECK: :[[#@LINE+1]]:{{.*}} error: a pair cannot be loaded into one register
ldp x0, x0, [sp]
// CHECK: :[[#@LINE+1]]:{{.*}} error: the base is written back, so it cannot be transferred too
ldr x0, [x0], #8
// CHECK: :[[#@LINE+1]]:{{.*}} error: no encoding has these operands together
ubfx w0, w1, #30, #4
