.file 4 "fourth.c"
.file 1 "src/first.c"
.file 2 "/build" "second.c"
.file 3 "/usr/include" "sys/third.h"
.globl main
main:
# One that no instruction follows still gets a row.
.loc 1 2
.loc 2 3 4 discriminator 300 isa 1 basic_block
    step
.loc 3 70000 200 prologue_end is_stmt 0
    nop
# `is_stmt` stays as it is, and the row comes after the padding.
.loc 3 1 epilogue_begin
    .p2align 4
    step
.loc 4 0 0 is_stmt 1
    .word 0

.pushsection .text.cold, "ax"
.loc 1 9
    step
.popsection

# Around the limits of each way to advance.
.irp bytes, 0, 12, 16, 28, 32, 36, 300, 65528, 65536
.irp line, 94, 95, 100, 108, 109
    .if \bytes < 1000 || \line == 100
        .loc 1 100
        nop
        .space \bytes
        .loc 1 \line
        step
        .space \bytes % 1000
    .endif
.endr
.endr
.loc 1 5
