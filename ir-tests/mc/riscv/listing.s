# RUN: llvm-mc -triple=riscv32 -mattr=+m -filetype=obj %s -o %t
# RUN: llvm-objdump -d %t | FileCheck %s -match-full-lines
# RUN: llvm-objdump --disassemble-symbols=second --no-show-raw-insn --mattr=-zmmul %t | FileCheck %s -check-prefix=ONE

first:  call second
# CHECK:      00000000 <first>:
# CHECK-NEXT: 0: 00000097 auipc ra, 0x0
# CHECK-NEXT: 4: 01c080e7 jalr 0x1c(ra) <second>
        .word 0x11223344
# CHECK-NEXT: 8: 44 33 22 11 .word 0x11223344
        .space 12
# CHECK-NEXT: ...
        .insn 0x02051513
# CHECK-NEXT: 18: 02051513 <unknown> # slli: the field 0x20 is not an integer in the range [0, 31]
second: mul a0, a0, a1
# CHECK:      1c: 02b50533 mul a0, a0, a1
# ONE-NOT:    first
# ONE:        1c: <unknown> # mul needs +m or +zmmul
