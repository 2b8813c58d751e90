; `cmpxchg` is a loop of a reserving load and a conditional store, or a call that takes the expected value by address.
; RUN: llc -mtriple=riscv32 -mattr=+a -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV
; RUN: llc -mtriple=riscv64 -mattr=+a -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV,RV64
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY

; On RV64, `lr.w` extends the sign, so the expected value must be extended too.
; CHECK-LABEL:  old_value:
; RV64-NEXT:    sext.w a3, a1
; RV:           [[AGAIN:.Latomic.*]]:
; RV-NEXT:      lr.w.aqrl [[OLD:a[0-9]]], (a0)
; RV-NEXT:      bne [[OLD]], {{a[13]}}, [[DONE:.*]]
; RV-NEXT:      sc.w.rl a4, a2, (a0)
; RV-NEXT:      bnez a4, [[AGAIN]]
; RV-NEXT:      [[DONE]]:
; RV-NEXT:      mv a0, [[OLD]]
; A64-NEXT:     [[AGAIN:.*]]:
; A64-NEXT:     ldaxr w8, [x0]
; A64-NEXT:     cmp w8, w1
; A64-NEXT:     b.ne [[DONE:.*]]
; A64-NEXT:     stlxr w17, w2, [x0]
; A64-NEXT:     cbnz w17, [[AGAIN]]
; A64-NEXT:     [[DONE]]:
; A64-NEXT:     mov x0, x8
; LIBRARY:      __atomic_compare_exchange_4
; LIBRARY-NEXT: {{lw a0|ldr r0|loadu r1}}
define i32 @old_value(ptr %p, i32 %expected, i32 %new) {
  %pair = cmpxchg ptr %p, i32 %expected, i32 %new seq_cst seq_cst
  %old = extractvalue { i32, i1 } %pair, 0
  ret i32 %old
}

; It has succeeded if the old value is the expected one.
; CHECK-LABEL: try_lock:
; RV:          lr.w.aq a2, (a0)
; RV-NEXT:     bnez a2,
; RV-NEXT:     sc.w a3, a1, (a0)
; RV:          seqz a0, a2
; A64:         ldaxr w9, [x0]
; A64:         stxr w17, w8, [x0]
; A64:         cmp w9, #0
; A64-NEXT:    cset w0, eq
; LIBRARY:     __atomic_compare_exchange_4
define i1 @try_lock(ptr %p) {
  %pair = cmpxchg weak ptr %p, i32 0, i32 1 acquire monotonic
  %locked = extractvalue { i32, i1 } %pair, 1
  ret i1 %locked
}
