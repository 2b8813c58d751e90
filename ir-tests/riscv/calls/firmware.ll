; Interrupt handlers, naked functions, alignstack and the constraints of inline assembly.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 | FileCheck %s -check-prefixes=CHECK

@count = global i32 0

define void @handler() "interrupt"="supervisor" {
  %a = load i32, ptr @count
  %b = add i32 %a, 1
  store i32 %b, ptr @count
  ret void
}

define void @naked() naked "frame-pointer"="all" {
  call void asm sideeffect "j handler", ""()
  unreachable
}

define void @realigned() alignstack(64) {
  call void @naked()
  ret void
}

define i32 @constraints(ptr %p) {
  call void asm "csrs mie, $0\0Acsrs mie, $1\0Asw ${2:z}, $3", "rK,rK,rJ,*m"(i32 31, i32 32, i32 0, ptr elementtype(i32) %p)
  %r = call i32 asm "addi $0, $1, $2", "=&{t1},{a3},I,~{t2}"(i32 4, i32 -7)
  ret i32 %r
}
