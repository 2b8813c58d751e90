; Conversions to integers that saturate or round.
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,SOFT,LIBRARY
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,SOFT,LIBRARY
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,SOFT,LIBRARY
; RUN: llc -mtriple=riscv64 -mattr=+f -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV64F
; RUN: llc -mtriple=riscv32 -mattr=+f -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32F
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64,LIBRARY

; DEFINE: %{least} = %s -entry-function=saturate_signed -args=-1e10 | FileCheck %s -match-full-lines -check-prefix=LEAST
; RUN: seldag run %{least}
; RUN: seldag run -mtriple=riscv64 %{least}
; RUN: seldag run -mtriple=riscv64 -mattr=+f %{least}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{least}
; RUN: seldag run -mtriple=aarch64 %{least}
; RUN: seldag run -mtriple=xstg %{least}
; LEAST: -2147483648

; RISC-V's instruction saturates, but a NaN must give 0. A soft float is too large if its exponent is 127 + 31 or more.
; CHECK-LABEL: saturate_signed:
; SOFT-DAG:    {{__fixsfsi|__aeabi_f2iz}}
; SOFT-DAG:    158
; RV64F-NEXT:  feq.s a1, fa0, fa0
; RV64F-NEXT:  fcvt.w.s a0, fa0, rtz
; RV64F-NEXT:  bnez a1,
; RV64F-NEXT:  li a0, 0
; A64-NEXT:    fcvtzs {{w[0-9]}}, s0
define i32 @saturate_signed(float %x) {
  %whole = call i32 @llvm.fptosi.sat(float %x)
  ret i32 %whole
}

; The instructions saturate to a word, which is then clamped.
; CHECK-LABEL: saturate_to_byte:
; SOFT:        {{__fixsfsi|__aeabi_f2iz}}
; SOFT:        255
; RV64F:       fcvt.wu.s a1, fa0, rtz
; RV64F-NEXT:  li a2, 255
; RV64F-NEXT:  bltu a1, a2,
; A64-NEXT:    fcvtzu w8, s0
; A64:         cmp w8, #255
; A64-NEXT:    csel w8, w8, w9, lo
define i8 @saturate_to_byte(float %x) {
  %whole = call i8 @llvm.fptoui.sat(float %x)
  ret i8 %whole
}

; CHECK-LABEL: {{^}}lround:
; LIBRARY:     {{ }}lroundf
; RV64F-NEXT:  fcvt.l.s a0, fa0, rmm
; RV32F-NEXT:  fcvt.w.s a0, fa0, rmm
define i32 @lround(float %x) {
  %whole = call i32 @llvm.lround(float %x)
  ret i32 %whole
}

; RV32 has no conversion to two registers.
; CHECK-LABEL: llround:
; LIBRARY:     llroundf
; RV64F-NEXT:  fcvt.l.s a0, fa0, rmm
; RV32F:       call llroundf
define i64 @llround(float %x) {
  %whole = call i64 @llvm.llround(float %x)
  ret i64 %whole
}

; CHECK-LABEL: {{^}}lrint:
; LIBRARY:     {{ }}lrintf
; RV64F-NEXT:  fcvt.l.s a0, fa0{{$}}
; RV32F-NEXT:  fcvt.w.s a0, fa0{{$}}
define i32 @lrint(float %x) {
  %whole = call i32 @llvm.lrint(float %x)
  ret i32 %whole
}

; CHECK-LABEL: llrint:
; LIBRARY:     llrintf
; RV64F-NEXT:  fcvt.l.s a0, fa0{{$}}
; RV32F:       call llrintf
define i64 @llrint(float %x) {
  %whole = call i64 @llvm.llrint(float %x)
  ret i64 %whole
}
