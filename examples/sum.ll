; RUN: llc -mtriple=riscv32 < %s | FileCheck %s

define i32 @sum(i32 %a, i32 %b) {
; CHECK-LABEL: sum:
; CHECK:       add a0, a0, a1
; CHECK-NEXT:  ret
  %sum = add i32 %a, %b
  ret i32 %sum
}
