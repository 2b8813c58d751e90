; One base reaches the variables that a linker keeps together.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,DATA
; RUN: llc -mtriple=riscv32 -relocation-model=pic < %s | FileCheck %s -check-prefix=PIC
; RUN: llc -mtriple=riscv32 -data-sections < %s | FileCheck %s -check-prefix=OFF
; RUN: llc -mtriple=riscv32 -O0 < %s | FileCheck %s -check-prefix=OFF
; RUN: llc -mtriple=riscv32 -disable-rule=merge_globals@together < %s | FileCheck %s -check-prefix=OFF
; RUN: sed 's/"Unused"/"SmallDataLimit"/' %s | llc -mtriple=riscv32 | FileCheck %s -check-prefix=OFF
; RUN: llc -mtriple=riscv32 -debug-only=passes -filetype=null < %s 2>&1 | FileCheck %s -check-prefix=TRACE

@word = internal global i32 0
@byte = internal global i8 0
@exported = global i16 0
@preset = internal global i32 1
@weak = weak global i32 0
@placed = internal global i32 0, section ".bss.placed"
@used = internal global i32 0
@aliased = internal global i32 0
@alias = alias i32, ptr @aliased
$grouped = comdat any
@grouped = global i32 0, comdat
@per_thread = internal thread_local global i32 0
@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"

; CHECK-LABEL: together:
; CHECK:       addi [[BASE:a[0-9]]], {{.*}}%lo(byte)
; CHECK-NEXT:  sb zero, 0([[BASE]])
; CHECK-NEXT:  sh zero, 2([[BASE]])
; CHECK:       sw zero, 4([[BASE]])
; PIC-LABEL:   together:
; PIC:         %pcrel_hi(byte)
; PIC:         %got_pcrel_hi(exported)
; PIC:         sw zero, 4(
; OFF-LABEL:   together:
; OFF:         %lo(byte)
; OFF:         %lo(exported)
; OFF:         %lo(word)
; TRACE:       In 'together':
; TRACE-NEXT:  line [[#@LINE+2]]: merge_globals (pass isel)
define void @together(i1 %all) nounwind {
  store volatile i8 0, ptr @byte
  store volatile i16 0, ptr @exported
  br i1 %all, label %more, label %done
more:
  store volatile i32 0, ptr @word
  br label %done
done:
  ret void
}

; CHECK-LABEL: apart:
; CHECK:       sw zero, %lo(word)
; CHECK:       sw zero, %lo(preset)
; CHECK:       sw zero, %lo(weak)
; CHECK:       sw zero, %lo(placed)
; CHECK:       sw zero, %lo(used)
; CHECK:       sw zero, %lo(aliased)
; CHECK:       sw zero, %lo(grouped)
; CHECK:       %tprel_lo(per_thread)
define void @apart() nounwind {
  store volatile i32 0, ptr @word
  store volatile i32 0, ptr @preset
  store volatile i32 0, ptr @weak
  store volatile i32 0, ptr @placed
  store volatile i32 0, ptr @used
  store volatile i32 0, ptr @aliased
  store volatile i32 0, ptr @grouped
  store volatile i32 0, ptr @per_thread
  ret void
}

; A register to keep through the call would cost more than it saves.
; CHECK-LABEL: around_a_call:
; CHECK:       sb zero, %lo(byte)
; CHECK:       sw zero, %lo(word)
define void @around_a_call(ptr %callee) nounwind {
  store i8 0, ptr @byte
  call void %callee()
  store i32 0, ptr @word
  ret void
}

; CHECK-LABEL: assembly:
; CHECK:       .word word{{$}}
define void @assembly() nounwind {
  store volatile i8 0, ptr @byte
  store volatile i32 0, ptr @word
  call void asm sideeffect ".word $0", "i"(ptr @word)
  ret void
}

; CHECK-LABEL: assembly_with_sum:
; CHECK:       .word word+4{{$}}
define void @assembly_with_sum() nounwind {
  store volatile i8 0, ptr @byte
  store volatile i32 0, ptr @word
  br label %later
later:
  %address = ptrtoint ptr @word to i32
  %sum = add i32 %address, 4
  call void asm sideeffect ".word $0", "i"(i32 %sum)
  ret void
}

; Each keeps its symbol, its size and its binding.
; DATA:      .p2align 2
; DATA-NEXT: byte:
; DATA-NEXT: .zero 1
; DATA-NEXT: .size byte, 1
; DATA:      .globl exported
; DATA-NEXT: .p2align 1
; DATA-NEXT: exported:
; DATA-NEXT: .zero 2
; DATA-NEXT: .size exported, 2
; DATA-NOT:  :
; DATA:      word:

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"Unused", i32 8}
