; RUN: not llc -mtriple=thumbv7m-none-eabi < %s 2>&1 | FileCheck %s
; RUN: llc -mtriple=thumbv7m-none-eabi -mattr=+atomics-32 < %s | FileCheck %s -check-prefix=SYNC

; SYNC: bl __sync_fetch_and_add_1
define i8 @add(ptr %p) {
; CHECK: :[[#@LINE+1]]:3: error: this atomic update needs Thumb-2's `ldrex` and `strex`
  %v = atomicrmw add ptr %p, i8 1 seq_cst
  ret i8 %v
}

; SYNC: bl __sync_val_compare_and_swap_4
define void @swap(ptr %p) {
; CHECK: :[[#@LINE+1]]:3: error: this atomic update needs Thumb-2's `ldrex` and `strex`
  %v = cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
  ret void
}
