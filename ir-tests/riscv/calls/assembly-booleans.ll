; A true boolean reaches inline assembly as 1, though any other number is signed.
; RUN: llc -mtriple=riscv32 < %s | FileCheck %s

; CHECK-LABEL: booleans:
; CHECK:       .word 1
; CHECK:       csrsi mscratch, 1
; CHECK:       li [[TRUE:[a-z0-9]+]], 1
; CHECK:       csrc mscratch, [[TRUE]]
; CHECK:       li a0, -1
define void @booleans() nounwind {
  call void asm sideeffect ".word ${0:c}", "i"(i1 true)
  call void asm sideeffect "csrs mscratch, $0", "rK"(i1 true)
  call void asm sideeffect "csrc mscratch, $0", "r"(i1 true)
  call void asm sideeffect "li a0, $0", "n,~{x10}"(i8 255)
  ret void
}
