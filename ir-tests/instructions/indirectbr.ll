; NOTE: `seldag test --update` writes the checks in this file.
; A computed `goto`: `blockaddress` gives a block a label, and `indirectbr` jumps to a register.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; DEFINE: %{negated} = %s -entry-function=dispatch -args=1,7 | FileCheck %s -match-full-lines -check-prefix=NEGATED
; RUN: seldag run %{negated}
; RUN: seldag run -mtriple=riscv32 %{negated}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{negated}
; RUN: seldag run -mtriple=aarch64 %{negated}
; RUN: seldag run -mtriple=xstg %{negated}
; NEGATED: -7

@labels = constant [2 x ptr] [ptr blockaddress(@dispatch, %increment), ptr blockaddress(@dispatch, %negate)]

define i32 @dispatch(i32 %which, i32 %a) {
; RV32-LABEL: dispatch:
; RV32-NEXT:    slli a0, a0, 2
; RV32-NEXT:    lui a2, %hi(labels)
; RV32-NEXT:    addi a2, a2, %lo(labels)
; RV32-NEXT:    add a0, a2, a0
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    jr a0
; RV32-NEXT:  .Laddress0:
; RV32-NEXT:    addi a0, a1, 1
; RV32-NEXT:    ret
; RV32-NEXT:  .Laddress1:
; RV32-NEXT:    neg a0, a1
; RV32-NEXT:    ret
;
; THUMB-LABEL: dispatch:
; THUMB-NEXT:    lsls r0, r0, #2
; THUMB-NEXT:    ldr r2, .LCPI0_0
; THUMB-NEXT:    ldr r0, [r2, r0]
; THUMB-NEXT:    mov pc, r0
; THUMB-NEXT:  .Laddress0:
; THUMB-NEXT:    adds r0, r1, #1
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .Laddress1:
; THUMB-NEXT:    rsbs r0, r1, #0
; THUMB-NEXT:    bx lr
; THUMB-NEXT:    .p2align 2
; THUMB-NEXT:  .LCPI0_0:
; THUMB-NEXT:    .long labels
;
; A64-LABEL: dispatch:
; A64-NEXT:    adrp x8, labels
; A64-NEXT:    add x8, x8, :lo12:labels
; A64-NEXT:    ldr x8, [x8, w0, sxtw #3]
; A64-NEXT:    br x8
; A64-NEXT:  .Laddress0:
; A64-NEXT:    add w0, w1, #1
; A64-NEXT:    ret
; A64-NEXT:  .Laddress1:
; A64-NEXT:    neg w0, w1
; A64-NEXT:    ret
;
; XSTG-LABEL: dispatch:
; XSTG-NEXT:    sext r0, r0, 32, 64
; XSTG-NEXT:    shlI r0, r0, 3, 64
; XSTG-NEXT:    movimm r2, labels, 64
; XSTG-NEXT:    add r0, r2, r0, 64
; XSTG-NEXT:    loadu r0, 0(r0), 64
; XSTG-NEXT:    jabs r0
; XSTG-NEXT:  .Laddress0:
; XSTG-NEXT:    addI r1, r1, 1, 32
; XSTG-NEXT:    jabs r511
; XSTG-NEXT:  .Laddress1:
; XSTG-NEXT:    movimm r0, 0, 32
; XSTG-NEXT:    sub r1, r0, r1, 32
; XSTG-NEXT:    jabs r511
  %entry = getelementptr ptr, ptr @labels, i32 %which
  %label = load ptr, ptr %entry
  indirectbr ptr %label, [label %increment, label %negate]
increment:
  %next = add i32 %a, 1
  ret i32 %next
negate:
  %negation = sub i32 0, %a
  ret i32 %negation
}
