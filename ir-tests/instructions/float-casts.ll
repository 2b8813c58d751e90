; A conversion from or to a float is an instruction or a call.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBGCC
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBGCC,RV64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBGCC
; RUN: llc -mtriple=riscv32 -mattr=+d -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RVD
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64

; CHECK-LABEL: widen:
; LIBGCC:      call __extendsfdf2
; RVD-NEXT:    fcvt.d.s fa0, fa0
; THUMB:       bl __aeabi_f2d
; A64-NEXT:    fcvt d0, s0
define double @widen(float %x) {
  %wide = fpext float %x to double
  ret double %wide
}

; CHECK-LABEL: narrow:
; LIBGCC:      call __truncdfsf2
; RVD-NEXT:    fcvt.s.d fa0, fa0
; THUMB:       bl __aeabi_d2f
; A64-NEXT:    fcvt s0, d0
define float @narrow(double %x) {
  %narrow = fptrunc double %x to float
  ret float %narrow
}

; The fraction is dropped, whatever the rounding mode.
; CHECK-LABEL: to_signed:
; LIBGCC:      call __fixsfsi
; RVD-NEXT:    fcvt.w.s a0, fa0, rtz
; THUMB:       bl __aeabi_f2iz
; A64-NEXT:    fcvtzs w0, s0
define i32 @to_signed(float %x) {
  %whole = fptosi float %x to i32
  ret i32 %whole
}

; RV32's instructions convert only to one register.
; CHECK-LABEL: to_unsigned:
; LIBGCC:      call __fixunsdfdi
; RVD:         call __fixunsdfdi
; THUMB:       bl __aeabi_d2ulz
; A64-NEXT:    fcvtzu x0, d0
define i64 @to_unsigned(double %x) {
  %whole = fptoui double %x to i64
  ret i64 %whole
}

; RV64's library expects a word to come sign-extended.
; CHECK-LABEL: from_signed:
; RV64:        sext.w a0, a0
; LIBGCC:      call __floatsidf
; RVD-NEXT:    fcvt.d.w fa0, a0
; THUMB:       bl __aeabi_i2d
; A64-NEXT:    scvtf d0, w0
define double @from_signed(i32 %a) {
  %x = sitofp i32 %a to double
  ret double %x
}

; A byte becomes a word first.
; CHECK-LABEL: from_unsigned_byte:
; LIBGCC:      {{zext.b|255, AND}}
; LIBGCC-NEXT: call __floatunsisf
; RVD-NEXT:    zext.b a0, a0
; RVD-NEXT:    fcvt.s.wu fa0, a0
; THUMB:       uxtb r0, r0
; THUMB-NEXT:  bl __aeabi_ui2f
; A64-NEXT:    and w8, w0, #0xff
; A64-NEXT:    ucvtf s0, w8
define float @from_unsigned_byte(i8 %a) {
  %x = uitofp i8 %a to float
  ret float %x
}
