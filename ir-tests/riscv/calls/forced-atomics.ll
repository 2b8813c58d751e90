; Where features declare atomics free of locks, loads and stores are plain and updates call `__sync_*`.
; RUN: llc -mtriple=riscv32 -mattr=+forced-atomics -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RISCV
; RUN: llc -mtriple=thumbv6m -mattr=+atomics-32 -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: copy:
; CHECK-NOT:   __atomic
; RISCV:       lw
; RISCV-NEXT:  fence r, rw
; RISCV-NEXT:  fence rw, w
; RISCV-NEXT:  sw
define void @copy(ptr %from, ptr %to) {
  %value = load atomic i32, ptr %from acquire, align 4
  store atomic i32 %value, ptr %to release, align 4
  ret void
}

; CHECK-LABEL: update:
; CHECK:       __sync_fetch_and_add_4
; CHECK:       __sync_lock_test_and_set_1
; RISCV:       li a1, -1
; CHECK:       __sync_fetch_and_max_2
; CHECK:       __sync_val_compare_and_swap_4
; CHECK:       __atomic_fetch_add_8
define void @update(ptr %p) {
  atomicrmw add ptr %p, i32 1 seq_cst
  atomicrmw xchg ptr %p, i8 1 acquire
  atomicrmw max ptr %p, i16 -1 monotonic
  cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
  atomicrmw add ptr %p, i64 1 seq_cst
  atomicrmw fadd ptr %p, float 1.0 seq_cst
  ret void
}

; CHECK-LABEL: {{^}}__seldag_atomic_fadd_float:
; CHECK-NOT:   __atomic
; CHECK:       __sync_val_compare_and_swap_4
