; RUN: seldag run -march=xstg -entry-function=f -args=5 %s | FileCheck %s
; CHECK: {{^}}47{{$}}

define i64 @f(i64 %x) {
  %r = call i64 asm "addI r300, $1, $2, 64; .p2align 8; mov $0, r300, 64", "=r,r,i"(i64 %x, i64 42)
  ret i64 %r
}
