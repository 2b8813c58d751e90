; NOTE: `seldag test --update` writes the checks in this file.
; Branches on a bit, on zero and on the flags.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

declare void @callee()

define void @bit_set(i32 %a) {
; CHECK-LABEL: bit_set:
; CHECK-NEXT:    tbz w0, #3, .LBB0_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB0_2:
; CHECK-NEXT:    ret
  %and = and i32 %a, 8
  %ne = icmp ne i32 %and, 0
  br i1 %ne, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @bit_clear(i32 %a) {
; CHECK-LABEL: {{^}}bit_clear:
; CHECK-NEXT:    tbz w0, #3, .LBB1_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB1_1:
; CHECK-NEXT:    b callee
  %and = and i32 %a, 8
  %eq = icmp eq i32 %and, 0
  br i1 %eq, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @shifted_bit(i32 %a) {
; CHECK-LABEL: shifted_bit:
; CHECK-NEXT:    tbz w0, #5, .LBB2_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB2_2:
; CHECK-NEXT:    ret
  %lshr = lshr i32 %a, 5
  %trunc = trunc i32 %lshr to i1
  br i1 %trunc, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @top_bit(i32 %a) {
; CHECK-LABEL: top_bit:
; CHECK-NEXT:    tbz w0, #31, .LBB3_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB3_2:
; CHECK-NEXT:    ret
  %lshr = lshr i32 %a, 31
  %trunc = trunc i32 %lshr to i1
  br i1 %trunc, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @low_bit_clear(i1 %t) {
; CHECK-LABEL: low_bit_clear:
; CHECK-NEXT:    mvn w8, w0
; CHECK-NEXT:    tbz w8, #0, .LBB4_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB4_2:
; CHECK-NEXT:    ret
  %xor = xor i1 %t, true
  br i1 %xor, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @negative(i64 %x) {
; CHECK-LABEL: {{^}}negative:
; CHECK-NEXT:    tbnz x0, #63, .LBB5_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB5_1:
; CHECK-NEXT:    b callee
  %slt = icmp slt i64 %x, 0
  br i1 %slt, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @not_negative(i32 %a) {
; CHECK-LABEL: not_negative:
; CHECK-NEXT:    tbnz w0, #31, .LBB6_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB6_2:
; CHECK-NEXT:    ret
  %sge = icmp sge i32 %a, 0
  br i1 %sge, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @negative_byte(i8 %u) {
; CHECK-LABEL: negative_byte:
; CHECK-NEXT:    tbnz w0, #7, .LBB7_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB7_1:
; CHECK-NEXT:    b callee
  %slt = icmp slt i8 %u, 0
  br i1 %slt, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @negative_once_shifted(i32 %a) {
; CHECK-LABEL: negative_once_shifted:
; CHECK-NEXT:    tbnz w0, #27, .LBB8_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB8_1:
; CHECK-NEXT:    b callee
  %shl = shl i32 %a, 4
  %slt = icmp slt i32 %shl, 0
  br i1 %slt, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @negative_once_extended(i32 %a) {
; CHECK-LABEL: negative_once_extended:
; CHECK-NEXT:    tbnz w0, #31, .LBB9_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB9_1:
; CHECK-NEXT:    b callee
  %sext = sext i32 %a to i64
  %slt = icmp slt i64 %sext, 0
  br i1 %slt, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @zero(i64 %x) {
; CHECK-LABEL: {{^}}zero:
; CHECK-NEXT:    cbz x0, .LBB10_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB10_1:
; CHECK-NEXT:    b callee
  %eq = icmp eq i64 %x, 0
  br i1 %eq, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @not_zero(i32 %a) {
; CHECK-LABEL: not_zero:
; CHECK-NEXT:    cbz w0, .LBB11_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB11_2:
; CHECK-NEXT:    ret
  %ne = icmp ne i32 %a, 0
  br i1 %ne, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @chain(i32 %a, i32 %b, i64 %x, i64 %y) {
; CHECK-LABEL: {{^}}chain:
; CHECK-NEXT:    cmp x2, x3
; CHECK-NEXT:    ccmp w0, w1, #2, lt
; CHECK-NEXT:    b.hs .LBB12_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB12_2:
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %slt = icmp slt i64 %x, %y
  %and = and i1 %ult, %slt
  br i1 %and, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @opposite_of_chain(i32 %a, i32 %b, i64 %x, i64 %y) {
; CHECK-LABEL: opposite_of_chain:
; CHECK-NEXT:    cmp x2, x3
; CHECK-NEXT:    ccmp w0, w1, #2, lt
; CHECK-NEXT:    b.lo .LBB13_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB13_2:
; CHECK-NEXT:    ret
  %ult = icmp ult i32 %a, %b
  %slt = icmp slt i64 %x, %y
  %and = and i1 %ult, %slt
  %xor = xor i1 %and, true
  br i1 %xor, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @opposite_of_both(i1 %t, i1 %s) {
; CHECK-LABEL: opposite_of_both:
; CHECK-NEXT:    and w8, w0, #0x1
; CHECK-NEXT:    and w9, w1, #0x1
; CHECK-NEXT:    and w8, w8, w9
; CHECK-NEXT:    cbnz w8, .LBB14_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB14_2:
; CHECK-NEXT:    ret
  %and = and i1 %t, %s
  %xor = xor i1 %and, true
  br i1 %xor, label %yes, label %no
yes:
  tail call void @callee()
  ret void
no:
  ret void
}
