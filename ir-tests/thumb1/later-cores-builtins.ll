; RUN: not llc -mtriple=thumbv7em-none-eabi < %s 2>&1 | FileCheck %s

; CHECK: error: the intrinsic `llvm.arm.ldrex.p0` is not supported: it needs Thumb-2
define i32 @reserve(ptr %p) {
  %v = call i32 @llvm.arm.ldrex.p0(ptr elementtype(i32) %p)
  ret i32 %v
}
