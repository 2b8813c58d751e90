; NOTE: `seldag test --update` writes the checks in this file.
; `trap` and `ubsantrap` stop the program, and a debugger may go on after `debugtrap`.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

define void @stop() {
; RV32-LABEL: stop:
; RV32-NEXT:    unimp
;
; THUMB-LABEL: stop:
; THUMB-NEXT:    .inst.n 0xdefe
;
; A64-LABEL: stop:
; A64-NEXT:    brk #0x1
;
; XSTG-LABEL: stop:
; XSTG-NEXT:    trap
  call void @llvm.trap()
  unreachable
}

; Only AArch64's instruction has room for the number of the check.
define void @failed_check() {
; RV32-LABEL: failed_check:
; RV32-NEXT:    unimp
;
; THUMB-LABEL: failed_check:
; THUMB-NEXT:    .inst.n 0xdefe
;
; A64-LABEL: failed_check:
; A64-NEXT:    brk #0x5503
;
; XSTG-LABEL: failed_check:
; XSTG-NEXT:    trap
  call void @llvm.ubsantrap(i8 3)
  unreachable
}

define void @breakpoint() {
; RV32-LABEL: breakpoint:
; RV32-NEXT:    ebreak
; RV32-NEXT:    ret
;
; THUMB-LABEL: breakpoint:
; THUMB-NEXT:    bkpt #0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: breakpoint:
; A64-NEXT:    brk #0xf000
; A64-NEXT:    ret
;
; XSTG-LABEL: breakpoint:
; XSTG-NEXT:    trap
; XSTG-NEXT:    jabs r511
  call void @llvm.debugtrap()
  ret void
}
