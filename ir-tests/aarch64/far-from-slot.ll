; An offset that no frame could have is added in a register.
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: far:
; CHECK: mov [[OFFSET:x[0-9]+]], #{{9223372036854775804|0x7ffffffffffffffc}}
; CHECK: ldr w0, [{{x[0-9]+|sp}}, [[OFFSET]]]
define i32 @far() {
  %slot = alloca [16 x i32]
  %far = getelementptr i8, ptr %slot, i64 9223372036854775804
  %value = load volatile i32, ptr %far
  ret i32 %value
}
