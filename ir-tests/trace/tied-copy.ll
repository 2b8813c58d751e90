; A copy that saves an input from a two-address instruction is named after that input.
; RUN: llc -mtriple=thumbv6m -annotate < %s | FileCheck %s

define i32 @f(i32 %a, i32 %b) {
; CHECK: mov{{s?}} r2, r0 @ a copy of %a, line [[#@LINE-1]]
  %m = and i32 %a, %b
  %r = mul i32 %m, %a
  %s = xor i32 %r, %b
  %t = sub i32 %s, %a
  ret i32 %t
}
