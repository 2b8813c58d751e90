; The cases of a `switch` are grouped into ranges and bit tests, and a search finds the group.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,THUMB
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,A64
; RUN: llc -mtriple=xstg -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,XSTG

; DEFINE: %{found} = %s -entry-function=search -args=200 | FileCheck %s -match-full-lines -check-prefix=FOUND
; RUN: seldag run %{found}
; RUN: seldag run -mtriple=riscv32 %{found}
; RUN: seldag run -mtriple=thumbv6m-none-eabi %{found}
; RUN: seldag run -mtriple=aarch64 %{found}
; RUN: seldag run -mtriple=xstg %{found}
; FOUND: 15

; Neighbours with one destination take one unsigned comparison.
; CHECK-LABEL: range:
; RV32-NEXT:   addi a0, a0, -10
; RV32-NEXT:   li a1, 2
; RV32-NEXT:   bltu a1, a0,
; THUMB-NEXT:  subs r0, #10
; THUMB-NEXT:  cmp r0, #2
; THUMB-NEXT:  bhi
; A64-NEXT:    sub w8, w0, #10
; A64-NEXT:    cmp w8, #2
; A64-NEXT:    b.hi
; XSTG-NEXT:   addI r0, r0, -10, 32
; XSTG-NEXT:   movimm r1, 2, 32
; XSTG-NEXT:   br r0, r1, UGT,
define i32 @range(i32 %key) {
  switch i32 %key, label %other [ i32 10, label %inside  i32 11, label %inside  i32 12, label %inside ]
inside:
  ret i32 1
other:
  ret i32 0
}

; Scattered cases with one destination are the bits of a mask: 0x1452 here.
; CHECK-LABEL: bit_test:
; RV32-NEXT:   li a1, 12
; RV32-NEXT:   bltu a1, a0,
; RV32-NEXT:   lui a1, 1
; RV32-NEXT:   addi a1, a1, [[#0x452]]
; RV32-NEXT:   srl a0, a1, a0
; RV32-NEXT:   andi a0, a0, 1
; RV32-NEXT:   beqz a0,
; THUMB-NEXT:  cmp r0, #12
; THUMB-NEXT:  bhi
; THUMB-NEXT:  ldr r1, [[MASK:.*]]
; THUMB-NEXT:  lsrs r1, r0
; THUMB-NEXT:  lsls r0, r1, #31
; THUMB-NEXT:  beq
; THUMB:       [[MASK]]:
; THUMB-NEXT:  .long [[#0x1452]]
; A64-NEXT:    cmp w0, #12
; A64-NEXT:    b.hi
; A64-NEXT:    mov w8, #[[#0x1452]]
; A64-NEXT:    lsr x8, x8, x0
; A64-NEXT:    tbz w8, #0,
; XSTG:        movimm r1, [[#0x1452]], 64
; XSTG-NEXT:   shr r0, r1, r0, 64
define i32 @bit_test(i32 %key) {
  switch i32 %key, label %other [
    i32 1, label %member  i32 4, label %member  i32 6, label %member  i32 10, label %member  i32 12, label %member
  ]
member:
  ret i32 1
other:
  ret i32 0
}

; Cases that lie far apart are searched by halves.
; CHECK-LABEL: search:
; RV32-NEXT:   li a1, 150
; RV32-NEXT:   bgeu a0, a1,
; THUMB-NEXT:  cmp r0, #150
; THUMB-NEXT:  bhs
; A64-NEXT:    cmp w0, #150
; A64-NEXT:    b.hs
; XSTG-NEXT:   movimm r1, 150, 32
; XSTG-NEXT:   br r0, r1, UGE,
define i32 @search(i32 %key) {
  switch i32 %key, label %other [
    i32 1, label %a  i32 50, label %b  i32 100, label %c  i32 150, label %d  i32 200, label %e  i32 250, label %f
  ]
a:
  ret i32 11
b:
  ret i32 12
c:
  ret i32 13
d:
  ret i32 14
e:
  ret i32 15
f:
  ret i32 16
other:
  ret i32 0
}
