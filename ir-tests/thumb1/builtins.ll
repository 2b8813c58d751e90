; RUN: llc < %s -mtriple=thumbv6m-none-eabi -verify-machineinstrs | FileCheck %s

; CHECK-LABEL: hints:
; CHECK:       nop
; CHECK-NEXT:  sev
; CHECK-NEXT:  dmb sy
; CHECK-NEXT:  dsb sy
; CHECK-NEXT:  isb sy
; CHECK-NEXT:  udf #7
define void @hints() nounwind {
  call void @llvm.arm.hint(i32 0)
  call void @llvm.arm.hint(i32 4)
  call void @llvm.arm.dmb(i32 15)
  call void @llvm.arm.dsb(i32 15)
  call void @llvm.arm.isb(i32 15)
  call void @llvm.arm.undefined(i32 7)
  ret void
}

; CHECK-LABEL: system:
; CHECK:       msr primask, r0
; CHECK-NEXT:  mrs r0, psp
define i32 @system(i32 %x) nounwind {
  call void @llvm.write_register.i32(metadata !0, i32 %x)
  %r = call i32 @llvm.read_volatile_register.i32(metadata !1)
  ret i32 %r
}

; CHECK-LABEL: no_counter:
; CHECK-DAG:   movs r0, #0
; CHECK-DAG:   {{movs r1, #0|mov r1, r0}}
define i64 @no_counter() nounwind {
  %r = call i64 @llvm.readcyclecounter()
  ret i64 %r
}

!0 = !{!"primask"}
!1 = !{!"PSP"}
