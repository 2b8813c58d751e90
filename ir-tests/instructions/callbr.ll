; An `asm goto` falls through to its first block, or jumps to a label that it is given.
; `sed` supplies each target's jump.
; RUN: sed s/JUMP/j/ %s | llc -mtriple=riscv32 -verify-machineinstrs | FileCheck %s
; RUN: sed s/JUMP/b/ %s | llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs | FileCheck %s
; RUN: sed s/JUMP/b/ %s | llc -mtriple=aarch64 -verify-machineinstrs | FileCheck %s
; RUN: sed s/JUMP/jrel/ %s | llc -mtriple=xstg -verify-machineinstrs | FileCheck %s

; CHECK-LABEL: leaves:
; CHECK-NEXT:  {{j|b|jrel}} [[LEFT:\.Lgoto[.0-9]+]]
; CHECK-NEXT:  {{[ #]}}11
; CHECK:       [[LEFT]]:
; CHECK-NEXT:  {{[ #]}}22
define i32 @leaves() {
  callbr void asm sideeffect "JUMP ${0:l}", "!i"() to label %stayed [label %left]
stayed:
  ret i32 11
left:
  ret i32 22
}
