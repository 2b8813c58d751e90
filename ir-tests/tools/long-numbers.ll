; Each digit that `printf` writes counts as a step, so the step limit bounds a program's output.
; RUN: seldag run -march=riscv64 -max-steps=400 %s | FileCheck %s
; RUN: not seldag run -march=riscv64 -max-steps=300 %s 2>&1 | FileCheck %s -check-prefix=LIMIT
; CHECK: {{^1[0-9]{154}[0-9]{154}\.0{6}$}}
; LIMIT: error: the step limit is reached

@format = constant [4 x i8] c"%f\0A\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @format, double 1.0e308)
  ret i32 0
}
