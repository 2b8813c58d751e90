; Exercise 2 of docs/guide.md. The combine fires before legalization has taken the `abs` apart.

; RUN: llc -march=riscv32 < %s | FileCheck %s -check-prefixes=CHECK,BEFORE
; RUN: llc -march=riscv32 -rules %S/2-negation.rules -verify-combines < %s | FileCheck %s

define i32 @magnitude(i32 %x) {
; CHECK-LABEL: magnitude:
; BEFORE-NEXT: neg a0, a0
; CHECK-NEXT:  srai a1, a0, 31
; CHECK-NEXT:  xor a0, a0, a1
; CHECK-NEXT:  sub a0, a0, a1
; CHECK-NEXT:  ret
  %negated = sub i32 0, %x
  %magnitude = call i32 @llvm.abs.i32(i32 %negated, i1 false)
  ret i32 %magnitude
}
