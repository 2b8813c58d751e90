; A combine that is written in Rust gives its own reasons.
; RUN: llc < %s -march=riscv32 -why-not=narrow_load -filetype=null 2>&1 | FileCheck %s -check-prefix=NARROW
; RUN: llc < %s -march=riscv32 -why-not=merge_loads -filetype=null 2>&1 | FileCheck %s -check-prefix=LOADS
; RUN: llc < %s -march=riscv32 -why-not=merge_stores -filetype=null 2>&1 | FileCheck %s -check-prefix=STORES
; RUN: llc < %s -march=riscv32 -why-not=divide_by_constant -filetype=null 2>&1 | FileCheck %s -check-prefix=DIVIDE
; RUN: llc < %s -march=riscv32 -why-not=narrow_division -filetype=null 2>&1 | FileCheck %s -check-prefix=WORD

; NARROW: in shared: narrow_load (built in) has the right shape, but the loaded value has other uses
; NARROW-NEXT: %low = and i32 %word, 255
define i32 @shared(ptr %p) {
  %word = load i32, ptr %p
  %low = and i32 %word, 255
  %sum = add i32 %word, %low
  ret i32 %sum
}

; NARROW: in device: {{.*}} the load is volatile or atomic
define i32 @device(ptr %p) {
  %word = load volatile i32, ptr %p
  %low = and i32 %word, 255
  ret i32 %low
}

; LOADS: in odd_bytes: {{.*}} the merged load would be misaligned
; STORES: in odd_bytes: {{.*}} the merged store would be misaligned
define i16 @odd_bytes(ptr %p) {
  %next = getelementptr i8, ptr %p, i32 1
  %a = load i8, ptr %p
  %b = load i8, ptr %next
  store i8 1, ptr %p
  store i8 2, ptr %next
  %low = zext i8 %a to i16
  %wide = zext i8 %b to i16
  %high = shl i16 %wide, 8
  %both = or i16 %low, %high
  ret i16 %both
}

; LOADS: in interleaved: {{.*}} something between them may write to memory
; STORES: in interleaved: {{.*}} an access between the two stores may touch the first one's bytes
define i16 @interleaved(ptr %p, ptr %q) {
  %next = getelementptr i8, ptr %p, i32 1
  %after = getelementptr i8, ptr %q, i32 1
  %a = load i8, ptr %p, align 2
  store i8 1, ptr %q, align 2
  %b = load i8, ptr %next
  store i8 2, ptr %after
  %low = zext i8 %a to i16
  %wide = zext i8 %b to i16
  %high = shl i16 %wide, 8
  %both = or i16 %low, %high
  ret i16 %both
}

; STORES: in unrelated: {{.*}} neither cheap constants nor neighbouring pieces of one value
define void @unrelated(ptr %p, i8 %a, i8 %b) {
  %next = getelementptr i8, ptr %p, i32 1
  store i8 %a, ptr %p, align 2
  store i8 %b, ptr %next
  ret void
}

; DIVIDE: in small: {{.*}} the function is `minsize`, and a division is shorter
define i32 @small(i32 %x) minsize {
  %tenth = udiv i32 %x, 10
  ret i32 %tenth
}

; DIVIDE: in wide: {{.*}} this target would need too many instructions for the product
; WORD: in wide: {{.*}} the operands are not known to fit one word
define i64 @wide(i64 %x) {
  %tenth = udiv i64 %x, 10
  ret i64 %tenth
}
