; -asm-verbose prints llc's comments on blocks, and changes no byte of the code.
; RUN: llc -mtriple=riscv32 -asm-verbose < %s | FileCheck %s -DSIGN=#
; RUN: llc -mtriple=thumbv6m -asm-verbose < %s | FileCheck %s -DSIGN=@
; RUN: llc -mtriple=aarch64 -asm-verbose=true < %s | FileCheck %s -DSIGN=//
; RUN: llc -mtriple=xstg -asm-verbose < %s | FileCheck %s -DSIGN=#
; RUN: llc -mtriple=riscv32 -asm-verbose -asm-verbose=false < %s | not grep -F '#'
; DEFINE: %{assemble} = llvm-mc -triple=thumbv6m -filetype=obj -o
; RUN: llc -mtriple=thumbv6m -asm-verbose < %s | %{assemble} %t.verbose
; RUN: llc -mtriple=thumbv6m -asm-verbose=false < %s | %{assemble} %t.terse
; RUN: cmp %t.verbose %t.terse

; CHECK:      nest: [[SIGN]] @nest
; CHECK-NEXT: [[SIGN]] %bb.0: [[SIGN]] %entry
; CHECK:      .LBB0_1: [[SIGN]] %outer
; CHECK-NEXT: [[SIGN]] =>This Loop Header: Depth=1
; CHECK-NEXT: [[SIGN]] Child Loop BB0_2 Depth 2
; CHECK:      .LBB0_2: [[SIGN]] %inner.loop
; CHECK-NEXT: [[SIGN]] Parent Loop BB0_1 Depth=1
; CHECK-NEXT: [[SIGN]] => This Inner Loop Header: Depth=2
; CHECK:      [[SIGN]] %bb.3: [[SIGN]] %"a\0A.word 1 /* \22\\"
; CHECK-NEXT: [[SIGN]] in Loop: Header=BB0_1 Depth=1
; CHECK:      [[SIGN]] %bb.4:{{$}}
define void @nest(ptr %p) nounwind {
entry:
  br label %outer
0:
  ret void
outer:
  store volatile i32 1, ptr %p
  br label %inner.loop
inner.loop:
  %again = load volatile i1, ptr %p
  br i1 %again, label %inner.loop, label %"a\0A.word 1 /* \22\5C"
"a\0A.word 1 /* \22\5C":
  %more = load volatile i1, ptr %p
  br i1 %more, label %outer, label %0
}

; CHECK:      [[SIGN]] @"two\0Alines"
; CHECK-NEXT: [[SIGN]] %bb.0: [[SIGN]] %"1"
define void @"two\0Alines"() nounwind {
"1":
  ret void
}
