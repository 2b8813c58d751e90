; NOTE: `seldag test --update` writes the checks in this file.
; On RV64 an i32 stays sign-extended, and extensions that nobody needs go.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+m | FileCheck %s -check-prefixes=CHECK

define i64 @free_extension(i32 signext %x) {
; CHECK-LABEL: free_extension:
; CHECK-NEXT:    ret
  %r = sext i32 %x to i64
  ret i64 %r
}

define i64 @zero_extension(i32 signext %x) {
; CHECK-LABEL: {{^}}zero_extension:
; CHECK-NEXT:    slli a0, a0, 32
; CHECK-NEXT:    srli a0, a0, 29
; CHECK-NEXT:    ret
  %a = zext i32 %x to i64
  %r = shl i64 %a, 3
  ret i64 %r
}

define signext i32 @truncation(i64 %x) {
; CHECK-LABEL: truncation:
; CHECK-NEXT:    sext.w a0, a0
; CHECK-NEXT:    ret
  %r = trunc i64 %x to i32
  ret i32 %r
}

define i1 @truncated_sum(i64 %x, i64 %y) {
; CHECK-LABEL: truncated_sum:
; CHECK-NEXT:    addw a1, a0, a1
; CHECK-NEXT:    addiw a0, a0, 5
; CHECK-NEXT:    slt a0, a1, a0
; CHECK-NEXT:    ret
  %a = add i64 %x, %y
  %b = trunc i64 %a to i32
  %c = add i64 %x, 5
  %d = trunc i64 %c to i32
  %r = icmp slt i32 %b, %d
  ret i1 %r
}

define i64 @shift_word_right(i64 %x) {
; CHECK-LABEL: shift_word_right:
; CHECK-NEXT:    srliw a0, a0, 8
; CHECK-NEXT:    ret
  %a = lshr i64 %x, 8
  %r = and i64 %a, 16777215
  ret i64 %r
}

define i64 @wide_amount(i64 %x, i32 %y) {
; CHECK-LABEL: wide_amount:
; CHECK-NEXT:    srl a0, a0, a1
; CHECK-NEXT:    ret
  %n = zext i32 %y to i64
  %r = lshr i64 %x, %n
  ret i64 %r
}

define void @only_stored(i64 %x, i32 %y, ptr %p) {
; CHECK-LABEL: only_stored:
; CHECK-NEXT:    add a0, a0, a1
; CHECK-NEXT:    sw a0, 0(a2)
; CHECK-NEXT:    ret
  %a = trunc i64 %x to i32
  br label %next
next:
  %b = add i32 %a, %y
  store i32 %b, ptr %p
  ret void
}

define i64 @shifted_sum(i64 %x) {
; CHECK-LABEL: shifted_sum:
; CHECK-NEXT:    addiw a0, a0, 3
; CHECK-NEXT:    ret
  %high = shl i64 %x, 32
  %sum = add i64 %high, 12884901888
  %r = ashr i64 %sum, 32
  ret i64 %r
}

define i32 @extended_once(ptr %p, i8 %first) {
; CHECK-LABEL: extended_once:
; CHECK-NEXT:    zext.b a1, a1
; CHECK-NEXT:    lbu a2, 0(a0)
; CHECK-NEXT:    beq a2, a1, .LBB8_1
; CHECK-NEXT:  .LBB8_2:
; CHECK-NEXT:    lbu a1, 0(a0)
; CHECK-NEXT:  .LBB8_1:
; CHECK-NEXT:    lbu a2, 0(a0)
; CHECK-NEXT:    bne a2, a1, .LBB8_2
; CHECK-NEXT:    j .LBB8_1
entry:
  br label %loop
loop:
  %last = phi i8 [ %first, %entry ], [ %kept, %latch ]
  %byte = load volatile i8, ptr %p
  %same = icmp eq i8 %byte, %last
  br i1 %same, label %latch, label %changed
changed:
  %new = load volatile i8, ptr %p
  br label %latch
latch:
  %kept = phi i8 [ %last, %loop ], [ %new, %changed ]
  br label %loop
}

define i64 @plain_zero_extension(i32 %x) {
; CHECK-LABEL: plain_zero_extension:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    slli a0, a0, 32
; CHECK-NEXT:    srli a0, a0, 32
; CHECK-NEXT:    ret
  %y = add i32 %x, 1
  %r = zext i32 %y to i64
  ret i64 %r
}

; Any word will do for `undef`, but not the upper half that its register happens to have.
define i64 @undefined_input(i64 %junk, i1 zeroext %loads, ptr %p) {
; CHECK-LABEL: undefined_input:
; CHECK-NEXT:    beqz a1, .LBB10_3
; CHECK-NEXT:    lw a0, 0(a2)
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB10_3:
; CHECK-NEXT:    li a0, 0
; CHECK-NEXT:    ret
entry:
  br i1 %loads, label %load, label %join
load:
  %loaded = load volatile i32, ptr %p
  br label %join
join:
  %word = phi i32 [ undef, %entry ], [ %loaded, %load ]
  %frozen = freeze i32 %word
  %r = sext i32 %frozen to i64
  ret i64 %r
}

define i64 @undefined_wide_input(i64 %junk, i1 zeroext %loads, ptr %p) {
; CHECK-LABEL: undefined_wide_input:
; CHECK-NEXT:    beqz a1, .LBB11_2
; CHECK-NEXT:    lw a0, 0(a2)
; CHECK-NEXT:  .LBB11_2:
; CHECK-NEXT:    sext.w a0, a0
; CHECK-NEXT:    ret
entry:
  br i1 %loads, label %load, label %join
load:
  %loaded = load volatile i32, ptr %p
  %extended = sext i32 %loaded to i64
  br label %join
join:
  %wide = phi i64 [ undef, %entry ], [ %extended, %load ]
  %frozen = freeze i64 %wide
  %word = trunc i64 %frozen to i32
  %r = sext i32 %word to i64
  ret i64 %r
}

define signext i32 @word_shifted_right(i32 signext %x) {
; CHECK-LABEL: word_shifted_right:
; CHECK-NEXT:    srliw a0, a0, 3
; CHECK-NEXT:    ret
  %v0 = lshr i32 %x, 3
  ret i32 %v0
}

define signext i32 @byte_shifted_right(i8 zeroext %x) {
; CHECK-LABEL: byte_shifted_right:
; CHECK-NEXT:    srli a0, a0, 3
; CHECK-NEXT:    ret
  %v0 = zext i8 %x to i32
  %v1 = lshr i32 %v0, 3
  ret i32 %v1
}

define i64 @word_amount(i32 signext %x, i64 %y) {
; CHECK-LABEL: {{^}}word_amount:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    sra a0, a1, a0
; CHECK-NEXT:    ret
  %v0 = add i32 %x, 1
  %v1 = zext i32 %v0 to i64
  %v2 = ashr i64 %y, %v1
  ret i64 %v2
}

define i64 @masked_word_amount(i32 signext %x, i64 %y) {
; CHECK-LABEL: masked_word_amount:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    sll a0, a1, a0
; CHECK-NEXT:    ret
  %v0 = add i32 %x, 1
  %v1 = and i32 %v0, 63
  %v2 = zext i32 %v1 to i64
  %v3 = shl i64 %y, %v2
  ret i64 %v3
}

define i64 @low_word_shifted(i64 %x) {
; CHECK-LABEL: low_word_shifted:
; CHECK-NEXT:    srliw a0, a0, 3
; CHECK-NEXT:    ret
  %v0 = and i64 %x, 4294967295
  %v1 = lshr i64 %v0, 3
  ret i64 %v1
}

define i64 @bits_of_low_word(i64 %x) {
; CHECK-LABEL: bits_of_low_word:
; CHECK-NEXT:    srliw a0, a0, 3
; CHECK-NEXT:    ret
  %v0 = lshr i64 %x, 3
  %v1 = and i64 %v0, 536870911
  ret i64 %v1
}

define signext i32 @high_word(i64 %x) {
; CHECK-LABEL: high_word:
; CHECK-NEXT:    srai a0, a0, 32
; CHECK-NEXT:    ret
  %v0 = lshr i64 %x, 32
  %v1 = trunc i64 %v0 to i32
  ret i32 %v1
}

define i64 @extended_product(i64 %x, i64 %y) {
; CHECK-LABEL: extended_product:
; CHECK-NEXT:    mulw a0, a0, a1
; CHECK-NEXT:    ret
  %v0 = mul i64 %x, %y
  %v1 = shl i64 %v0, 32
  %v2 = ashr i64 %v1, 32
  ret i64 %v2
}

define i64 @scaled_unsigned_word(i32 signext %x) {
; CHECK-LABEL: scaled_unsigned_word:
; CHECK-NEXT:    addiw a0, a0, 1
; CHECK-NEXT:    slli a0, a0, 32
; CHECK-NEXT:    srli a0, a0, 29
; CHECK-NEXT:    ret
  %v0 = add i32 %x, 1
  %v1 = zext i32 %v0 to i64
  %v2 = shl i64 %v1, 3
  ret i64 %v2
}

define i64 @wide_remainders(i64 %x, i64 %y) {
; CHECK-LABEL: wide_remainders:
; CHECK-NEXT:    rem a1, a0, a1
; CHECK-NEXT:    remu a0, a1, a0
; CHECK-NEXT:    ret
  %v0 = srem i64 %x, %y
  %v1 = urem i64 %v0, %x
  ret i64 %v1
}
