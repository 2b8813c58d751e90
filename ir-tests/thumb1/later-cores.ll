; The later Cortex-M cores get the code of ARMv6-M. Their atomic loads and stores take no lock.
; RUN: llc -mtriple=thumbv7m-none-eabi < %s | FileCheck %s
; RUN: llc -mtriple=thumbv7em-none-eabi -mcpu=cortex-m4 < %s | FileCheck %s
; RUN: llc -mtriple=thumbv8m.base-none-eabi < %s | FileCheck %s
; RUN: llc -mtriple=thumbv8m.main-none-eabi -mcpu=cortex-m33 < %s | FileCheck %s
; RUN: llc -mtriple=thumbv6m-none-eabi -mcpu=cortex-m3 < %s | FileCheck %s
; CHECK: .eabi_attribute 6, 12

; RUN: not llc -mtriple=thumbv7em-none-eabihf < %s 2>&1 | FileCheck %s -check-prefix=HARD
; HARD: error: the hard-float ABI is not supported

; RUN: not llc -mtriple=armv7-linux-gnueabi < %s 2>&1 | FileCheck %s -check-prefix=PROFILE
; PROFILE: error: `armv7` is not supported: of 32-bit Arm, only little-endian Cortex-M is
; PROFILE-NOT: arm64

; CHECK-LABEL: quotient:
; CHECK: bl __aeabi_idiv
define i32 @quotient(i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  ret i32 %q
}

; CHECK-LABEL: acquire:
; CHECK: ldr r0, [r0]
; CHECK-NEXT: dmb
define i32 @acquire(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}

; No compiler has instructions for this one.
; CHECK-LABEL: wide:
; CHECK: bl __atomic_fetch_add_8
define i64 @wide(ptr %p) {
  %v = atomicrmw add ptr %p, i64 1 seq_cst
  ret i64 %v
}
