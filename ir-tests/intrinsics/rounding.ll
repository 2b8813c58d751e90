; Rounding a float to a whole number.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=riscv32 -mattr=+f -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RVF
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64

; DEFINE: %{zero} = %s -entry-function=up -args=-0.5 | FileCheck %s -match-full-lines -check-prefix=ZERO
; RUN: seldag run %{zero}
; RUN: seldag run -mtriple=riscv32 -mattr=+f %{zero}
; RUN: seldag run -mtriple=aarch64 %{zero}
; ZERO: -0.0

; RISC-V converts to an integer and back, and restores the sign of a zero. A float of 2^23 or more is whole already.
; CHECK-LABEL: down:
; LIBRARY:     floorf
; RVF-NEXT:    fcvt.w.s a0, fa0, rdn
; RVF:         fcvt.s.w fa3, a0
; RVF-NEXT:    flt.s a0, fa1, fa2
; RVF-NEXT:    fsgnj.s fa1, fa3, fa0
; A64-NEXT:    frintm s0, s0
define float @down(float %x) {
  %whole = call float @llvm.floor(float %x)
  ret float %whole
}

; CHECK-LABEL: up:
; LIBRARY:     ceilf
; RVF-NEXT:    fcvt.w.s a0, fa0, rup
; A64-NEXT:    frintp s0, s0
define float @up(float %x) {
  %whole = call float @llvm.ceil(float %x)
  ret float %whole
}

; CHECK-LABEL: toward_zero:
; LIBRARY:     truncf
; RVF-NEXT:    fcvt.w.s a0, fa0, rtz
; A64-NEXT:    frintz s0, s0
define float @toward_zero(float %x) {
  %whole = call float @llvm.trunc(float %x)
  ret float %whole
}

; CHECK-LABEL: ties_away:
; LIBRARY:     roundf
; RVF-NEXT:    fcvt.w.s a0, fa0, rmm
; A64-NEXT:    frinta s0, s0
define float @ties_away(float %x) {
  %whole = call float @llvm.round(float %x)
  ret float %whole
}

; CHECK-LABEL: ties_to_even:
; LIBRARY:     roundevenf
; RVF-NEXT:    fcvt.w.s a0, fa0, rne
; A64-NEXT:    frintn s0, s0
define float @ties_to_even(float %x) {
  %whole = call float @llvm.roundeven(float %x)
  ret float %whole
}

; CHECK-LABEL: by_the_mode:
; LIBRARY:     rintf
; RVF-NEXT:    fcvt.w.s a0, fa0{{$}}
; A64-NEXT:    frintx s0, s0
define float @by_the_mode(float %x) {
  %whole = call float @llvm.rint(float %x)
  ret float %whole
}

; This one must not raise the inexact exception, as RISC-V's conversion would.
; CHECK-LABEL: by_the_mode_quietly:
; LIBRARY:     nearbyintf
; RVF:         call nearbyintf
; A64-NEXT:    frinti s0, s0
define float @by_the_mode_quietly(float %x) {
  %whole = call float @llvm.nearbyint(float %x)
  ret float %whole
}
