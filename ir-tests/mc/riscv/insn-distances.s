# A distance in `.insn` is scattered as in the instruction with that format. llvm-mc 22 does not scatter that of `j`.
# RUN: llvm-mc -triple=riscv32 -mattr=+c -filetype=obj %s | llvm-objdump -d - | FileCheck %s

# CHECK: 0: {{.*}} jal a0, 0x7abce
        .insn j JAL, a0, 0x7abce
# CHECK: 4: {{.*}} j 0x55a
        .insn cj C1, 5, 0x556
