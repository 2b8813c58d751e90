; `musttail` demands a jump, even at -O0. Thumb1 has no tail calls, so there it is an error.
; RUN: llc -mtriple=riscv32 -O0 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=aarch64 -O0 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=xstg -O0 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG
; RUN: not llc -mtriple=thumbv6m-none-eabi < %s 2>&1 | FileCheck %s -check-prefix=THUMB

declare i32 @callee(i32)

; CHECK-LABEL: forward:
; RV32-NEXT:   tail callee
; A64-NEXT:    b callee
; XSTG-NEXT:   jrel callee
; THUMB:       <stdin>:[[#@LINE+2]]:3: error: a `musttail` call
define i32 @forward(i32 %a) {
  %result = musttail call i32 @callee(i32 %a)
  ret i32 %result
}
