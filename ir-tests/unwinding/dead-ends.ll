; A backtrace gets out of a path that never returns.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s --implicit-check-not=.cfi_undefined
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s --implicit-check-not=.cfi_undefined

declare void @fail() noreturn nounwind
declare i32 @step(i32) nounwind

; CHECK-LABEL: asserts:
; CHECK:       ret
; CHECK:       {{sw ra|str x30}}
; CHECK:       fail
define i32 @asserts(i32 %n) nounwind {
  %bad = icmp slt i32 %n, 0
  br i1 %bad, label %failing, label %done
failing:
  call void @fail()
  unreachable
done:
  ret i32 %n
}

; The trap is reached both before the prologue and after it.
; CHECK-LABEL: traps:
; CHECK:       .cfi_endproc
define i32 @traps(i32 %n, i1 %bad) nounwind uwtable {
  br i1 %bad, label %trap, label %test
test:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %zero, label %call
zero:
  ret i32 0
call:
  %result = call i32 @step(i32 %n)
  %failed = icmp slt i32 %result, 0
  br i1 %failed, label %trap, label %done
done:
  ret i32 %result
trap:
  call void @llvm.trap()
  unreachable
}
