; RUN: llc < %s -mtriple=aarch64 | FileCheck %s

declare void @abort() noreturn nounwind
declare void @work()

; A backtrace from `abort` must show this function, so the record comes before either call.
define void @checked(i1 %fails, i1 %works) nounwind "frame-pointer"="all" {
; CHECK-LABEL: checked:
; CHECK-NEXT:    stp x29, x30, [sp, #-16]!
; CHECK-NEXT:    mov x29, sp
  br i1 %fails, label %fail, label %go_on
fail:
  call void @abort()
  unreachable
go_on:
  br i1 %works, label %work, label %done
work:
  call void @work()
  br label %done
done:
  ret void
}
