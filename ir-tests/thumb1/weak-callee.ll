; A linker turns a call of an undefined weak symbol into nothing, but not a jump. So no such call becomes a tail
; call, in its own function or at the end of an outlined one.
; RUN: llc -mtriple=thumbv6m-none-eabi < %s | FileCheck %s --implicit-check-not=hook
; RUN: llc -mtriple=aarch64 < %s | FileCheck %s --implicit-check-not=hook

; CHECK-COUNT-5: bl hook
; CHECK:         .weak hook
declare extern_weak void @hook(i32, i32, i32)

define void @weak0(ptr %p) minsize nounwind {
  call void @hook(i32 1000, i32 2000, i32 3000)
  store volatile i32 0, ptr %p
  ret void
}

define void @weak1(ptr %p) minsize nounwind {
  call void @hook(i32 1000, i32 2000, i32 3000)
  store volatile i32 1, ptr %p
  ret void
}

define void @weak2(ptr %p) minsize nounwind {
  call void @hook(i32 1000, i32 2000, i32 3000)
  store volatile i32 2, ptr %p
  ret void
}

define void @weak3(ptr %p) minsize nounwind {
  call void @hook(i32 1000, i32 2000, i32 3000)
  store volatile i32 3, ptr %p
  ret void
}

define void @last() nounwind {
  tail call void @hook(i32 1, i32 2, i32 3)
  ret void
}
