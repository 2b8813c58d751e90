; `mul`, `sdiv`, `udiv`, `srem` and `urem`: an instruction where there is one, and otherwise a routine of the library.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32I
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=riscv64 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG

; Only RV32I has no multiplier.
; CHECK-LABEL: product:
; RV32I:       call __mulsi3
; RV32-NEXT:   mul a0, a0, a1
; RV64-NEXT:   mulw a0, a0, a1
; THUMB-NEXT:  muls r0, r1, r0
; A64-NEXT:    mul w0, w0, w1
; XSTG-NEXT:   mul r1, r0, r1, 32
define i32 @product(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  ret i32 %product
}

; CHECK-LABEL: {{^}}signed_quotient:
; RV32I:       call __divsi3
; RV32-NEXT:   div a0, a0, a1
; RV64-NEXT:   divw a0, a0, a1
; THUMB:       bl __aeabi_idiv{{$}}
; A64-NEXT:    sdiv w0, w0, w1
; XSTG-NEXT:   divs r1, r0, r1, 32
define i32 @signed_quotient(i32 %a, i32 %divisor) {
  %quotient = sdiv i32 %a, %divisor
  ret i32 %quotient
}

; CHECK-LABEL: unsigned_quotient:
; RV32I:       call __udivsi3
; RV32-NEXT:   divu a0, a0, a1
; RV64-NEXT:   divuw a0, a0, a1
; THUMB:       bl __aeabi_uidiv{{$}}
; A64-NEXT:    udiv w0, w0, w1
; XSTG-NEXT:   divu r1, r0, r1, 32
define i32 @unsigned_quotient(i32 %a, i32 %divisor) {
  %quotient = udiv i32 %a, %divisor
  ret i32 %quotient
}

; AArch64 multiplies the quotient back. Thumb1's routine returns the remainder in r1.
; CHECK-LABEL: {{^}}signed_remainder:
; RV32I:       call __modsi3
; RV32-NEXT:   rem a0, a0, a1
; RV64-NEXT:   remw a0, a0, a1
; THUMB:       bl __aeabi_idivmod
; THUMB-NEXT:  mov r0, r1
; A64-NEXT:    sdiv w8, w0, w1
; A64-NEXT:    msub w0, w8, w1, w0
; XSTG-NEXT:   rems r1, r0, r1, 32
define i32 @signed_remainder(i32 %a, i32 %divisor) {
  %remainder = srem i32 %a, %divisor
  ret i32 %remainder
}

; CHECK-LABEL: unsigned_remainder:
; RV32I:       call __umodsi3
; RV32-NEXT:   remu a0, a0, a1
; RV64-NEXT:   remuw a0, a0, a1
; THUMB:       bl __aeabi_uidivmod
; THUMB-NEXT:  mov r0, r1
; A64-NEXT:    udiv w8, w0, w1
; A64-NEXT:    msub w0, w8, w1, w0
; XSTG-NEXT:   remu r1, r0, r1, 32
define i32 @unsigned_remainder(i32 %a, i32 %divisor) {
  %remainder = urem i32 %a, %divisor
  ret i32 %remainder
}
