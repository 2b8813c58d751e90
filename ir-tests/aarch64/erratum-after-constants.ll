; The load of a constant is a memory access too, for erratum 835769.
; RUN: llc -mtriple=aarch64 -relocation-model=pic -mattr=+fix-cortex-a53-835769 < %s | FileCheck %s

@elsewhere = external global i32

; CHECK-LABEL: from_offset_table:
; CHECK:       ldr {{.*}}:got_lo12:elsewhere
; CHECK-NEXT:  nop
; CHECK-NEXT:  madd
define i64 @from_offset_table(i64 %a, i64 %b) {
  %address = ptrtoint ptr @elsewhere to i64
  %product = mul i64 %a, %b
  %sum = add i64 %product, %address
  ret i64 %sum
}

; CHECK-LABEL: from_pool:
; CHECK:       ldr d{{.*}}:lo12:
; CHECK-NEXT:  nop
; CHECK-NEXT:  madd
define { i64, double } @from_pool(i64 %a, i64 %b, i64 %c, double %x) {
  %scaled = fmul double %x, 0.1234567
  %product = mul i64 %a, %b
  %sum = add i64 %product, %c
  %first = insertvalue { i64, double } poison, i64 %sum, 0
  %both = insertvalue { i64, double } %first, double %scaled, 1
  ret { i64, double } %both
}
