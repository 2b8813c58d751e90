; Text says which features its inline assembly needs, and a function's directives end with the function.
; RUN: llc -mtriple=aarch64 < %s | FileCheck %s
; RUN: llc -mtriple=aarch64 < %s | llvm-mc -triple=aarch64 -filetype=obj -o %t
; RUN: llc -mtriple=aarch64 -filetype=obj < %s | llvm-objdump -dr - | FileCheck %s -check-prefix=OBJECT

; CHECK:      .arch armv8-a+lse
; CHECK:      swp x0, x0, [x1]
; CHECK:      .arch armv8-a{{$}}
; OBJECT:     swp x0, x0, [x1]
define void @by_attribute() "target-features"="+lse" {
  call void asm sideeffect "swp x0, x0, [x1]", "~{x0}"()
  ret void
}

; CHECK:      .arch_extension lse
; CHECK-NEXT: stadd w0, [x1]
; CHECK-NEXT: movk x0, :abs_g1_nc:by_attribute{{$}}
; CHECK:      .arch armv8-a{{$}}
; OBJECT:     stadd w0, [x1]
; OBJECT:     R_AARCH64_MOVW_UABS_G1_NC by_attribute
define void @by_directive() {
  call void asm sideeffect ".arch_extension lse; stadd w0, [x1]; movk x0, #:abs_g1_nc:by_attribute", "~{x0}"()
  ret void
}
