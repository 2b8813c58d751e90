; What the allocator does when registers run out. RV32E makes that easy to see, since a call preserves only s0 and s1.
; RUN: llc -mtriple=riscv32 -mattr=+e -verify-machineinstrs < %s | FileCheck %s

declare void @work(i32)

; Three values outlive the call, so one is spilled before it and reloaded after it.
; CHECK-LABEL: across_a_call:
; CHECK:       sw a2, [[SLOT:[0-9]+\(sp\)]]
; CHECK-DAG:   mv s0, a0
; CHECK-DAG:   mv s1, a1
; CHECK:       call work
; CHECK:       lw [[C:a[0-9]]], [[SLOT]]
; CHECK:       xor a0, a0, [[C]]
define i32 @across_a_call(i32 %a, i32 %b, i32 %c) nounwind {
  call void @work(i32 %a)
  %ab = sub i32 %a, %b
  %abc = xor i32 %ab, %c
  ret i32 %abc
}

; The loop's own values get the registers. Those that only pass through wait in the frame.
; CHECK-LABEL: around_a_loop:
; CHECK:       sw a0, [[A:[0-9]+\(sp\)]]
; CHECK-NEXT:  sw a1, [[B:[0-9]+\(sp\)]]
; CHECK:       [[LOOP:.LBB.*]]:
; CHECK-NOT:   (sp)
; CHECK:       bnez {{s[01]}}, [[LOOP]]
; CHECK-NEXT:  lw a0, [[A]]
; CHECK-NEXT:  lw a1, [[B]]
define i32 @around_a_loop(i32 %a, i32 %b, i32 %count, i32 %c) nounwind {
entry:
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  call void @work(i32 %c)
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  %difference = sub i32 %a, %b
  ret i32 %difference
}

; An argument that came on the stack needs no slot of its own: it is loaded again from where the caller put it.
; CHECK-LABEL: stack_argument:
; CHECK-NEXT:  addi sp, sp, -[[#FRAME:]]
; CHECK:       lw a0, [[#FRAME]](sp)
; CHECK-NEXT:  call work
; CHECK:       lw a1, [[#FRAME]](sp)
define i32 @stack_argument(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %seventh) nounwind {
  call void @work(i32 %seventh)
  %sum = add i32 %a, %b
  %all = xor i32 %sum, %seventh
  ret i32 %all
}

; Nor does a constant, which is made again.
; CHECK-LABEL: constant:
; CHECK:       lui a0, 74565
; CHECK-NOT:   (sp)
; CHECK:       call work
; CHECK-NOT:   (sp)
; CHECK:       lui a0, 74565
define void @constant(i32 %count, ptr %p) nounwind {
entry:
  store volatile i32 305419896, ptr %p
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %next, %loop ]
  call void @work(i32 %left)
  store volatile i32 %left, ptr %p
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  store volatile i32 305419896, ptr %p
  ret void
}
