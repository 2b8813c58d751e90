; RUN: llc < %s -mtriple=aarch64 | FileCheck %s

; The low half of z8 is d8, which the caller expects back.
define void @scalable() nounwind {
; CHECK-LABEL: scalable:
; CHECK: str d8, [sp
; CHECK: ldr d8, [sp
  call void asm sideeffect "", "~{z8}"()
  ret void
}
