; The A extension updates words and, on RV64, doublewords. A byte or a halfword is updated within its word.
; RUN: llc -mtriple=riscv32 -mattr=+a -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A,RV32
; RUN: llc -mtriple=riscv64 -mattr=+a -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A,RV64
; RUN: llc -mtriple=riscv32 -mattr=+zalrsc -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,ZALRSC,RV32

; Zalrsc alone has only `lr` and `sc`.
; CHECK-LABEL: {{^}}word:
; A-NEXT:      amoadd.w a0, a1, (a0)
; ZALRSC-NEXT: [[AGAIN:.*]]:
; ZALRSC-NEXT: lr.w a2, (a0)
; ZALRSC-NEXT: add a3, a2, a1
; ZALRSC-NEXT: sc.w a3, a3, (a0)
; ZALRSC-NEXT: bnez a3, [[AGAIN]]
define i32 @word(ptr %p, i32 %a) {
  %old = atomicrmw add ptr %p, i32 %a monotonic
  ret i32 %old
}

; CHECK-LABEL: doubleword:
; RV32:        call __atomic_fetch_add_8
; RV64-NEXT:   amoadd.d a0, a1, (a0)
define i64 @doubleword(ptr %p, i64 %a) {
  %old = atomicrmw add ptr %p, i64 %a monotonic
  ret i64 %old
}

; Zeros leave the other bytes as they are, so `or` needs no loop.
; CHECK-LABEL: set_bits_of_byte:
; A-NEXT:      andi a2, a0, -4
; A-NEXT:      slli a0, a0, 3
; A:           sll{{w?}} a1, a1, a0
; A-NEXT:      amoor.w a1, a1, (a2)
; A-NEXT:      srl{{w?}} a0, a1, a0
define i8 @set_bits_of_byte(ptr %p, i8 %a) {
  %old = atomicrmw or ptr %p, i8 %a monotonic
  ret i8 %old
}

; A carry would spill over, so the sum is merged into the old word under the mask in a4.
; CHECK-LABEL: add_to_byte:
; CHECK:       lr.w a3, (a2)
; CHECK-NEXT:  add a5, a3, a1
; CHECK-NEXT:  xor a5, a5, a3
; CHECK-NEXT:  and a5, a5, a4
; CHECK-NEXT:  xor a5, a5, a3
; CHECK-NEXT:  sc.w a5, a5, (a2)
define i8 @add_to_byte(ptr %p, i8 %a) {
  %old = atomicrmw add ptr %p, i8 %a monotonic
  ret i8 %old
}

; Only the halfword is compared, under the mask in a5.
; CHECK-LABEL: swap_halfword:
; CHECK:       lr.w a4, (a3)
; CHECK-NEXT:  and a6, a4, a5
; CHECK-NEXT:  bne a6, a1,
; CHECK-NEXT:  xor a6, a6, a2
; CHECK-NEXT:  xor a6, a6, a4
; CHECK-NEXT:  sc.w a6, a6, (a3)
define i16 @swap_halfword(ptr %p, i16 %expected, i16 %new) {
  %pair = cmpxchg ptr %p, i16 %expected, i16 %new monotonic monotonic
  %old = extractvalue { i16, i1 } %pair, 0
  ret i16 %old
}
