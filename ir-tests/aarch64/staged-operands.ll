; NOTE: `seldag test --update` writes the checks in this file.
; x16 is a scratch register, which later passes may overwrite. So an operand moves there only just before its assembly.
; RUN: llc -mtriple=aarch64 -verify-machineinstrs < %s | FileCheck %s

define i64 @in_scratch(i64 %a) {
; CHECK-LABEL: in_scratch:
; CHECK-NEXT:    mov x16, x0
; CHECK-NEXT:    add x17, x16, x16
; CHECK-NEXT:    mov x0, x17
; CHECK-NEXT:    ret
  %doubled = call i64 asm "add $0, $1, $1", "={x17},{x16}"(i64 %a)
  ret i64 %doubled
}
