# The bytes of each layout, and a listing that is not misled by their runs of zeros.
# RUN: llvm-mc -triple=xstg -filetype=obj %s -o %t
# RUN: llvm-objdump -d %t | FileCheck %s

start:
# CHECK:      0: ffffffff ffffffff 80000000 308001ff addI r1, r511, -0x1, 64
    addI r1, r511, -1, 64
# CHECK-NEXT: 10: 00000000 00000000 32200000 1e41fe00 bitop1 r510, r0, r200, XOR, 32
    bitop1 r510, r0, r200, XOR, 32
# CHECK-NEXT: 20: 00000008 00000000 00000000 4220023f store r2, 0x8(r126), 16
    store r2, 8(r126), 16
# CHECK-NEXT: 30: ffffffd0 ffffffff c8000000 50800000 br r0, r1, ULE, 0x0, 64 <start>
    br r0, r1, ULE, start, 64
# CHECK-NEXT: 40: 00000000 00000000 00000000 52ff8000 jabs r511
    jabs r511
