; NOTE: `seldag test --update` writes the checks in this file.
; Every target takes a vector apart into its lanes. They come from memory here, to keep calling conventions out of it.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; An operation is repeated for each lane.
define void @add_lanes(ptr %p) {
; RV32-LABEL: add_lanes:
; RV32-NEXT:    lw a1, 0(a0)
; RV32-NEXT:    lw a2, 4(a0)
; RV32-NEXT:    addi a1, a1, 1
; RV32-NEXT:    addi a2, a2, 2
; RV32-NEXT:    sw a1, 0(a0)
; RV32-NEXT:    sw a2, 4(a0)
; RV32-NEXT:    ret
;
; THUMB-LABEL: add_lanes:
; THUMB-NEXT:    ldm r0!, {r1, r2}
; THUMB-NEXT:    adds r1, #1
; THUMB-NEXT:    adds r2, #2
; THUMB-NEXT:    subs r0, #8
; THUMB-NEXT:    str r1, [r0]
; THUMB-NEXT:    str r2, [r0, #4]
; THUMB-NEXT:    bx lr
;
; A64-LABEL: add_lanes:
; A64-NEXT:    ldp w8, w9, [x0]
; A64-NEXT:    add w8, w8, #1
; A64-NEXT:    add w9, w9, #2
; A64-NEXT:    stp w8, w9, [x0]
; A64-NEXT:    ret
;
; XSTG-LABEL: add_lanes:
; XSTG-NEXT:    loadu r1, 0(r0), 32
; XSTG-NEXT:    loadu r2, 4(r0), 32
; XSTG-NEXT:    addI r1, r1, 1, 32
; XSTG-NEXT:    addI r2, r2, 2, 32
; XSTG-NEXT:    store r1, 0(r0), 32
; XSTG-NEXT:    store r2, 4(r0), 32
; XSTG-NEXT:    jabs r511
  %old = load <2 x i32>, ptr %p
  %new = add <2 x i32> %old, <i32 1, i32 2>
  store <2 x i32> %new, ptr %p
  ret void
}

; Only the chosen lane is loaded.
define i32 @third_lane(ptr %p) {
; RV32-LABEL: third_lane:
; RV32-NEXT:    lw a0, 8(a0)
; RV32-NEXT:    ret
;
; THUMB-LABEL: third_lane:
; THUMB-NEXT:    ldr r0, [r0, #8]
; THUMB-NEXT:    bx lr
;
; A64-LABEL: third_lane:
; A64-NEXT:    ldr w0, [x0, #8]
; A64-NEXT:    ret
;
; XSTG-LABEL: third_lane:
; XSTG-NEXT:    loadu r1, 8(r0), 32
; XSTG-NEXT:    jabs r511
  %vector = load <4 x i32>, ptr %p
  %lane = extractelement <4 x i32> %vector, i32 2
  ret i32 %lane
}

; `insertelement` and `shufflevector` make no code: the same register is stored twice.
define void @splat(ptr %p, i32 %value) {
; RV32-LABEL: splat:
; RV32-NEXT:    sw a1, 0(a0)
; RV32-NEXT:    sw a1, 4(a0)
; RV32-NEXT:    ret
;
; THUMB-LABEL: splat:
; THUMB-NEXT:    str r1, [r0]
; THUMB-NEXT:    str r1, [r0, #4]
; THUMB-NEXT:    bx lr
;
; A64-LABEL: splat:
; A64-NEXT:    stp w1, w1, [x0]
; A64-NEXT:    ret
;
; XSTG-LABEL: splat:
; XSTG-NEXT:    store r1, 0(r0), 32
; XSTG-NEXT:    store r1, 4(r0), 32
; XSTG-NEXT:    jabs r511
  %first = insertelement <2 x i32> poison, i32 %value, i32 0
  %both = shufflevector <2 x i32> %first, <2 x i32> poison, <2 x i32> zeroinitializer
  store <2 x i32> %both, ptr %p
  ret void
}

; The mask counts through the first vector, and then through the second.
define void @shuffle(ptr %p, ptr %q) {
; RV32-LABEL: shuffle:
; RV32-NEXT:    lw a2, 0(a0)
; RV32-NEXT:    lw a1, 4(a1)
; RV32-NEXT:    sw a2, 4(a0)
; RV32-NEXT:    sw a1, 0(a0)
; RV32-NEXT:    ret
;
; THUMB-LABEL: shuffle:
; THUMB-NEXT:    ldr r2, [r0]
; THUMB-NEXT:    ldr r1, [r1, #4]
; THUMB-NEXT:    stm r0!, {r1, r2}
; THUMB-NEXT:    bx lr
;
; A64-LABEL: shuffle:
; A64-NEXT:    ldr w8, [x0]
; A64-NEXT:    ldr w9, [x1, #4]
; A64-NEXT:    stp w9, w8, [x0]
; A64-NEXT:    ret
;
; XSTG-LABEL: shuffle:
; XSTG-NEXT:    loadu r2, 0(r0), 32
; XSTG-NEXT:    loadu r1, 4(r1), 32
; XSTG-NEXT:    store r1, 0(r0), 32
; XSTG-NEXT:    store r2, 4(r0), 32
; XSTG-NEXT:    jabs r511
  %a = load <2 x i32>, ptr %p
  %b = load <2 x i32>, ptr %q
  %mixed = shufflevector <2 x i32> %a, <2 x i32> %b, <2 x i32> <i32 3, i32 0>
  store <2 x i32> %mixed, ptr %p
  ret void
}
