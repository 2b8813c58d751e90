; Which functions get which tables.
; RUN: llc < %s -mtriple=riscv32 | FileCheck %s -check-prefix=CFI -implicit-check-not=.cfi
; RUN: llc < %s -mtriple=thumbv6m-none-eabi | FileCheck %s -check-prefix=ARM -implicit-check-not=.cfi
; RUN: sed 's/ uwtable//' %s | llc -mtriple=riscv32 | FileCheck %s -check-prefix=NONE
; RUN: sed 's/ uwtable//' %s | llc -mtriple=thumbv6m-none-eabi | FileCheck %s -check-prefix=NONE
; NONE-NOT: {{\.cfi|\.fnstart}}

declare void @callee()
declare void @throw() noreturn

; CFI:      .cfi_startproc
; CFI-NEXT: may_unwind:
; CFI-NEXT: addi sp, sp, -16
; CFI-NEXT: .cfi_def_cfa_offset 16
; CFI-NEXT: sw ra, 12(sp)
; CFI-NEXT: .cfi_offset ra, -4
; CFI:      addi sp, sp, 16
; CFI-NEXT: .cfi_def_cfa_offset 0
; CFI-NEXT: .cfi_restore ra
; CFI-NEXT: ret
; CFI:      .cfi_endproc
; ARM:      .fnstart
; ARM-NEXT: .save {r7, lr}
; ARM:      may_unwind:
; ARM:      .fnend
define void @may_unwind() {
  call void @callee()
  ret void
}

; ARM:      .fnstart
; ARM-NEXT: .cantunwind
; ARM:      never_unwinds:
define void @never_unwinds() nounwind {
  call void @callee()
  ret void
}

; An unwinder needs the return address even where the call never returns.
; CFI:      .cfi_startproc
; CFI-NEXT: throws:
; CFI:      .cfi_def_cfa_offset 16
; CFI:      .cfi_offset ra, -4
; CFI-NEXT: call throw
; CFI:      .cfi_endproc
; ARM:      .fnstart
; ARM-NEXT: .save {r7, lr}
; ARM:      throws:
define void @throws() noreturn nounwind uwtable {
  call void @throw()
  unreachable
}
