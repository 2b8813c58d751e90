; NOTE: `seldag test --update` writes the checks in this file.
; Each kind of access with no offset, an offset and an index, and the choice among addresses.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi -mattr=+atomics-32 | FileCheck %s

@table = external dso_local global [200 x i32]

define i32 @load_words(ptr %p, i32 %i) {
; CHECK-LABEL: load_words:
; CHECK-NEXT:    ldr r2, [r0]
; CHECK-NEXT:    ldr r3, [r0, #12]
; CHECK-NEXT:    ldr r0, [r0, r1]
; CHECK-NEXT:    eors r2, r3
; CHECK-NEXT:    eors r2, r0
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 12
  %item = getelementptr i8, ptr %p, i32 %i
  %a = load i32, ptr %p
  %b = load i32, ptr %field
  %c = load i32, ptr %item
  %ab = xor i32 %a, %b
  %r = xor i32 %ab, %c
  ret i32 %r
}

define i32 @load_halves(ptr %p, i32 %i) {
; CHECK-LABEL: load_halves:
; CHECK-NEXT:    ldrh r2, [r0]
; CHECK-NEXT:    ldrh r3, [r0, #12]
; CHECK-NEXT:    ldrh r0, [r0, r1]
; CHECK-NEXT:    eors r2, r3
; CHECK-NEXT:    eors r2, r0
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 12
  %item = getelementptr i8, ptr %p, i32 %i
  %a.narrow = load i16, ptr %p
  %a = zext i16 %a.narrow to i32
  %b.narrow = load i16, ptr %field
  %b = zext i16 %b.narrow to i32
  %c.narrow = load i16, ptr %item
  %c = zext i16 %c.narrow to i32
  %ab = xor i32 %a, %b
  %r = xor i32 %ab, %c
  ret i32 %r
}

define i32 @load_bytes(ptr %p, i32 %i) {
; CHECK-LABEL: load_bytes:
; CHECK-NEXT:    ldrb r2, [r0]
; CHECK-NEXT:    ldrb r3, [r0, #12]
; CHECK-NEXT:    ldrb r0, [r0, r1]
; CHECK-NEXT:    eors r2, r3
; CHECK-NEXT:    eors r2, r0
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 12
  %item = getelementptr i8, ptr %p, i32 %i
  %a.narrow = load i8, ptr %p
  %a = zext i8 %a.narrow to i32
  %b.narrow = load i8, ptr %field
  %b = zext i8 %b.narrow to i32
  %c.narrow = load i8, ptr %item
  %c = zext i8 %c.narrow to i32
  %ab = xor i32 %a, %b
  %r = xor i32 %ab, %c
  ret i32 %r
}

define i32 @load_signed_halves(ptr %p, i32 %i) {
; CHECK-LABEL: load_signed_halves:
; CHECK-NEXT:    ldrh r2, [r0]
; CHECK-NEXT:    sxth r2, r2
; CHECK-NEXT:    ldrh r3, [r0, #12]
; CHECK-NEXT:    sxth r3, r3
; CHECK-NEXT:    ldrsh r0, [r0, r1]
; CHECK-NEXT:    eors r2, r3
; CHECK-NEXT:    eors r2, r0
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 12
  %item = getelementptr i8, ptr %p, i32 %i
  %a.narrow = load i16, ptr %p
  %a = sext i16 %a.narrow to i32
  %b.narrow = load i16, ptr %field
  %b = sext i16 %b.narrow to i32
  %c.narrow = load i16, ptr %item
  %c = sext i16 %c.narrow to i32
  %ab = xor i32 %a, %b
  %r = xor i32 %ab, %c
  ret i32 %r
}

define i32 @load_signed_bytes(ptr %p, i32 %i) {
; CHECK-LABEL: load_signed_bytes:
; CHECK-NEXT:    ldrb r2, [r0]
; CHECK-NEXT:    sxtb r2, r2
; CHECK-NEXT:    ldrb r3, [r0, #12]
; CHECK-NEXT:    sxtb r3, r3
; CHECK-NEXT:    ldrsb r0, [r0, r1]
; CHECK-NEXT:    eors r2, r3
; CHECK-NEXT:    eors r2, r0
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 12
  %item = getelementptr i8, ptr %p, i32 %i
  %a.narrow = load i8, ptr %p
  %a = sext i8 %a.narrow to i32
  %b.narrow = load i8, ptr %field
  %b = sext i8 %b.narrow to i32
  %c.narrow = load i8, ptr %item
  %c = sext i8 %c.narrow to i32
  %ab = xor i32 %a, %b
  %r = xor i32 %ab, %c
  ret i32 %r
}

define void @store_words(ptr %p, i32 %i, i32 %x) {
; CHECK-LABEL: store_words:
; CHECK-NEXT:    str r2, [r0]
; CHECK-NEXT:    str r2, [r0, #12]
; CHECK-NEXT:    str r2, [r0, r1]
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 12
  %item = getelementptr i8, ptr %p, i32 %i
  store i32 %x, ptr %p
  store i32 %x, ptr %field
  store i32 %x, ptr %item
  ret void
}

define void @store_halves(ptr %p, i32 %i, i16 %x) {
; CHECK-LABEL: store_halves:
; CHECK-NEXT:    strh r2, [r0]
; CHECK-NEXT:    strh r2, [r0, #12]
; CHECK-NEXT:    strh r2, [r0, r1]
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 12
  %item = getelementptr i8, ptr %p, i32 %i
  store i16 %x, ptr %p
  store i16 %x, ptr %field
  store i16 %x, ptr %item
  ret void
}

define void @store_bytes(ptr %p, i32 %i, i8 %x) {
; CHECK-LABEL: store_bytes:
; CHECK-NEXT:    strb r2, [r0]
; CHECK-NEXT:    strb r2, [r0, #12]
; CHECK-NEXT:    strb r2, [r0, r1]
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 12
  %item = getelementptr i8, ptr %p, i32 %i
  store i8 %x, ptr %p
  store i8 %x, ptr %field
  store i8 %x, ptr %item
  ret void
}

define i32 @farthest_offset(ptr %p) {
; CHECK-LABEL: farthest_offset:
; CHECK-NEXT:    ldr r0, [r0, #124]
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 124
  %r = load i32, ptr %field
  ret i32 %r
}

define i32 @constant_index(ptr %p) {
; CHECK-LABEL: constant_index:
; CHECK-NEXT:    movs r1, #128
; CHECK-NEXT:    ldr r0, [r0, r1]
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 128
  %r = load i32, ptr %field
  ret i32 %r
}

define i32 @just_below(ptr %p) {
; CHECK-LABEL: just_below:
; CHECK-NEXT:    subs r0, #4
; CHECK-NEXT:    ldr r0, [r0]
; CHECK-NEXT:    bx lr
  %field = getelementptr i8, ptr %p, i32 -4
  %r = load i32, ptr %field
  ret i32 %r
}

define ptr @sum_is_needed(ptr %p, i32 %i) {
; CHECK-LABEL: sum_is_needed:
; CHECK-NEXT:    adds r0, r0, r1
; CHECK-NEXT:    str r1, [r0]
; CHECK-NEXT:    bx lr
  %r = getelementptr i8, ptr %p, i32 %i
  store i32 %i, ptr %r
  ret ptr %r
}

define i32 @constant_address() {
; CHECK-LABEL: constant_address:
; CHECK-NEXT:    ldr r0, .LCPI12_0
; CHECK-NEXT:    ldr r0, [r0, #8]
; CHECK-NEXT:    bx lr
; CHECK-NEXT:    .p2align 2
; CHECK-NEXT:  .LCPI12_0:
; CHECK-NEXT:    .long 1073742848
  %r = load volatile i32, ptr inttoptr (i32 1073742856 to ptr)
  ret i32 %r
}

define i32 @far_fields() {
; CHECK-LABEL: far_fields:
; CHECK-NEXT:    ldr r1, .LCPI13_0
; CHECK-NEXT:    ldr r0, [r1, #16]
; CHECK-NEXT:    ldr r1, [r1, #24]
; CHECK-NEXT:    eors r0, r1
; CHECK-NEXT:    bx lr
; CHECK-NEXT:    .p2align 2
; CHECK-NEXT:  .LCPI13_0:
; CHECK-NEXT:    .long table+384
  %first = getelementptr i8, ptr @table, i32 400
  %second = getelementptr i8, ptr @table, i32 408
  %a = load i32, ptr %first
  %b = load i32, ptr %second
  %r = xor i32 %a, %b
  ret i32 %r
}

define void @slots(i32 %x) {
; CHECK-LABEL: slots:
; CHECK-NEXT:    sub sp, #48
; CHECK-NEXT:    str r0, [sp]
; CHECK-NEXT:    str r0, [sp, #8]
; CHECK-NEXT:    movs r0, #1
; CHECK-NEXT:    add r1, sp, #32
; CHECK-NEXT:    strb r0, [r1, #5]
; CHECK-NEXT:    add sp, #48
; CHECK-NEXT:    bx lr
  %slot = alloca [12 x i32]
  %word = getelementptr i8, ptr %slot, i32 8
  %byte = getelementptr i8, ptr %slot, i32 37
  store volatile i32 %x, ptr %slot
  store volatile i32 %x, ptr %word
  store volatile i8 1, ptr %byte
  ret void
}

define i32 @acquire(ptr %p) {
; CHECK-LABEL: acquire:
; CHECK-NEXT:    ldr r0, [r0]
; CHECK-NEXT:    dmb sy
; CHECK-NEXT:    bx lr
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define void @release(ptr %p, i32 %x) {
; CHECK-LABEL: release:
; CHECK-NEXT:    dmb sy
; CHECK-NEXT:    str r1, [r0]
; CHECK-NEXT:    bx lr
  store atomic i32 %x, ptr %p release, align 4
  ret void
}

define void @sequential(ptr %p, i32 %x) {
; CHECK-LABEL: sequential:
; CHECK-NEXT:    dmb sy
; CHECK-NEXT:    str r1, [r0]
; CHECK-NEXT:    dmb sy
; CHECK-NEXT:    bx lr
  store atomic i32 %x, ptr %p seq_cst, align 4
  ret void
}
