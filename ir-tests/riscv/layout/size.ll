; Tail merging, outlining and short jump tables.
; RUN: llc -mtriple=riscv32 -mattr=+c,+relax -verify-machineinstrs < %s | FileCheck %s

declare void @first()
declare void @second()
declare void @finish(i32, i32)

; CHECK-LABEL: common_tail:
; CHECK:       finish
; CHECK-NOT:   finish
; CHECK:       .size common_tail
define void @common_tail(i1 %which) optsize {
  br i1 %which, label %left, label %right
left:
  call void @first()
  call void @finish(i32 1, i32 2)
  ret void
right:
  call void @second()
  call void @finish(i32 1, i32 2)
  ret void
}

; CHECK-LABEL: dispatch:
; CHECK:       lh
; CHECK-NEXT:  [[BASE:.LJTB1_0]]:
; CHECK-NEXT:  auipc {{[a-z0-9]+}}, 0
; CHECK:       .half {{.*}}-[[BASE]]
define void @dispatch(i32 %x, ptr %p) minsize {
  switch i32 %x, label %done [
    i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %e
    i32 5, label %a  i32 6, label %b  i32 7, label %c  i32 8, label %d  i32 9, label %e
  ]
a:
  store i8 0, ptr %p
  ret void
b:
  store i16 0, ptr %p
  ret void
c:
  store i32 0, ptr %p
  ret void
d:
  store i32 %x, ptr %p
  ret void
e:
  store ptr %p, ptr %p
  ret void
done:
  ret void
}

; CHECK-LABEL: one:
; CHECK-NEXT:  call t0, [[SHARED:OUTLINED_FUNCTION_[0-9]+]]
define i32 @one(i32 %x) minsize {
  %a = xor i32 %x, 1001
  %b = add i32 %a, 1002
  %c = or i32 %b, 1003
  %d = add i32 %c, 1004
  %result = ashr i32 %d, 1
  ret i32 %result
}

; CHECK-LABEL: other:
; CHECK-NEXT:  call t0, [[SHARED]]
; CHECK:       [[SHARED]]:
; CHECK-NEXT:  xori a0, a0, 1001
; CHECK:       addi a0, a0, 1004
; CHECK-NEXT:  jr t0
define i32 @other(i32 %x) minsize {
  %a = xor i32 %x, 1001
  %b = add i32 %a, 1002
  %c = or i32 %b, 1003
  %d = add i32 %c, 1004
  %result = lshr i32 %d, 2
  ret i32 %result
}
