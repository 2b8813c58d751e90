; RUN: seldag bisect %s -march=xstg -rules %S/Inputs/wrong.rules -- grep divu | FileCheck %s -check-prefix=COMBINE
; RUN: seldag bisect %s -march=xstg -rules %S/Inputs/wrong.rules -- grep divs {} | FileCheck %s -check-prefix=PATTERN
; RUN: not seldag bisect %s -march=xstg -- grep divu 2>&1 | FileCheck %s -check-prefix=GOOD
; RUN: not seldag bisect %s -march=xstg -- sh -c 'echo no such tool >&2; exit 3' 2>&1 | FileCheck %s -check-prefix=ALWAYS
; RUN: not seldag bisect %s -march=xstg -- ./missing 2>&1 | FileCheck %s -check-prefix=MISSING

; PATTERN: passes without wrong_pattern
; PATTERN: the pattern wrong_pattern ({{.*}}wrong.rules:6) makes it fail
; GOOD:    error: the command passes on the usual output
; ALWAYS:  error: the command fails with no rewrites too
; ALWAYS-NEXT: note: it exited with 3 and printed:
; ALWAYS-NEXT: no such tool
; MISSING: error: cannot run `./missing`

define i64 @before(i64 %a, i64 %b) {
  %less = sub i64 %a, 1
  %quotient = sdiv i64 %less, %b
  ret i64 %quotient
}

; COMBINE:      fails with all 4 rewrites
; COMBINE:      bisect.ll:[[#@LINE+5]]: in culprit: rewrite 3, by wrong_combine ({{.*}}wrong.rules:3), is the first to fail
; COMBINE-NEXT: (udiv {{.*}}) => (urem {{.*}})
; COMBINE-NEXT: help: compare -rule-limit=2 with -rule-limit=3, or try -disable-rule=wrong_combine@culprit
define i64 @culprit(i64 %a, i64 %b) {
  %less = sub i64 %a, 2
  %quotient = udiv i64 %less, %b
  %result = sub i64 %quotient, 3
  ret i64 %result
}
