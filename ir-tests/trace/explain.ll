; -explain, -annotate and -stats name the rules, and the first two give lines of IR.
; RUN: llc < %s -march=xstg -explain -filetype=null 2>&1 | FileCheck %s -implicit-check-not=declines
; RUN: llc < %s -march=xstg -annotate 2>&1 | FileCheck %s -check-prefix=NOTE -implicit-check-not=select
; RUN: llc < %s -march=xstg -stats -filetype=null 2>&1 | FileCheck %s -check-prefix=COUNT

; The comments change nothing else.
; RUN: llc < %s -march=riscv64 -annotate | llvm-mc -triple=riscv64 -filetype=obj -o %t.annotated
; RUN: llc < %s -march=riscv64 | llvm-mc -triple=riscv64 -filetype=obj -o %t.plain
; RUN: cmp %t.annotated %t.plain

; COUNT: 1 clear_bit
; COUNT: 1 subtract_constant
define i64 @clear(i64 %a, i64 %b) {
entry:
; CHECK:      In 'clear:entry':
; CHECK-NEXT: line [[#@LINE+2]]: rewrite 1, subtract_constant ({{.*}}): (sub t2, 1) => (add t2, -1)
; NOTE:       addI r1, r1, -1, 64 # immediate_operation, line [[#@LINE+1]]
  %index = sub i64 %b, 1
  %bit = shl i64 1, %index
  %mask = xor i64 %bit, -1
; CHECK:      line [[#@LINE+2]]: select clear_bit ({{.*}}): (and t1, (xor (shl 1, t{{[0-9]+}}), -1)) => BCLR
; NOTE-NEXT:  bclr r1, r0, r1, 64 # clear_bit, line [[#@LINE+1]]
  %cleared = and i64 %a, %mask
  ret i64 %cleared
}

; A function that waits for the outliner keeps its trace.
; NOTE-LABEL: small:
; NOTE:       mul {{.*}} # register_operation, line [[#@LINE+2]]
define i64 @small(i64 %a, i64 %b) minsize {
  %product = mul i64 %a, %b
  ret i64 %product
}

; A branch is still known once it has been inverted.
; NOTE-LABEL: inverted:
; NOTE:       EQ{{.*}} # branch, line [[#@LINE+3]]
define void @inverted(i64 %a, i64 %b, ptr %p) {
  %differ = icmp ne i64 %a, %b
  br i1 %differ, label %then, label %done
then:
  store i64 %a, ptr %p
  br label %done
done:
  ret void
}
