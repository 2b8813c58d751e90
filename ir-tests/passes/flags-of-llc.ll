; llc's flags that turn off a pass turn off the one that does its work here.
; RUN: llc -mtriple=riscv32 < %s > %t
; RUN: llc -mtriple=riscv32 -disable-lsr -enable-global-merge=false -enable-ipra=0 < %s > %t.flags
; RUN: llc -mtriple=riscv32 -disable-rule=loops,merge_globals,spare_registers < %s | cmp - %t.flags
; RUN: not cmp -s %t %t.flags
; RUN: FileCheck %s -check-prefix=SCHEDULED < %t
; RUN: llc -mtriple=riscv32 -enable-misched=false -disable-post-ra < %s | FileCheck %s -check-prefix=PLAIN

define i32 @two_chains(ptr %p, ptr %q) {
; SCHEDULED-LABEL: two_chains:
; SCHEDULED-NEXT:    lw
; SCHEDULED-NEXT:    lw
;
; PLAIN-LABEL: two_chains:
; PLAIN-NEXT:    lw
; PLAIN-NEXT:    xori
  %a = load i32, ptr %p
  %x = xor i32 %a, 1
  %b = load i32, ptr %q
  %y = xor i32 %b, 2
  %r = and i32 %x, %y
  ret i32 %r
}

define void @clear(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  store i32 0, ptr %at
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
