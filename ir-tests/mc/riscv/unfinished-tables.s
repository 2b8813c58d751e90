# These show only at the end of the file.
# RUN: not llvm-mc -triple=riscv32 %s 2>&1 | FileCheck %s -implicit-check-not=error:
# RUN: not llvm-mc -triple=riscv32 -filetype=obj %s -o %t 2>&1 | FileCheck %s -implicit-check-not=error:

.cfi_startproc
# CHECK: :[[#@LINE-1]]:1: error: this frame has no `.cfi_endproc`
.loc 1 1
# CHECK: :[[#@LINE-1]]:1: error: no `.file 1` comes before this
.file 1 "a.c"
.file 1 "b.c"
# CHECK: :[[#@LINE-1]]:1: error: file 1 already has a name
.file 3 "c.c"
# CHECK: :[[#@LINE-1]]:1: error: there is a file 3, but no file 2
