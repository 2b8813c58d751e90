; RUN: llc < %s -mtriple=aarch64 -mattr=+reserve-x18 -verify-machineinstrs | FileCheck %s

; CHECK-LABEL: hints:
; CHECK-NEXT:  wfi
; CHECK-NEXT:  dmb ish
; CHECK-NEXT:  dsb sy
; CHECK-NEXT:  isb
; CHECK-NEXT:  clrex
; CHECK-NEXT:  brk #{{0x10|16}}
; CHECK-NEXT:  hlt #{{0x11|17}}
; CHECK-NEXT:  ret
define void @hints(ptr %p) nounwind {
  call void @llvm.aarch64.hint(i32 3)
  call void @llvm.aarch64.dmb(i32 11)
  call void @llvm.aarch64.dsb(i32 15)
  call void @llvm.aarch64.isb(i32 15)
  call void @llvm.aarch64.clrex()
  call void @llvm.aarch64.break(i32 16)
  call void @llvm.aarch64.hlt(i32 17)
  call void @llvm.aarch64.prefetch(ptr %p, i32 0, i32 0, i32 0, i32 1)
  ret void
}

; CHECK-LABEL: system:
; CHECK-NEXT:  msr VBAR_EL1, x0
; CHECK-NEXT:  msr DAIFSet, #2
; CHECK-NEXT:  mrs [[CONTROL:x[0-9]+]], FPCR
; CHECK-NEXT:  msr FPCR, [[CONTROL]]
; CHECK-NEXT:  mrs [[STATUS:x[0-9]+]], FPSR
; CHECK-NEXT:  msr FPSR, [[STATUS]]
; CHECK-NEXT:  mrs [[COUNT:x[0-9]+]], CNTVCT_EL0
; CHECK-NEXT:  mov x18, [[COUNT]]
; CHECK-NEXT:  mrs x0, TPIDR_EL0
; CHECK-NEXT:  ret
define i64 @system(i64 %x) nounwind {
  call void @llvm.write_register.i64(metadata !{!"vbar_el1"}, i64 %x)
  call void @llvm.write_register.i64(metadata !{!"daifset"}, i64 2)
  %control = call i64 @llvm.aarch64.get.fpcr()
  call void @llvm.aarch64.set.fpcr(i64 %control)
  %status = call i64 @llvm.aarch64.get.fpsr()
  call void @llvm.aarch64.set.fpsr(i64 %status)
  %count = call i64 @llvm.readcyclecounter()
  call void @llvm.write_register.i64(metadata !{!"x18"}, i64 %count)
  %r = call i64 @llvm.read_volatile_register.i64(metadata !{!"3:3:13:0:2"})
  ret i64 %r
}

; CHECK-LABEL: frame_pointer:
; CHECK:       mov x29, sp
; CHECK:       mov x0, x29
define i64 @frame_pointer() nounwind {
  %r = call i64 @llvm.read_register.i64(metadata !{!"fp"})
  ret i64 %r
}

; CHECK-LABEL: low_floats:
; CHECK:       fadd d{{[0-7]}}, d{{[0-7]}}, d{{[0-9]|1[0-5]}}
define double @low_floats(double %a, double %b) nounwind {
  %r = call double asm "fadd ${0:d}, ${1:d}, ${2:d}", "=y,y,x,~{v0},~{v1}"(double %a, double %b)
  ret double %r
}
