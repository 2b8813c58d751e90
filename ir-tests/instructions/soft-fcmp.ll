; Without instructions for floats, `fcmp` is a call or two. libgcc's routines return a number to compare with zero,
; and Arm's return whether the comparison holds.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG

; DEFINE: %{nan} = %s -entry-function=less_or_greater -args=nan,1 | FileCheck %s -match-full-lines -check-prefix=NAN
; RUN: seldag run %{nan}
; RUN: seldag run -mtriple=riscv32 %{nan}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{nan}
; RUN: seldag run -mtriple=xstg %{nan}
; NAN: false

; CHECK-LABEL: equal:
; RV32:        call __eqsf2
; RV32-NEXT:   seqz a0, a0
; THUMB:       bl __aeabi_fcmpeq
; XSTG:        call __eqsf2
; XSTG:        EQ, 32
define i1 @equal(float %x, float %y) {
  %holds = fcmp oeq float %x, %y
  ret i1 %holds
}

; CHECK-LABEL: less:
; RV32:        call __ltdf2
; RV32-NEXT:   srli a0, a0, 31
; THUMB:       bl __aeabi_dcmplt
; XSTG:        call __ltdf2
; XSTG:        LT, 32
define i1 @less(double %x, double %y) {
  %holds = fcmp olt double %x, %y
  ret i1 %holds
}

; An unordered comparison is the opposite of an ordered one.
; CHECK-LABEL: unordered_or_greater:
; RV32:        call __lesf2
; RV32-NEXT:   sgtz a0, a0
; THUMB:       bl __aeabi_fcmple
; THUMB-NEXT:  rsbs r1, r0, #0
; THUMB-NEXT:  adcs r0, r1
; XSTG:        call __lesf2
; XSTG:        GT, 32
define i1 @unordered_or_greater(float %x, float %y) {
  %holds = fcmp ugt float %x, %y
  ret i1 %holds
}

; CHECK-LABEL: unordered:
; RV32:        call __unordsf2
; RV32-NEXT:   snez a0, a0
; THUMB:       bl __aeabi_fcmpun
; XSTG:        call __unordsf2
; XSTG:        NE, 32
define i1 @unordered(float %x, float %y) {
  %holds = fcmp uno float %x, %y
  ret i1 %holds
}

; No routine tests this, so it is "neither equal nor unordered".
; CHECK-LABEL: less_or_greater:
; CHECK:       {{__eqsf2|__aeabi_fcmpeq}}
; CHECK:       {{__unordsf2|__aeabi_fcmpun}}
define i1 @less_or_greater(float %x, float %y) {
  %holds = fcmp one float %x, %y
  ret i1 %holds
}
