; A caller that catches an exception gets its registers back, so a path that ends with a throw may take as a temporary
; only those that the prologue has saved.
; RUN: llc -mtriple=thumbv6m -verify-machineinstrs < %s | FileCheck %s --implicit-check-not='r{{[4-7]}}'

declare void @throw4(i32, i32, i32, i32) noreturn
declare void @throw7(i32, i32, i32, i32, i32, i32, i32) noreturn

; CHECK-LABEL: far_store:
; CHECK:       push {r1}
; CHECK:       str r0, [r1,
; CHECK-NEXT:  pop {r1}
; CHECK-NEXT:  bl throw4
define void @far_store(i32 %a, i32 %b, i32 %c, i32 %d) uwtable {
  %buffer = alloca [270 x i32]
  %last = getelementptr i32, ptr %buffer, i32 269
  store volatile i32 %a, ptr %last
  call void @throw4(i32 %a, i32 %b, i32 %c, i32 %d)
  unreachable
}

; No register is free to be the base of an `stm`.
; CHECK-LABEL: stack_arguments:
; CHECK-COUNT-3: str r{{[0-2]}}, [sp
; CHECK-NEXT:  bl throw7
define void @stack_arguments(i32 %a, i32 %b, i32 %c, i32 %d) uwtable {
  call void @throw7(i32 %a, i32 %b, i32 %c, i32 %d, i32 %a, i32 %b, i32 %c)
  unreachable
}
