; The trace as DOT, as JSON lines and as a page. Names stay text in each.
; RUN: llc < %s -march=xstg -print-dag=initial -trace-format=dot -filetype=null 2>&1 | FileCheck %s -check-prefix=DOT
; RUN: llc < %s -march=xstg -explain -stats -trace-format=json -trace-file=- -filetype=null | FileCheck %s -check-prefix=JSON
; RUN: seldag view < %s -march=xstg | FileCheck %s -check-prefix=PAGE -implicit-check-not='<b>'

; DOT:      digraph {
; DOT-NEXT:   label="Initial selection DAG: '</script><b>\"&amp;lt;\\N:entry'";
; DOT:        [[SUB:t[0-9]+]] [label="[[SUB]]: i64 = sub t1, Constant:i64<1>"];
; DOT-NEXT:   t1 -> [[SUB]];
; DOT:        t0 -> t{{[0-9]+}} [style=dashed, color=blue];
; DOT-NEXT: }

; JSON:      {"event":"start","file":"<stdin>","version":1}
; JSON-NEXT: {"block":"entry","event":"block","function":"</script><b>\"&lt;\\N","number":0}
; JSON-NEXT: "event":"combine",{{.*}}"number":1,"rule":{"name":"subtract_constant",{{.*}}"summary":"(sub t1, 1) => (add t1, -1)"}
; JSON-NEXT: "event":"select",{{.*}}"instructions":["ADDI
; JSON:      {"count":1,"event":"count","name":"subtract_constant"}

; PAGE: "name":"\u003c/script>\u003cb>\"&lt;\\N"
define i64 @"</script><b>\22&lt;\5CN"(i64 %a) {
entry:
  %less = sub i64 %a, 1
  ret i64 %less
}
