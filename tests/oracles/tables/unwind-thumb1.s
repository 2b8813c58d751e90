.syntax unified
.thumb
.macro function name
    .type \name\@, %function
\name\@:
    .fnstart
    nop
.endm

.globl main
.type main, %function
main:
function empty
.fnend

function opaque
    .cantunwind
.fnend

.irp bytes, 4, 256, 260, 512, 516, 100000, -4, -600
function padded
    .pad #\bytes
.fnend
.endr

function runs
    .save {r4}
    .save {r4-r7, lr}
    .save {r4-r11}
.fnend

function scattered
    .save {r0, r2, r4, r6, lr}
    .save {r4-r12}
    .save {r7, lr}
    .save {r1}
    .pad #8
    .pad #16
    .vsave {d8-d11}
    .vsave {d15}
.fnend

function framed
    .save {r4-r7, lr}
    .setfp r7, sp, #12
    .pad #4
    .save {r8, r9}
    .setfp r6, r7, #-8
    .pad #400
.fnend

function moved
    .pad #8
    .movsp r4
    .unwind_raw 4, 0xb1, 0x01
    .pad #8
.fnend

.irp index, 0, 1, 2
function indexed\index
    .personalityindex \index
    .save {r4, lr}
.fnend
.endr

function with_data
    .save {r4, lr}
    .handlerdata
    .word 0
.fnend

function bare_routine
    .personality main
.fnend

.section .text.handled, "axG", %progbits, handled, comdat
function handled
    .save {r4-r7, lr}
    .save {r8, r10}
    .pad #1024
    .personality main
    .handlerdata
    .word 0x12345678, main(target2)
.fnend
    nop

.section .text.same, "ax", %progbits, unique, 1
function first
    .pad #8
.fnend
.section .text.same, "ax", %progbits, unique, 2
function second
    .pad #16
.fnend
