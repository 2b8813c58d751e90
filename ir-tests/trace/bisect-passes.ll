; The command takes every `ldp` for a fault.
; RUN: seldag bisect %s -march=aarch64 -- sh -c '! grep ldp' | FileCheck %s -check-prefix=PASS
; RUN: seldag llc %s -march=aarch64 -disable-rule=pair_into_ldp@plain -o - | FileCheck %s -check-prefix=CURED

; Here it minds only the one that a combine makes possible.
; RUN: seldag bisect %s -march=aarch64 -- sh -c '! sed -n "/^exposed/,/ret/p" | grep ldp' | FileCheck %s -check-prefix=SECOND

; PASS:      fails with -rule-limit=0
; PASS-NEXT: passes without the optional rewrites of machine code
; PASS:      in plain: pair_into_ldp is the first rewrite of machine code to fail
; PASS-NEXT: help: try -disable-rule=pair_into_ldp@plain;

; CURED-LABEL: plain:
; CURED-NOT:   ldp
; CURED-LABEL: exposed:

; SECOND:      in exposed: rewrite {{.*}} is the first to fail
; SECOND:      that combine may be right
; SECOND-NEXT: in exposed: pair_into_ldp is the first rewrite of machine code to fail

define i32 @plain(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @exposed(ptr %p, i64 %n) {
  %none = sub i64 %n, %n
  %same = getelementptr i8, ptr %p, i64 %none
  %q = getelementptr i8, ptr %same, i32 4
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %sum = add i32 %a, %b
  ret i32 %sum
}
