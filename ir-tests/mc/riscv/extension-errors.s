# What the features or the ABI rule out.
# RUN: not llvm-mc -triple=riscv32 -mattr=+e,+f,+zcmp %s 2>&1 | FileCheck %s
# RUN: not llvm-mc -triple=riscv32 -mattr=+c,+d,+zcmp %s 2>&1 | FileCheck %s -check-prefix=OVERLAP
# RUN: not llvm-mc -triple=riscv32 -target-abi=lp64 %s 2>&1 | FileCheck %s -check-prefix=WIDTH
# RUN: not llvm-mc -triple=riscv32 -mattr=+e -target-abi=ilp32 %s 2>&1 | FileCheck %s -check-prefix=EMBEDDED
# OVERLAP: error: Zcmp has the encodings of Zcd
# WIDTH: error: `lp64` is not an ABI of this target, which has ilp32, ilp32e, ilp32f, ilp32d
# EMBEDDED: error: the ABI `ilp32` has more registers than +e; use `ilp32e`

# CHECK: error: there is no register `a6` with +e
	li	a6, 100000
# CHECK: error: there is no register `s2` with +e
	cm.push	{ra, s0-s2}, -16
# CHECK: error: with these registers, expected 16, 32, 48 or 64
	cm.pop	{ra, s0}, -16
# CHECK: error: the two registers must differ
	cm.mvsa01 s0, s0
# CHECK: error: expected one of the rounding modes
	fadd.s	fa0, fa0, fa1, up
# CHECK: error: `fadd.d` needs +d
	fadd.d	fa0, fa0, fa1
# CHECK: error: `rol` needs +b or +zbb or +zbkb{{$}}
	rol	a0, a0, a1
