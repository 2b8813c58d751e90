; NOTE: `seldag test --update` writes the checks in this file.
; Independent instructions fill the cycles in which an in-order core would wait for a result.
; RUN: llc -mtriple=riscv32 -mattr=+m -verify-machineinstrs < %s | FileCheck %s -check-prefix=RV32
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s -check-prefix=A64

; The second load starts before the first is used.
define i32 @two_chains(ptr %p, ptr %q) {
; RV32-LABEL: two_chains:
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    lw a1, 0(a1)
; RV32-NEXT:    xori a0, a0, 1
; RV32-NEXT:    xori a1, a1, 2
; RV32-NEXT:    and a0, a0, a1
; RV32-NEXT:    ret
;
; A64-LABEL: two_chains:
; A64-NEXT:    ldr w8, [x0]
; A64-NEXT:    ldr w9, [x1]
; A64-NEXT:    eor w8, w8, #0x1
; A64-NEXT:    eor w9, w9, #0x2
; A64-NEXT:    and w0, w8, w9
; A64-NEXT:    ret
  %a = load i32, ptr %p
  %x = xor i32 %a, 1
  %b = load i32, ptr %q
  %y = xor i32 %b, 2
  %r = and i32 %x, %y
  ret i32 %r
}

; A load passes a store to other bytes of the same object.
define void @two_fields(ptr %p) {
; RV32-LABEL: two_fields:
; RV32-NEXT:    lw a1, 0(a0)
; RV32-NEXT:    lw a2, 64(a0)
; RV32-NEXT:    addi a1, a1, 1
; RV32-NEXT:    addi a2, a2, 2
; RV32-NEXT:    sw a1, 0(a0)
; RV32-NEXT:    sw a2, 64(a0)
; RV32-NEXT:    ret
;
; A64-LABEL: two_fields:
; A64-NEXT:    ldr w8, [x0]
; A64-NEXT:    ldr w9, [x0, #64]
; A64-NEXT:    add w8, w8, #1
; A64-NEXT:    add w9, w9, #2
; A64-NEXT:    str w8, [x0]
; A64-NEXT:    str w9, [x0, #64]
; A64-NEXT:    ret
  %q = getelementptr i8, ptr %p, i32 64
  %a = load i32, ptr %p
  %x = add i32 %a, 1
  store i32 %x, ptr %p
  %b = load i32, ptr %q
  %y = add i32 %b, 2
  store i32 %y, ptr %q
  ret void
}

; It does not pass one that may be to the same bytes.
define void @may_overlap(ptr %p, ptr %q) {
; RV32-LABEL: may_overlap:
; RV32-NEXT:    lw a2, 0(a0)
; RV32-NEXT:    addi a2, a2, 1
; RV32-NEXT:    sw a2, 0(a0)
; RV32-NEXT:    lw a0, 0(a1)
; RV32-NEXT:    addi a0, a0, 2
; RV32-NEXT:    sw a0, 0(a1)
; RV32-NEXT:    ret
;
; A64-LABEL: may_overlap:
; A64-NEXT:    ldr w8, [x0]
; A64-NEXT:    add w8, w8, #1
; A64-NEXT:    str w8, [x0]
; A64-NEXT:    ldr w8, [x1]
; A64-NEXT:    add w8, w8, #2
; A64-NEXT:    str w8, [x1]
; A64-NEXT:    ret
  %a = load i32, ptr %p
  %x = add i32 %a, 1
  store i32 %x, ptr %p
  %b = load i32, ptr %q
  %y = add i32 %b, 2
  store i32 %y, ptr %q
  ret void
}

; Nothing passes a volatile access.
define i32 @device(ptr %p, ptr %q) {
; RV32-LABEL: device:
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    xori a0, a0, 1
; RV32-NEXT:    lw a1, 0(a1)
; RV32-NEXT:    xori a1, a1, 2
; RV32-NEXT:    and a0, a0, a1
; RV32-NEXT:    ret
;
; A64-LABEL: device:
; A64-NEXT:    ldr w8, [x0]
; A64-NEXT:    eor w8, w8, #0x1
; A64-NEXT:    ldr w9, [x1]
; A64-NEXT:    eor w9, w9, #0x2
; A64-NEXT:    and w0, w8, w9
; A64-NEXT:    ret
  %a = load i32, ptr %p
  %x = xor i32 %a, 1
  %b = load volatile i32, ptr %q
  %y = xor i32 %b, 2
  %r = and i32 %x, %y
  ret i32 %r
}

; Code for the least size keeps the order of its source, which needs the fewest registers.
define i32 @small(ptr %p, ptr %q) minsize {
; RV32-LABEL: small:
; RV32-NEXT:    lw a0, 0(a0)
; RV32-NEXT:    xori a0, a0, 1
; RV32-NEXT:    lw a1, 0(a1)
; RV32-NEXT:    xori a1, a1, 2
; RV32-NEXT:    and a0, a0, a1
; RV32-NEXT:    ret
;
; A64-LABEL: small:
; A64-NEXT:    ldr w8, [x0]
; A64-NEXT:    eor w8, w8, #0x1
; A64-NEXT:    ldr w9, [x1]
; A64-NEXT:    eor w9, w9, #0x2
; A64-NEXT:    and w0, w8, w9
; A64-NEXT:    ret
  %a = load i32, ptr %p
  %x = xor i32 %a, 1
  %b = load i32, ptr %q
  %y = xor i32 %b, 2
  %r = and i32 %x, %y
  ret i32 %r
}
