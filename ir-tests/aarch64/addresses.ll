; NOTE: `seldag test --update` writes the checks in this file.
; Each addressing mode, with each kind of access.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

declare void @keep(ptr)
@table = dso_local global [16 x i32] zeroinitializer, align 4

define i64 @load_word_index(ptr %p, i32 %a) {
; CHECK-LABEL: load_word_index:
; CHECK-NEXT:    ldr x0, [x0, w1, uxtw #3]
; CHECK-NEXT:    ret
  %zext = zext i32 %a to i64
  %address = getelementptr i64, ptr %p, i64 %zext
  %loaded = load i64, ptr %address
  ret i64 %loaded
}

define double @load_scaled_index(ptr %p, i64 %x) {
; CHECK-LABEL: load_scaled_index:
; CHECK-NEXT:    ldr d0, [x0, x1, lsl #3]
; CHECK-NEXT:    ret
  %address = getelementptr double, ptr %p, i64 %x
  %loaded = load double, ptr %address
  ret double %loaded
}

define i32 @load_index(ptr %p, i64 %x) {
; CHECK-LABEL: {{^}}load_index:
; CHECK-NEXT:    ldr w0, [x0, x1]
; CHECK-NEXT:    ret
  %address = getelementptr i8, ptr %p, i64 %x
  %loaded = load i32, ptr %address
  ret i32 %loaded
}

define i8 @load_constant_index(ptr %p) {
; CHECK-LABEL: load_constant_index:
; CHECK-NEXT:    mov x8, #-4465
; CHECK-NEXT:    movk x8, #65534, lsl #16
; CHECK-NEXT:    ldrb w0, [x0, x8]
; CHECK-NEXT:    ret
  %address = getelementptr i8, ptr %p, i64 -70001
  %loaded = load i8, ptr %address
  ret i8 %loaded
}

define i32 @load_shifted_sum(ptr %p, i64 %x) {
; CHECK-LABEL: load_shifted_sum:
; CHECK-NEXT:    add x8, x0, x1, lsl #4
; CHECK-NEXT:    ldr w0, [x8]
; CHECK-NEXT:    ret
  %address = getelementptr i128, ptr %p, i64 %x
  %loaded = load i32, ptr %address
  ret i32 %loaded
}

define i32 @extending_load_offset(ptr %p) {
; CHECK-LABEL: extending_load_offset:
; CHECK-NEXT:    ldrh w0, [x0, #6]
; CHECK-NEXT:    ret
  %address = getelementptr i8, ptr %p, i64 6
  %loaded = load i16, ptr %address
  %zext = zext i16 %loaded to i32
  ret i32 %zext
}

define i64 @extending_load_unscaled(ptr %p) {
; CHECK-LABEL: extending_load_unscaled:
; CHECK-NEXT:    ldursh x0, [x0, #7]
; CHECK-NEXT:    ret
  %address = getelementptr i8, ptr %p, i64 7
  %loaded = load i16, ptr %address
  %sext = sext i16 %loaded to i64
  ret i64 %sext
}

define i32 @extending_load_index(ptr %p, i64 %x) {
; CHECK-LABEL: extending_load_index:
; CHECK-NEXT:    ldrsb w0, [x0, x1]
; CHECK-NEXT:    ret
  %address = getelementptr i8, ptr %p, i64 %x
  %loaded = load i8, ptr %address
  %sext = sext i8 %loaded to i32
  ret i32 %sext
}

define i64 @extending_load_base(ptr %p) {
; CHECK-LABEL: extending_load_base:
; CHECK-NEXT:    ldrsw x0, [x0]
; CHECK-NEXT:    ret
  %loaded = load i32, ptr %p
  %sext = sext i32 %loaded to i64
  ret i64 %sext
}

define void @store_unscaled(ptr %p, i32 %a) {
; CHECK-LABEL: store_unscaled:
; CHECK-NEXT:    stur w1, [x0, #-4]
; CHECK-NEXT:    ret
  %address = getelementptr i8, ptr %p, i64 -4
  store i32 %a, ptr %address
  ret void
}

define void @store_word_index(ptr %p, i32 %a, i16 %v) {
; CHECK-LABEL: store_word_index:
; CHECK-NEXT:    strh w2, [x0, w1, sxtw #1]
; CHECK-NEXT:    ret
  %sext = sext i32 %a to i64
  %address = getelementptr i16, ptr %p, i64 %sext
  store i16 %v, ptr %address
  ret void
}

define void @store_index(ptr %p, i64 %x, float %f) {
; CHECK-LABEL: store_index:
; CHECK-NEXT:    str s0, [x0, x1, lsl #2]
; CHECK-NEXT:    ret
  %address = getelementptr float, ptr %p, i64 %x
  store float %f, ptr %address
  ret void
}

define void @store_bits_base(ptr %p, float %f) {
; CHECK-LABEL: store_bits_base:
; CHECK-NEXT:    str s0, [x0]
; CHECK-NEXT:    ret
  %bitcast = bitcast float %f to i32
  store i32 %bitcast, ptr %p
  ret void
}

define void @store_bits_offset(ptr %p, double %d) {
; CHECK-LABEL: store_bits_offset:
; CHECK-NEXT:    str d0, [x0, #8]
; CHECK-NEXT:    ret
  %bitcast = bitcast double %d to i64
  %address = getelementptr i8, ptr %p, i64 8
  store i64 %bitcast, ptr %address
  ret void
}

define void @store_bits_unscaled(ptr %p, i64 %x) {
; CHECK-LABEL: store_bits_unscaled:
; CHECK-NEXT:    stur x1, [x0, #-8]
; CHECK-NEXT:    ret
  %bitcast = bitcast i64 %x to double
  %address = getelementptr i8, ptr %p, i64 -8
  store double %bitcast, ptr %address
  ret void
}

define void @store_bits_word_index(ptr %p, i32 %a, i32 %b) {
; CHECK-LABEL: store_bits_word_index:
; CHECK-NEXT:    str w1, [x0, w2, uxtw #2]
; CHECK-NEXT:    ret
  %bitcast = bitcast i32 %a to float
  %zext = zext i32 %b to i64
  %address = getelementptr float, ptr %p, i64 %zext
  store float %bitcast, ptr %address
  ret void
}

define void @store_bits_index(ptr %p, i64 %x, double %d) {
; CHECK-LABEL: store_bits_index:
; CHECK-NEXT:    str d0, [x0, x1]
; CHECK-NEXT:    ret
  %bitcast = bitcast double %d to i64
  %address = getelementptr i8, ptr %p, i64 %x
  store i64 %bitcast, ptr %address
  ret void
}

define i32 @symbol() {
; CHECK-LABEL: symbol:
; CHECK-NEXT:    adrp x8, table
; CHECK-NEXT:    ldr w0, [x8, :lo12:table]
; CHECK-NEXT:    ret
  %loaded = load i32, ptr @table
  ret i32 %loaded
}

define i32 @symbol_and_offset() {
; CHECK-LABEL: symbol_and_offset:
; CHECK-NEXT:    adrp x8, table+8
; CHECK-NEXT:    ldr w0, [x8, :lo12:table+8]
; CHECK-NEXT:    ret
  %address = getelementptr i8, ptr @table, i64 8
  %loaded = load i32, ptr %address
  ret i32 %loaded
}

define i64 @symbol_less_aligned_than_the_access() {
; CHECK-LABEL: symbol_less_aligned_than_the_access:
; CHECK-NEXT:    adrp x8, table
; CHECK-NEXT:    add x8, x8, :lo12:table
; CHECK-NEXT:    ldr x0, [x8]
; CHECK-NEXT:    ret
  %loaded = load i64, ptr @table
  ret i64 %loaded
}

define void @slot_and_offset(i64 %x) {
; CHECK-LABEL: slot_and_offset:
; CHECK-NEXT:    str x30, [sp, #-48]!
; CHECK-NEXT:    str x0, [sp, #32]
; CHECK-NEXT:    add x0, sp, #16
; CHECK-NEXT:    bl keep
; CHECK-NEXT:    ldr x30, [sp], #48
; CHECK-NEXT:    ret
  %slot = alloca [4 x i64], align 16
  %address = getelementptr i8, ptr %slot, i64 16
  store i64 %x, ptr %address
  call void @keep(ptr %slot)
  ret void
}

define void @slot_with_bits_set(i64 %x) {
; CHECK-LABEL: slot_with_bits_set:
; CHECK-NEXT:    str x30, [sp, #-48]!
; CHECK-NEXT:    str x0, [sp, #24]
; CHECK-NEXT:    add x0, sp, #16
; CHECK-NEXT:    bl keep
; CHECK-NEXT:    ldr x30, [sp], #48
; CHECK-NEXT:    ret
  %slot = alloca [4 x i64], align 16
  %ptrtoint = ptrtoint ptr %slot to i64
  %or = or i64 %ptrtoint, 8
  %inttoptr = inttoptr i64 %or to ptr
  store i64 %x, ptr %inttoptr
  call void @keep(ptr %slot)
  ret void
}

define i32 @bits_that_the_base_lacks(i64 %x) {
; CHECK-LABEL: bits_that_the_base_lacks:
; CHECK-NEXT:    lsl x8, x0, #4
; CHECK-NEXT:    ldr w0, [x8, #4]
; CHECK-NEXT:    ret
  %shl = shl i64 %x, 4
  %or = or i64 %shl, 4
  %inttoptr = inttoptr i64 %or to ptr
  %loaded = load i32, ptr %inttoptr
  ret i32 %loaded
}
