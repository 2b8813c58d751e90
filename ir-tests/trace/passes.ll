; A pass over machine code names its rewrites, and gives reasons for those that it refuses.
; RUN: llc < %s -mtriple=thumbv6m -debug-only=passes -filetype=null 2>&1 | FileCheck %s
; RUN: llc < %s -mtriple=thumbv6m -why-not=stm -filetype=null 2>&1 | FileCheck %s -check-prefix=WHY
; RUN: llc < %s -mtriple=thumbv6m -stats -filetype=null 2>&1 | FileCheck %s -check-prefix=COUNT

; COUNT:      1 merge_into_stm{{$}}
; COUNT-NEXT: 1 merge_into_stm refused: an access is volatile

; CHECK:      In 'plain':
; CHECK-NEXT: line [[#@LINE+3]]: merge_into_stm (pass {{.*}})
; WHY:        `stm` is used in 1 place. The nearest miss:
define void @plain(ptr %p, i32 %a, i32 %b) minsize {
  store i32 %a, ptr %p
  %q = getelementptr i32, ptr %p, i32 1
  store i32 %b, ptr %q
  ret void
}

; CHECK:      In 'ordered':
; CHECK-NEXT: line [[#@LINE+3]]: no merge_into_stm (pass {{.*}}): an access is volatile
; WHY:        <stdin>:[[#@LINE+2]]:3: in ordered: no merge_into_stm (pass {{.*}}): an access is volatile
define void @ordered(ptr %p, i32 %a, i32 %b) minsize {
  store volatile i32 %a, ptr %p
  %q = getelementptr i32, ptr %p, i32 1
  store volatile i32 %b, ptr %q
  ret void
}
