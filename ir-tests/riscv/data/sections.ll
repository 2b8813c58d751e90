; Where variables go, and how their symbols are bound.
; RUN: llc -mtriple=riscv32 < %s | FileCheck -check-prefixes=CHECK,PLAIN %s
; RUN: llc -mtriple=riscv32 -relocation-model=pic -data-sections < %s | FileCheck -check-prefixes=CHECK,SPLIT %s
; RUN: llc -mtriple=riscv32 -filetype=obj -o %t < %s

$shared = comdat any

; CHECK:      .section .rodata.str1.1,"aMS",@progbits,1
; CHECK-NEXT: .Ltext:
@text = private unnamed_addr constant [3 x i8] c"ab\00"
; CHECK:      .section .rodata.cst8,"aM",@progbits,8
@pair = private unnamed_addr constant [2 x i32] [i32 1, i32 2]
; A zero in the middle would split it when strings are merged.
; PLAIN:      .section .rodata,"a"
; SPLIT:      .section .rodata.halves,"a"
@halves = unnamed_addr constant [5 x i8] c"a\00bc\00"
; PLAIN:      .section .sbss,"aw",@nobits
; SPLIT:      .section .sbss.small,"aw",@nobits
@small = internal global i32 0
; PLAIN:      .section .rodata,"a"
; SPLIT:      .section .data.rel.ro.pointer,"aw"
; CHECK:      .word maybe+4
@pointer = constant ptr getelementptr (i8, ptr @maybe, i32 4)
; CHECK:      .weak maybe
@maybe = extern_weak global i32
; CHECK:      .comm tentative,4,4
@tentative = common global i32 0
; CHECK:      .section .data.shared,"awG",@progbits,shared,comdat
; CHECK-NEXT: .hidden shared
; CHECK-NEXT: .weak shared
@shared = linkonce_odr hidden global [3 x i32] [i32 1, i32 2, i32 3], comdat
; CHECK:      .section .tbss{{.*}},"awT",@nobits
@per_thread = thread_local global i32 0
; CHECK:      .section table,"aR",@progbits
@kept = internal constant i32 7, section "table"
; CHECK:      .weak other_name
; CHECK-NEXT: .set other_name, small
@other_name = weak alias i32, ptr @small
; CHECK-NOT:  llvm.used
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
; CHECK:      .section .init_array.101,"aw",@init_array
; CHECK:      .word start
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]

declare void @start()

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"SmallDataLimit", i32 8}
