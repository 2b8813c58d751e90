; The allocator says which value loses its register and why, and every instruction says what it is for.
; RUN: llc -mtriple=thumbv6m %s -debug-only=regalloc -filetype=null 2>&1 | FileCheck %s --check-prefix=WHY
; RUN: llc -mtriple=thumbv6m %s -annotate -o - | FileCheck %s --check-prefix=TEXT
; RUN: llc -mtriple=thumbv6m %s -stats -filetype=null 2>&1 | FileCheck %s --check-prefix=STATS

declare void @use(i32)

; STATS: 34 bytes of code in @crowded, with 1 spill and 1 reload
; TEXT:  push {{.*}} @ prologue{{$}}
define i32 @crowded(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %c = load volatile i32, ptr %p
  %d = load volatile i32, ptr %p
  %e = load volatile i32, ptr %p
; WHY:      spilled %e (line [[#@LINE-1]]): it is live across the call on line [[#@LINE+6]], and the registers that a
; WHY-SAME: r4 by %a (line [[#@LINE-6]]), r5 by %b
; WHY:      line [[#@LINE-3]]: spill of %e (pass regalloc): STR
; TEXT:     str {{.*}} @ spill of %e, line [[#@LINE-4]]{{$}}
; TEXT:     mov r0, r4 @ a copy of %a, line [[#@LINE-9]]{{$}}
; TEXT:     ldr {{.*}} @ reload of %e, line [[#@LINE-6]]{{$}}
  call void @use(i32 %a)
  %ab = xor i32 %a, %b
  %abc = mul i32 %ab, %c
  %abcd = xor i32 %abc, %d
  %all = mul i32 %abcd, %e
; TEXT: pop {{.*}} @ ret, line [[#@LINE+1]]; epilogue{{$}}
  ret i32 %all
}
