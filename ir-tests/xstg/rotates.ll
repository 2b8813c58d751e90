; NOTE: `seldag test --update` writes the checks in this file.
; The target declines the one rotate that would hide a bit-clear instruction, unless it is told to take them all.
; RUN: llc -march=xstg < %s | FileCheck %s -check-prefixes=CHECK,DEFAULT
; RUN: llc -march=xstg -mattr=+eager-rotl < %s | FileCheck %s -check-prefixes=CHECK,EAGER

define i64 @mask_in_and(i64 %flags, i64 %n) {
; DEFAULT-LABEL: mask_in_and:
; DEFAULT-NEXT:    bclr r1, r0, r1, 64
; DEFAULT-NEXT:    jabs r511
;
; EAGER-LABEL: mask_in_and:
; EAGER-NEXT:    movimm r2, -2, 64
; EAGER-NEXT:    rol r1, r2, r1, 64
; EAGER-NEXT:    bitop1 r1, r0, r1, AND, 64
; EAGER-NEXT:    jabs r511
  %bit = shl i64 1, %n
  %mask = xor i64 %bit, -1
  %r = and i64 %flags, %mask
  ret i64 %r
}

define i64 @mask_in_or(i64 %flags, i64 %n) {
; CHECK-LABEL: mask_in_or:
; CHECK-NEXT:    movimm r2, -2, 64
; CHECK-NEXT:    rol r1, r2, r1, 64
; CHECK-NEXT:    bitop1 r1, r0, r1, OR, 64
; CHECK-NEXT:    jabs r511
  %bit = shl i64 1, %n
  %mask = xor i64 %bit, -1
  %r = or i64 %flags, %mask
  ret i64 %r
}

define i64 @rotate_in_and(i64 %x, i64 %n, i64 %mask) {
; CHECK-LABEL: rotate_in_and:
; CHECK-NEXT:    rol r0, r0, r1, 64
; CHECK-NEXT:    bitop1 r1, r0, r2, AND, 64
; CHECK-NEXT:    jabs r511
  %rest = sub i64 64, %n
  %high = shl i64 %x, %n
  %low = lshr i64 %x, %rest
  %turned = or i64 %high, %low
  %r = and i64 %turned, %mask
  ret i64 %r
}

define i32 @rotate_right(i32 %x, i32 %n) {
; CHECK-LABEL: rotate_right:
; CHECK-NEXT:    movimm r2, 0, 32
; CHECK-NEXT:    sub r1, r2, r1, 32
; CHECK-NEXT:    rol r1, r0, r1, 32
; CHECK-NEXT:    jabs r511
  %r = call i32 @llvm.fshr(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}
