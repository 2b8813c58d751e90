# These show only when addresses are known.
# RUN: not llvm-mc -triple=riscv32 -mattr=+c -filetype=obj %s -o %t 2>&1 | FileCheck %s -implicit-check-not=error:

start: j end
# CHECK: :[[#@LINE-1]]:1: error: the distance to the target is 1048590; expected a multiple of 2 in the range [-1048576, 1048574]
.option exact
c.beqz a0, end
# CHECK: :[[#@LINE-1]]:1: error: the distance to the target is 1048586; expected a multiple of 2 in the range [-256, 254]
addi a0, a0, end - start
# CHECK: :[[#@LINE-1]]:1: error: the operand is 1048590; expected an integer in the range [-2048, 2047]
.word end * 2
# CHECK: :[[#@LINE-1]]:1: error: this expression needs a value that only the linker knows
.space 1 << 20
end: .org 4
# CHECK: :[[#@LINE-1]]:1: error: cannot move from offset 1048590 to 4
.bss
# CHECK: :[[#@LINE-1]]:1: error: `.bss` can hold only zeros
.byte 1
.set loop, loop + 1
# CHECK: :[[#@LINE-1]]:1: error: this expression depends on itself
.data
.word .Lmissing
# CHECK: :[[#@LINE-1]]:1: error: `.Lmissing` is not defined
