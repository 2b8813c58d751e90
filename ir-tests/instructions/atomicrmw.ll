; `atomicrmw` on a word: one instruction of RISC-V's A extension, a loop on AArch64, and a call elsewhere.
; The functions go through the orderings too.
; RUN: llc -mtriple=riscv32 -mattr=+a -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV
; RUN: llc -mtriple=riscv64 -mattr=+a -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY

; CHECK-LABEL: exchange:
; RV-NEXT:     amoswap.w a0, a1, (a0)
; A64-NEXT:    [[AGAIN:.*]]:
; A64-NEXT:    ldxr w8, [x0]
; A64-NEXT:    stxr w17, w1, [x0]
; A64-NEXT:    cbnz w17, [[AGAIN]]
; LIBRARY:     __atomic_exchange_4
define i32 @exchange(ptr %p, i32 %a) {
  %old = atomicrmw xchg ptr %p, i32 %a monotonic
  ret i32 %old
}

; CHECK-LABEL:  add:
; RV-NEXT:      amoadd.w.aq a0, a1, (a0)
; A64:          ldaxr w8, [x0]
; A64-NEXT:     add w16, w8, w1
; A64-NEXT:     stxr w17, w16, [x0]
; LIBRARY:      {{[ar]2, #?}}2
; LIBRARY-NEXT: __atomic_fetch_add_4
define i32 @add(ptr %p, i32 %a) {
  %old = atomicrmw add ptr %p, i32 %a acquire
  ret i32 %old
}

; RISC-V adds the negation.
; CHECK-LABEL:  subtract:
; RV-NEXT:      neg{{w?}} a1, a1
; RV-NEXT:      amoadd.w.rl a0, a1, (a0)
; A64:          ldxr w8, [x0]
; A64-NEXT:     sub w16, w8, w1
; A64-NEXT:     stlxr w17, w16, [x0]
; LIBRARY:      {{[ar]2, #?}}3
; LIBRARY-NEXT: __atomic_fetch_sub_4
define i32 @subtract(ptr %p, i32 %a) {
  %old = atomicrmw sub ptr %p, i32 %a release
  ret i32 %old
}

; CHECK-LABEL:  keep_bits:
; RV-NEXT:      amoand.w.aqrl a0, a1, (a0)
; A64:          ldaxr w8, [x0]
; A64-NEXT:     and w16, w8, w1
; A64-NEXT:     stlxr w17, w16, [x0]
; LIBRARY:      {{[ar]2, #?}}4
; LIBRARY-NEXT: __atomic_fetch_and_4
define i32 @keep_bits(ptr %p, i32 %a) {
  %old = atomicrmw and ptr %p, i32 %a acq_rel
  ret i32 %old
}

; CHECK-LABEL:  set_bits:
; RV-NEXT:      amoor.w.aqrl a0, a1, (a0)
; A64:          ldaxr w8, [x0]
; A64-NEXT:     orr w16, w8, w1
; A64-NEXT:     stlxr w17, w16, [x0]
; LIBRARY:      {{[ar]2, #?}}5
; LIBRARY-NEXT: __atomic_fetch_or_4
define i32 @set_bits(ptr %p, i32 %a) {
  %old = atomicrmw or ptr %p, i32 %a seq_cst
  ret i32 %old
}

; CHECK-LABEL: flip_bits:
; RV-NEXT:     amoxor.w a0, a1, (a0)
; A64:         eor w16, w8, w1
; LIBRARY:     __atomic_fetch_xor_4
define i32 @flip_bits(ptr %p, i32 %a) {
  %old = atomicrmw xor ptr %p, i32 %a monotonic
  ret i32 %old
}

; RISC-V has no instruction for `nand`, and makes a loop too.
; CHECK-LABEL: not_both:
; RV:          [[AGAIN:.Latomic.*]]:
; RV-NEXT:     lr.w.aqrl [[OLD:a[0-9]]], (a0)
; RV-NEXT:     and a3, [[OLD]], {{a[0-9]}}
; RV-NEXT:     not a3, a3
; RV-NEXT:     sc.w.rl a3, a3, (a0)
; RV-NEXT:     bnez a3, [[AGAIN]]
; A64:         and w16, w8, w1
; A64-NEXT:    mvn w16, w16
; LIBRARY:     __atomic_fetch_nand_4
define i32 @not_both(ptr %p, i32 %a) {
  %old = atomicrmw nand ptr %p, i32 %a seq_cst
  ret i32 %old
}
