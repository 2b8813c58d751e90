; NOTE: `seldag test --update` writes the checks in this file.
; `getelementptr` is a base, plus a constant, plus each index times its element's size.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=RV,RV32
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=RV,RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

%record = type { i8, i32, [4 x i16] }

; The array starts 8 bytes in, after the padding, and its last element 6 bytes later.
define ptr @field(ptr %p) {
; RV-LABEL: field:
; RV-NEXT:    addi a0, a0, 14
; RV-NEXT:    ret
;
; THUMB-LABEL: field:
; THUMB-NEXT:    adds r0, #14
; THUMB-NEXT:    bx lr
;
; A64-LABEL: field:
; A64-NEXT:    add x0, x0, #14
; A64-NEXT:    ret
;
; XSTG-LABEL: field:
; XSTG-NEXT:    addI r1, r0, 14, 64
; XSTG-NEXT:    jabs r511
  %last = getelementptr %record, ptr %p, i32 0, i32 2, i32 3
  ret ptr %last
}

; An index that is narrower than a pointer is signed.
define ptr @element(ptr %p, i32 %index) {
; RV32-LABEL: {{^}}element:
; RV32-NEXT:    slli a1, a1, 2
; RV32-NEXT:    add a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: {{^}}element:
; RV64-NEXT:    slli a1, a1, 32
; RV64-NEXT:    srai a1, a1, 30
; RV64-NEXT:    add a0, a0, a1
; RV64-NEXT:    ret
;
; THUMB-LABEL: {{^}}element:
; THUMB-NEXT:    lsls r1, r1, #2
; THUMB-NEXT:    adds r0, r0, r1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: {{^}}element:
; A64-NEXT:    add x0, x0, w1, sxtw #2
; A64-NEXT:    ret
;
; XSTG-LABEL: {{^}}element:
; XSTG-NEXT:    sext r1, r1, 32, 64
; XSTG-NEXT:    shlI r1, r1, 2, 64
; XSTG-NEXT:    add r1, r0, r1, 64
; XSTG-NEXT:    jabs r511
  %element = getelementptr i32, ptr %p, i32 %index
  ret ptr %element
}

; The load takes the field's offset.
define i32 @field_of_element(ptr %p, i64 %index) {
; RV-LABEL: field_of_element:
; RV-NEXT:    slli a1, a1, 4
; RV-NEXT:    add a0, a0, a1
; RV-NEXT:    lw a0, 4(a0)
; RV-NEXT:    ret
;
; THUMB-LABEL: field_of_element:
; THUMB-NEXT:    lsls r1, r2, #4
; THUMB-NEXT:    adds r0, r0, r1
; THUMB-NEXT:    ldr r0, [r0, #4]
; THUMB-NEXT:    bx lr
;
; A64-LABEL: field_of_element:
; A64-NEXT:    add x8, x0, x1, lsl #4
; A64-NEXT:    ldr w0, [x8, #4]
; A64-NEXT:    ret
;
; XSTG-LABEL: field_of_element:
; XSTG-NEXT:    shlI r1, r1, 4, 64
; XSTG-NEXT:    add r0, r0, r1, 64
; XSTG-NEXT:    loadu r1, 4(r0), 32
; XSTG-NEXT:    jabs r511
  %field = getelementptr %record, ptr %p, i64 %index, i32 1
  %value = load i32, ptr %field
  ret i32 %value
}
