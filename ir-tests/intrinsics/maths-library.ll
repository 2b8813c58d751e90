; These are calls of the C library on every target.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=riscv64 -mattr=+d -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s

; DEFINE: %{parts} = %s -entry-function=fraction_and_exponent -args=12 | FileCheck %s -match-full-lines -check-prefix=PARTS
; RUN: seldag run %{parts}
; RUN: seldag run -mtriple=riscv32 %{parts}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{parts}
; RUN: seldag run -mtriple=aarch64 %{parts}
; PARTS: { 0.75, 4 }

; CHECK-LABEL: trigonometry:
; CHECK:       sin{{$}}
; CHECK:       asin{{$}}
; CHECK:       cos{{$}}
; CHECK:       acos{{$}}
; CHECK:       tan{{$}}
; CHECK:       atan{{$}}
; CHECK:       sinh{{$}}
; CHECK:       cosh{{$}}
; CHECK:       tanh{{$}}
; CHECK:       atan2{{$}}
define double @trigonometry(double %x) {
  %sin = call double @llvm.sin(double %x)
  %asin = call double @llvm.asin(double %sin)
  %cos = call double @llvm.cos(double %asin)
  %acos = call double @llvm.acos(double %cos)
  %tan = call double @llvm.tan(double %acos)
  %atan = call double @llvm.atan(double %tan)
  %sinh = call double @llvm.sinh(double %atan)
  %cosh = call double @llvm.cosh(double %sinh)
  %tanh = call double @llvm.tanh(double %cosh)
  %atan2 = call double @llvm.atan2(double %tanh, double %x)
  ret double %atan2
}

; The names for a float end in `f`. `powi` is libgcc's, and RV64 extends the exponent for it and for `ldexp`.
; CHECK-LABEL: powers:
; CHECK:       expf
; CHECK:       logf
; CHECK:       exp2f
; CHECK:       log2f
; CHECK:       exp10f
; CHECK:       log10f
; CHECK:       powf
; RV64-NEXT:   sext.w
; CHECK:       ldexpf
; CHECK:       __powisf2
define float @powers(float %x, i32 %count) {
  %exp = call float @llvm.exp(float %x)
  %log = call float @llvm.log(float %exp)
  %exp2 = call float @llvm.exp2(float %log)
  %log2 = call float @llvm.log2(float %exp2)
  %exp10 = call float @llvm.exp10(float %log2)
  %log10 = call float @llvm.log10(float %exp10)
  %pow = call float @llvm.pow(float %log10, float %x)
  %ldexp = call float @llvm.ldexp(float %pow, i32 %count)
  %powi = call float @llvm.powi(float %ldexp, i32 %count)
  ret float %powi
}

; The second result comes back through a slot of the frame.
; CHECK-LABEL: fraction_and_whole:
; CHECK:       modf
; A64-NEXT:    ldr d1, [sp, #8]
define { double, double } @fraction_and_whole(double %x) {
  %pair = call { double, double } @llvm.modf(double %x)
  ret { double, double } %pair
}

; CHECK-LABEL: fraction_and_exponent:
; CHECK:       frexp
; A64-NEXT:    ldr w0, [sp, #8]
define { double, i32 } @fraction_and_exponent(double %x) {
  %pair = call { double, i32 } @llvm.frexp(double %x)
  ret { double, i32 } %pair
}

; `sincos` is not standard C, so this is two calls.
; CHECK-LABEL: sine_and_cosine:
; CHECK:       sin{{$}}
; CHECK:       cos{{$}}
define { double, double } @sine_and_cosine(double %x) {
  %pair = call { double, double } @llvm.sincos(double %x)
  ret { double, double } %pair
}
