; -why-not claims no use that the assembly lacks, and promises nothing that would not happen.
; DEFINE: %{ask} = llc < %s -march=riscv32 -filetype=null 2>&1 -why-not
; RUN: %{ask}=addi -filter-print-funcs=is_zero | FileCheck %s -check-prefix=CASE -implicit-check-not='comes first'
; RUN: %{ask}=bge -filter-print-funcs=branch | FileCheck %s -check-prefix=CONDITION
; RUN: %{ask}=li -filter-print-funcs=large | FileCheck %s -check-prefix=NEVER
; RUN: %{ask}=lb -filter-print-funcs=signed_byte | FileCheck %s -check-prefix=BYTE
; RUN: %{ask}=lbu -filter-print-funcs=signed_byte | FileCheck %s -check-prefix=NEVER -implicit-check-not='is volatile'
; RUN: %{ask}=not | FileCheck %s -check-prefix=NEVER -implicit-check-not=help:

; NEVER: is never used

; CASE: another of its cases suits better
define i32 @is_zero(i32 %x) {
  %is = icmp eq i32 %x, 0
  %wide = zext i1 %is to i32
  ret i32 %wide
}

; CONDITION: needs the condition `{{ge|le}}`, but finds (setcc {{.*}}, {{eq|ne}})
define void @branch(i32 %x, i32 %y, ptr %p) {
  %is = icmp eq i32 %x, %y
  br i1 %is, label %then, label %end
then:
  store i32 %x, ptr %p
  br label %end
end:
  ret void
}

define i32 @large() {
  ret i32 100000
}

; BYTE: the load is volatile or atomic
define i32 @signed_byte(ptr %p) {
  %word = load volatile i32, ptr %p
  %byte = trunc i32 %word to i8
  %wide = sext i8 %byte to i32
  ret i32 %wide
}
