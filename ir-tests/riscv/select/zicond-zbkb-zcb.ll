; NOTE: `seldag test --update` writes the checks in this file.
; Zicond, Zbkb and Zcb.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -mattr=+m,+zicond,+zbkb,+zcb -riscv-no-aliases | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+m,+zicond,+zbkb,+zcb -riscv-no-aliases | FileCheck %s -check-prefixes=CHECK,RV64

define i32 @or_zero(i32 signext %x, i32 signext %a) {
; CHECK-LABEL: or_zero:
; CHECK-NEXT:    c.addi a1, -5
; CHECK-NEXT:    czero.nez a0, a0, a1
; CHECK-NEXT:    c.jr ra
  %c = icmp eq i32 %a, 5
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}

define i32 @either(i32 signext %x, i32 signext %y, i32 signext %a) {
; CHECK-LABEL: either:
; CHECK-NEXT:    slt a2, a2, a0
; CHECK-NEXT:    czero.nez a0, a0, a2
; CHECK-NEXT:    czero.eqz a1, a1, a2
; CHECK-NEXT:    c.or a0, a1
; CHECK-NEXT:    c.jr ra
  %c = icmp sge i32 %a, %x
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}

define i32 @either_for_size(i32 signext %x, i32 signext %y, i32 signext %a) optsize {
; CHECK-LABEL: either_for_size:
; CHECK-NEXT:    bge a2, a0, .Lselect2_0
; CHECK-NEXT:    c.mv a0, a1
; CHECK-NEXT:  .Lselect2_0:
; CHECK-NEXT:    c.jr ra
  %c = icmp sge i32 %a, %x
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}

define i32 @perhaps_subtract(i32 signext %x, i32 signext %y, i1 zeroext %c) {
; RV32-LABEL: perhaps_subtract:
; RV32-NEXT:    czero.nez a1, a1, a2
; RV32-NEXT:    c.sub a0, a1
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: perhaps_subtract:
; RV64-NEXT:    czero.nez a1, a1, a2
; RV64-NEXT:    c.subw a0, a1
; RV64-NEXT:    c.jr ra
  %difference = sub i32 %x, %y
  %r = select i1 %c, i32 %x, i32 %difference
  ret i32 %r
}

define i32 @constants(i1 zeroext %c) {
; CHECK-LABEL: constants:
; CHECK-NEXT:    addi a1, zero, 99
; CHECK-NEXT:    czero.eqz a0, a1, a0
; CHECK-NEXT:    xori a0, a0, 7
; CHECK-NEXT:    c.jr ra
  %r = select i1 %c, i32 100, i32 7
  ret i32 %r
}

define i32 @or_constant(i32 signext %x, i1 zeroext %c) {
; CHECK-LABEL: or_constant:
; CHECK-NEXT:    xori a0, a0, 7
; CHECK-NEXT:    czero.eqz a0, a0, a1
; CHECK-NEXT:    xori a0, a0, 7
; CHECK-NEXT:    c.jr ra
  %r = select i1 %c, i32 %x, i32 7
  ret i32 %r
}

define i32 @halves(i32 signext %low, i32 signext %high) {
; RV32-LABEL: {{^}}halves:
; RV32-NEXT:    pack a0, a0, a1
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: {{^}}halves:
; RV64-NEXT:    packw a0, a0, a1
; RV64-NEXT:    c.jr ra
  %l = and i32 %low, 65535
  %h = shl i32 %high, 16
  %r = or i32 %l, %h
  ret i32 %r
}

define i32 @bytes(i8 %low, i8 %high) {
; CHECK-LABEL: {{^}}bytes:
; CHECK-NEXT:    packh a0, a0, a1
; CHECK-NEXT:    c.jr ra
  %l = zext i8 %low to i32
  %wide = zext i8 %high to i32
  %h = shl i32 %wide, 8
  %r = or i32 %l, %h
  ret i32 %r
}

define i64 @words(i32 signext %low, i32 signext %high) {
; RV32-LABEL: {{^}}words:
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: {{^}}words:
; RV64-NEXT:    pack a0, a0, a1
; RV64-NEXT:    c.jr ra
  %l = zext i32 %low to i64
  %wide = zext i32 %high to i64
  %h = shl i64 %wide, 32
  %r = or i64 %l, %h
  ret i64 %r
}

define i32 @reversed(i32 signext %x, i32 signext %y) {
; RV32-LABEL: reversed:
; RV32-NEXT:    rori a0, a0, 29
; RV32-NEXT:    rev8 a0, a0
; RV32-NEXT:    brev8 a0, a0
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: reversed:
; RV64-NEXT:    roriw a0, a0, 29
; RV64-NEXT:    rev8 a0, a0
; RV64-NEXT:    brev8 a0, a0
; RV64-NEXT:    c.srai a0, 32
; RV64-NEXT:    c.jr ra
  %turned = call i32 @llvm.fshl(i32 %x, i32 %x, i32 3)
  %r = call i32 @llvm.bitreverse(i32 %turned)
  ret i32 %r
}

define zeroext i8 @narrow(ptr %p, i8 %x) minsize {
; CHECK-LABEL: narrow:
; CHECK-NEXT:    c.lbu a2, 3(a0)
; CHECK-NEXT:    c.not a2
; CHECK-NEXT:    c.sb a2, 0(a0)
; CHECK-NEXT:    mul a0, a2, a1
; CHECK-NEXT:    c.zext.b a0
; CHECK-NEXT:    c.jr ra
  %at = getelementptr i8, ptr %p, i32 3
  %byte = load i8, ptr %at
  %inverse = xor i8 %byte, -1
  store i8 %inverse, ptr %p
  %r = mul i8 %inverse, %x
  ret i8 %r
}

define i32 @zero_or(i32 signext %x, i32 signext %y, i32 signext %a) {
; CHECK-LABEL: zero_or:
; CHECK-NEXT:    czero.nez a0, a0, a2
; CHECK-NEXT:    c.jr ra
  %c = icmp ne i32 %a, 0
  %r = select i1 %c, i32 0, i32 %x
  ret i32 %r
}

define i32 @add_if_equal(i32 signext %x, i32 signext %y, i32 signext %a, i32 signext %b) {
; CHECK-LABEL: add_if_equal:
; CHECK-NEXT:    c.xor a2, a3
; CHECK-NEXT:    czero.nez a1, a1, a2
; CHECK-NEXT:    c.add a0, a1
; CHECK-NEXT:    c.jr ra
  %c = icmp eq i32 %a, %b
  %sum = add i32 %x, %y
  %r = select i1 %c, i32 %sum, i32 %x
  ret i32 %r
}

define i32 @constant_or(i32 signext %x, i32 signext %y, i32 signext %a) {
; CHECK-LABEL: constant_or:
; CHECK-NEXT:    xori a0, a0, 9
; CHECK-NEXT:    sltu a1, a2, a1
; CHECK-NEXT:    czero.eqz a0, a0, a1
; CHECK-NEXT:    xori a0, a0, 9
; CHECK-NEXT:    c.jr ra
  %c = icmp uge i32 %a, %y
  %r = select i1 %c, i32 9, i32 %x
  ret i32 %r
}

define i32 @by_flag_for_size(i32 signext %x, i32 signext %y, i1 zeroext %c) optsize {
; CHECK-LABEL: by_flag_for_size:
; CHECK-NEXT:    c.bnez a2, .Lselect14_0
; CHECK-NEXT:    c.mv a0, a1
; CHECK-NEXT:  .Lselect14_0:
; CHECK-NEXT:    c.jr ra
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}

define i32 @reverse_in_bytes(i32 %x) {
; RV32-LABEL: reverse_in_bytes:
; RV32-NEXT:    brev8 a0, a0
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: reverse_in_bytes:
; RV64-NEXT:    c.addiw a0, 0
; RV64-NEXT:    rev8 a0, a0
; RV64-NEXT:    c.srai a0, 32
; RV64-NEXT:    rev8 a0, a0
; RV64-NEXT:    brev8 a0, a0
; RV64-NEXT:    c.srai a0, 32
; RV64-NEXT:    c.jr ra
  %swapped = call i32 @llvm.bswap(i32 %x)
  %r = call i32 @llvm.bitreverse(i32 %swapped)
  ret i32 %r
}

define i32 @reverse_then_swap(i32 %x) {
; RV32-LABEL: reverse_then_swap:
; RV32-NEXT:    brev8 a0, a0
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: reverse_then_swap:
; RV64-NEXT:    c.addiw a0, 0
; RV64-NEXT:    rev8 a0, a0
; RV64-NEXT:    brev8 a0, a0
; RV64-NEXT:    c.srai a0, 32
; RV64-NEXT:    rev8 a0, a0
; RV64-NEXT:    c.srai a0, 32
; RV64-NEXT:    c.jr ra
  %reversed = call i32 @llvm.bitreverse(i32 %x)
  %r = call i32 @llvm.bswap(i32 %reversed)
  ret i32 %r
}

define i32 @join_known_half(i32 %x, i32 %y) {
; RV32-LABEL: join_known_half:
; RV32-NEXT:    c.srli a0, 16
; RV32-NEXT:    pack a0, a0, a1
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: join_known_half:
; RV64-NEXT:    srliw a0, a0, 16
; RV64-NEXT:    packw a0, a0, a1
; RV64-NEXT:    c.jr ra
  %low = lshr i32 %x, 16
  %high = shl i32 %y, 16
  %r = or i32 %low, %high
  ret i32 %r
}

define i32 @low_halves(i32 %x, i32 %y) {
; RV32-LABEL: low_halves:
; RV32-NEXT:    pack a0, a0, zero
; RV32-NEXT:    pack a1, a1, zero
; RV32-NEXT:    c.mul a0, a1
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: low_halves:
; RV64-NEXT:    packw a0, a0, zero
; RV64-NEXT:    packw a1, a1, zero
; RV64-NEXT:    c.mul a0, a1
; RV64-NEXT:    c.jr ra
  %first = and i32 %x, 65535
  %second = and i32 %y, 65535
  %r = mul i32 %first, %second
  ret i32 %r
}

define i64 @low_word(i32 %x) {
; RV32-LABEL: low_word:
; RV32-NEXT:    c.addi a0, 1
; RV32-NEXT:    c.li a1, 0
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: low_word:
; RV64-NEXT:    c.addiw a0, 1
; RV64-NEXT:    pack a0, a0, zero
; RV64-NEXT:    c.jr ra
  %next = add i32 %x, 1
  %r = zext i32 %next to i64
  ret i64 %r
}

define i64 @join_word_and_doubleword(i32 %x, i64 %y) {
; RV32-LABEL: join_word_and_doubleword:
; RV32-NEXT:    c.addi a0, 1
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: join_word_and_doubleword:
; RV64-NEXT:    c.addiw a0, 1
; RV64-NEXT:    pack a0, a0, a1
; RV64-NEXT:    c.jr ra
  %next = add i32 %x, 1
  %low = zext i32 %next to i64
  %high = shl i64 %y, 32
  %r = or i64 %low, %high
  ret i64 %r
}

define i64 @join_two_words(i32 %x, i32 %y) {
; RV32-LABEL: join_two_words:
; RV32-NEXT:    c.addi a0, 1
; RV32-NEXT:    c.addi a1, -1
; RV32-NEXT:    c.jr ra
;
; RV64-LABEL: join_two_words:
; RV64-NEXT:    c.addiw a0, 1
; RV64-NEXT:    c.addiw a1, -1
; RV64-NEXT:    pack a0, a0, a1
; RV64-NEXT:    c.jr ra
  %next = add i32 %x, 1
  %last = add i32 %y, -1
  %low = zext i32 %next to i64
  %wide = zext i32 %last to i64
  %high = shl i64 %wide, 32
  %r = or i64 %low, %high
  ret i64 %r
}

define i32 @join_masked_bytes(i32 %x, i32 %y) {
; CHECK-LABEL: join_masked_bytes:
; CHECK-NEXT:    packh a0, a0, a1
; CHECK-NEXT:    c.jr ra
  %low = and i32 %x, 255
  %moved = shl i32 %y, 8
  %high = and i32 %moved, 65535
  %r = or i32 %low, %high
  ret i32 %r
}

define i32 @join_masked_and_known_byte(i32 %x, i8 zeroext %y) {
; CHECK-LABEL: join_masked_and_known_byte:
; CHECK-NEXT:    packh a0, a0, a1
; CHECK-NEXT:    c.jr ra
  %low = and i32 %x, 255
  %byte = zext i8 %y to i32
  %high = shl i32 %byte, 8
  %r = or i32 %low, %high
  ret i32 %r
}

define i32 @join_known_bytes(i8 zeroext %x, i8 zeroext %y) {
; CHECK-LABEL: join_known_bytes:
; CHECK-NEXT:    packh a0, a0, a1
; CHECK-NEXT:    c.jr ra
  %low = zext i8 %x to i32
  %byte = zext i8 %y to i32
  %high = shl i32 %byte, 8
  %r = or i32 %low, %high
  ret i32 %r
}
