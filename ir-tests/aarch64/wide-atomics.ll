; A library may take a lock for these, which the inline loops in other objects would ignore.
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s --implicit-check-not=__atomic
; RUN: llc -mtriple=aarch64 -verify-machineinstrs -O0 < %s | FileCheck %s --implicit-check-not=__atomic

; CHECK-LABEL: load:
; CHECK:       ldaxp [[LOW:x[0-9]+]], [[HIGH:x[0-9]+]], [[[ADDRESS:x[0-9]+]]]
; CHECK-NEXT:  stxp [[STATUS:w[0-9]+]], [[LOW]], [[HIGH]], [[[ADDRESS]]]
; CHECK-NEXT:  cbnz [[STATUS]],
define i128 @load(ptr %p) nounwind {
  %value = load atomic i128, ptr %p acquire, align 16
  ret i128 %value
}

; CHECK-LABEL: store:
; CHECK:       ldxp
; CHECK-NEXT:  stlxp
; CHECK-NEXT:  cbnz
define void @store(ptr %p, fp128 %value) nounwind {
  store atomic fp128 %value, ptr %p release, align 16
  ret void
}

; No branch leaves the loop before the store, which alone shows that both halves were read at once.
; CHECK-LABEL: compare_and_swap:
; CHECK:       ldaxp
; CHECK-NEXT:  cmp
; CHECK-NEXT:  ccmp
; CHECK-NEXT:  csel
; CHECK-NEXT:  csel
; CHECK-NEXT:  stlxp
; CHECK-NEXT:  cbnz
define i1 @compare_and_swap(ptr %p, i128 %expected, i128 %desired) nounwind {
  %outcome = cmpxchg ptr %p, i128 %expected, i128 %desired release acquire
  %swapped = extractvalue { i128, i1 } %outcome, 1
  ret i1 %swapped
}

; CHECK-LABEL: float:
define fp128 @float(ptr %p, fp128 %value) nounwind {
  %old = atomicrmw fadd ptr %p, fp128 %value monotonic
  ret fp128 %old
}
