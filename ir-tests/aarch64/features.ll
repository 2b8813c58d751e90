; What each feature changes, and the settings that are refused.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 -mattr=-fp-armv8 | FileCheck %s -check-prefix=SOFT
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 -mattr=+strict-align | FileCheck %s -check-prefix=STRICT
; RUN: not llc < %s -mtriple=aarch64 -mattr=-neon 2>&1 | FileCheck %s -check-prefix=NO-NEON
; RUN: not llc < %s -mtriple=aarch64 -code-model=large 2>&1 | FileCheck %s -check-prefix=LARGE

; NO-NEON: error: floating point without `neon` is not supported
; LARGE: error: the code model `large` is not supported

; SOFT:      ldr w1, [x1]
; SOFT:      __addsf3
; STRICT-COUNT-2: ldrh
; STRICT:    fadd s0
define float @add(float %a, ptr %p) {
  %b = load float, ptr %p, align 2
  %r = fadd float %a, %b
  ret float %r
}
