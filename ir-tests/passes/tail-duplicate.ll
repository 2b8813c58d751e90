; NOTE: `seldag test --update` writes the checks in this file.
; `duplicate_ending` puts a copy of a short block in place of the jump to it.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITH
; RUN: llc -mtriple=riscv32 -disable-rule=duplicate_ending -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,WITHOUT

; Each way gets its own `add` and `ret`.
define i32 @for_speed(i32 %a, ptr %p) {
; WITH-LABEL: for_speed:
; WITH-NEXT:    li a2, 10
; WITH-NEXT:    bgeu a0, a2, .LBB0_2
; WITH-NEXT:    lbu a1, 0(a1)
; WITH-NEXT:    add a0, a1, a0
; WITH-NEXT:    ret
; WITH-NEXT:  .LBB0_2:
; WITH-NEXT:    lw a1, 0(a1)
; WITH-NEXT:    add a0, a1, a0
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: for_speed:
; WITHOUT-NEXT:    li a2, 10
; WITHOUT-NEXT:    bgeu a0, a2, .LBB0_2
; WITHOUT-NEXT:    lbu a1, 0(a1)
; WITHOUT-NEXT:    j .LBB0_3
; WITHOUT-NEXT:  .LBB0_2:
; WITHOUT-NEXT:    lw a1, 0(a1)
; WITHOUT-NEXT:  .LBB0_3:
; WITHOUT-NEXT:    add a0, a1, a0
; WITHOUT-NEXT:    ret
  %small = icmp ult i32 %a, 10
  br i1 %small, label %byte, label %word
byte:
  %narrow = load i8, ptr %p
  %extended = zext i8 %narrow to i32
  br label %join
word:
  %whole = load i32, ptr %p
  br label %join
join:
  %value = phi i32 [ %extended, %byte ], [ %whole, %word ]
  %sum = add i32 %value, %a
  ret i32 %sum
}

; The copy is longer than the jump, so `optsize` does without.
define i32 @for_size(i32 %a, ptr %p) optsize {
; CHECK-LABEL: for_size:
; CHECK-NEXT:    li a2, 10
; CHECK-NEXT:    bgeu a0, a2, .LBB1_2
; CHECK-NEXT:    lbu a1, 0(a1)
; CHECK-NEXT:    j .LBB1_3
; CHECK-NEXT:  .LBB1_2:
; CHECK-NEXT:    lw a1, 0(a1)
; CHECK-NEXT:  .LBB1_3:
; CHECK-NEXT:    add a0, a1, a0
; CHECK-NEXT:    ret
  %small = icmp ult i32 %a, 10
  br i1 %small, label %byte, label %word
byte:
  %narrow = load i8, ptr %p
  %extended = zext i8 %narrow to i32
  br label %join
word:
  %whole = load i32, ptr %p
  br label %join
join:
  %value = phi i32 [ %extended, %byte ], [ %whole, %word ]
  %sum = add i32 %value, %a
  ret i32 %sum
}
