; A mnemonic is answered for by whatever would have led to it, and is counted in the finished code.
; DEFINE: %{ask} = llc < %s -o %t 2>&1 -why-not
; RUN: %{ask}=lbu -march=riscv32 | FileCheck %s -check-prefix=BYTE -implicit-check-not=': in '
; RUN: %{ask}=ldrb -march=thumbv6m | FileCheck %s -check-prefix=BYTE -implicit-check-not=': in '
; RUN: %{ask}=ldrb -march=aarch64 -filetype=obj | FileCheck %s -check-prefix=BYTE -implicit-check-not=': in '
; RUN: %{ask}=sh -march=riscv32 | FileCheck %s -check-prefix=HALF -implicit-check-not=': in '
; RUN: %{ask}=mulhu -march=riscv32 | FileCheck %s -check-prefix=HIGH
; RUN: %{ask}=ubfx -march=aarch64 -filter-print-funcs=holed,shared | FileCheck %s -check-prefix=ALIAS -implicit-check-not=': in '
; RUN: %{ask}=ldr -march=aarch64 -filter-print-funcs=pair | FileCheck %s -check-prefix=MERGED
; RUN: %{ask}=ldp -march=aarch64 -filter-print-funcs=pair | FileCheck %s -check-prefix=ONCE
; RUN: %{ask}=c.add -march=riscv32 -mattr=+c -filter-print-funcs=pair | FileCheck %s -check-prefix=ONCE
; RUN: %{ask}=push -march=thumbv6m -filter-print-funcs=tenth | FileCheck %s -check-prefix=ONCE
; RUN: %{ask}=bge -march=thumbv6m | FileCheck %s -check-prefix=NEVER
; RUN: %{ask}=rori -march=riscv32 | FileCheck %s -check-prefix=DECLINED
; RUN: %{ask}=rori -march=riscv32 -mattr=+zbb -O0 | FileCheck %s -check-prefix=OFF

; ONCE: is used in 1 place
; NEVER: `bge` is never used

; BYTE: is used in 1 place. The nearest miss:
; BYTE: in device: narrow_load (built in) has the right shape, but the load is volatile or atomic
; BYTE: note: it would make the load of 8 bits that `{{lbu|ldrb}}` is selected for
define i32 @device(ptr %p) {
  %word = load volatile i32, ptr %p
  %low = and i32 %word, 255
  ret i32 %low
}

; narrow_load refuses both of these, but one has the wrong width and the other gets the instruction anyway.
define i32 @shared(ptr %p, ptr %q) {
  %word = load i32, ptr %p
  %low = and i32 %word, 65535
  %byte = load i8, ptr %q
  store i8 %byte, ptr %p
  %wide = zext i8 %byte to i32
  %sum = add i32 %word, %low
  %all = add i32 %sum, %wide
  ret i32 %all
}

; HALF: in odd: merge_stores (built in) has the right shape, but the merged store would be misaligned
define void @odd(ptr %p) {
  %next = getelementptr i8, ptr %p, i32 1
  store i8 1, ptr %p
  store i8 2, ptr %next
  ret void
}

; HIGH: in tenth: divide_by_constant (built in) has the right shape, but the function is `minsize`
; HIGH: help: `mulhu` needs the feature `zmmul` in any case; try -mattr=+zmmul
define i32 @tenth(i32 %x) minsize {
  %tenth = udiv i32 %x, 10
  %next = add i32 %tenth, 1
  ret i32 %next
}

; ALIAS: in holed: {{.*}} `is_mask(M)` does not hold
; ALIAS: note: `ubfx` is a way to write some cases of `ubfm`
define i32 @holed(i32 %x) {
  %shifted = lshr i32 %x, 4
  %field = and i32 %shifted, 253
  ret i32 %field
}

; DECLINED: in turned: shifts_to_rotate ({{.*}}) has the right shape, but the target declines
; DECLINED: note: it would make the `rotl` that `rori` is selected for
; DECLINED: try -mattr=+zbb{{$}}
; OFF: in turned: shifts_to_rotate ({{.*}}) matches, but no combines are made at -O0
define i32 @turned(i32 %x) {
  %high = shl i32 %x, 5
  %low = lshr i32 %x, 27
  %both = or i32 %high, %low
  ret i32 %both
}

; MERGED: `ldr` is never used
; MERGED: in pair: `ldr` is selected, but a later pass merges, replaces or drops it
define i32 @pair(ptr %p) {
  %next = getelementptr i32, ptr %p, i32 1
  %a = load i32, ptr %p
  %b = load i32, ptr %next
  %sum = add i32 %a, %b
  ret i32 %sum
}
