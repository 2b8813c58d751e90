; An atomic load or store is a plain one with fences, an ordered instruction, or a call that takes C's number for the
; ordering. For Thumb1's fences, see thumb1/memory.ll.
; RUN: llc -mtriple=riscv32 -mattr=+a -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,LIBRARY

; CHECK-LABEL:  relaxed_load:
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    ret
; A64-NEXT:     ldr w0, [x0]
; A64-NEXT:     ret
; LIBRARY:      {{[ar]1, #?}}0
; LIBRARY-NEXT: __atomic_load_4
define i32 @relaxed_load(ptr %p) {
  %value = load atomic i32, ptr %p monotonic, align 4
  ret i32 %value
}

; CHECK-LABEL:  acquire_load:
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    fence r, rw
; A64-NEXT:     ldar w0, [x0]
; LIBRARY:      {{[ar]1, #?}}2
; LIBRARY-NEXT: __atomic_load_4
define i32 @acquire_load(ptr %p) {
  %value = load atomic i32, ptr %p acquire, align 4
  ret i32 %value
}

; CHECK-LABEL:  sequential_load:
; RV32-NEXT:    fence rw, rw
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    fence r, rw
; A64-NEXT:     ldar w0, [x0]
; LIBRARY:      {{[ar]1, #?}}5
; LIBRARY-NEXT: __atomic_load_4
define i32 @sequential_load(ptr %p) {
  %value = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %value
}

; CHECK-LABEL:  release_store:
; RV32-NEXT:    fence rw, w
; RV32-NEXT:    sw a1, 0(a0)
; A64-NEXT:     stlr w1, [x0]
; LIBRARY:      {{[ar]2, #?}}3
; LIBRARY-NEXT: __atomic_store_4
define void @release_store(ptr %p, i32 %value) {
  store atomic i32 %value, ptr %p release, align 4
  ret void
}
