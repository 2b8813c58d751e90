; RUN: llc < %s -mtriple=riscv32 -mattr=+f -verify-machineinstrs | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc < %s -mtriple=riscv64-linux-gnu -mattr=+f -verify-machineinstrs | FileCheck %s -check-prefixes=CHECK,LINUX

; CHECK-LABEL: flush:
; RV32:        call __clear_cache
; LINUX:       li a2, 0
; LINUX:       call __riscv_flush_icache
define void @flush(ptr %start, ptr %end) nounwind {
  call void @llvm.clear_cache(ptr %start, ptr %end)
  ret void
}

; CHECK-LABEL: time:
; CHECK-NEXT:  fence w, 0
; RV32-NEXT:   [[AGAIN:.*]]:
; RV32-NEXT:   rdtimeh a1
; CHECK-NEXT:  rdtime a0
; RV32-NEXT:   rdtimeh t0
; RV32-NEXT:   bne a1, t0, [[AGAIN]]
define i64 @time() nounwind {
  call void @llvm.riscv.pause()
  %r = call i64 @llvm.readsteadycounter()
  ret i64 %r
}

; With all but one of the registers gone, the output shares it with the input.
; CHECK-LABEL: compressed_float:
; CHECK:       fneg.s fa2, fa2
define float @compressed_float(float %x) nounwind {
  %r = call float asm "fneg.s $0, $1", "=^cf,^cf,~{f8},~{f9},~{f10},~{f11},~{f13},~{f14},~{f15}"(float %x)
  ret float %r
}

; Nothing needs to happen on the way to the label, so the text names its block.
; CHECK-LABEL: plain_goto:
; CHECK-NEXT:  beqz a0, [[ZERO:.*]]
; CHECK-NEXT:  li a0, 1
; CHECK-NEXT:  ret
; CHECK:       [[ZERO]]:
; CHECK-NEXT:  li a0, 2
define i32 @plain_goto(i32 %x) nounwind {
  callbr void asm "beqz $0, ${1:l}", "r,!i"(i32 %x) to label %other [label %zero]
other:
  ret i32 1
zero:
  ret i32 2
}
