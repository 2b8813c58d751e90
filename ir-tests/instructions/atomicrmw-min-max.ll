; The `atomicrmw`s that compare. No library has them, so the module gets routines of its own.
; RUN: llc -mtriple=riscv32 -mattr=+a -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY

; CHECK-LABEL: {{^}}signed_max:
; RV32-NEXT:   amomax.w a0, a1, (a0)
; A64:         ldxr w8, [x0]
; A64-NEXT:    cmp w8, w1
; A64-NEXT:    csel w16, w8, w1, gt
; A64-NEXT:    stxr w17, w16, [x0]
; LIBRARY:     call __seldag_atomic_max_i32
define i32 @signed_max(ptr %p, i32 %a) {
  %old = atomicrmw max ptr %p, i32 %a monotonic
  ret i32 %old
}

; CHECK-LABEL: {{^}}signed_min:
; RV32-NEXT:   amomin.w a0, a1, (a0)
; A64:         csel w16, w8, w1, lt
; LIBRARY:     call __seldag_atomic_min_i32
define i32 @signed_min(ptr %p, i32 %a) {
  %old = atomicrmw min ptr %p, i32 %a monotonic
  ret i32 %old
}

; CHECK-LABEL: unsigned_max:
; RV32-NEXT:   amomaxu.w a0, a1, (a0)
; A64:         csel w16, w8, w1, hi
; LIBRARY:     call __seldag_atomic_umax_i32
define i32 @unsigned_max(ptr %p, i32 %a) {
  %old = atomicrmw umax ptr %p, i32 %a monotonic
  ret i32 %old
}

; CHECK-LABEL: unsigned_min:
; RV32-NEXT:   amominu.w a0, a1, (a0)
; A64:         csel w16, w8, w1, lo
; LIBRARY:     call __seldag_atomic_umin_i32
define i32 @unsigned_min(ptr %p, i32 %a) {
  %old = atomicrmw umin ptr %p, i32 %a monotonic
  ret i32 %old
}

; Each routine tries to swap in the better value, until nothing else has changed the word in between.
; LIBRARY-LABEL: __seldag_atomic_max_i32:
; LIBRARY:       call __atomic_load_4
; LIBRARY-NEXT:  [[AGAIN:.*]]:
; LIBRARY:       blt
; LIBRARY:       call __atomic_compare_exchange_4
; LIBRARY:       bne {{.*}}, [[AGAIN]]
