; NOTE: `seldag test --update` writes the checks in this file.
; `ptrmask` and `load.relative`, and the instruction `ptrtoaddr`.
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV64
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

define ptr @align_down(ptr %p) {
; RV64-LABEL: align_down:
; RV64-NEXT:    andi a0, a0, -8
; RV64-NEXT:    ret
;
; A64-LABEL: align_down:
; A64-NEXT:    and x0, x0, #0xfffffffffffffff8
; A64-NEXT:    ret
;
; XSTG-LABEL: align_down:
; XSTG-NEXT:    bitop1I r1, r0, -8, AND, 64
; XSTG-NEXT:    jabs r511
  %aligned = call ptr @llvm.ptrmask(ptr %p, i64 -8)
  ret ptr %aligned
}

; A pointer is nothing more than its address.
define i64 @misalignment(ptr %p) {
; RV64-LABEL: misalignment:
; RV64-NEXT:    andi a0, a0, 7
; RV64-NEXT:    ret
;
; A64-LABEL: misalignment:
; A64-NEXT:    and x0, x0, #0x7
; A64-NEXT:    ret
;
; XSTG-LABEL: misalignment:
; XSTG-NEXT:    bitop1I r1, r0, 7, AND, 64
; XSTG-NEXT:    jabs r511
  %address = ptrtoaddr ptr %p to i64
  %low_bits = and i64 %address, 7
  ret i64 %low_bits
}

; The table holds signed distances from its own start.
define ptr @relative_entry(ptr %table) {
; RV64-LABEL: relative_entry:
; RV64-NEXT:    lw a1, 4(a0)
; RV64-NEXT:    add a0, a0, a1
; RV64-NEXT:    ret
;
; A64-LABEL: relative_entry:
; A64-NEXT:    ldrsw x8, [x0, #4]
; A64-NEXT:    add x0, x0, x8
; A64-NEXT:    ret
;
; XSTG-LABEL: relative_entry:
; XSTG-NEXT:    loads r1, 4(r0), 32
; XSTG-NEXT:    add r1, r0, r1, 64
; XSTG-NEXT:    jabs r511
  %entry = call ptr @llvm.load.relative(ptr %table, i32 4)
  ret ptr %entry
}
