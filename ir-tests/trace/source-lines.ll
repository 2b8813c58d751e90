; With debug locations, errors and -why-not name the line that the IR came from.
; RUN: not llc -mtriple=thumbv7m-none-eabi < %s 2>&1 | FileCheck %s -check-prefix=ERROR
; ERROR: error: this atomic update
; ERROR: note: this comes from count.h:9:2, inlined at main.c:3:7

; RUN: llc -mtriple=riscv32 -why-not=mul -filetype=null < %s 2>&1 | FileCheck %s -check-prefix=WHY
; WHY: %product = mul
; WHY: note: this comes from main.c:4{{$}}

define i32 @f(ptr %p, i32 %x) !dbg !4 {
  %old = atomicrmw add ptr %p, i32 1 seq_cst, !dbg !8
  %product = mul i32 %old, %x, !dbg !DILocation(line: 4, scope: !4)
  ret i32 %product
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "main.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "f", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DIFile(filename: "count.h", directory: "/src")
!6 = distinct !DISubprogram(name: "next", file: !5, line: 8, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 3, column: 7, scope: !4)
!8 = !DILocation(line: 9, column: 2, scope: !6, inlinedAt: !7)
