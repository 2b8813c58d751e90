# A branch takes the shortest form that reaches.
# RUN: llvm-mc -triple=riscv32 -mattr=+c -filetype=obj %s -o %t
# RUN: llvm-objdump -dr -M no-aliases %t | FileCheck %s -check-prefixes=CHECK,KEPT
# RUN: llvm-mc -triple=riscv32 -mattr=+c -filetype=obj -riscv-long-branches %s -o %t
# RUN: llvm-objdump -dr -M no-aliases %t | FileCheck %s -check-prefixes=CHECK,LONG

# CHECK:      0: {{.*}} c.beqz a0, 0xfe <edge>
start:  beqz a0, edge
        .space 252
# The next one is in reach only until the one after it widens.
# CHECK:      fe: {{.*}} bne a1, zero, 0x200 <pushed>
edge:   bnez a1, pushed
# CHECK-NEXT: 102: {{.*}} c.bnez a2, 0x108
# CHECK-NEXT: 104: {{.*}} jal zero, 0x2208 <far>
        beqz a2, far
        .space 248
# CHECK:      200: {{.*}} bgeu t0, t1, 0x208
# CHECK-NEXT: 204: {{.*}} jal zero, 0x2208 <far>
pushed: bltu t0, t1, far
        .space 8192
# KEPT:       2208: {{.*}} beq a0, zero,
# KEPT-NEXT:  2208: R_RISCV_BRANCH elsewhere
# LONG:       2208: {{.*}} c.bnez a0, 0x220e
# LONG-NEXT:  220a: {{.*}} jal zero,
# LONG-NEXT:  220a: R_RISCV_JAL elsewhere
far:    beqz a0, elsewhere
