; NOTE: `seldag test --update` writes the checks in this file.
; A register that is never allocated can be read and written by name.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s

define i32 @exchange_global_pointer(i32 %new) {
; CHECK-LABEL: exchange_global_pointer:
; CHECK-NEXT:    mv a1, gp
; CHECK-NEXT:    mv gp, a0
; CHECK-NEXT:    mv a0, a1
; CHECK-NEXT:    ret
  %old = call i32 @llvm.read_volatile_register(metadata !0)
  call void @llvm.write_register(metadata !0, i32 %new)
  ret i32 %old
}

!0 = !{!"gp"}
