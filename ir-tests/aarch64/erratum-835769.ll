; A 64-bit multiply-accumulate never comes straight after a memory access.
; RUN: llc -mtriple=aarch64 -mattr=+fix-cortex-a53-835769 < %s | FileCheck %s

; CHECK-LABEL: accumulate:
; CHECK-NEXT:  ldr
; CHECK-NEXT:  nop
; CHECK-NEXT:  madd
define i64 @accumulate(i64 %a, i64 %b, ptr %p) {
  %c = load i64, ptr %p
  %product = mul i64 %a, %b
  %sum = add i64 %product, %c
  ret i64 %sum
}

; CHECK-LABEL: multiply:
; CHECK-NEXT:  ldr
; CHECK-NEXT:  mul
define i64 @multiply(i64 %a, ptr %p) {
  %b = load i64, ptr %p
  %product = mul i64 %a, %b
  ret i64 %product
}
