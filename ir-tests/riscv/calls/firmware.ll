; NOTE: `seldag test --update` writes the checks in this file.
; Interrupt handlers, naked functions, alignstack and the constraints of inline assembly.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 | FileCheck %s -check-prefixes=CHECK

@count = global i32 0

define void @handler() "interrupt"="supervisor" {
; CHECK-LABEL: handler:
; CHECK-NEXT:    addi sp, sp, -16
; CHECK-NEXT:    sw a0, 12(sp)
; CHECK-NEXT:    sw a1, 8(sp)
; CHECK-NEXT:    lui a0, %hi(count)
; CHECK-NEXT:    lw a1, %lo(count)(a0)
; CHECK-NEXT:    addi a1, a1, 1
; CHECK-NEXT:    sw a1, %lo(count)(a0)
; CHECK-NEXT:    lw a0, 12(sp)
; CHECK-NEXT:    lw a1, 8(sp)
; CHECK-NEXT:    addi sp, sp, 16
; CHECK-NEXT:    sret
  %a = load i32, ptr @count
  %b = add i32 %a, 1
  store i32 %b, ptr @count
  ret void
}

define void @naked() naked "frame-pointer"="all" {
; CHECK-LABEL: naked:
; CHECK-NEXT:    j handler
  call void asm sideeffect "j handler", ""()
  unreachable
}

define void @realigned() alignstack(64) {
; CHECK-LABEL: realigned:
; CHECK-NEXT:    addi sp, sp, -16
; CHECK-NEXT:    sw ra, 12(sp)
; CHECK-NEXT:    sw s0, 8(sp)
; CHECK-NEXT:    addi s0, sp, 16
; CHECK-NEXT:    andi sp, sp, -64
; CHECK-NEXT:    call naked
; CHECK-NEXT:    addi sp, s0, -16
; CHECK-NEXT:    lw ra, 12(sp)
; CHECK-NEXT:    lw s0, 8(sp)
; CHECK-NEXT:    addi sp, sp, 16
; CHECK-NEXT:    ret
  call void @naked()
  ret void
}

define i32 @constraints(ptr %p) {
; CHECK-LABEL: constraints:
; CHECK-NEXT:    li a1, 32
; CHECK-NEXT:    csrsi mie, 31
; CHECK-NEXT:    csrs mie, a1
; CHECK-NEXT:    sw zero, 0(a0)
; CHECK-NEXT:    li a3, 4
; CHECK-NEXT:    addi t1, a3, -7
; CHECK-NEXT:    mv a0, t1
; CHECK-NEXT:    ret
  call void asm "csrs mie, $0\0Acsrs mie, $1\0Asw ${2:z}, $3", "rK,rK,rJ,*m"(i32 31, i32 32, i32 0, ptr elementtype(i32) %p)
  %r = call i32 asm "addi $0, $1, $2", "=&{t1},{a3},I,~{t2}"(i32 4, i32 -7)
  ret i32 %r
}
