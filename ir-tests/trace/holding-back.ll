; Rules, combines written in Rust and demanded-bits steps can all be turned off, by name or by number.
; RUN: llc < %s -march=xstg -mattr=+eager-rotl | FileCheck %s -check-prefixes=CHECK,ROL1,ROL2,FOLD,DEMAND
; RUN: llc < %s -march=xstg -mattr=+eager-rotl -disable-rule=not_shifted_bit_to_rotl \
; RUN:   | FileCheck %s -check-prefixes=CHECK,BCLR1,BCLR2,FOLD,DEMAND
; RUN: llc < %s -march=xstg -mattr=+eager-rotl -disable-rule=not_shifted_bit_to_rotl@first \
; RUN:   | FileCheck %s -check-prefixes=CHECK,BCLR1,ROL2,FOLD,DEMAND
; RUN: llc < %s -march=xstg -disable-rule=fold_constants,demanded_bits_known -disable-rule=demanded_bits_unchanged \
; RUN:   -disable-rule=shrink_constant | FileCheck %s -check-prefixes=CHECK,BCLR1,BCLR2,NO-FOLD,NO-DEMAND
; RUN: llc < %s -march=xstg -mattr=+eager-rotl -rule-limit=1 | FileCheck %s -check-prefixes=CHECK,ROL1,BCLR2,NO-FOLD,NO-DEMAND
; RUN: llc < %s -march=xstg -mattr=+eager-rotl -combiner-disabled \
; RUN:   | FileCheck %s -check-prefixes=CHECK,BCLR1,BCLR2,NO-FOLD,NO-DEMAND
; RUN: not llc < %s -march=xstg -disable-rule=fold_constant 2>&1 | FileCheck %s -check-prefix=UNKNOWN
; RUN: not llc < %s -march=xstg -disable-rule=register_operation -combiner-disabled -print-dag=final 2>&1 \
; RUN:   | FileCheck %s -check-prefix=NEEDED

; UNKNOWN: error: unknown rule `fold_constant`; did you mean `fold_constants`?

; NEEDED: error: this target has no instruction for this operation
; NEEDED: note: the trace of this function is
; NEEDED-NEXT: Optimized legalized selection DAG: 'folded:

; CHECK-LABEL: first:
; ROL1:        rol
; BCLR1:       bclr
define i64 @first(i64 %a, i64 %n) {
  %bit = shl i64 1, %n
  %mask = xor i64 %bit, -1
  %cleared = and i64 %a, %mask
  ret i64 %cleared
}

; CHECK-LABEL: second:
; ROL2:        rol
; BCLR2:       bclr
define i64 @second(i64 %a, i64 %n) {
  %bit = shl i64 1, %n
  %mask = xor i64 %bit, -1
  %cleared = and i64 %a, %mask
  ret i64 %cleared
}

; CHECK-LABEL: folded:
; FOLD:        movimm r1, 7, 64
; NO-FOLD:     77
define i64 @folded() {
  %quotient = udiv i64 77, 11
  ret i64 %quotient
}

; CHECK-LABEL: low_byte:
; DEMAND-NOT:  256
; NO-DEMAND:   256, OR
define void @low_byte(i64 %a, ptr %p) {
  %marked = or i64 %a, 256
  %byte = trunc i64 %marked to i8
  store i8 %byte, ptr %p
  ret void
}
