; NOTE: `seldag test --update` writes the checks in this file.
; Addressing modes, pairs and atomics.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define i32 @offsets(ptr %p) {
; CHECK-LABEL: offsets:
; CHECK-NEXT:    add x8, x0, #17, lsl #12
; CHECK-NEXT:    ldur w9, [x0, #-3]
; CHECK-NEXT:    ldr w8, [x8, #368]
; CHECK-NEXT:    add w0, w9, w8
; CHECK-NEXT:    ret
  %a = getelementptr i8, ptr %p, i64 -3
  %b = getelementptr i8, ptr %p, i64 70000
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %r = add i32 %x, %y
  ret i32 %r
}

define i64 @scaled_index(ptr %p, i32 %i) {
; CHECK-LABEL: scaled_index:
; CHECK-NEXT:    ldrsh x0, [x0, w1, sxtw #1]
; CHECK-NEXT:    ret
  %a = getelementptr i16, ptr %p, i32 %i
  %x = load i16, ptr %a
  %r = sext i16 %x to i64
  ret i64 %r
}

define void @swap(ptr %p) {
; CHECK-LABEL: swap:
; CHECK-NEXT:    ldp x8, x9, [x0]
; CHECK-NEXT:    stp x9, x8, [x0]
; CHECK-NEXT:    ret
  %q = getelementptr i64, ptr %p, i64 1
  %x = load i64, ptr %p
  %y = load i64, ptr %q
  store i64 %y, ptr %p
  store i64 %x, ptr %q
  ret void
}

define i64 @store_between(ptr %p, ptr %other) {
; CHECK-LABEL: store_between:
; CHECK-NEXT:    ldr x8, [x0]
; CHECK-NEXT:    str xzr, [x1]
; CHECK-NEXT:    ldr x9, [x0, #8]
; CHECK-NEXT:    add x0, x8, x9
; CHECK-NEXT:    ret
  %q = getelementptr i64, ptr %p, i64 1
  %x = load i64, ptr %p
  store i64 0, ptr %other
  %y = load i64, ptr %q
  %r = add i64 %x, %y
  ret i64 %r
}

define ptr @post_index(ptr %p, i32 %x) {
; CHECK-LABEL: post_index:
; CHECK-NEXT:    str w1, [x0], #4
; CHECK-NEXT:    ret
  store i32 %x, ptr %p
  %q = getelementptr i32, ptr %p, i64 1
  ret ptr %q
}

define void @copy(ptr %to, ptr %from) {
; CHECK-LABEL: copy:
; CHECK-NEXT:    ldp q0, q1, [x1]
; CHECK-NEXT:    stp q0, q1, [x0]
; CHECK-NEXT:    ldr x8, [x1, #32]
; CHECK-NEXT:    str x8, [x0, #32]
; CHECK-NEXT:    ret
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 40, i1 false)
  ret void
}

define i8 @atomic_maximum(ptr %p, i8 %x) {
; CHECK-LABEL: atomic_maximum:
; CHECK-NEXT:  .Latomic6_0:
; CHECK-NEXT:    ldaxrb w8, [x0]
; CHECK-NEXT:    sxtb w16, w8
; CHECK-NEXT:    cmp w16, w1, sxtb
; CHECK-NEXT:    csel w16, w8, w1, gt
; CHECK-NEXT:    stxrb w17, w16, [x0]
; CHECK-NEXT:    cbnz w17, .Latomic6_0
; CHECK-NEXT:  .Latomic6_1:
; CHECK-NEXT:    mov x0, x8
; CHECK-NEXT:    ret
  %r = atomicrmw max ptr %p, i8 %x acquire
  ret i8 %r
}
