; A load waits until the soft-float calls before its use are over.
; RUN: llc -mtriple=thumbv6m -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=thumbv6m -disable-rule=postpone_load < %s | FileCheck %s -check-prefix=OFF
; RUN: llc -mtriple=thumbv6m -debug-only=passes -filetype=null < %s 2>&1 | FileCheck %s -check-prefix=TRACE

; CHECK-LABEL: accumulate:
; CHECK-NOT:   ldr
; CHECK:       bl __aeabi_fmul
; CHECK-NEXT:  ldr r1, [r4]
; CHECK-NEXT:  bl __aeabi_fadd
; OFF-LABEL:   accumulate:
; OFF:         ldr
; OFF:         bl __aeabi_fmul
; TRACE:       line [[#@LINE+2]]: postpone_load (pass postpone)
define void @accumulate(float %x, float %y, ptr %sum) nounwind {
  %old = load float, ptr %sum
  %product = fmul float %x, %y
  %new = fadd float %product, %old
  store float %new, ptr %sum
  ret void
}

; TRACE-NOT:   postpone_load
; CHECK-LABEL: overwritten:
; CHECK:       ldr
; CHECK:       bl __aeabi_fmul
define void @overwritten(float %x, float %y, ptr %sum, ptr %other) nounwind {
  %old = load float, ptr %sum
  %product = fmul float %x, %y
  store float %product, ptr %other
  %new = fadd float %product, %old
  store float %new, ptr %sum
  ret void
}

; CHECK-LABEL: volatile:
; CHECK:       ldr
; CHECK:       bl __aeabi_fmul
define void @volatile(float %x, float %y, ptr %sum) nounwind {
  %old = load volatile float, ptr %sum
  %product = fmul float %x, %y
  %new = fadd float %product, %old
  store float %new, ptr %sum
  ret void
}
