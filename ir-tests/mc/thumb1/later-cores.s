@ RUN: not llvm-mc -triple=thumbv7em-none-eabi %s 2>&1 | FileCheck %s -implicit-check-not=error:
.cpu cortex-m4
.arch armv7e-m
adds r0, r1, r2
@ CHECK: error: cannot assemble `ldrexb`: it needs Thumb-2
ldrexb r0, [r1]
@ CHECK: error: cannot assemble `ite`: it needs Thumb-2
ite eq
@ CHECK: error: cannot assemble `moveq`: it needs Thumb-2
moveq r0, r1
@ CHECK: error: cannot assemble `ldr.w`: it needs Thumb-2
ldr.w r0, [r1]
@ CHECK: error: cannot assemble `orr`: without an `s` at its end it needs Thumb-2
orr r0, r1
@ CHECK: error: expected {{.*}}; only the forms of ARMv6-M are supported, not those of Thumb-2
msr basepri, r0
@ CHECK: error: cannot assemble `vadd.f32`: it needs a floating-point unit
vadd.f32 s0, s0, s1
@ CHECK: error: unknown instruction `puhs`; did you mean `push`?
puhs {r0}
