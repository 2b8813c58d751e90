; A structure with many fields in use keeps its short offsets, however far it lies from the other variables.
; RUN: llc -mtriple=riscv32 -mattr=+c -verify-machineinstrs < %s | FileCheck %s

@flag = internal global i8 0
@buffer = internal global [200 x i8] zeroinitializer
@state = internal global [60 x i32] zeroinitializer

; CHECK-LABEL: fill:
; CHECK:       addi [[BASE:a[0-9]]], {{.*}}%lo(state)
; CHECK:       sw a0, 20([[BASE]])
define void @fill(i32 %x) nounwind {
  store volatile i8 0, ptr @flag
  store volatile i8 0, ptr @buffer
  store volatile i32 %x, ptr @state
  store volatile i32 %x, ptr getelementptr (i32, ptr @state, i32 1)
  store volatile i32 %x, ptr getelementptr (i32, ptr @state, i32 2)
  store volatile i32 %x, ptr getelementptr (i32, ptr @state, i32 3)
  store volatile i32 %x, ptr getelementptr (i32, ptr @state, i32 4)
  store volatile i32 %x, ptr getelementptr (i32, ptr @state, i32 5)
  ret void
}
