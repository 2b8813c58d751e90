; `alignstack` places the copy of a `byval` argument, and says nothing of the original.
; RUN: llc -mtriple=aarch64 < %s | FileCheck %s
; RUN: llc -mtriple=thumbv6m < %s | FileCheck %s -check-prefix=THUMB

define i32 @raised(ptr byval(i32) %first, ptr byval(i32) align 4 alignstack(16) %second) nounwind {
; CHECK-LABEL: raised:
; CHECK: ldr w0, [sp, #16]
  %value = load i32, ptr %second
  ret i32 %value
}

define i32 @lowered(ptr byval(i32) %first, ptr byval(i32) align 16 alignstack(8) %second) nounwind {
; CHECK-LABEL: lowered:
; CHECK: ldr w0, [sp, #8]
  %value = load i32, ptr %second
  ret i32 %value
}

declare void @take(i32, ptr byval([4 x i8]) align 1 alignstack(8))

define void @from_bytes(ptr %source) nounwind {
; THUMB-LABEL: from_bytes:
; THUMB-COUNT-4: ldrb
; THUMB: {{(orrs|adds|movs?)}} r2,
; THUMB: bl take
  call void @take(i32 0, ptr byval([4 x i8]) align 1 alignstack(8) %source)
  ret void
}
