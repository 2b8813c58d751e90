; A trace spells relocation operators as the assembly does.
; RUN: llc < %s -march=riscv32 -explain -filetype=null 2>&1 | FileCheck %s

@counter = global i32 0

define i32 @read() {
; CHECK: LUI {{.*}}, %hi(@counter)
; CHECK-SAME: LW {{.*}}, %lo(@counter)
  %value = load i32, ptr @counter
  ret i32 %value
}
