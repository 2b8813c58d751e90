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
; RV32-LABEL: {{^}}two_words:
; RV32-NEXT:    lui a1, %hi(aligned)
; RV32-NEXT:    lw a0, %lo(aligned)(a1)
; RV32-NEXT:    lw a1, %lo(aligned+4)(a1)
; RV32-NEXT:    ret
;
; RV64-LABEL: {{^}}two_words:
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

define i32 @table_entry(ptr %table, ptr %p) {
; RV32-LABEL: table_entry:
; RV32-NEXT:    lw a1, 0(a1)
; RV32-NEXT:    srli a1, a1, 6
; RV32-NEXT:    andi a1, a1, 1020
; RV32-NEXT:    add a0, a0, a1
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    ret
;
; RV64-LABEL: table_entry:
; RV64-NEXT:    lw a1, 0(a1)
; RV64-NEXT:    srliw a1, a1, 6
; RV64-NEXT:    andi a1, a1, 1020
; RV64-NEXT:    add a0, a0, a1
; RV64-NEXT:    lw a0, 0(a0)
; RV64-NEXT:    ret
  %x = load volatile i32, ptr %p
  %s = lshr i32 %x, 8
  %m = and i32 %s, 255
  %i = zext i32 %m to i64
  %e = getelementptr i32, ptr %table, i64 %i
  %r = load i32, ptr %e
  ret i32 %r
}

define i64 @masked_index(ptr %p, i32 signext %x) {
; RV32-LABEL: masked_index:
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    and a0, a1, a0
; RV32-NEXT:    li a1, 0
; RV32-NEXT:    ret
;
; RV64-LABEL: masked_index:
; RV64-NEXT:    lwu a0, 0(a0)
; RV64-NEXT:    and a0, a0, a1
; RV64-NEXT:    ret
  %m = load i32, ptr %p
  %i = and i32 %x, %m
  %r = zext i32 %i to i64
  ret i64 %r
}

define i64 @long_constant() {
; RV32-LABEL: long_constant:
; RV32-NEXT:    lui a0, 548541
; RV32-NEXT:    addi a0, a0, -1401
; RV32-NEXT:    lui a1, 648056
; RV32-NEXT:    addi a1, a1, -1615
; RV32-NEXT:    ret
;
; RV64-LABEL: long_constant:
; RV64-NEXT:    lui a0, %hi(.Lpool$9e3779b185ebca87)
; RV64-NEXT:    ld a0, %lo(.Lpool$9e3779b185ebca87)(a0)
; RV64-NEXT:    ret
  ret i64 -7046029288634856825
}

define i32 @clamp(i32 %x) {
; RV32-LABEL: clamp:
; RV32-NEXT:    slli a1, a0, 16
; RV32-NEXT:    srli a2, a1, 16
; RV32-NEXT:    li a3, 255
; RV32-NEXT:    bgeu a3, a2, .LBB7_1
; RV32-NEXT:    srai a0, a1, 31
; RV32-NEXT:    not a0, a0
; RV32-NEXT:  .LBB7_1:
; RV32-NEXT:    ret
;
; RV64-LABEL: clamp:
; RV64-NEXT:    slli a1, a0, 48
; RV64-NEXT:    srli a2, a1, 48
; RV64-NEXT:    li a3, 255
; RV64-NEXT:    bgeu a3, a2, .LBB7_1
; RV64-NEXT:    srai a0, a1, 63
; RV64-NEXT:    not a0, a0
; RV64-NEXT:  .LBB7_1:
; RV64-NEXT:    ret
  %t = trunc i32 %x to i16
  %out = icmp ugt i16 %t, 255
  %p = icmp sgt i16 %t, -1
  %limit = sext i1 %p to i32
  %r = select i1 %out, i32 %limit, i32 %x
  ret i32 %r
}

define i32 @distance(i32 signext %x, i32 signext %y) {
; RV32-LABEL: distance:
; RV32-NEXT:    bge a1, a0, .LBB8_3
; RV32-NEXT:    sub a0, a0, a1
; RV32-NEXT:    ret
; RV32-NEXT:  .LBB8_3:
; RV32-NEXT:    sub a0, a1, a0
; RV32-NEXT:    ret
;
; RV64-LABEL: distance:
; RV64-NEXT:    bge a1, a0, .LBB8_3
; RV64-NEXT:    subw a0, a0, a1
; RV64-NEXT:    ret
; RV64-NEXT:  .LBB8_3:
; RV64-NEXT:    subw a0, a1, a0
; RV64-NEXT:    ret
  %a = sub i32 %x, %y
  %b = sub i32 %y, %x
  %c = icmp sgt i32 %x, %y
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @settled_select(i32 %x) {
; RV32-LABEL: settled_select:
; RV32-NEXT:    mul a0, a0, a0
; RV32-NEXT:    ret
;
; RV64-LABEL: settled_select:
; RV64-NEXT:    mulw a0, a0, a0
; RV64-NEXT:    ret
  %a = mul i32 %x, %x
  %m = and i32 %x, 7
  %c = icmp ult i32 %m, 8
  %r = select i1 %c, i32 %a, i32 %x
  ret i32 %r
}

define void @far_fields(ptr %p, i1 zeroext %c) {
; CHECK-LABEL: far_fields:
; CHECK-NEXT:    beqz a1, .LBB10_2
; CHECK-NEXT:    lui a1, 2
; CHECK-NEXT:    add a0, a0, a1
; CHECK-NEXT:    sw zero, 4(a0)
; CHECK-NEXT:    sw zero, 8(a0)
; CHECK-NEXT:  .LBB10_2:
; CHECK-NEXT:    ret
  %f = getelementptr i8, ptr %p, i64 8196
  %g = getelementptr i8, ptr %p, i64 8200
  br i1 %c, label %set, label %done
set:
  store i32 0, ptr %f
  store i32 0, ptr %g
  br label %done
done:
  ret void
}

define i64 @rotate_two_words(i64 %x, i64 %n) {
; RV32-LABEL: rotate_two_words:
; RV32-NEXT:    andi a3, a2, 32
; RV32-NEXT:    mv a4, a1
; RV32-NEXT:    bnez a3, .Lselect11_0
; RV32-NEXT:    mv a4, a0
; RV32-NEXT:  .Lselect11_0:
; RV32-NEXT:    sll a5, a4, a2
; RV32-NEXT:    beqz a3, .Lselect11_1
; RV32-NEXT:    mv a1, a0
; RV32-NEXT:  .Lselect11_1:
; RV32-NEXT:    srli a0, a1, 1
; RV32-NEXT:    not a3, a2
; RV32-NEXT:    srl a0, a0, a3
; RV32-NEXT:    or a0, a5, a0
; RV32-NEXT:    sll a1, a1, a2
; RV32-NEXT:    srli a2, a4, 1
; RV32-NEXT:    srl a2, a2, a3
; RV32-NEXT:    or a1, a1, a2
; RV32-NEXT:    ret
;
; RV64-LABEL: rotate_two_words:
; RV64-NEXT:    sll a2, a0, a1
; RV64-NEXT:    neg a1, a1
; RV64-NEXT:    srl a0, a0, a1
; RV64-NEXT:    or a0, a2, a0
; RV64-NEXT:    ret
  %r = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 %n)
  ret i64 %r
}

define i1 @is_finite(float %x) {
; RV32-LABEL: is_finite:
; RV32-NEXT:    slli a0, a0, 1
; RV32-NEXT:    srli a0, a0, 1
; RV32-NEXT:    lui a1, 522240
; RV32-NEXT:    sltu a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: is_finite:
; RV64-NEXT:    slli a0, a0, 33
; RV64-NEXT:    srli a0, a0, 33
; RV64-NEXT:    lui a1, 522240
; RV64-NEXT:    sltu a0, a0, a1
; RV64-NEXT:    ret
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 504)
  ret i1 %r
}

define i1 @is_infinite(float %x) {
; RV32-LABEL: is_infinite:
; RV32-NEXT:    slli a0, a0, 1
; RV32-NEXT:    srli a0, a0, 1
; RV32-NEXT:    lui a1, 522240
; RV32-NEXT:    xor a0, a0, a1
; RV32-NEXT:    seqz a0, a0
; RV32-NEXT:    ret
;
; RV64-LABEL: is_infinite:
; RV64-NEXT:    slli a0, a0, 33
; RV64-NEXT:    srli a0, a0, 33
; RV64-NEXT:    lui a1, 522240
; RV64-NEXT:    xor a0, a0, a1
; RV64-NEXT:    seqz a0, a0
; RV64-NEXT:    ret
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 516)
  ret i1 %r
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
