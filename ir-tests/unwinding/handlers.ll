; A handler describes every register that it saves, and a naked function only what its assembly says.
; RUN: llc < %s -mtriple=riscv32 -mattr=+f | FileCheck %s -implicit-check-not=.cfi_undefined

declare void @callee()

; CHECK-LABEL: handler:
; CHECK:      .cfi_def_cfa_offset
; CHECK:      sw t0,
; CHECK-NEXT: .cfi_offset t0,
; CHECK:      fsw ft0,
; CHECK-NEXT: .cfi_offset ft0,
; CHECK:      .cfi_def_cfa_offset 0
; CHECK:      .cfi_restore t0
; CHECK:      mret
define void @handler() uwtable "interrupt"="machine" {
  call void @callee()
  ret void
}

; CHECK-LABEL: naked:
; CHECK-NOT:  .cfi
; CHECK:      .cfi_register ra, t1
; CHECK-NOT:  .cfi
; CHECK:      .cfi_endproc
define void @naked() naked uwtable {
  call void asm sideeffect "mv t1, ra\0A.cfi_register ra, t1\0Ajr t1", "~{s1}"()
  unreachable
}
