; A value stays in a caller-saved register that the callee is known to leave alone.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=riscv32 -disable-rule=spare_registers@keeps < %s | FileCheck %s -check-prefix=OFF
; RUN: llc -mtriple=riscv32 -O0 < %s | FileCheck %s -check-prefix=OFF
; RUN: llc -mtriple=riscv32 -debug-only=passes -filetype=null < %s 2>&1 | FileCheck %s -check-prefix=TRACE

; The rewrites of a callee come before those of its callers.
; RUN: llc -mtriple=riscv32 -rule-limit=1 -explain -filetype=null < %s 2>&1 | FileCheck %s -check-prefix=LIMIT
; LIMIT-NOT: : rewrite
; LIMIT:     In 'leaf:
; LIMIT:     rewrite 1, subtract_constant
; LIMIT-NOT: : rewrite

declare i32 @unknown(i32)
declare i32 @personality(...)

; CHECK-LABEL: keeps:
; CHECK-NOT:   s0
; CHECK:       call middle
; CHECK-NEXT:  xor a0, a0, a1
; OFF-LABEL:   keeps:
; OFF:         mv s0, a1
; TRACE:       In 'keeps':
; TRACE:       line [[#@LINE+3]]: spare_registers (pass regalloc)
define i32 @keeps(i32 %x, i32 %kept) nounwind {
  %less = sub i32 %x, 2
  %y = call i32 @middle(i32 %less)
  %z = xor i32 %y, %kept
  ret i32 %z
}

; TRACE:       In 'middle':
; TRACE:       spare_registers
define dso_local i32 @middle(i32 %x) nounwind {
  %y = call i32 @leaf(i32 %x)
  ret i32 %y
}

define internal i32 @leaf(i32 %x) nounwind {
  %y = sub i32 %x, 1
  ret i32 %y
}

define weak dso_local i32 @weak(i32 %x) nounwind {
  ret i32 %x
}

define i32 @interposable(i32 %x) nounwind {
  ret i32 %x
}

define internal i32 @assembly(i32 %x) nounwind {
  call void asm sideeffect "ecall", ""()
  ret i32 %x
}

define internal i32 @jumps(i32 %x) nounwind {
  %y = tail call i32 @leaf(i32 %x)
  ret i32 %y
}

; Its text shows no call, but its code has one.
define internal i32 @divides(i32 %x) nounwind {
  %y = udiv i32 1000, %x
  ret i32 %y
}

; None of these callees is known, and no landing pad can count on one that is.
; TRACE-NOT:   spare_registers
define i32 @cannot_know(i32 %x) nounwind {
  %a = call i32 @weak(i32 0)
  %xa = xor i32 %x, %a
  %b = call i32 @interposable(i32 0)
  %xb = xor i32 %xa, %b
  %c = call i32 @assembly(i32 %xb)
  %d = call i32 @jumps(i32 %c)
  %e = call i32 @divides(i32 %d)
  %f = call i32 @cannot_know(i32 %e)
  ret i32 %f
}

; CHECK-LABEL: may_unwind:
; CHECK:       mv s0, a1
define i32 @may_unwind(i32 %x, i32 %kept) personality ptr @personality {
  %y = invoke i32 @leaf(i32 %x) to label %done unwind label %pad
done:
  ret i32 %y
pad:
  landingpad { ptr, i32 } cleanup
  ret i32 %kept
}
