; RUN: llc -mtriple=thumbv6m-none-eabi -verify-machineinstrs < %s | FileCheck %s
; RUN: sed 's/={r3}/={lr}/' %s | not llc -mtriple=thumbv6m-none-eabi 2>&1 | FileCheck %s --check-prefix=LINK
; RUN: sed 's/"=r,0,r"/"=r,0,0"/' %s | not llc -mtriple=thumbv6m-none-eabi 2>&1 | FileCheck %s --check-prefix=TIED

; A register variable that was never assigned reads the register, and does not set it.
; CHECK-LABEL: stack_pointer:
; CHECK-NOT:   mov sp
; CHECK:       mov r0, sp
; CHECK-NOT:   mov sp
define i32 @stack_pointer() {
  %now = call i32 asm sideeffect "mov $0, $1", "=r,{sp}"(i32 undef)
  call i32 asm sideeffect "nop", "={sp},0"(i32 undef)
  call void asm sideeffect "nop", "{r2},{r4},{r8}"(i32 undef, i32 undef, i32 undef)
  ret i32 %now
}

; CHECK-LABEL: narrow_constant:
; CHECK-NEXT:  movs r1, #200
; TIED: error: {{.*}}constraint `0`
define i32 @narrow_constant(i32 %a) {
  %sum = call i32 asm "add $0, $2", "=r,0,r"(i32 %a, i8 200)
  ret i32 %sum
}

; A far exit is a `bl`.
; LINK: error: an `asm goto` cannot have an output in the link register
define i32 @exits() {
  %out = callbr i32 asm "b ${1:l}", "={r3},!i"() to label %done [label %done]
done:
  ret i32 %out
}
