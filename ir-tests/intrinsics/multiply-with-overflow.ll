; A product has overflowed unless its high half only extends the low half.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=riscv64 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG

; DEFINE: %{overflows} = %s -entry-function=signed_product -args=65536,32768 | FileCheck %s -match-full-lines -check-prefix=OVERFLOWS
; RUN: seldag run %{overflows}
; RUN: seldag run -mtriple=riscv32 -mattr=+m %{overflows}
; RUN: seldag run -mtriple=riscv64 -mattr=+m %{overflows}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{overflows}
; RUN: seldag run -mtriple=aarch64 %{overflows}
; RUN: seldag run -mtriple=xstg %{overflows}
; OVERFLOWS: { -2147483648, true }

; DEFINE: %{fits} = %s -entry-function=signed_product -args=-65536,32768 | FileCheck %s -match-full-lines -check-prefix=FITS
; RUN: seldag run %{fits}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{fits}
; FITS: { -2147483648, false }

; The 64-bit targets make the whole product. Thumb1 builds the high half from four products of halfwords.
; CHECK-LABEL:   {{^}}signed_product:
; RV32-NEXT:     mul a2, a0, a1
; RV32-NEXT:     mulh a0, a0, a1
; RV32-NEXT:     srai a1, a2, 31
; RV32-NEXT:     xor a0, a0, a1
; RV32-NEXT:     snez a1, a0
; RV64:          mul a1, a0, a1
; RV64-NEXT:     sext.w a0, a1
; RV64-NEXT:     xor a1, a0, a1
; RV64-NEXT:     snez a1, a1
; THUMB-COUNT-5: muls
; A64-NEXT:      smull x8, w0, w1
; A64:           cmp x8, w8, sxtw
; A64-NEXT:      cset w1, ne
; XSTG:          mul r0, r0, r1, 64
; XSTG-NEXT:     sext r1, r0, 32, 64
; XSTG-NEXT:     cmp r2, r1, r0, NE, 64
define { i32, i1 } @signed_product(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.smul.with.overflow(i32 %a, i32 %b)
  ret { i32, i1 } %pair
}

; CHECK-LABEL:   unsigned_product:
; RV32-NEXT:     mul a2, a0, a1
; RV32-NEXT:     mulhu a0, a0, a1
; RV32-NEXT:     snez a1, a0
; RV64:          mul a1, a0, a1
; RV64:          snez a1,
; THUMB-COUNT-5: muls
; A64-NEXT:      umull x8, w0, w1
; A64:           cset w1, ne
; XSTG:          mul r0, r0, r1, 64
; XSTG:          NE, 64
define { i32, i1 } @unsigned_product(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.umul.with.overflow(i32 %a, i32 %b)
  ret { i32, i1 } %pair
}

; The whole product of two bytes fits a register.
; CHECK-LABEL: product_of_bytes:
; RV32-NEXT:   mul a1, a0, a1
; RV32-NEXT:   zext.b a0, a1
; RV32-NEXT:   xor a1, a0, a1
; RV32-NEXT:   snez a1, a1
; THUMB:       muls r2, r1, r2
; THUMB-NEXT:  uxtb r0, r2
; THUMB-NOT:   muls
; A64-NEXT:    mul w8, w0, w1
; A64-NEXT:    and w0, w8, #0xff
; A64-NEXT:    cmp w0, w8
; A64-NEXT:    cset w1, ne
define { i8, i1 } @product_of_bytes(i8 zeroext %a, i8 zeroext %b) {
  %pair = call { i8, i1 } @llvm.umul.with.overflow(i8 %a, i8 %b)
  ret { i8, i1 } %pair
}
