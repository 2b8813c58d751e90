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
// CHECK: :[[#@LINE+1]]:9: error: `ICC_EOIR1_EL1` can only be written
mrs x0, icc_eoir1_el1
// CHECK: :[[#@LINE+1]]:{{.*}} error: expected `,`
tlbi vae1
// CHECK: :[[#@LINE+1]]:1: error: `cas` needs +lse
cas w0, w1, [x2]
.arch_extension lse
// CHECK: :[[#@LINE+1]]:6: error: expected a 32-bit register with an even number, and then the next, or a 64-bit
casp x1, x2, x4, x5, [x0]
// CHECK: :[[#@LINE+1]]:{{.*}} error: expected a 64-bit register with an even number, and then the next
casp x0, x1, x4, x6, [x0]
.arch armv8.2-a+nolse
// CHECK: :[[#@LINE+1]]:1: error: `stadd` needs +lse
stadd w0, [x1]
// CHECK: :[[#@LINE+1]]:7: error: expected an architecture such as armv8.1-a
.arch armv7-a
// CHECK: :[[#@LINE+1]]:17: error: unknown extension `lsd`
.arch_extension lsd
// CHECK: :[[#@LINE+1]]:{{.*}} error: a 32-bit register has only the groups 0 and 1
movz w0, :abs_g2:a
// CHECK: :[[#@LINE+1]]:{{.*}} error: this operator chooses between `movz` and `movn`, so `movk` cannot take it
movk x0, :abs_g1_s:a
// CHECK: :[[#@LINE+1]]:{{.*}} error: this operator needs a value of at most 32 bits
movz x0, :abs_g1:0x100000000
// CHECK: :[[#@LINE+1]]:{{.*}} error: expected an integer in the range [16, 16]
movz x0, :abs_g1:a, lsl #32
// CHECK: :[[#@LINE+1]]:{{.*}} error: this operator needs a symbol, not a number
movz x0, :prel_g1:4
