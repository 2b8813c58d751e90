; The three kinds of minimum and maximum, which differ over NaNs and zeros.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,SOFT
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,SOFT
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,SOFT
; RUN: llc -mtriple=riscv32 -mattr=+f -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RVF
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64

; DEFINE: %{nan} = %s -entry-function=minimum -args=nan,1 | FileCheck %s -match-full-lines -check-prefix=NAN
; RUN: seldag run %{nan}
; RUN: seldag run -mtriple=riscv32 %{nan}
; RUN: seldag run -mtriple=riscv32 -mattr=+f %{nan}
; RUN: seldag run -mtriple=aarch64 %{nan}
; NAN: NaN

; DEFINE: %{zero} = %s -entry-function=minimumnum -args=0.0,-0.0 | FileCheck %s -match-full-lines -check-prefix=ZERO
; RUN: seldag run %{zero}
; RUN: seldag run -mtriple=riscv32 %{zero}
; RUN: seldag run -mtriple=riscv32 -mattr=+f %{zero}
; RUN: seldag run -mtriple=aarch64 %{zero}
; ZERO: -0.0

; A number wins over a quiet NaN, as in C.
; CHECK-LABEL: minnum:
; SOFT:        fminf
; RVF-NEXT:    fmin.s fa0, fa0, fa1
; RVF-NEXT:    ret
; A64-NEXT:    fminnm s0, s0, s1
; A64-NEXT:    ret
define float @minnum(float %x, float %y) {
  %least = call float @llvm.minnum(float %x, float %y)
  ret float %least
}

; CHECK-LABEL: maxnum:
; SOFT:        fmaxf
; RVF-NEXT:    fmax.s fa0, fa0, fa1
; RVF-NEXT:    ret
; A64-NEXT:    fmaxnm s0, s0, s1
; A64-NEXT:    ret
define float @maxnum(float %x, float %y) {
  %greatest = call float @llvm.maxnum(float %x, float %y)
  ret float %greatest
}

; A NaN wins, and the sum supplies it. Soft floats are compared three times: for a NaN, for two zeros, and for order.
; CHECK-LABEL: minimum:
; SOFT:        {{__unordsf2|fcmpun}}
; SOFT:        {{__eqsf2|fcmpeq}}
; SOFT:        {{__ltsf2|fcmplt}}
; RVF:         fmin.s fa2, fa0, fa1
; RVF-NEXT:    fadd.s fa0, fa0, fa1
; A64-NEXT:    fminnm s2, s0, s1
; A64-NEXT:    fadd s3, s0, s1
; A64-NEXT:    fcmp s0, s1
; A64-NEXT:    fcsel s0, s3, s2, vs
define float @minimum(float %x, float %y) {
  %least = call float @llvm.minimum(float %x, float %y)
  ret float %least
}

; CHECK-LABEL: maximum:
; SOFT:        {{__gtsf2|fcmpgt}}
; RVF:         fmax.s fa2, fa0, fa1
; RVF-NEXT:    fadd.s fa0, fa0, fa1
; A64-NEXT:    fmaxnm s2, s0, s1
; A64-NEXT:    fadd s3, s0, s1
define float @maximum(float %x, float %y) {
  %greatest = call float @llvm.maximum(float %x, float %y)
  ret float %greatest
}

; A number wins over a signalling NaN too, so AArch64 makes each operand quiet first.
; CHECK-LABEL: minimumnum:
; SOFT:        {{__ltsf2|fcmplt}}
; RVF-NEXT:    fmin.s fa0, fa0, fa1
; RVF-NEXT:    ret
; A64-NEXT:    fminnm s0, s0, s0
; A64-NEXT:    fminnm s1, s1, s1
; A64-NEXT:    fminnm s0, s0, s1
define float @minimumnum(float %x, float %y) {
  %least = call float @llvm.minimumnum(float %x, float %y)
  ret float %least
}

; CHECK-LABEL: maximumnum:
; SOFT:        {{__gtsf2|fcmpgt}}
; RVF-NEXT:    fmax.s fa0, fa0, fa1
; RVF-NEXT:    ret
; A64-NEXT:    fmaxnm s0, s0, s0
; A64-NEXT:    fmaxnm s1, s1, s1
; A64-NEXT:    fmaxnm s0, s0, s1
define float @maximumnum(float %x, float %y) {
  %greatest = call float @llvm.maximumnum(float %x, float %y)
  ret float %greatest
}
