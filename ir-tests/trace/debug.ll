; -debug prints each stage, each visit and each rewrite, and its relatives print parts of that.
; RUN: llc < %s -march=xstg -mattr=+eager-rotl -debug -filetype=null 2>&1 | FileCheck %s
; RUN: llc < %s -march=xstg -debug-only=dagcombine -filetype=null 2>&1 \
; RUN:   | FileCheck %s -check-prefix=COMBINE -implicit-check-not=SelectionDAG -implicit-check-not=Selecting
; RUN: llc < %s -march=xstg -debug-only=isel -filter-print-funcs=low_byte -filetype=null 2>&1 \
; RUN:   | FileCheck %s -check-prefix=ISEL -implicit-check-not=Combining -implicit-check-not=clear:
; RUN: llc < %s -march=xstg -print-dag=final -print-after=regalloc -filter-print-funcs=clear -filetype=null 2>&1 \
; RUN:   | FileCheck %s -check-prefix=ONE -implicit-check-not=selection -implicit-check-not=After
; RUN: llc < %s -march=xstg -debug -filter-print-funcs=clera -print-after=regaloc -filetype=null 2>&1 | FileCheck %s -check-prefix=TYPO

; CHECK:      Initial selection DAG: 'clear:entry'
; CHECK-NEXT: SelectionDAG has 9 nodes:
; CHECK-NEXT:   t0: ch = EntryToken
; CHECK:        [[BIT:t[0-9]+]]: i64 = shl Constant:i64<1>, [[N:t[0-9]+]]
; CHECK-NEXT:   [[MASK:t[0-9]+]]: i64 = xor [[BIT]], Constant:i64<-1>
; CHECK:      Combining: [[MASK]]: i64 = xor [[BIT]], Constant:i64<-1>
; CHECK-NEXT:  ... into: [[ROTATE:t[0-9]+]]: i64 = rotl Constant:i64<-2>, [[N]]
; CHECK-NEXT:        by: not_shifted_bit_to_rotl (rotates.rules:{{[0-9]+}}), rewrite 1
; CHECK:      Optimized lowered selection DAG: 'clear:entry'
; CHECK:      Type-legalized selection DAG: 'clear:entry'
; CHECK:      Legalized selection DAG: 'clear:entry'
; CHECK:      Optimized legalized selection DAG: 'clear:entry'
; CHECK:      Selecting: [[ROTATE]]: i64 = rotl
; CHECK:       ... into: ROL
; CHECK-NEXT:        by: register_operation (xstg/patterns.rules:{{[0-9]+}})

; COMBINE:      In 'clear:entry':
; COMBINE:      Combining: {{.*}} = xor
; COMBINE-NEXT:  ... not by not_shifted_bit_to_rotl ({{.*}}): the target declines `target.should_form_rotate(type)`

; ONE: Optimized legalized selection DAG: 'clear:entry'
; ONE: # After regalloc:
; ONE: BCLR

; TYPO: warning: no function `clera` is defined here; did you mean `clear`?
; TYPO: No pass `regaloc` has run
define i64 @clear(i64 %a, i64 %n) {
entry:
  %bit = shl i64 1, %n
  %mask = xor i64 %bit, -1
  %cleared = and i64 %a, %mask
  ret i64 %cleared
}

; CHECK:      Simplifying for demanded bits 0xff: {{.*}} = or [[A:t[0-9]+]], Constant:i64<256>
; CHECK-NEXT:  ... into: [[A]]: i64 = CopyFromReg
; CHECK-NEXT:        by: demanded_bits_unchanged (built in), rewrite
; ISEL:       Initial selection DAG: 'low_byte:entry'
; ISEL:       Selecting: {{.*}} = store
define void @low_byte(i64 %a, ptr %p) {
entry:
  %marked = or i64 %a, 256
  %byte = trunc i64 %marked to i8
  store i8 %byte, ptr %p
  ret void
}

; CHECK:      Legalizing: {{.*}} = abs
; CHECK-NEXT:  ... into:
; CHECK:           with:
; CHECK:             by: expand_operation (built in){{$}}
define i64 @magnitude(i64 %a) {
entry:
  %result = call i64 @llvm.abs.i64(i64 %a, i1 false)
  ret i64 %result
}

declare i64 @llvm.abs.i64(i64, i1)
