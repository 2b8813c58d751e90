@ RUN: not llvm-mc -triple=thumbv6m %s 2>&1 | FileCheck %s -implicit-check-not=error:
@ RUN: not llvm-mc -triple=thumbv6m -filetype=obj %s -o %t 2>&1 | FileCheck %s -implicit-check-not=error:
@ RUN: echo .fnstart | not llvm-mc -triple=thumbv6m 2>&1 | FileCheck %s -check-prefix=OPEN
@ OPEN: :1:1: error: this function has no `.fnend`

.save {r4}
@ CHECK: :[[#@LINE-1]]:1: error: no `.fnstart` comes before this
.fnstart
.fnstart
@ CHECK: :[[#@LINE-1]]:1: error: the function before this one has no `.fnend`
.pad #6
@ CHECK: :[[#@LINE-1]]:1: error: the offset must be a multiple of 4
.pad 8
@ CHECK: :[[#@LINE-1]]:6: error: expected `#`
.vsave {r4}
@ CHECK: :[[#@LINE-1]]:9: error: expected a register among d0 to d31
.setfp r7, r6
@ CHECK: :[[#@LINE-1]]:1: error: the second register must be `sp`, or the latest copy of it
.movsp pc
@ CHECK: :[[#@LINE-1]]:1: error: the copy of `sp` cannot be in `sp` or `pc`
.setfp r7, sp
.movsp r4
@ CHECK: :[[#@LINE-1]]:1: error: this function already has a copy of `sp`
.personalityindex 3
@ CHECK: :[[#@LINE-1]]:19: error: expected an integer in the range [0, 2]
.cantunwind
.personality f
@ CHECK: :[[#@LINE-1]]:1: error: a function has only one of `.cantunwind`, `.personality` and `.personalityindex`
.handlerdata
@ CHECK: :[[#@LINE-1]]:1: error: a function with `.cantunwind` has no handler data
.fnend

.fnstart
.handlerdata
.pad #8
@ CHECK: :[[#@LINE-1]]:1: error: this must come before `.handlerdata`
.fnend

.fnstart
.personalityindex 0
.save {r0, r5}
.fnend
@ CHECK: :[[#@LINE-1]]:1: error: personality routine 0 takes at most 3 bytes of instructions

.fnstart
.pad #-0x40000000
.fnend
@ CHECK: :[[#@LINE-1]]:1: error: this function's unwind instructions take more than 256 words
