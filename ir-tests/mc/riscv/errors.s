# Every statement's error is reported, with its place and what was allowed.
# RUN: not llvm-mc -triple=riscv32 -mattr=+c %s -o %t 2>&1 | FileCheck %s -implicit-check-not=error:

addi a0, a0, 2048
# CHECK: :[[#@LINE-1]]:14: error: expected an integer in the range [-2048, 2047]
slli a0, a0, 32
# CHECK: :[[#@LINE-1]]:14: error: expected an integer in the range [0, 31]
c.lw a6, 4(a0)
# CHECK: :[[#@LINE-1]]:6: error: expected one of s0, s1 and a0 to a5
c.lw a5, 2(a0)
# CHECK: :[[#@LINE-1]]:10: error: expected a multiple of 4 in the range [0, 124]
lw a0, 4096(a1)
# CHECK: :[[#@LINE-1]]:8: error: expected an integer in the range [-2048, 2047]
li a0, 1 << 32
# CHECK: :[[#@LINE-1]]:8: error: expected an integer in the range [-2147483648, 4294967295]
mul a0, a0, a0
# CHECK: :[[#@LINE-1]]:1: error: `mul` needs +m or +zmmul
adddi a0, a0, 1
# CHECK: :[[#@LINE-1]]:1: error: unknown instruction `adddi`; did you mean `addi`?
sub a0, a1
# CHECK: :[[#@LINE-1]]:11: error: expected `,`
.wrod 1
# CHECK: :[[#@LINE-1]]:1: error: unknown directive `.wrod`; did you mean `.word`?
.byte 1, 256
# CHECK: :[[#@LINE-1]]:10: error: 256 is not in the range [-128, 255]
.word 1 / (2 - 2)
# CHECK: :[[#@LINE-1]]:9: error: this expression divides by zero
twice: twice:
# CHECK: :[[#@LINE-1]]:8: error: `twice` is already defined

.macro wrong value
  andi a0, a0, \value
.endm
  wrong 9999
# CHECK: :[[#@LINE-1]]:3: error: expected an integer
# CHECK: note: in the expansion of `wrong`: andi a0, a0, 9999
.macro forever
  forever
  forever
.endm
forever
# CHECK: :[[#@LINE-1]]:1: error: macros, repetitions and files may nest 100 deep
.rept 1000000000
# CHECK: :[[#@LINE-1]]:1: error: macros and repetitions may produce at most 16 MiB
  nop
.endr
