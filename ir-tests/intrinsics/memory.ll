; NOTE: `seldag test --update` writes the checks in this file.
; `memcpy`, `memmove` and `memset` of a few bytes become loads and stores.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

define void @copy(ptr %to, ptr %from) {
; RV32-LABEL: copy:
; RV32-NEXT:    lw a2, 0(a1)
; RV32-NEXT:    lw a3, 4(a1)
; RV32-NEXT:    sw a2, 0(a0)
; RV32-NEXT:    sw a3, 4(a0)
; RV32-NEXT:    lhu a1, 8(a1)
; RV32-NEXT:    sh a1, 8(a0)
; RV32-NEXT:    ret
;
; RV64-LABEL: copy:
; RV64-NEXT:    ld a2, 0(a1)
; RV64-NEXT:    sd a2, 0(a0)
; RV64-NEXT:    lhu a1, 8(a1)
; RV64-NEXT:    sh a1, 8(a0)
; RV64-NEXT:    ret
;
; THUMB-LABEL: copy:
; THUMB-NEXT:    ldm r1!, {r2, r3}
; THUMB-NEXT:    stm r0!, {r2, r3}
; THUMB-NEXT:    ldrh r1, [r1]
; THUMB-NEXT:    strh r1, [r0]
; THUMB-NEXT:    bx lr
;
; A64-LABEL: copy:
; A64-NEXT:    ldr x8, [x1]
; A64-NEXT:    str x8, [x0]
; A64-NEXT:    ldrh w8, [x1, #8]
; A64-NEXT:    strh w8, [x0, #8]
; A64-NEXT:    ret
;
; XSTG-LABEL: copy:
; XSTG-NEXT:    loadu r2, 0(r1), 64
; XSTG-NEXT:    store r2, 0(r0), 64
; XSTG-NEXT:    loadu r1, 8(r1), 16
; XSTG-NEXT:    store r1, 8(r0), 16
; XSTG-NEXT:    jabs r511
  call void @llvm.memcpy(ptr align 8 %to, ptr align 8 %from, i32 10, i1 false)
  ret void
}

; The two may overlap, so every load comes before the first store.
define void @move(ptr %to, ptr %from) {
; RV32-LABEL: move:
; RV32-NEXT:    lw a2, 0(a1)
; RV32-NEXT:    lw a3, 4(a1)
; RV32-NEXT:    lw a1, 8(a1)
; RV32-NEXT:    sw a2, 0(a0)
; RV32-NEXT:    sw a3, 4(a0)
; RV32-NEXT:    sw a1, 8(a0)
; RV32-NEXT:    ret
;
; RV64-LABEL: move:
; RV64-NEXT:    lw a2, 0(a1)
; RV64-NEXT:    lw a3, 4(a1)
; RV64-NEXT:    lw a1, 8(a1)
; RV64-NEXT:    sw a2, 0(a0)
; RV64-NEXT:    sw a3, 4(a0)
; RV64-NEXT:    sw a1, 8(a0)
; RV64-NEXT:    ret
;
; THUMB-LABEL: move:
; THUMB-NEXT:    ldm r1, {r1, r2, r3}
; THUMB-NEXT:    stm r0!, {r1, r2, r3}
; THUMB-NEXT:    bx lr
;
; A64-LABEL: move:
; A64-NEXT:    ldr x8, [x1]
; A64-NEXT:    ldr w9, [x1, #8]
; A64-NEXT:    str x8, [x0]
; A64-NEXT:    str w9, [x0, #8]
; A64-NEXT:    ret
;
; XSTG-LABEL: move:
; XSTG-NEXT:    loadu r2, 0(r1), 64
; XSTG-NEXT:    loadu r1, 8(r1), 32
; XSTG-NEXT:    store r2, 0(r0), 64
; XSTG-NEXT:    store r1, 8(r0), 32
; XSTG-NEXT:    jabs r511
  call void @llvm.memmove(ptr align 4 %to, ptr align 4 %from, i32 12, i1 false)
  ret void
}

define void @clear(ptr %to) {
; RV32-LABEL: clear:
; RV32-NEXT:    sw zero, 0(a0)
; RV32-NEXT:    sw zero, 4(a0)
; RV32-NEXT:    sw zero, 8(a0)
; RV32-NEXT:    ret
;
; RV64-LABEL: clear:
; RV64-NEXT:    sd zero, 0(a0)
; RV64-NEXT:    sw zero, 8(a0)
; RV64-NEXT:    ret
;
; THUMB-LABEL: clear:
; THUMB-NEXT:    movs r1, #0
; THUMB-NEXT:    str r1, [r0]
; THUMB-NEXT:    str r1, [r0, #4]
; THUMB-NEXT:    str r1, [r0, #8]
; THUMB-NEXT:    bx lr
;
; A64-LABEL: clear:
; A64-NEXT:    str xzr, [x0]
; A64-NEXT:    str wzr, [x0, #8]
; A64-NEXT:    ret
;
; XSTG-LABEL: clear:
; XSTG-NEXT:    movimm r1, 0, 64
; XSTG-NEXT:    store r1, 0(r0), 64
; XSTG-NEXT:    store r1, 8(r0), 32
; XSTG-NEXT:    jabs r511
  call void @llvm.memset(ptr align 8 %to, i8 0, i32 12, i1 false)
  ret void
}
