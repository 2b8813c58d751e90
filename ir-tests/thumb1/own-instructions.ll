; The late passes assume nothing of a user's instruction.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi -rules %S/Inputs/own.rules -mattr=+xown | FileCheck %s

define void @flags_are_not_reused(ptr %p, i32 %x, i32 %y) {
; CHECK-LABEL: flags_are_not_reused:
; CHECK-NEXT:    mix r1, r1, r2
; CHECK-NEXT:    cmp r1, #0
; CHECK-NEXT:    beq
  %twice = shl i32 %y, 1
  %mixed = xor i32 %x, %twice
  %c = icmp ne i32 %mixed, 0
  br i1 %c, label %then, label %done
then:
  store i32 %mixed, ptr %p
  br label %done
done:
  ret void
}
