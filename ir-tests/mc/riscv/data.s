# RUN: llvm-mc -triple=riscv32 -filetype=obj %s -o %t
# RUN: llvm-objdump -drst %t | FileCheck %s
# What is printed assembles to the same object.
# RUN: llvm-mc -triple=riscv32 %s | llvm-mc -triple=riscv32 -filetype=obj | llvm-objdump -drst - | FileCheck %s

# CHECK-DAG: 00000000 l O .rodata 00000004 text
# CHECK-DAG: 00000004 l *ABS* 00000000 length
# CHECK-DAG: 00000001 w O .rodata 00000004 .hidden odd name
# CHECK-DAG: 00000008 O *COM* 00000004 shared
# CHECK-DAG: 00000000 l O .bss 00000010 own
        .section .rodata
        .type text, @object
text:   .asciz "a\x62\143"
        .equ length, . - text
        .size text, length
        .weak "odd name"
        .hidden "odd name"
        "odd name" = text + 1
        .comm shared, 8, 4
        .lcomm own, 16

        .text
        li a0, length
        addi a1, a1, (end - numbers) / 2

        .data
numbers:
        .byte 1 + 2 * 3, 1 << 2 | 1, ~0, 2 > 1, !5, 0b11, 017, 'a'
        .half -2
        .balign 4, 0xee
        .float 1.5
        .sleb128 -129
        .fill 2, 2, 0x1234
        .org numbers + 24, 0x55
end:
# CHECK:      Contents of section .rodata:
# CHECK-NEXT: 0000 61626300
# CHECK:      Contents of section .data:
# CHECK-NEXT: 0000 0705ffff 00030f61 feffeeee 0000c03f
# CHECK-NEXT: 0010 ff7e3412 34125555
# CHECK:      li a0, 0x4
# CHECK-NEXT: addi a1, a1, 0xc
