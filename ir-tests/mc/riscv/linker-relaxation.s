# With +relax, a distance is left to the linker exactly when it spans something that may shrink.
# RUN: llvm-mc -triple=riscv32 -mattr=+c,+relax -filetype=obj %s | llvm-objdump -r - | FileCheck %s -match-full-lines
# RUN: llvm-mc -triple=riscv32 -mattr=+c -filetype=obj %s | llvm-objdump -rs - | FileCheck %s -check-prefix=FIXED

# CHECK:      RELOCATION RECORDS FOR [.text]:
# CHECK-NEXT: OFFSET TYPE VALUE
first:  beqz a0, second
second: beqz a0, third
# CHECK-NEXT: 00000002 R_RISCV_RVC_BRANCH third
        call first
# CHECK-NEXT: 00000004 R_RISCV_CALL_PLT first
# CHECK-NEXT: 00000004 R_RISCV_RELAX *ABS*
        .p2align 4
# CHECK-NEXT: 0000000c R_RISCV_ALIGN *ABS*+0xe
third:  ret
# CHECK-EMPTY:

        .data
# CHECK-NEXT: RELOCATION RECORDS FOR [.data]:
# CHECK-NEXT: OFFSET TYPE VALUE
        .half second - first, third - first
# CHECK-NEXT: 00000002 R_RISCV_ADD16 third
# CHECK-NEXT: 00000002 R_RISCV_SUB16 first
        .uleb128 third - first
# CHECK-NEXT: 00000004 R_RISCV_SET_ULEB128 third
# CHECK-NEXT: 00000004 R_RISCV_SUB_ULEB128 first

# FIXED-NOT:  R_RISCV
# FIXED:      Contents of section .text:
# FIXED-NEXT: 0000 09c119c5 97000000 e780c0ff 13000000
# FIXED:      Contents of section .data:
# FIXED-NEXT: 0000 02001000 10
