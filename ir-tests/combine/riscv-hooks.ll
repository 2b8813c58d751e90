; What RISC-V asks of the combiner: it declines a rotate that would hide a bclr, and it chooses among the constants
; that agree on their demanded bits.
; RUN: llc -mtriple=riscv32 -mattr=+zbb,+zbs -verify-combines < %s | FileCheck %s -check-prefixes=CHECK,ZBB
; RUN: llc -mtriple=riscv32 -verify-combines < %s | FileCheck %s -check-prefixes=CHECK,BASE

define i32 @clear_bit(i32 %x, i32 %n) {
; CHECK-LABEL: clear_bit:
; ZBB:      bclr a0, a0, a1
; ZBB-NEXT: ret
  %bit = shl i32 1, %n
  %mask = xor i32 %bit, -1
  %cleared = and i32 %x, %mask
  ret i32 %cleared
}

define i32 @mask_alone(i32 %n) {
; CHECK-LABEL: mask_alone:
; ZBB:       li [[MASK:a[0-9]]], -2
; ZBB-NEXT:  rol a0, [[MASK]], a0
; BASE:      sll
; BASE-NEXT: not
; CHECK-NEXT: ret
  %bit = shl i32 1, %n
  %mask = xor i32 %bit, -1
  ret i32 %mask
}

define i32 @rotate(i32 %x, i32 %n) {
; CHECK-LABEL: rotate:
; ZBB:      rol a0, a0, a1
; ZBB-NEXT: ret
  %back = sub i32 32, %n
  %high = shl i32 %x, %n
  %low = lshr i32 %x, %back
  %rotated = or i32 %high, %low
  ret i32 %rotated
}

define void @six_bits(i32 %x, ptr %p) {
; CHECK-LABEL: six_bits:
; CHECK: andi {{.*}}, a0, -16
  %masked = and i32 %x, 240
  %byte = trunc i32 %masked to i8
  store i8 %byte, ptr %p
  ret void
}

define i32 @twelve_bits(i32 %x) {
; CHECK-LABEL: twelve_bits:
; CHECK: andi {{.*}}, -1000
  %high = lshr i32 %x, 16
  %masked = and i32 %high, 64536
  ret i32 %masked
}

define i32 @upper_bits(i32 %x) {
; CHECK-LABEL: upper_bits:
; CHECK:     lui {{.*}}, 74565
; CHECK-NOT: addi
; CHECK:     ret
  %flipped = xor i32 %x, 305419896
  %high = lshr i32 %flipped, 12
  ret i32 %high
}
