; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=SOFT

; Only `roundeven` ignores the rounding mode, and only `rint` raises the inexact exception.
; CHECK-LABEL: roundings:
; CHECK:       frintx d0, d0
; CHECK-NEXT:  frinti d0, d0
; CHECK-NEXT:  frintn d0, d0
; SOFT-LABEL:  roundings:
; SOFT:        call rint
; SOFT:        call nearbyint
; SOFT:        call roundeven
define double @roundings(double %x) nounwind {
  %a = call double @llvm.rint.f64(double %x)
  %b = call double @llvm.nearbyint.f64(double %a)
  %c = call double @llvm.roundeven.f64(double %b)
  ret double %c
}

; CHECK-LABEL: failed_check:
; CHECK:       brk #0x55c8
; SOFT-LABEL:  failed_check:
; SOFT:        unimp
define void @failed_check() nounwind {
  call void @llvm.ubsantrap(i8 200)
  unreachable
}
