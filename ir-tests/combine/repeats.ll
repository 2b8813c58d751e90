; NOTE: `seldag test --update` writes the checks in this file.
; Loads and stores that a neighbour makes needless, and those that have to stay.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -mattr=+m -verify-combines | FileCheck %s

define i32 @loaded_twice(ptr %p, ptr %q, i32 %x) {
; CHECK-LABEL: loaded_twice:
; CHECK-NEXT:    lw a1, 0(a0)
; CHECK-NEXT:    sw a2, 4(a0)
; CHECK-NEXT:    add a0, a1, a1
; CHECK-NEXT:    ret
  %g = getelementptr i8, ptr %p, i32 4
  %a = load i32, ptr %p
  store i32 %x, ptr %g
  %b = load i32, ptr %p
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @stored_then_loaded(ptr %p, ptr %q, i32 %x) {
; CHECK-LABEL: stored_then_loaded:
; CHECK-NEXT:    sb a2, 0(a0)
; CHECK-NEXT:    zext.b a0, a2
; CHECK-NEXT:    ret
  %t = trunc i32 %x to i8
  store i8 %t, ptr %p
  %b = load i8, ptr %p
  %r = zext i8 %b to i32
  ret i32 %r
}

define void @overwritten(ptr %p, ptr %q, i32 %x) {
; CHECK-LABEL: {{^}}overwritten:
; CHECK-NEXT:    li a3, 2
; CHECK-NEXT:    sw a3, 0(a1)
; CHECK-NEXT:    sw a2, 0(a0)
; CHECK-NEXT:    ret
  store i8 1, ptr %p
  store i32 2, ptr %q
  store i32 %x, ptr %p
  ret void
}

define void @half_unchanged(ptr %p) {
; CHECK-LABEL: half_unchanged:
; CHECK-NEXT:    lw a1, 0(a0)
; CHECK-NEXT:    ori a1, a1, 4
; CHECK-NEXT:    sw a1, 0(a0)
; CHECK-NEXT:    ret
  %a = load i64, ptr %p
  %b = or i64 %a, 4
  store i64 %b, ptr %p
  ret void
}

define i32 @store_may_alias(ptr %p, ptr %q, i32 %x) {
; CHECK-LABEL: store_may_alias:
; CHECK-NEXT:    lw a3, 0(a0)
; CHECK-NEXT:    sw a2, 0(a1)
; CHECK-NEXT:    lw a1, 0(a0)
; CHECK-NEXT:    sw a3, 0(a0)
; CHECK-NEXT:    mv a0, a1
; CHECK-NEXT:    ret
  %a = load i32, ptr %p
  store i32 %x, ptr %q
  %b = load i32, ptr %p
  store i32 %a, ptr %p
  ret i32 %b
}

define i32 @load_may_alias(ptr %p, ptr %q, i32 %x) {
; CHECK-LABEL: load_may_alias:
; CHECK-NEXT:    li a3, 1
; CHECK-NEXT:    sw a3, 0(a0)
; CHECK-NEXT:    lw a1, 0(a1)
; CHECK-NEXT:    sw a2, 0(a0)
; CHECK-NEXT:    mv a0, a1
; CHECK-NEXT:    ret
  store i32 1, ptr %p
  %a = load i32, ptr %q
  store i32 %x, ptr %p
  ret i32 %a
}

define i32 @partly_overwritten(ptr %p, ptr %q, i32 %x) {
; CHECK-LABEL: partly_overwritten:
; CHECK-NEXT:    sw a2, 0(a0)
; CHECK-NEXT:    li a1, 1
; CHECK-NEXT:    sb a1, 0(a0)
; CHECK-NEXT:    lw a0, 0(a0)
; CHECK-NEXT:    ret
  store i32 %x, ptr %p
  store i8 1, ptr %p
  %a = load i32, ptr %p
  ret i32 %a
}

define i32 @volatile_accesses(ptr %p, ptr %q, i32 %x) {
; CHECK-LABEL: volatile_accesses:
; CHECK-NEXT:    li a1, 1
; CHECK-NEXT:    sw a1, 0(a0)
; CHECK-NEXT:    sw a2, 0(a0)
; CHECK-NEXT:    lw a1, 0(a0)
; CHECK-NEXT:    sw a1, 0(a0)
; CHECK-NEXT:    mv a0, a1
; CHECK-NEXT:    ret
  store volatile i32 1, ptr %p
  store volatile i32 %x, ptr %p
  %a = load volatile i32, ptr %p
  store volatile i32 %a, ptr %p
  ret i32 %a
}

define i32 @across_a_fence(ptr %p, ptr %q, i32 %x) {
; CHECK-LABEL: across_a_fence:
; CHECK-NEXT:    lw a1, 0(a0)
; CHECK-NEXT:    fence r, rw
; CHECK-NEXT:    lw a0, 0(a0)
; CHECK-NEXT:    add a0, a1, a0
; CHECK-NEXT:    ret
  %a = load i32, ptr %p
  fence acquire
  %b = load i32, ptr %p
  %r = add i32 %a, %b
  ret i32 %r
}

define void @copied_halves(ptr %p, ptr %q) {
; CHECK-LABEL: copied_halves:
; CHECK-NEXT:    lw a0, 0(a0)
; CHECK-NEXT:    sw a0, 0(a1)
; CHECK-NEXT:    ret
  %p2 = getelementptr i8, ptr %p, i32 2
  %q2 = getelementptr i8, ptr %q, i32 2
  %a = load i16, ptr %p, align 4
  %b = load i16, ptr %p2
  store i16 %a, ptr %q, align 4
  store i16 %b, ptr %q2
  ret void
}

define void @halves_copied_in_turn(ptr %p, ptr %q) {
; CHECK-LABEL: halves_copied_in_turn:
; CHECK-NEXT:    lhu a2, 0(a0)
; CHECK-NEXT:    sh a2, 0(a1)
; CHECK-NEXT:    lhu a0, 2(a0)
; CHECK-NEXT:    sh a0, 2(a1)
; CHECK-NEXT:    ret
  %p2 = getelementptr i8, ptr %p, i32 2
  %q2 = getelementptr i8, ptr %q, i32 2
  %a = load i16, ptr %p, align 4
  store i16 %a, ptr %q, align 4
  %b = load i16, ptr %p2
  store i16 %b, ptr %q2
  ret void
}

define i32 @swapped_load(ptr %p) {
; CHECK-LABEL: swapped_load:
; CHECK-NEXT:    lbu a1, 0(a0)
; CHECK-NEXT:    lbu a2, 1(a0)
; CHECK-NEXT:    lbu a3, 2(a0)
; CHECK-NEXT:    lbu a0, 3(a0)
; CHECK-NEXT:    slli a1, a1, 24
; CHECK-NEXT:    slli a2, a2, 16
; CHECK-NEXT:    or a1, a1, a2
; CHECK-NEXT:    slli a2, a3, 8
; CHECK-NEXT:    or a1, a1, a2
; CHECK-NEXT:    or a0, a1, a0
; CHECK-NEXT:    ret
  %a = load i32, ptr %p, align 1
  %r = call i32 @llvm.bswap.i32(i32 %a)
  ret i32 %r
}

define void @swapped_store(ptr %p, ptr %q, i32 %x) {
; CHECK-LABEL: swapped_store:
; CHECK-NEXT:    srli a1, a2, 24
; CHECK-NEXT:    sb a1, 0(a0)
; CHECK-NEXT:    srli a1, a2, 16
; CHECK-NEXT:    sb a1, 1(a0)
; CHECK-NEXT:    srli a1, a2, 8
; CHECK-NEXT:    sb a1, 2(a0)
; CHECK-NEXT:    sb a2, 3(a0)
; CHECK-NEXT:    ret
  %r = call i32 @llvm.bswap.i32(i32 %x)
  store i32 %r, ptr %p, align 1
  ret void
}

@flag = global i1 false

define i32 @global_boolean() {
; CHECK-LABEL: global_boolean:
; CHECK-NEXT:    lui a0, %hi(flag)
; CHECK-NEXT:    lbu a0, %lo(flag)(a0)
; CHECK-NEXT:    ret
  %a = load i1, ptr @flag
  %r = zext i1 %a to i32
  ret i32 %r
}

; Nothing may have written this one, and then its other bits are not clear.
define i32 @boolean(ptr %p) {
; CHECK-LABEL: {{^}}boolean:
; CHECK-NEXT:    lbu a0, 0(a0)
; CHECK-NEXT:    andi a0, a0, 1
; CHECK-NEXT:    ret
  %a = load i1, ptr %p
  %r = zext i1 %a to i32
  ret i32 %r
}

define void @vector_copy(ptr %p, ptr %q) {
; CHECK-LABEL: {{^}}vector_copy:
; CHECK-NEXT:    lw a2, 0(a0)
; CHECK-NEXT:    lw a3, 4(a0)
; CHECK-NEXT:    sw zero, 0(a0)
; CHECK-NEXT:    sw a2, 0(a1)
; CHECK-NEXT:    sw a3, 4(a1)
; CHECK-NEXT:    ret
  %v = load <8 x i8>, ptr %p
  store i32 0, ptr %p
  store <8 x i8> %v, ptr %q
  ret void
}

define void @vector_copy_by_halves(ptr %p, ptr %q) {
; CHECK-LABEL: vector_copy_by_halves:
; CHECK-NEXT:    lhu a2, 0(a0)
; CHECK-NEXT:    lhu a0, 2(a0)
; CHECK-NEXT:    sh a2, 0(a1)
; CHECK-NEXT:    sh a0, 2(a1)
; CHECK-NEXT:    ret
  %v = load <4 x i8>, ptr %p, align 2
  store <4 x i8> %v, ptr %q
  ret void
}

define void @volatile_vector_copy(ptr %p, ptr %q) {
; CHECK-LABEL: volatile_vector_copy:
; CHECK-NEXT:    lhu a2, 0(a0)
; CHECK-NEXT:    lhu a0, 2(a0)
; CHECK-NEXT:    sh a2, 0(a1)
; CHECK-NEXT:    sh a0, 2(a1)
; CHECK-NEXT:    ret
  %v = load volatile <2 x i16>, ptr %p
  store <2 x i16> %v, ptr %q
  ret void
}
