; Two shifts of different values become a funnel shift, on a target that has one.
; RUN: llc -march=xstg -verify-combines -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: constant:
; CHECK: movimm [[N:r[0-9]+]], 54, 64
; CHECK-NEXT: fshr r1, r0, r1, [[N]], 64
define i64 @constant(i64 %high, i64 %low) {
  %left = shl i64 %high, 10
  %right = lshr i64 %low, 54
  %r = or i64 %left, %right
  ret i64 %r
}

; CHECK-LABEL: variable:
; CHECK-NEXT: fshl r1, r0, r1, r2, 64
define i64 @variable(i64 %high, i64 %low, i64 %n) {
  %back = sub i64 64, %n
  %left = shl i64 %high, %n
  %right = lshr i64 %low, %back
  %r = or i64 %left, %right
  ret i64 %r
}

; CHECK-LABEL: masked:
; CHECK-NEXT: fshr r1, r0, r1, r2, 32
define i32 @masked(i32 %high, i32 %low, i32 %n) {
  %amount = and i32 %n, 31
  %not = xor i32 %n, -1
  %back = and i32 %not, 31
  %begun = shl i32 %high, 1
  %left = shl i32 %begun, %back
  %right = lshr i32 %low, %amount
  %r = or i32 %left, %right
  ret i32 %r
}

; CHECK-LABEL: variable_right:
; CHECK-NEXT: fshr r1, r0, r1, r2, 64
define i64 @variable_right(i64 %high, i64 %low, i64 %n) {
  %back = sub i64 64, %n
  %left = shl i64 %high, %back
  %right = lshr i64 %low, %n
  %r = or i64 %left, %right
  ret i64 %r
}

; CHECK-LABEL: masked_left:
; CHECK-NEXT: fshl r1, r0, r1, r2, 32
define i32 @masked_left(i32 %high, i32 %low, i32 %n) {
  %amount = and i32 %n, 31
  %not = xor i32 %n, -1
  %back = and i32 %not, 31
  %begun = lshr i32 %low, 1
  %left = shl i32 %high, %amount
  %right = lshr i32 %begun, %back
  %r = or i32 %left, %right
  ret i32 %r
}
