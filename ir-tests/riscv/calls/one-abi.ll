; With no ABI named, each function's features would choose one, and the two would disagree on where the float is.
; RUN: not llc -mtriple=riscv32 %s -o /dev/null 2>&1 | FileCheck %s -check-prefix=MIXED
; RUN: llc -mtriple=riscv32 -target-abi=ilp32 %s -o - | FileCheck %s

; CHECK-LABEL: doubled:
; CHECK:       fmv.w.x [[X:f[a-z0-9]+]], a0
; CHECK:       fadd.s {{.*}}, [[X]], [[X]]
define float @doubled(float %x) "target-features"="+f" {
  %sum = fadd float %x, %x
  ret float %sum
}

; MIXED: one-abi.ll:[[@LINE+1]]:14: error: this function's ABI is `ilp32`, but an earlier one's is `ilp32f`
define float @caller() {
  %result = call float @doubled(float 2.0)
  ret float %result
}
