# RUN: llvm-mc -triple=riscv32 %s | FileCheck %s

.macro save base, size=4, regs:vararg
  .set offset, 0
  .irp reg, \regs
    sw \reg, offset(\base)
    .set offset, offset + \size
  .endr
.endm
save sp, , s0, s1
# CHECK: sw s0, 0(sp)
# CHECK: sw s1, 4(sp)
save base=a0, size=8, ra, gp
# CHECK: sw ra, 0(a0)
# CHECK: sw gp, 8(a0)

.macro countdown n
  .if \n == 0
    .exitm
  .elseif \n & 1
    li a0, \n
  .else
odd_one_\@\().x: nop
  .endif
  countdown (\n - 1)
.endm
countdown 3
# CHECK:      li a0, 3
# CHECK-NEXT: odd_one_{{[0-9]+}}.x:
# CHECK-NEXT: nop
# CHECK-NEXT: li a0, 1

.rept 2; 1: j 1b; j 1f; .endr; 1:
# CHECK-NEXT: [[FIRST:.Ltmp[0-9]+]]:
# CHECK-NEXT: j [[FIRST]]
# CHECK-NEXT: j [[SECOND:.Ltmp[0-9]+]]
# CHECK-NEXT: [[SECOND]]:
# CHECK-NEXT: j [[SECOND]]
# CHECK-NEXT: j [[THIRD:.Ltmp[0-9]+]]
# CHECK-NEXT: [[THIRD]]:

.ifdef missing
  .if what follows is never read
  .endif
.else
  .irpc digit, 57
    li a\digit, '#' /* not a comment */ + \digit
  .endr
.endif
# CHECK-NEXT: li a5, 40
# CHECK-NEXT: li a7, 42
