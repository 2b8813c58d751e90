; NOTE: `seldag test --update` writes the checks in this file.
; Casts between integers and pointers, and `freeze`. Most need no instruction.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=RV,RV32
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=RV,RV64
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

define i32 @truncate(i64 %a) {
; RV-LABEL: truncate:
; RV-NEXT:    ret
;
; THUMB-LABEL: truncate:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: truncate:
; A64-NEXT:    ret
;
; XSTG-LABEL: truncate:
; XSTG-NEXT:    mov r1, r0, 64
; XSTG-NEXT:    jabs r511
  %low = trunc i64 %a to i32
  ret i32 %low
}

define i64 @zero_extend(i32 %a) {
; RV32-LABEL: zero_extend:
; RV32-NEXT:    li a1, 0
; RV32-NEXT:    ret
;
; RV64-LABEL: zero_extend:
; RV64-NEXT:    slli a0, a0, 32
; RV64-NEXT:    srli a0, a0, 32
; RV64-NEXT:    ret
;
; THUMB-LABEL: zero_extend:
; THUMB-NEXT:    movs r1, #0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: zero_extend:
; A64-NEXT:    mov w0, w0
; A64-NEXT:    ret
;
; XSTG-LABEL: zero_extend:
; XSTG-NEXT:    bitop1I r1, r0, 4294967295, AND, 64
; XSTG-NEXT:    jabs r511
  %wide = zext i32 %a to i64
  ret i64 %wide
}

define i64 @sign_extend(i32 %a) {
; RV32-LABEL: sign_extend:
; RV32-NEXT:    srai a1, a0, 31
; RV32-NEXT:    ret
;
; RV64-LABEL: sign_extend:
; RV64-NEXT:    sext.w a0, a0
; RV64-NEXT:    ret
;
; THUMB-LABEL: sign_extend:
; THUMB-NEXT:    asrs r1, r0, #31
; THUMB-NEXT:    bx lr
;
; A64-LABEL: sign_extend:
; A64-NEXT:    sxtw x0, w0
; A64-NEXT:    ret
;
; XSTG-LABEL: sign_extend:
; XSTG-NEXT:    sext r1, r0, 32, 64
; XSTG-NEXT:    jabs r511
  %wide = sext i32 %a to i64
  ret i64 %wide
}

; `ptrtoint` and `inttoptr` extend with zeros, on the targets where the result is the wider.
define i64 @pointer_to_integer(ptr %p) {
; RV32-LABEL: pointer_to_integer:
; RV32-NEXT:    li a1, 0
; RV32-NEXT:    ret
;
; RV64-LABEL: pointer_to_integer:
; RV64-NEXT:    ret
;
; THUMB-LABEL: pointer_to_integer:
; THUMB-NEXT:    movs r1, #0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: pointer_to_integer:
; A64-NEXT:    ret
;
; XSTG-LABEL: pointer_to_integer:
; XSTG-NEXT:    mov r1, r0, 64
; XSTG-NEXT:    jabs r511
  %address = ptrtoint ptr %p to i64
  ret i64 %address
}

define ptr @integer_to_pointer(i32 %address) {
; RV32-LABEL: integer_to_pointer:
; RV32-NEXT:    ret
;
; RV64-LABEL: integer_to_pointer:
; RV64-NEXT:    slli a0, a0, 32
; RV64-NEXT:    srli a0, a0, 32
; RV64-NEXT:    ret
;
; THUMB-LABEL: integer_to_pointer:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: integer_to_pointer:
; A64-NEXT:    mov w0, w0
; A64-NEXT:    ret
;
; XSTG-LABEL: integer_to_pointer:
; XSTG-NEXT:    bitop1I r1, r0, 4294967295, AND, 64
; XSTG-NEXT:    jabs r511
  %p = inttoptr i32 %address to ptr
  ret ptr %p
}

; Only AArch64 keeps the float in a register of another kind.
define i32 @bits_of_float(float %x) {
; RV-LABEL: bits_of_float:
; RV-NEXT:    ret
;
; THUMB-LABEL: bits_of_float:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: bits_of_float:
; A64-NEXT:    fmov w0, s0
; A64-NEXT:    ret
;
; XSTG-LABEL: bits_of_float:
; XSTG-NEXT:    mov r1, r0, 64
; XSTG-NEXT:    jabs r511
  %bits = bitcast float %x to i32
  ret i32 %bits
}

; A register always holds some one value.
define i32 @frozen(i32 %a) {
; RV-LABEL: frozen:
; RV-NEXT:    ret
;
; THUMB-LABEL: frozen:
; THUMB-NEXT:    bx lr
;
; A64-LABEL: frozen:
; A64-NEXT:    ret
;
; XSTG-LABEL: frozen:
; XSTG-NEXT:    mov r1, r0, 64
; XSTG-NEXT:    jabs r511
  %fixed = freeze i32 %a
  ret i32 %fixed
}
