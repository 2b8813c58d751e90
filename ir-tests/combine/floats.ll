; Operations on floats are folded, shared and dropped before any of them becomes a call.
; RUN: llc -mtriple=riscv32 -verify-combines < %s | FileCheck %s --implicit-check-not=call
; RUN: llc -mtriple=riscv32 -explain -filetype=null %s 2>&1 | FileCheck %s -check-prefix=TRACE

; TRACE-LABEL: 'shared:
; TRACE:       float_identity {{.*}}(fmul
; TRACE:       soften_float {{.*}}(fadd
; CHECK-LABEL: shared:
; CHECK:       call __addsf3
define float @shared(float %a, float %b, ptr %out) nounwind {
  %dead = fmul float %a, %b
  %same = fmul float %a, 1.0
  %first = fadd float %same, %b
  %second = fadd float %a, %b
  store float %first, ptr %out
  ret float %second
}

; CHECK-LABEL: library_functions:
; CHECK:       call sin{{$}}
; CHECK:       call __muldf3
define double @library_functions(double %a) nounwind {
  %dead = frem double %a, 3.0
  %first = call double @llvm.sin(double %a)
  %second = call double @llvm.sin(double %a)
  %square = fmul double %first, %second
  ret double %square
}

; CHECK-LABEL: constants:
; CHECK:       li a0, 7
define i32 @constants() nounwind {
  %three = sitofp i8 3 to float
  %wide = fpext float %three to double
  %product = fmul double %wide, 2.5
  %whole = fptosi double %product to i32
  ret i32 %whole
}

; CHECK-LABEL: identities:
; CHECK-NOT:   xor
; CHECK:       ret
define double @identities(double %a) nounwind {
  %sum = fadd double -0.0, %a
  %difference = fsub double %sum, 0.0
  %quotient = fdiv double %difference, 1.0
  %negated = fneg double %quotient
  %back = fneg double %negated
  ret double %back
}

; Each of these changes a zero's sign or is no identity at all.
; CHECK-LABEL: lookalikes:
; CHECK:       call __addsf3
; CHECK:       call __subsf3
; CHECK:       call __subsf3
; CHECK:       call __divsf3
define float @lookalikes(float %a) nounwind {
  %sum = fadd float %a, 0.0
  %difference = fsub float %sum, -0.0
  %opposite = fsub float 0.0, %difference
  %reciprocal = fdiv float 1.0, %opposite
  ret float %reciprocal
}

; Which NaN it gives is up to the machine, and `rint` follows the rounding mode.
; CHECK-LABEL: left_to_the_machine:
; CHECK:       call __divsf3
; CHECK:       call rintf
define float @left_to_the_machine(ptr %out) nounwind {
  %nan = fdiv float 0.0, 0.0
  store float %nan, ptr %out
  %rounded = call float @llvm.rint(float 2.5)
  ret float %rounded
}

; A half is computed as a float, and is extended once for all its users.
; CHECK-LABEL: half_used_twice:
; CHECK:       call __extendhfsf2
; CHECK:       call __mulsf3
; CHECK:       call __truncsfhf2
define half @half_used_twice(half %a) nounwind {
  %square = fmul half %a, %a
  ret half %square
}
