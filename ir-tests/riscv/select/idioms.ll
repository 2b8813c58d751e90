; NOTE: `seldag test --update` writes the checks in this file.
; Words that need no extension, offsets from a symbol, and short expansions.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -mattr=+m | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+m | FileCheck %s -check-prefixes=CHECK,RV64

@aligned = global i64 0, align 8
@loose = global i64 0, align 4

define i32 @unextended_result(i32 %x, i32 %y) {
; CHECK-LABEL: unextended_result:
; CHECK-NEXT:    xor a0, a0, a1
; CHECK-NEXT:    ret
  %r = xor i32 %x, %y
  ret i32 %r
}

define signext i32 @extended_result(i32 %x, i32 %y) {
; RV32-LABEL: {{^}}extended_result:
; RV32-NEXT:    xor a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: {{^}}extended_result:
; RV64-NEXT:    xor a0, a0, a1
; RV64-NEXT:    sext.w a0, a0
; RV64-NEXT:    ret
  %r = xor i32 %x, %y
  ret i32 %r
}

define i64 @two_words() {
; RV32-LABEL: two_words:
; RV32-NEXT:    lui a1, %hi(aligned)
; RV32-NEXT:    lw a0, %lo(aligned)(a1)
; RV32-NEXT:    lw a1, %lo(aligned+4)(a1)
; RV32-NEXT:    ret
;
; RV64-LABEL: two_words:
; RV64-NEXT:    lui a0, %hi(aligned)
; RV64-NEXT:    ld a0, %lo(aligned)(a0)
; RV64-NEXT:    ret
  %r = load i64, ptr @aligned
  ret i64 %r
}

define i64 @two_words_across_a_boundary() {
; RV32-LABEL: two_words_across_a_boundary:
; RV32-NEXT:    lui a0, %hi(loose)
; RV32-NEXT:    lw a0, %lo(loose)(a0)
; RV32-NEXT:    lui a1, %hi(loose)
; RV32-NEXT:    addi a1, a1, %lo(loose)
; RV32-NEXT:    lw a1, 4(a1)
; RV32-NEXT:    ret
;
; RV64-LABEL: two_words_across_a_boundary:
; RV64-NEXT:    lui a0, %hi(loose)
; RV64-NEXT:    addi a0, a0, %lo(loose)
; RV64-NEXT:    lui a1, %hi(loose)
; RV64-NEXT:    lwu a0, 4(a0)
; RV64-NEXT:    lwu a1, %lo(loose)(a1)
; RV64-NEXT:    slli a0, a0, 32
; RV64-NEXT:    or a0, a0, a1
; RV64-NEXT:    ret
  %r = load i64, ptr @loose, align 4
  ret i64 %r
}

define i8 @count_in_byte(i8 zeroext %x) {
; RV32-LABEL: count_in_byte:
; RV32-NEXT:    srli a1, a0, 1
; RV32-NEXT:    andi a1, a1, 85
; RV32-NEXT:    sub a0, a0, a1
; RV32-NEXT:    andi a1, a0, 51
; RV32-NEXT:    srli a0, a0, 2
; RV32-NEXT:    andi a0, a0, 51
; RV32-NEXT:    add a0, a1, a0
; RV32-NEXT:    srli a1, a0, 4
; RV32-NEXT:    add a0, a0, a1
; RV32-NEXT:    andi a0, a0, 15
; RV32-NEXT:    ret
;
; RV64-LABEL: count_in_byte:
; RV64-NEXT:    srli a1, a0, 1
; RV64-NEXT:    andi a1, a1, 85
; RV64-NEXT:    subw a0, a0, a1
; RV64-NEXT:    andi a1, a0, 51
; RV64-NEXT:    srliw a0, a0, 2
; RV64-NEXT:    andi a0, a0, 51
; RV64-NEXT:    addw a0, a1, a0
; RV64-NEXT:    srli a1, a0, 4
; RV64-NEXT:    add a0, a0, a1
; RV64-NEXT:    andi a0, a0, 15
; RV64-NEXT:    ret
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}

define i32 @trailing_zeros(i32 %x) {
; RV32-LABEL: trailing_zeros:
; RV32-NEXT:    neg a1, a0
; RV32-NEXT:    and a0, a0, a1
; RV32-NEXT:    addi a1, a0, -1
; RV32-NEXT:    srli a1, a1, 3
; RV32-NEXT:    lui a2, 69905
; RV32-NEXT:    addi a2, a2, 273
; RV32-NEXT:    and a1, a1, a2
; RV32-NEXT:    mul a1, a1, a2
; RV32-NEXT:    srli a1, a1, 28
; RV32-NEXT:    slli a1, a1, 2
; RV32-NEXT:    srl a0, a0, a1
; RV32-NEXT:    srli a2, a0, 1
; RV32-NEXT:    srli a0, a0, 3
; RV32-NEXT:    sub a0, a2, a0
; RV32-NEXT:    add a0, a1, a0
; RV32-NEXT:    ret
;
; RV64-LABEL: trailing_zeros:
; RV64-NEXT:    negw a1, a0
; RV64-NEXT:    and a0, a0, a1
; RV64-NEXT:    addiw a1, a0, -1
; RV64-NEXT:    srliw a1, a1, 3
; RV64-NEXT:    lui a2, 69905
; RV64-NEXT:    addi a2, a2, 273
; RV64-NEXT:    and a1, a1, a2
; RV64-NEXT:    mulw a1, a1, a2
; RV64-NEXT:    srliw a1, a1, 28
; RV64-NEXT:    slli a1, a1, 2
; RV64-NEXT:    srlw a0, a0, a1
; RV64-NEXT:    srliw a2, a0, 1
; RV64-NEXT:    srliw a0, a0, 3
; RV64-NEXT:    subw a0, a2, a0
; RV64-NEXT:    add a0, a1, a0
; RV64-NEXT:    ret
  %r = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  ret i32 %r
}

define i1 @overflows(i32 signext %x, i32 signext %y) {
; RV32-LABEL: overflows:
; RV32-NEXT:    add a2, a0, a1
; RV32-NEXT:    slt a0, a2, a0
; RV32-NEXT:    srli a1, a1, 31
; RV32-NEXT:    xor a0, a0, a1
; RV32-NEXT:    snez a0, a0
; RV32-NEXT:    ret
;
; RV64-LABEL: overflows:
; RV64-NEXT:    add a0, a0, a1
; RV64-NEXT:    sext.w a1, a0
; RV64-NEXT:    xor a0, a1, a0
; RV64-NEXT:    snez a0, a0
; RV64-NEXT:    ret
  %s = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue {i32, i1} %s, 1
  ret i1 %r
}
