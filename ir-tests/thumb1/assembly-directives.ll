; Inline assembly has the register names and macros of the module's, and its text assembles to the same object.
; RUN: llc -mtriple=thumbv6m-none-eabi -filetype=obj %s -o %t.o 2> %t.err
; RUN: FileCheck %s -check-prefix=NOTE < %t.err
; RUN: llvm-objdump -dr %t.o | FileCheck %s
; RUN: llvm-objdump -t %t.o | FileCheck %s -check-prefix=SYMBOLS -implicit-check-not=hook_alias
; RUN: llc -mtriple=thumbv6m-none-eabi %s -o %t.s 2> %t.err
; RUN: llvm-mc -triple=thumbv6m-none-eabi -filetype=obj %t.s | llvm-objdump -dr - | FileCheck %s
; RUN: not grep -e armv4t -e count %t.s

module asm ".arch armv4t"
module asm "count .req r3"
module asm ".weakref hook_alias, hook"
module asm ".altmacro"
module asm ".macro rarely amount"
module asm "LOCAL slow, back"
module asm "beq slow; back: .subsection 1; slow: adds count, #amount; b back; .previous"
module asm ".endm"
module asm ".print \22assembled\22"

; NOTE: note: assembled
; SYMBOLS: w *UND* {{.*}} hook{{$}}

declare void @hook_alias()

; CHECK-LABEL: <first>:
; CHECK:       beq 0x[[#%x,FIRST:]]
; CHECK:       R_ARM_THM_CALL hook{{$}}
define void @first() nounwind {
  call void asm sideeffect "rarely %(2 * 3)", "~{r3},~{cc}"()
  call void @hook_alias()
  ret void
}

; CHECK-LABEL: <second>:
; CHECK:       beq 0x[[#%x,FIRST + 4]]
; CHECK-NEXT:  bx lr
; CHECK-NEXT:  R_ARM_NONE first
; CHECK-NEXT:  [[#%x,FIRST]]: {{.*}} adds r3, #0x6
; CHECK-NEXT:  b {{.*}} <first+
; CHECK-NEXT:  adds r3, #0x7
; CHECK-NEXT:  b {{.*}} <second+
define void @second() nounwind {
  call void asm sideeffect "rarely <7>; .reloc ., R_ARM_NONE, first", "~{r3},~{cc}"()
  ret void
}
