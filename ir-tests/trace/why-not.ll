; Each kind of near miss has its own explanation.
; RUN: llc < %s -march=xstg -why-not=bclr -filter-print-funcs=exact -filetype=null 2>&1 | FileCheck %s -check-prefix=USED
; RUN: llc < %s -march=xstg -why-not=bclr -mattr=+eager-rotl -filetype=null 2>&1 | FileCheck %s -check-prefix=REWRITTEN
; RUN: llc < %s -march=xstg -why-not=clear_bit -filetype=null 2>&1 | FileCheck %s -check-prefix=OPERAND
; RUN: llc < %s -march=xstg -why-not=clear_bit -disable-rule=clear_bit -filetype=null 2>&1 | FileCheck %s -check-prefix=OFF
; RUN: llc < %s -march=xstg -why-not=rol -filetype=null 2>&1 | FileCheck %s -check-prefix=HOOK
; RUN: llc < %s -march=riscv64 -why-not=bclr -filetype=null 2>&1 | FileCheck %s -check-prefix=FEATURE
; RUN: llc < %s -march=riscv32 -mattr=+zbs -why-not=clear_bit -filter-print-funcs=exact -filetype=null 2>&1 \
; RUN:   | FileCheck %s -check-prefix=TYPE
; RUN: llc < %s -march=xstg -why-not=not_shifted_bit_to_rotl -mattr=+eager-rotl -filetype=null 2>&1 \
; RUN:   | FileCheck %s -check-prefix=GUARD
; RUN: llc < %s -march=xstg -why-not=bitwise -filter-print-funcs=exact -filetype=null 2>&1 | FileCheck %s -check-prefix=LARGER
; RUN: not llc < %s -march=xstg -why-not=bcrl 2>&1 | FileCheck %s -check-prefix=UNKNOWN -implicit-check-not=jabs

; UNKNOWN: error: `bcrl` is no rule or instruction of this target; did you mean `bclr`?

; USED: `bclr` is used in 1 place, and no near miss is known.
; OFF:  in exact: clear_bit ({{.*}}) matches, but is turned off by -disable-rule
; HOOK: in exact: not_shifted_bit_to_rotl ({{.*}}) has the right shape, but the target declines `target.should_form_rotate
; FEATURE:      in exact: clear_bit ({{.*}}) has the right shape, but needs the feature `zbs`
; FEATURE:      help: try -mattr=+zbs
; TYPE:         in exact: clear_bit ({{.*}}) needs an i32 for `(and:xlen {{.*}}`, but finds an i64
; LARGER:       in exact: bitwise ({{.*}}) matches, but clear_bit ({{.*}}) comes first
; LARGER:       help: -disable-rule=clear_bit makes way for it
; LARGER:       in exact: bitwise ({{.*}}) matches, but the instructions that use the node do its work themselves
; REWRITTEN:      <stdin>:[[#@LINE+8]]:3: in exact: clear_bit ({{.*}}) matched until a rewrite changed its input
; REWRITTEN-NEXT: %cleared = and i64 %a, %mask
; REWRITTEN-NEXT: ^
; REWRITTEN-NEXT: note: not_shifted_bit_to_rotl ({{.*}}) rewrote (xor (shl 1, t2), -1) => (rotl -2, t2)
; REWRITTEN-NEXT: help: -disable-rule=not_shifted_bit_to_rotl restores the match
define i64 @exact(i64 %a, i64 %n) {
  %bit = shl i64 1, %n
  %mask = xor i64 %bit, -1
  %cleared = and i64 %a, %mask
  ret i64 %cleared
}

; OPERAND: in apart: clear_bit ({{.*}}) needs `(xor (shl 1, n), -1)` in the same block, but {{.*}} on line [[#@LINE+3]]
define i64 @apart(i64 %a, i64 %n, i1 %wanted) {
  %bit = shl i64 1, %n
  %mask = xor i64 %bit, -1
  br i1 %wanted, label %clear, label %done
clear:
  %cleared = and i64 %mask, %a
  ret i64 %cleared
done:
  ret i64 %mask
}

; OPERAND:      in two_bits: clear_bit ({{.*}}) needs `1`, but finds 3
; OPERAND:      note: the pattern is (and x, (xor (shl 1, n), -1))
; OPERAND-NEXT: note: the DAG has (and (xor (shl 3, t2), -1), t1)
; GUARD-DAG:    in two_bits: {{.*}} has the right shape, but `C == 1` does not hold
define i64 @two_bits(i64 %a, i64 %n) {
  %bits = shl i64 3, %n
  %mask = xor i64 %bits, -1
  %cleared = and i64 %mask, %a
  ret i64 %cleared
}

; GUARD-DAG: in shared: {{.*}} but `one_use(bit)` is false: (shl 1, t1) has 2 uses ({{store, xor|xor, store}})
define i64 @shared(i64 %n, ptr %p) {
  %bit = shl i64 1, %n
  store i64 %bit, ptr %p
  %mask = xor i64 %bit, -1
  ret i64 %mask
}
