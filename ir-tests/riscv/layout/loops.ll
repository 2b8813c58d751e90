; The test moves below the body, with a copy in place of the jump to it. The constant moves out, and the pointer's step waits for the store.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: fill:
; CHECK:       lui [[VALUE:[a-z0-9]+]], 74565
; CHECK:       beq a0, a1, [[DONE:.LBB0_[0-9]+]]
; CHECK-NEXT:  [[BODY:.LBB0_[0-9]+]]:
; CHECK-NEXT:  sw [[VALUE]], 0(a0)
; CHECK-NEXT:  addi a0, a0, 4
; CHECK-NEXT:  bne a0, a1, [[BODY]]
; CHECK-NEXT:  [[DONE]]:
; CHECK-NEXT:  ret
define void @fill(ptr %start, ptr %end) {
entry:
  br label %test
test:
  %p = phi ptr [ %start, %entry ], [ %next, %body ]
  %at_end = icmp eq ptr %p, %end
  br i1 %at_end, label %done, label %body
body:
  %next = getelementptr i32, ptr %p, i32 1
  store i32 305419896, ptr %p
  br label %test
done:
  ret void
}
