; NOTE: `seldag test --update` writes the checks in this file.
; A struct or an array is a list of scalars, so `insertvalue` and `extractvalue` only choose among registers.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; The fields arrive in the first three registers.
define i32 @nested_field({ i32, [2 x i32] } %record) {
; RV32-LABEL: nested_field:
; RV32-NEXT:    mv a0, a2
; RV32-NEXT:    ret
;
; THUMB-LABEL: nested_field:
; THUMB-NEXT:    mov r0, r2
; THUMB-NEXT:    bx lr
;
; A64-LABEL: nested_field:
; A64-NEXT:    mov x0, x2
; A64-NEXT:    ret
;
; XSTG-LABEL: nested_field:
; XSTG-NEXT:    mov r1, r2, 64
; XSTG-NEXT:    jabs r511
  %last = extractvalue { i32, [2 x i32] } %record, 1, 1
  ret i32 %last
}

define { i32, i32 } @replace_second({ i32, i32 } %pair, i32 %new) {
; RV32-LABEL: replace_second:
; RV32-NEXT:    mv a1, a2
; RV32-NEXT:    ret
;
; THUMB-LABEL: replace_second:
; THUMB-NEXT:    mov r1, r2
; THUMB-NEXT:    bx lr
;
; A64-LABEL: replace_second:
; A64-NEXT:    mov x1, x2
; A64-NEXT:    ret
;
; XSTG-LABEL: replace_second:
; XSTG-NEXT:    mov r1, r0, 64
; XSTG-NEXT:    jabs r511
  %changed = insertvalue { i32, i32 } %pair, i32 %new, 1
  ret { i32, i32 } %changed
}

; Each field is loaded and stored by itself, and the padding is left alone.
define void @copy(ptr %to, ptr %from) {
; RV32-LABEL: copy:
; RV32-NEXT:    lbu a2, 0(a1)
; RV32-NEXT:    lw a1, 4(a1)
; RV32-NEXT:    sb a2, 0(a0)
; RV32-NEXT:    sw a1, 4(a0)
; RV32-NEXT:    ret
;
; THUMB-LABEL: copy:
; THUMB-NEXT:    ldrb r2, [r1]
; THUMB-NEXT:    ldr r1, [r1, #4]
; THUMB-NEXT:    strb r2, [r0]
; THUMB-NEXT:    str r1, [r0, #4]
; THUMB-NEXT:    bx lr
;
; A64-LABEL: copy:
; A64-NEXT:    ldrb w8, [x1]
; A64-NEXT:    ldr w9, [x1, #4]
; A64-NEXT:    strb w8, [x0]
; A64-NEXT:    str w9, [x0, #4]
; A64-NEXT:    ret
;
; XSTG-LABEL: copy:
; XSTG-NEXT:    loadu r2, 0(r1), 8
; XSTG-NEXT:    loadu r1, 4(r1), 32
; XSTG-NEXT:    store r2, 0(r0), 8
; XSTG-NEXT:    store r1, 4(r0), 32
; XSTG-NEXT:    jabs r511
  %record = load { i8, i32 }, ptr %from
  store { i8, i32 } %record, ptr %to
  ret void
}
