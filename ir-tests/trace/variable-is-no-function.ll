; A flag that names a variable where it wants a function would have no effect, so it gets a warning.
; RUN: llc < %s -march=xstg -debug -filter-print-funcs=counter -filetype=null 2>&1 | FileCheck %s

; CHECK: warning: no function `counter` is defined here
@counter = global i64 0

define void @f() {
  ret void
}
