; NOTE: `seldag test --update` writes the checks in this file.
; What select.rs and abi.rs do: memory, calls and frames.
; RUN: llc -march=xstg -verify-machineinstrs < %s | FileCheck %s

@table = external global [8 x i16]

declare void @use(ptr)
declare i64 @nine(i64, i64, i64, i64, i64, i64, i64, i128)

define i64 @memory(ptr %p, i8 %value) {
; CHECK-LABEL: memory:
; CHECK-NEXT:    store r1, 81985529216486895(r0), 8
; CHECK-NEXT:    fence
; CHECK-NEXT:    movimm r1, table, 64
; CHECK-NEXT:    loads r1, 6(r1), 16
; CHECK-NEXT:    loadu r0, 0(r0), 32
; CHECK-NEXT:    add r1, r1, r0, 64
; CHECK-NEXT:    jabs r511
  %far = getelementptr i8, ptr %p, i64 81985529216486895
  store i8 %value, ptr %far
  fence seq_cst
  %signed = load i16, ptr getelementptr (i16, ptr @table, i64 3)
  %unsigned = load i32, ptr %p, align 1
  %a = sext i16 %signed to i64
  %b = zext i32 %unsigned to i64
  %r = add i64 %a, %b
  ret i64 %r
}

define i64 @saves_across_a_call(i64 %kept) {
; CHECK-LABEL: saves_across_a_call:
; CHECK-NEXT:    addI r126, r126, -32, 64
; CHECK-NEXT:    store r511, 16(r126), 64
; CHECK-NEXT:    store r64, 24(r126), 64
; CHECK-NEXT:    mov r64, r0, 64
; CHECK-NEXT:    addI r0, r126, 0, 64
; CHECK-NEXT:    call use
; CHECK-NEXT:    mov r1, r64, 64
; CHECK-NEXT:    loadu r511, 16(r126), 64
; CHECK-NEXT:    loadu r64, 24(r126), 64
; CHECK-NEXT:    addI r126, r126, 32, 64
; CHECK-NEXT:    jabs r511
  %local = alloca i64
  call void @use(ptr %local)
  ret i64 %kept
}

define i64 @straddles_the_stack(i128 %wide) {
; CHECK-LABEL: straddles_the_stack:
; CHECK-NEXT:    addI r126, r126, -16, 64
; CHECK-NEXT:    store r511, 8(r126), 64
; CHECK-NEXT:    store r1, 0(r126), 64
; CHECK-NEXT:    mov r7, r0, 64
; CHECK-NEXT:    call nine
; CHECK-NEXT:    loadu r511, 8(r126), 64
; CHECK-NEXT:    addI r126, r126, 16, 64
; CHECK-NEXT:    jabs r511
  %r = call i64 @nine(i64 undef, i64 undef, i64 undef, i64 undef, i64 undef, i64 undef, i64 undef, i128 %wide)
  ret i64 %r
}

define void @tail_call() {
; CHECK-LABEL: tail_call:
; CHECK-NEXT:    movimm r0, 0, 64
; CHECK-NEXT:    jrel use
  tail call void @use(ptr null)
  ret void
}

define void @indirect_calls(ptr %f) {
; CHECK-LABEL: indirect_calls:
; CHECK-NEXT:    addI r126, r126, -16, 64
; CHECK-NEXT:    store r511, 0(r126), 64
; CHECK-NEXT:    store r64, 8(r126), 64
; CHECK-NEXT:    mov r64, r0, 64
; CHECK-NEXT:    callabs r64
; CHECK-NEXT:    mov r63, r64, 64
; CHECK-NEXT:    loadu r511, 0(r126), 64
; CHECK-NEXT:    loadu r64, 8(r126), 64
; CHECK-NEXT:    addI r126, r126, 16, 64
; CHECK-NEXT:    jabs r63
  call void %f()
  tail call void %f()
  ret void
}

define void @dynamic_and_realigned(i64 %size) {
; CHECK-LABEL: dynamic_and_realigned:
; CHECK-NEXT:    addI r126, r126, -32, 64
; CHECK-NEXT:    store r511, 8(r126), 64
; CHECK-NEXT:    store r124, 16(r126), 64
; CHECK-NEXT:    store r125, 24(r126), 64
; CHECK-NEXT:    addI r125, r126, 32, 64
; CHECK-NEXT:    bitop1I r126, r126, -64, AND, 64
; CHECK-NEXT:    mov r124, r126, 64
; CHECK-NEXT:    mov r1, r126, 64
; CHECK-NEXT:    addI r0, r0, 15, 64
; CHECK-NEXT:    bitop1I r0, r0, -16, AND, 64
; CHECK-NEXT:    sub r0, r1, r0, 64
; CHECK-NEXT:    mov r126, r0, 64
; CHECK-NEXT:    addI r0, r126, 0, 64
; CHECK-NEXT:    store r0, 0(r124), 64
; CHECK-NEXT:    addI r0, r124, 0, 64
; CHECK-NEXT:    call use
; CHECK-NEXT:    addI r126, r125, -32, 64
; CHECK-NEXT:    loadu r511, 8(r126), 64
; CHECK-NEXT:    loadu r124, 16(r126), 64
; CHECK-NEXT:    loadu r125, 24(r126), 64
; CHECK-NEXT:    addI r126, r126, 32, 64
; CHECK-NEXT:    jabs r511
  %aligned = alloca i8, align 64
  %dynamic = alloca i8, i64 %size
  store ptr %dynamic, ptr %aligned
  call void @use(ptr %aligned)
  ret void
}
