// The simulator's linker applies the relocations of `movz` and `movk`, and it runs the atomic instructions.
// RUN: seldag run -march=aarch64 %s

        .arch armv8.1-a
        .macro expect left, right
        cmp \left, \right
        cinc w0, w0, ne
        .endm

        .globl main
main:   mov w0, #0
        adrp x1, cell
        add x1, x1, :lo12:cell
        movz x2, :abs_g3:cell
        movk x2, :abs_g2_nc:cell
        movk x2, :abs_g1_nc:cell
        movk x2, :abs_g0_nc:cell
        expect x1, x2
        movz x2, :abs_g2:cell
        movk x2, :abs_g1_nc:cell
        movk x2, :abs_g0_nc:cell
        expect x1, x2

        ldr x3, =-0x123456789
        movz x2, :abs_g2_s:later
        movk x2, :abs_g1_nc:later
        movk x2, :abs_g0_nc:later
        expect x2, x3

1:      movz x2, :prel_g1:main
        movk x2, :prel_g0_nc:main + 4
        mov x3, #-(1b - main)
        expect x2, x3

        movn x2, :tprel_g1:local
        movk x2, :tprel_g0_nc:local
        mov x3, #0
        add x3, x3, :tprel_lo12:local
        expect x2, x3

        mov w2, #0x1ff
        ldaddb w2, w3, [x1]
        expect w3, #5
        mov w3, #4
        casal w3, w2, [x1]
        swp wzr, w3, [x1]
        expect w3, w2
        ret
        .set later, -0x123456789

        .data
        .p2align 2
cell:   .word 5
        .section .tbss, "awT", @nobits
        .zero 8
local:  .zero 4
