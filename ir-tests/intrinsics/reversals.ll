; `bswap` and `bitreverse`.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=riscv32 -mattr=+zbb -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,ZBB
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG

; The result is 0x1e6a2c48.
; DEFINE: %{reversed} = %s -entry-function=reverse_bits -args=0x12345678 | FileCheck %s -match-full-lines -check-prefix=REVERSED
; RUN: seldag run %{reversed}
; RUN: seldag run -mtriple=riscv32 %{reversed}
; RUN: seldag run -mtriple=riscv32 -mattr=+zbb %{reversed}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{reversed}
; RUN: seldag run -mtriple=xstg %{reversed}
; REVERSED: 510274632

; A halfword is swapped as a word, and shifted down.
; CHECK-LABEL: swap_halfword:
; RV32-NEXT:   slli a1, a0, 8
; RV32-NEXT:   slli a0, a0, 16
; RV32-NEXT:   srli a0, a0, 24
; RV32-NEXT:   or a0, a1, a0
; ZBB-NEXT:    rev8 a0, a0
; ZBB-NEXT:    srli a0, a0, 16
; THUMB-NEXT:  rev r0, r0
; THUMB-NEXT:  lsrs r0, r0, #16
; A64-NEXT:    rev w8, w0
; A64-NEXT:    lsr w0, w8, #16
define i16 @swap_halfword(i16 %a) {
  %swapped = call i16 @llvm.bswap(i16 %a)
  ret i16 %swapped
}

; Without an instruction, the bytes of each half trade places, and then the halves do.
; CHECK-LABEL: swap_word:
; RV32:        slli a2, a2, 8
; RV32-NEXT:   srli a0, a0, 8
; RV32:        slli a1, a0, 16
; RV32-NEXT:   srli a0, a0, 16
; ZBB-NEXT:    rev8 a0, a0
; ZBB-NEXT:    ret
; THUMB-NEXT:  rev r0, r0
; THUMB-NEXT:  bx lr
; A64-NEXT:    rev w0, w0
; A64-NEXT:    ret
; XSTG:        shrI r0, r0, 8, 32
; XSTG:        rolI r1, r0, 16, 32
define i32 @swap_word(i32 %a) {
  %swapped = call i32 @llvm.bswap(i32 %a)
  ret i32 %swapped
}

; After the bytes, nibbles trade places, then pairs, then single bits.
; CHECK-LABEL: reverse_bits:
; ZBB-NEXT:    rev8 a0, a0
; ZBB:         srli a0, a0, 4
; ZBB:         srli a0, a0, 2
; ZBB:         srli a0, a0, 1
; THUMB-NEXT:  rev r0, r0
; THUMB:       lsrs {{.*}}, #4
; THUMB:       lsrs {{.*}}, #2
; THUMB:       lsrs {{.*}}, #1
; A64-NEXT:    rbit w0, w0
; A64-NEXT:    ret
define i32 @reverse_bits(i32 %a) {
  %reversed = call i32 @llvm.bitreverse(i32 %a)
  ret i32 %reversed
}
