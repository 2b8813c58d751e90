; The compiler's own routines follow the module's functions, once each and in the order of their names. They use only the
; features that every function has, and their lines are those of the first instruction that needs them.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=riscv32 -annotate < %s | FileCheck %s -check-prefix=LINES

; CHECK-LABEL: {{^}}remainder:
; CHECK:       call __seldag_urem_i128
define i128 @remainder(i128 %a, i128 %b) "target-features"="+m,+zbb" {
  %rest = urem i128 %a, %b
  ret i128 %rest
}

; LINES:       {{^}}__seldag_sdiv_i128:
; LINES:       ret {{.*}}line [[@LINE+4]]
; CHECK-LABEL: {{^}}both:
; CHECK:       call __seldag_sdiv_i128
define i128 @both(i128 %a, i128 %b) "target-features"="+m,+zbs" {
  %quotient = sdiv i128 %a, %b
  %rest = urem i128 %quotient, %b
  ret i128 %rest
}

; CHECK-NOT:   .globl
; CHECK:       {{^}}__seldag_sdiv_i128:
; CHECK-NOT:   {{andn|bexti|\.globl}}
; CHECK:       {{^}}__seldag_urem_i128:
; CHECK-NOT:   {{andn|bexti|^__seldag}}
