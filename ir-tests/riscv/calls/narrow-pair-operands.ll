; An input of one word may stand in a pair of registers. It goes in the first.
; RUN: llc -mtriple=riscv32 < %s | FileCheck %s

; CHECK-LABEL: asked_for:
; CHECK: mv a0, a2
; CHECK: csrw mscratch, a0
define void @asked_for(i32 %a, i32 %b, i32 %x) {
  call void asm sideeffect "csrw mscratch, $0", "R"(i32 %x)
  ret void
}

; CHECK-LABEL: tied:
; CHECK-NOT: mv
; CHECK: addi a0, a0, 1
; CHECK-NOT: mv
; CHECK: ret
define i64 @tied(i32 %x) {
  %wide = call i64 asm "addi $0, $1, 1", "=r,0"(i32 %x)
  ret i64 %wide
}
