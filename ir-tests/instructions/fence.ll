; NOTE: `seldag test --update` writes the checks in this file.
; `fence` takes the weakest barrier of the target's that gives its ordering.
; RUN: llc -mtriple=riscv32 -mattr=+a -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

define void @acquire_fence() {
; RV32-LABEL: acquire_fence:
; RV32-NEXT:    fence r, rw
; RV32-NEXT:    ret
;
; THUMB-LABEL: acquire_fence:
; THUMB-NEXT:    dmb sy
; THUMB-NEXT:    bx lr
;
; A64-LABEL: acquire_fence:
; A64-NEXT:    dmb ishld
; A64-NEXT:    ret
;
; XSTG-LABEL: acquire_fence:
; XSTG-NEXT:    fence
; XSTG-NEXT:    jabs r511
  fence acquire
  ret void
}

define void @release_fence() {
; RV32-LABEL: release_fence:
; RV32-NEXT:    fence rw, w
; RV32-NEXT:    ret
;
; THUMB-LABEL: release_fence:
; THUMB-NEXT:    dmb sy
; THUMB-NEXT:    bx lr
;
; A64-LABEL: release_fence:
; A64-NEXT:    dmb ish
; A64-NEXT:    ret
;
; XSTG-LABEL: release_fence:
; XSTG-NEXT:    fence
; XSTG-NEXT:    jabs r511
  fence release
  ret void
}

define void @full_fence() {
; RV32-LABEL: full_fence:
; RV32-NEXT:    fence rw, rw
; RV32-NEXT:    ret
;
; THUMB-LABEL: full_fence:
; THUMB-NEXT:    dmb sy
; THUMB-NEXT:    bx lr
;
; A64-LABEL: full_fence:
; A64-NEXT:    dmb ish
; A64-NEXT:    ret
;
; XSTG-LABEL: full_fence:
; XSTG-NEXT:    fence
; XSTG-NEXT:    jabs r511
  fence seq_cst
  ret void
}

; A signal handler runs on the same core, so only the compiler must keep the order.
define void @signal_fence() {
; RV32-LABEL: signal_fence:
; RV32-NEXT:    ret
;
; THUMB-LABEL: signal_fence:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: signal_fence:
; A64-NEXT:    ret
;
; XSTG-LABEL: signal_fence:
; XSTG-NEXT:    jabs r511
  fence syncscope("singlethread") seq_cst
  ret void
}
