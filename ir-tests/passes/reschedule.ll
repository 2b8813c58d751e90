; NOTE: `seldag test --update` writes the checks in this file.
; `fill_stall` schedules again after allocation, when the reloads are there to be moved.
; RUN: llc -mtriple=riscv32 -mattr=+e,+m -verify-machineinstrs < %s | FileCheck %s -check-prefix=WITH
; RUN: llc -mtriple=riscv32 -mattr=+e,+m -disable-rule=fill_stall -verify-machineinstrs < %s | FileCheck %s -check-prefix=WITHOUT

declare void @work(i32)

; The first reload moves above the subtraction, so that the `xor` does not wait for it.
define i32 @reloads(i32 %a, i32 %b, i32 %c, i32 %d) nounwind {
; WITH-LABEL: reloads:
; WITH-NEXT:    addi sp, sp, -20
; WITH-NEXT:    sw ra, 16(sp)
; WITH-NEXT:    sw s0, 12(sp)
; WITH-NEXT:    sw s1, 8(sp)
; WITH-NEXT:    sw a2, 0(sp)
; WITH-NEXT:    sw a3, 4(sp)
; WITH-NEXT:    mv s0, a0
; WITH-NEXT:    mv s1, a1
; WITH-NEXT:    call work
; WITH-NEXT:    lw a1, 0(sp)
; WITH-NEXT:    sub a0, s0, s1
; WITH-NEXT:    xor a0, a0, a1
; WITH-NEXT:    lw a1, 4(sp)
; WITH-NEXT:    add a0, a0, a1
; WITH-NEXT:    lw ra, 16(sp)
; WITH-NEXT:    lw s0, 12(sp)
; WITH-NEXT:    lw s1, 8(sp)
; WITH-NEXT:    addi sp, sp, 20
; WITH-NEXT:    ret
;
; WITHOUT-LABEL: reloads:
; WITHOUT-NEXT:    addi sp, sp, -20
; WITHOUT-NEXT:    sw ra, 16(sp)
; WITHOUT-NEXT:    sw s0, 12(sp)
; WITHOUT-NEXT:    sw s1, 8(sp)
; WITHOUT-NEXT:    sw a2, 0(sp)
; WITHOUT-NEXT:    sw a3, 4(sp)
; WITHOUT-NEXT:    mv s0, a0
; WITHOUT-NEXT:    mv s1, a1
; WITHOUT-NEXT:    call work
; WITHOUT-NEXT:    sub a0, s0, s1
; WITHOUT-NEXT:    lw a1, 0(sp)
; WITHOUT-NEXT:    xor a0, a0, a1
; WITHOUT-NEXT:    lw a1, 4(sp)
; WITHOUT-NEXT:    add a0, a0, a1
; WITHOUT-NEXT:    lw ra, 16(sp)
; WITHOUT-NEXT:    lw s0, 12(sp)
; WITHOUT-NEXT:    lw s1, 8(sp)
; WITHOUT-NEXT:    addi sp, sp, 20
; WITHOUT-NEXT:    ret
  call void @work(i32 %a)
  %ab = sub i32 %a, %b
  %abc = xor i32 %ab, %c
  %abcd = add i32 %abc, %d
  ret i32 %abcd
}
