; A linker may put a veneer on the way into an outlined function, and that may overwrite the flags. These functions
; differ in their comparisons, and all that follows is the same: outlining starts once the flags have been read.
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: choose1:
; CHECK:       cmp x0, #1
; CHECK-NEXT:  csel
; CHECK-NEXT:  b OUTLINED_FUNCTION_0
define i64 @choose1(i64 %n, i64 %a, i64 %b, i64 %c) minsize nounwind {
  %is = icmp eq i64 %n, 1
  %chosen = select i1 %is, i64 %a, i64 %b
  %product = mul i64 %chosen, %c
  %quotient = udiv i64 %product, %a
  %mixed = xor i64 %quotient, %b
  ret i64 %mixed
}

; CHECK-LABEL: choose2:
; CHECK:       cmp x0, #2
; CHECK-NEXT:  csel
; CHECK-NEXT:  b OUTLINED_FUNCTION_0
define i64 @choose2(i64 %n, i64 %a, i64 %b, i64 %c) minsize nounwind {
  %is = icmp eq i64 %n, 2
  %chosen = select i1 %is, i64 %a, i64 %b
  %product = mul i64 %chosen, %c
  %quotient = udiv i64 %product, %a
  %mixed = xor i64 %quotient, %b
  ret i64 %mixed
}

; CHECK-LABEL: choose3:
; CHECK:       cmp x0, #3
; CHECK-NEXT:  csel
; CHECK-NEXT:  b OUTLINED_FUNCTION_0
define i64 @choose3(i64 %n, i64 %a, i64 %b, i64 %c) minsize nounwind {
  %is = icmp eq i64 %n, 3
  %chosen = select i1 %is, i64 %a, i64 %b
  %product = mul i64 %chosen, %c
  %quotient = udiv i64 %product, %a
  %mixed = xor i64 %quotient, %b
  ret i64 %mixed
}
