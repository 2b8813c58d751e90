; RUN: llc < %s -mtriple=riscv32 -stack-size-section | FileCheck %s
; RUN: llc < %s -mtriple=riscv32 -stats -filetype=null 2>&1 | FileCheck %s -check-prefix=STATS

declare void @use(ptr)

; CHECK:      [[START:.Lfunc_begin[0-9_]+]]:
; CHECK-NEXT: fixed:
; CHECK:      .section .stack_sizes,"o",@progbits,fixed
; CHECK-NEXT: [[START]]
; CHECK-NEXT: .uleb128 112
; STATS:      112 bytes of stack in @fixed{{$}}
define void @fixed() {
  %buffer = alloca [100 x i8]
  call void @use(ptr %buffer)
  ret void
}

; CHECK-LABEL: dynamic:
; CHECK-NOT:  .stack_sizes
; STATS-NEXT: 16 bytes of stack in @dynamic, and dynamic allocations
define void @dynamic(i32 %size) {
  %buffer = alloca i8, i32 %size
  call void @use(ptr %buffer)
  ret void
}
