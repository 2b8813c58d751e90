; With llc's comments comes llc's order.
; RUN: llc -mtriple=riscv32 -asm-verbose < %s | FileCheck %s

; CHECK:      f: # @f
; CHECK-NEXT: .cfi_startproc
; CHECK-NEXT: # %bb.0:
define void @f() uwtable {
  ret void
}
