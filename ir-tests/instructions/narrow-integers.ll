; NOTE: `seldag test --update` writes the checks in this file.
; The bits above a narrow integer are arbitrary, so it is extended only for an operation that would see them.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefix=THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefix=XSTG

; Carries go upwards, so a sum needs no extension.
define i8 @sum(i8 %a, i8 %b) {
; RV32-LABEL: sum:
; RV32-NEXT:    add a0, a0, a1
; RV32-NEXT:    ret
;
; THUMB-LABEL: sum:
; THUMB-NEXT:    adds r0, r0, r1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: sum:
; A64-NEXT:    add w0, w0, w1
; A64-NEXT:    ret
;
; XSTG-LABEL: sum:
; XSTG-NEXT:    add r1, r0, r1, 32
; XSTG-NEXT:    jabs r511
  %sum = add i8 %a, %b
  ret i8 %sum
}

; A shift to the right brings the upper bits down.
define i8 @halved(i8 %a) {
; RV32-LABEL: halved:
; RV32-NEXT:    slli a0, a0, 24
; RV32-NEXT:    srli a0, a0, 25
; RV32-NEXT:    ret
;
; THUMB-LABEL: halved:
; THUMB-NEXT:    lsls r0, r0, #24
; THUMB-NEXT:    lsrs r0, r0, #25
; THUMB-NEXT:    bx lr
;
; A64-LABEL: halved:
; A64-NEXT:    ubfx w0, w0, #1, #7
; A64-NEXT:    ret
;
; XSTG-LABEL: halved:
; XSTG-NEXT:    bitop1I r0, r0, 254, AND, 32
; XSTG-NEXT:    shrI r1, r0, 1, 32
; XSTG-NEXT:    jabs r511
  %half = lshr i8 %a, 1
  ret i8 %half
}

; Both sides of a signed comparison get their signs.
define i1 @is_less(i16 %a, i16 %b) {
; RV32-LABEL: is_less:
; RV32-NEXT:    slli a0, a0, 16
; RV32-NEXT:    srai a0, a0, 16
; RV32-NEXT:    slli a1, a1, 16
; RV32-NEXT:    srai a1, a1, 16
; RV32-NEXT:    slt a0, a0, a1
; RV32-NEXT:    ret
;
; THUMB-LABEL: is_less:
; THUMB-NEXT:    sxth r0, r0
; THUMB-NEXT:    sxth r1, r1
; THUMB-NEXT:    cmp r0, r1
; THUMB-NEXT:    blt .LBB2_3
; THUMB-NEXT:    movs r0, #0
; THUMB-NEXT:    bx lr
; THUMB-NEXT:  .LBB2_3:
; THUMB-NEXT:    movs r0, #1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: is_less:
; A64-NEXT:    sxth w8, w0
; A64-NEXT:    cmp w8, w1, sxth
; A64-NEXT:    cset w0, lt
; A64-NEXT:    ret
;
; XSTG-LABEL: is_less:
; XSTG-NEXT:    sext r0, r0, 16, 32
; XSTG-NEXT:    sext r1, r1, 16, 32
; XSTG-NEXT:    cmp r1, r0, r1, LT, 32
; XSTG-NEXT:    jabs r511
  %less = icmp slt i16 %a, %b
  ret i1 %less
}

; Here the caller has extended the arguments, and wants the result extended.
define zeroext i8 @extended_by_the_caller(i8 zeroext %a, i8 zeroext %b) {
; RV32-LABEL: extended_by_the_caller:
; RV32-NEXT:    sub a0, a0, a1
; RV32-NEXT:    zext.b a0, a0
; RV32-NEXT:    ret
;
; THUMB-LABEL: extended_by_the_caller:
; THUMB-NEXT:    subs r0, r0, r1
; THUMB-NEXT:    uxtb r0, r0
; THUMB-NEXT:    bx lr
;
; A64-LABEL: extended_by_the_caller:
; A64-NEXT:    sub w8, w0, w1
; A64-NEXT:    and w0, w8, #0xff
; A64-NEXT:    ret
;
; XSTG-LABEL: extended_by_the_caller:
; XSTG-NEXT:    sub r0, r0, r1, 32
; XSTG-NEXT:    bitop1I r1, r0, 255, AND, 32
; XSTG-NEXT:    jabs r511
  %difference = sub i8 %a, %b
  ret i8 %difference
}

; Three bytes are loaded as two and one: the fourth may not be there.
define i24 @three_bytes(ptr %p) {
; RV32-LABEL: three_bytes:
; RV32-NEXT:    lbu a1, 2(a0)
; RV32-NEXT:    lhu a0, 0(a0)
; RV32-NEXT:    slli a1, a1, 16
; RV32-NEXT:    or a0, a1, a0
; RV32-NEXT:    ret
;
; THUMB-LABEL: three_bytes:
; THUMB-NEXT:    ldrh r1, [r0]
; THUMB-NEXT:    ldrb r0, [r0, #2]
; THUMB-NEXT:    lsls r0, r0, #16
; THUMB-NEXT:    orrs r1, r0
; THUMB-NEXT:    mov r0, r1
; THUMB-NEXT:    bx lr
;
; A64-LABEL: three_bytes:
; A64-NEXT:    ldrh w8, [x0]
; A64-NEXT:    ldrb w9, [x0, #2]
; A64-NEXT:    orr w0, w8, w9, lsl #16
; A64-NEXT:    ret
;
; XSTG-LABEL: three_bytes:
; XSTG-NEXT:    loadu r1, 0(r0), 16
; XSTG-NEXT:    loadu r0, 2(r0), 8
; XSTG-NEXT:    shlI r0, r0, 16, 32
; XSTG-NEXT:    bitop1 r1, r0, r1, OR, 32
; XSTG-NEXT:    jabs r511
  %value = load i24, ptr %p, align 2
  ret i24 %value
}
