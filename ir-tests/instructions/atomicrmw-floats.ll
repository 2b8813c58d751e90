; No target updates a float in memory. A routine computes the new value, and tries to swap it in until that succeeds.
; RUN: llc -mtriple=riscv32 -mattr=+a,+f -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64

; CHECK-LABEL: add:
; CHECK:       __seldag_atomic_fadd_float
define float @add(ptr %p, float %x) {
  %old = atomicrmw fadd ptr %p, float %x monotonic
  ret float %old
}

; CHECK-LABEL: subtract:
; CHECK:       __seldag_atomic_fsub_float
define float @subtract(ptr %p, float %x) {
  %old = atomicrmw fsub ptr %p, float %x monotonic
  ret float %old
}

; CHECK-LABEL: greatest:
; CHECK:       __seldag_atomic_fmax_float
define float @greatest(ptr %p, float %x) {
  %old = atomicrmw fmax ptr %p, float %x monotonic
  ret float %old
}

; CHECK-LABEL: least:
; CHECK:       __seldag_atomic_fmin_float
define float @least(ptr %p, float %x) {
  %old = atomicrmw fmin ptr %p, float %x monotonic
  ret float %old
}

; The sum is made first, and the inner loop is a `cmpxchg` of its bits.
; CHECK-LABEL: __seldag_atomic_fadd_float:
; CHECK:       [[AGAIN:.LBB.*]]:
; RV32:        fadd.s
; RV32:        lr.w.aqrl
; RV32:        sc.w.rl
; A64:         fadd
; A64:         ldaxr
; A64:         stlxr
; CHECK:       {{bne|b.ne}} {{.*}}[[AGAIN]]
