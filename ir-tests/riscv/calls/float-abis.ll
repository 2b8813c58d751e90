; Where floats travel when the machine has D, under each ABI.
; RUN: llc -mtriple=riscv32 -mattr=+d -target-abi=ilp32d -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,HARD,DOUBLE
; RUN: llc -mtriple=riscv32 -mattr=+d -target-abi=ilp32f -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,HARD,SPLIT
; RUN: llc -mtriple=riscv32 -mattr=+d -target-abi=ilp32 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,SOFT,SPLIT

; The simulator follows the same convention, when it calls a function and when it stands in for a library.
; RUN: seldag run -march=riscv32 -mattr=+d -entry-function=half_sum -args=1.5,2.25 %s | FileCheck %s -check-prefix=SUM
; RUN: seldag run -march=riscv64 -mattr=+f -entry-function=half_sum -args=1.5,2.25 %s | FileCheck %s -check-prefix=SUM
; RUN: seldag run -march=riscv32 -mattr=+d -target-abi=ilp32 -entry-function=half_sum -args=1.5,2.25 %s | FileCheck %s -check-prefix=SUM
; SUM: 3.75
; RUN: seldag run -march=riscv32 -mattr=+d %s | FileCheck %s -check-prefix=PRINTED
; RUN: seldag run -march=riscv64 -mattr=+d %s | FileCheck %s -check-prefix=PRINTED
; RUN: seldag run -march=riscv32 -mattr=+d -target-abi=ilp32f %s | FileCheck %s -check-prefix=PRINTED
; RUN: seldag run -march=riscv32 -mattr=+e %s | FileCheck %s -check-prefix=PRINTED
; PRINTED: 1 2.5 7 0.5 0.5 0.5 0.5

; CHECK-LABEL: second_float:
; HARD-NEXT:   fmv.{{[sd]}} fa0, fa1
; SOFT-NEXT:   mv a0, a2
; CHECK-NEXT:  ret
define float @second_float(float, i32, float %x) {
  ret float %x
}

; CHECK-LABEL: ninth_float:
; HARD-NEXT:   fmv.w.x fa0, a0
; SOFT-NEXT:   lw a0, 0(sp)
; CHECK-NEXT:  ret
define float @ninth_float([8 x float], float %x) {
  ret float %x
}

; CHECK-LABEL: last_register:
; DOUBLE-NEXT: ret
; SPLIT-DAG:   mv a0, a7
; SPLIT-DAG:   lw a1, 0(sp)
define double @last_register([7 x i32], double %x) {
  ret double %x
}

; CHECK-LABEL: mixed_result:
; HARD-NEXT:   ret
; SOFT:        mv a0, a1
define { float, i32 } @mixed_result(i32 %count, float %scale) {
  %one = insertvalue { float, i32 } poison, float %scale, 0
  %both = insertvalue { float, i32 } %one, i32 %count, 1
  ret { float, i32 } %both
}

; CHECK-LABEL: boxed_half:
; HARD:        lui [[ONES:a[0-9]]], 1048560
; HARD-NEXT:   or [[BOX:a[0-9]]], {{.*}}[[ONES]]
; HARD-NEXT:   fmv.w.x fa0, [[BOX]]
; CHECK-NEXT:  ret
define half @boxed_half(i16 %bits) {
  %x = bitcast i16 %bits to half
  ret half %x
}

define half @half_sum(half %a, half %b) {
  %sum = fadd half %a, %b
  ret half %sum
}

@format = constant [22 x i8] c"%d %g %d %g %g %g %g\0A\00"
declare i32 @printf(ptr, ...)

define void @print(i32 %first, double %x, i32 %second, float %y) {
  %z = fpext float %y to double
  call i32 (ptr, ...) @printf(ptr @format, i32 %first, double %x, i32 %second, double %z, double %z, double %z, double %z)
  ret void
}

define void @disturb(i32, i32, double, double) noinline {
  ret void
}

; It passes on the float registers too, though no variadic argument is in one.
define void @thunk(i32, ...) "thunk" {
  call void @disturb(i32 9, i32 9, double 9.0, double 9.0)
  musttail call void (i32, ...) @print(i32 1, ...)
  ret void
}

define i32 @main() {
  call void @thunk(i32 0, double 2.5, i32 7, float 0.5)
  ret i32 0
}
