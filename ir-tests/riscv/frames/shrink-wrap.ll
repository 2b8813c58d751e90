; An early exit skips the prologue, unless the frame may still be in use where the paths meet.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s

declare void @work(ptr)

; CHECK-LABEL: early_exit:
; CHECK-NEXT:  beqz a0,
; CHECK-NEXT:  addi sp, sp, -16
define void @early_exit(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %twice
twice:
  call void @work(ptr %p)
  call void @work(ptr %p)
  br label %done
done:
  ret void
}

; CHECK-LABEL: escapes:
; CHECK-NEXT:  addi sp, sp, -16
define i32 @escapes(ptr %p) {
entry:
  %local = alloca i32
  %none = icmp eq ptr %p, null
  br i1 %none, label %fill, label %done
fill:
  call void @work(ptr %local)
  br label %done
done:
  %source = phi ptr [ %p, %entry ], [ %local, %fill ]
  %value = load i32, ptr %source
  ret i32 %value
}

declare void @fail(ptr) noreturn

; The way to a block that never returns has no epilogue, which would overwrite what that block reads.
; CHECK-LABEL: fails_two_ways:
; CHECK:       lw s0, 8(sp)
; CHECK-NOT:   (sp)
; CHECK:       .size fails_two_ways
define void @fails_two_ways(i32 %how, ptr %p) {
entry:
  %early = icmp eq i32 %how, 0
  br i1 %early, label %doomed, label %try
doomed:
  %first = load volatile ptr, ptr %p
  call void @work(ptr null)
  br label %failure
try:
  %second = load volatile ptr, ptr %p
  call void @work(ptr %second)
  %status = load volatile i32, ptr %second
  %bad = icmp slt i32 %status, 0
  br i1 %bad, label %failure, label %done
failure:
  %reason = phi ptr [ %first, %doomed ], [ %second, %try ]
  call void @work(ptr null)
  call void @fail(ptr %reason)
  unreachable
done:
  ret void
}
