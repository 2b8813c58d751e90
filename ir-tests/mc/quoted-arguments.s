// An argument loses its quotes, so it may bring statements and comments of its own.
// RUN: llvm-mc -triple=aarch64 %s | FileCheck %s

.macro guarded code
  dsb sy
  \code
.endm

// CHECK:      dsb sy
// CHECK-NEXT: wfi
// CHECK-NEXT: isb
// CHECK-NEXT: dsb sy
// CHECK-NEXT: wfe
guarded "wfi; isb"
guarded "wfe // sev; sev"

// CHECK-NEXT: nop
// CHECK-NEXT: ret
.irp code, "nop; ret"
  \code
.endr

// CHECK-NEXT: .ascii "a; b // c"
.macro text string
  .ascii "\string"
.endm
text "a; b // c"
