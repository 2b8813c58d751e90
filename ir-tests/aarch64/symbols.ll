; NOTE: `seldag test --update` writes the checks in this file.
; Symbols in static code and in a shared library.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s -check-prefixes=CHECK,STATIC
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 -relocation-model=pic | FileCheck %s -check-prefixes=CHECK,PIC

@own = internal global i64 0
@packed = internal global i64 0, align 1
@other = external global i32
@local = thread_local global i32 0

define i64 @aligned() {
; CHECK-LABEL: {{^}}aligned:
; CHECK-NEXT:    adrp x8, own
; CHECK-NEXT:    ldr x0, [x8, :lo12:own]
; CHECK-NEXT:    ret
  %r = load i64, ptr @own
  ret i64 %r
}

define i64 @misaligned() {
; CHECK-LABEL: misaligned:
; CHECK-NEXT:    adrp x8, packed
; CHECK-NEXT:    add x8, x8, :lo12:packed
; CHECK-NEXT:    ldr x0, [x8]
; CHECK-NEXT:    ret
  %r = load i64, ptr @packed, align 1
  ret i64 %r
}

define ptr @preemptible() {
; STATIC-LABEL: preemptible:
; STATIC-NEXT:    adrp x0, other
; STATIC-NEXT:    add x0, x0, :lo12:other
; STATIC-NEXT:    ret
;
; PIC-LABEL: preemptible:
; PIC-NEXT:    adrp x0, :got:other
; PIC-NEXT:    ldr x0, [x0, :got_lo12:other]
; PIC-NEXT:    ret
  ret ptr @other
}

define ptr @thread_local() {
; STATIC-LABEL: thread_local:
; STATIC-NEXT:    mrs x0, TPIDR_EL0
; STATIC-NEXT:    add x0, x0, :tprel_hi12:local{{$}}
; STATIC-NEXT:    add x0, x0, :tprel_lo12_nc:local
; STATIC-NEXT:    ret
;
; PIC-LABEL: thread_local:
; PIC-NEXT:    str x30, [sp, #-16]!
; PIC-NEXT:    adrp x0, :tlsdesc:local
; PIC-NEXT:    ldr x1, [x0, :tlsdesc_lo12:local]
; PIC-NEXT:    add x0, x0, :tlsdesc_lo12:local
; PIC-NEXT:    .tlsdesccall local
; PIC-NEXT:    blr x1
; PIC-NEXT:    mrs x16, TPIDR_EL0
; PIC-NEXT:    add x0, x16, x0
; PIC-NEXT:    ldr x30, [sp], #16
; PIC-NEXT:    ret
  ret ptr @local
}
