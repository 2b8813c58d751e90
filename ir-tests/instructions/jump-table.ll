; Dense cases with many destinations are a check of the range, and a jump through a table.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV,RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG

; DEFINE: %{xor} = %s -entry-function=operate -args=6,12,10 | FileCheck %s -match-full-lines -check-prefix=XOR
; RUN: seldag run %{xor}
; RUN: seldag run -mtriple=riscv32 %{xor}
; RUN: seldag run -mtriple=riscv64 %{xor}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{xor}
; RUN: seldag run -mtriple=aarch64 %{xor}
; RUN: seldag run -mtriple=xstg %{xor}
; XOR: 6

; The table starts at 0, which spares a subtraction. Entries 0 and 5 lead where a key above 6 does.
; RISC-V's and XSTG's entries are addresses. Arm's are one-byte distances, and follow the jump.
; CHECK-LABEL: operate:
; RV64-NEXT:   sext.w a0, a0
; RV-NEXT:     li a3, 6
; RV-NEXT:     bltu a3, a0, [[OTHER:.*]]
; RV-NEXT:     slli a0, a0, 2
; RV-NEXT:     lui a3, %hi(.LJTI0_0)
; RV:          lw a0, 0(a0)
; RV-NEXT:     jr a0
; RV:          .LJTI0_0:
; RV-NEXT:     .word [[OTHER]]
; RV-COUNT-4:  .word
; RV-NEXT:     .word [[OTHER]]
; THUMB-NEXT:  cmp r0, #6
; THUMB-NEXT:  bhi [[OTHER:.*]]
; THUMB-NEXT:  add r0, pc
; THUMB-NEXT:  ldrb r0, [r0, #4]
; THUMB-NEXT:  lsls r0, r0, #1
; THUMB-NEXT:  .Ltable0_0:
; THUMB-NEXT:  add pc, r0
; THUMB-NEXT:  .byte ([[OTHER]]-(.Ltable0_0+4))/2
; A64-NEXT:    cmp w0, #6
; A64-NEXT:    b.hi [[OTHER:.*]]
; A64-NEXT:    adr x16, .Ltable0_0
; A64-NEXT:    ldrsb x17, [x16, w0, uxtw]
; A64-NEXT:    add x16, x16, x17, lsl #2
; A64-NEXT:    br x16
; A64-NEXT:    .Ltable0_0:
; A64-NEXT:    .byte ([[OTHER]]-.Ltable0_0)/4
; XSTG:        br r0, r3, UGT, [[OTHER:.*]], 32
; XSTG:        loadu r0, .LJTI0_0(r0), 64
; XSTG-NEXT:   jabs r0
; XSTG:        .LJTI0_0:
; XSTG-NEXT:   .quad [[OTHER]]
define i32 @operate(i32 %key, i32 %a, i32 %b) {
  switch i32 %key, label %other [
    i32 1, label %add  i32 2, label %sub  i32 3, label %and  i32 4, label %or  i32 6, label %xor
  ]
add:
  %sum = add i32 %a, %b
  ret i32 %sum
sub:
  %difference = sub i32 %a, %b
  ret i32 %difference
and:
  %both = and i32 %a, %b
  ret i32 %both
or:
  %either = or i32 %a, %b
  ret i32 %either
xor:
  %unlike = xor i32 %a, %b
  ret i32 %unlike
other:
  ret i32 0
}
