; A linker discards all copies of a comdat but one, and refuses other code that names a local symbol of those. Outlined
; code is in no comdat, so what names such a symbol stays behind. A weak symbol is found in the copy that is kept.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s

$group = comdat any

@private = private global i32 1, comdat($group)
@weak = linkonce_odr global i32 2, comdat($group)
@alias = internal alias i32, ptr @weak

declare void @use(ptr, ptr, ptr, ptr, i32, i32)

; CHECK-LABEL: first:
; CHECK-DAG:   %lo(.Lprivate)
; CHECK-DAG:   %lo(alias)
; CHECK-DAG:   %lo(.Laddress0)
; CHECK:       .size first
define linkonce_odr void @first() minsize nounwind comdat($group) {
  call void @use(ptr @private, ptr @alias, ptr blockaddress(@third, %label), ptr @weak, i32 100000, i32 200000)
  ret void
}

; CHECK-LABEL: second:
; CHECK-DAG:   %lo(.Lprivate)
; CHECK-DAG:   %lo(alias)
; CHECK-DAG:   %lo(.Laddress0)
; CHECK:       .size second
define linkonce_odr void @second() minsize nounwind comdat($group) {
  call void @use(ptr @private, ptr @alias, ptr blockaddress(@third, %label), ptr @weak, i32 100000, i32 200000)
  ret void
}

define linkonce_odr void @third() nounwind comdat($group) {
  br label %label

label:
  ret void
}

; CHECK-LABEL: OUTLINED_FUNCTION_0:
; CHECK:       %lo(weak)
