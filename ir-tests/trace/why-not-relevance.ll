; -why-not blames the operand that differs, and lists no node that merely has the same operation.
; DEFINE: %{ask} = llc < %s -filetype=null 2>&1 -why-not
; RUN: %{ask}=bclr -march=riscv32 -mattr=+zbs,+zbb | FileCheck %s -check-prefix=BOTH -implicit-check-not=': in '
; RUN: %{ask}=bclr -march=xstg | FileCheck %s -check-prefix=BCLR -implicit-check-not=': in '
; RUN: %{ask}=bclr -march=xstg -trace-format=json | FileCheck %s -check-prefix=JSON -implicit-check-not='"finding"'
; RUN: %{ask}=bclr -march=xstg -filter-print-funcs=unrelated | FileCheck %s -check-prefix=ASKED
; RUN: %{ask}=bclri -march=riscv32 | FileCheck %s -check-prefix=WRONG -implicit-check-not='help: try'
; RUN: %{ask}=sh2add -march=riscv32 -mattr=+zba | FileCheck %s -check-prefix=ROW -implicit-check-not=': in '

; BOTH: `bclr` is used in 2 places, and no near miss is known.
; BCLR: `bclr` is used in 1 place. The nearest miss:
; BCLR: in rotated: clear_bit ({{.*}}) needs `(xor (shl 1, n), -1)`, but finds (rotl -2, t{{[0-9]+}})
; BCLR: help: not_shifted_bit_to_rotl ({{.*}}) turns the one shape into the other
; JSON-COUNT-2: "finding"
define i32 @rotated(i32 %a, i32 %n) {
  %mask = call i32 @llvm.fshl.i32(i32 -2, i32 -2, i32 %n)
  %cleared = and i32 %mask, %a
  ret i32 %cleared
}

; A feature is not to blame where the constant would not do with it either.
; WRONG: `bclri` is never used, and no near miss is known. The most alike:
; WRONG: in cleared: {{.*}} `is_power_of_2(zext(~C, xlen))` does not hold
define i32 @cleared(i32 %a, i32 %n, i32 %b) {
  %bit = shl i32 1, %n
  %mask = xor i32 %bit, -1
  %cleared = and i32 %a, %mask
  %other = and i32 %b, 77
  %sum = add i32 %cleared, %other
  ret i32 %sum
}

; ASKED: in unrelated: {{.*}} as either operand, but finds (sub t{{[0-9]+}}, t{{[0-9]+}}) and t{{[0-9]+}}
define i64 @unrelated(i64 %a, i64 %b, i64 %c) {
  %difference = sub i64 %b, %c
  %both = and i64 %a, %difference
  ret i64 %both
}

; ROW: in sixteen: {{.*}} needs 2 for `n`, but finds 4
define i32 @sixteen(i32 %a, i32 %b) {
  %scaled = shl i32 %b, 4
  %sum = add i32 %a, %scaled
  ret i32 %sum
}
