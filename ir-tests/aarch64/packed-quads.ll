; A packed struct of quads starts at any slot of the stack, and has no gap after its first member.
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: second:
; CHECK:       ldur q0, [sp, #24]
define fp128 @second([8 x double] %in_registers, double %on_stack, [2 x fp128] alignstack(8) %quads) nounwind {
  %second = extractvalue [2 x fp128] %quads, 1
  ret fp128 %second
}
