; `ctpop`, `ctlz` and `cttz` are instructions on AArch64 and with Zbb, and long sequences elsewhere.
; RUN: llc -mtriple=riscv32 -mattr=+zbb -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,ZBB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32I
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG

; DEFINE: %{ones} = %s -entry-function=ones -args=0xf0f00101 | FileCheck %s -match-full-lines -check-prefix=ONES
; RUN: seldag run %{ones}
; RUN: seldag run -mtriple=riscv32 %{ones}
; RUN: seldag run -mtriple=riscv32 -mattr=+m %{ones}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{ones}
; RUN: seldag run -mtriple=xstg %{ones}
; ONES: 10

; DEFINE: %{leading} = %s -entry-function=leading_zeros -args=0x12345 | FileCheck %s -match-full-lines -check-prefix=LEADING
; RUN: seldag run %{leading}
; RUN: seldag run -mtriple=riscv32 %{leading}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{leading}
; RUN: seldag run -mtriple=xstg %{leading}
; LEADING: 15

; DEFINE: %{trailing} = %s -entry-function=trailing_zeros -args=0x12340 | FileCheck %s -match-full-lines -check-prefix=TRAILING
; RUN: seldag run %{trailing}
; RUN: seldag run -mtriple=riscv32 %{trailing}
; RUN: seldag run -mtriple=riscv32 -mattr=+m %{trailing}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{trailing}
; RUN: seldag run -mtriple=xstg %{trailing}
; TRAILING: 6

; The bits are summed in pairs, nibbles and bytes.
; A product then adds the bytes, or shifts do if there is no multiplier.
; CHECK-LABEL: ones:
; ZBB-NEXT:    cpop a0, a0
; A64-NEXT:    fmov s0, w0
; A64-NEXT:    cnt v0.8b, v0.8b
; A64-NEXT:    addv b0, v0.8b
; A64-NEXT:    fmov w0, s0
; RV32I-NOT:   call
; RV32I:       andi a0, a0, 63
; RV32:        mul a0, a0, a1
; RV32-NEXT:   srli a0, a0, 24
; THUMB:       muls r0, r1, r0
; THUMB-NEXT:  lsrs r0, r0, #24
; XSTG:        mul r0, r0, r1, 32
; XSTG-NEXT:   shrI r1, r0, 24, 32
define i32 @ones(i32 %a) {
  %count = call i32 @llvm.ctpop(i32 %a)
  ret i32 %count
}

; The top bit is smeared downwards, and the zeros that remain are counted.
; Thumb1 calls a routine, and sees to zero itself.
; CHECK-LABEL: leading_zeros:
; ZBB-NEXT:    clz a0, a0
; A64-NEXT:    clz w0, w0
; RV32:        srli a1, a0, 16
; RV32-NEXT:   or a0, a0, a1
; RV32-NEXT:   not a0, a0
; THUMB:       bl __clzsi2
; THUMB-NEXT:  cmp r4, #0
; THUMB-NEXT:  bne
; THUMB-NEXT:  movs r0, #32
define i32 @leading_zeros(i32 %a) {
  %count = call i32 @llvm.ctlz(i32 %a, i1 false)
  ret i32 %count
}

; `a & -a` keeps only the lowest bit. With no multiplier, the bits below that are counted.
; CHECK-LABEL: trailing_zeros:
; ZBB-NEXT:    ctz a0, a0
; A64-NEXT:    rbit w8, w0
; A64-NEXT:    clz w0, w8
; RV32I-NEXT:  addi a1, a0, -1
; RV32I-NEXT:  not a0, a0
; RV32I-NEXT:  and a0, a1, a0
; RV32-NEXT:   neg a1, a0
; RV32-NEXT:   and a0, a0, a1
; THUMB-NEXT:  rsbs r1, r0, #0
; THUMB-NEXT:  ands r0, r1
define i32 @trailing_zeros(i32 %a) {
  %count = call i32 @llvm.cttz(i32 %a, i1 false)
  ret i32 %count
}
