; Arm's index describes the frame at a call, even one in outlined code, and not while a register is pushed for a moment.
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s
; CHECK:       .pad #2300
; CHECK-LABEL: victim:
; CHECK:       push {r0}
; CHECK:       bl OUTLINED_FUNCTION

declare i32 @g(i32,i32,i32)

define i32 @victim(ptr %p) minsize optsize uwtable {
  %near = alloca [1100 x i8]
  %far = alloca [1200 x i8]
  store volatile i32 0, ptr %near
  store volatile i32 0, ptr %near
  store volatile i32 0, ptr %near
  %v0 = load volatile i32, ptr %p
  %v1 = load volatile i32, ptr %p
  %v2 = load volatile i32, ptr %p
  %v3 = load volatile i32, ptr %p
  %v4 = load volatile i32, ptr %p
  %v5 = load volatile i32, ptr %p
  %v6 = load volatile i32, ptr %p
  store volatile i32 %v0, ptr %far
  store volatile i32 %v0, ptr %p
  store volatile i32 %v1, ptr %p
  store volatile i32 %v2, ptr %p
  store volatile i32 %v3, ptr %p
  store volatile i32 %v4, ptr %p
  store volatile i32 %v5, ptr %p
  store volatile i32 %v6, ptr %p
  %r = call i32 @g(i32 5, i32 7, i32 9)
  ret i32 %r
}

define i32 @o0() minsize optsize uwtable {
  %r = call i32 @g(i32 5, i32 7, i32 9)
  %s = add i32 %r, 1
  ret i32 %s
}

define i32 @o1() minsize optsize uwtable {
  %r = call i32 @g(i32 5, i32 7, i32 9)
  %s = add i32 %r, 2
  ret i32 %s
}

define i32 @o2() minsize optsize uwtable {
  %r = call i32 @g(i32 5, i32 7, i32 9)
  %s = add i32 %r, 3
  ret i32 %s
}

define i32 @o3() minsize optsize uwtable {
  %r = call i32 @g(i32 5, i32 7, i32 9)
  %s = add i32 %r, 4
  ret i32 %s
}
