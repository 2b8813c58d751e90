; Frames that are absent, large, over-aligned, dynamic or variadic.
; RUN: llc -mtriple=riscv32 -mattr=+c -verify-machineinstrs < %s | FileCheck %s

declare void @use(ptr, ptr)
declare void @abort() noreturn
declare void @llvm.va_start(ptr)

; A path that never returns saves `ra` only for backtraces, and needs no epilogue.
; CHECK-LABEL: checked:
; CHECK-NOT:   sp
; CHECK:       ret
; CHECK:       sw ra
; CHECK-NEXT:  call abort
; CHECK-NOT:   sp
; CHECK:       .size checked
define i32 @checked(i32 %x) {
  %bad = icmp eq i32 %x, 0
  br i1 %bad, label %fail, label %done
fail:
  call void @abort()
  unreachable
done:
  ret i32 %x
}

; The small slot stays within reach of short encodings.
; CHECK-LABEL: large:
; CHECK:       addi sp, sp, -256
; CHECK-NEXT:  sw ra, 252(sp)
; CHECK:       add sp, sp, t0
; CHECK:       sw a0, 0(sp)
; CHECK:       add sp, sp, t0
; CHECK-NEXT:  lw ra, 252(sp)
; CHECK-NEXT:  addi sp, sp, 256
define void @large(i32 %x) {
  %buffer = alloca [100000 x i8]
  %small = alloca i32
  store i32 %x, ptr %small
  call void @use(ptr %buffer, ptr %small)
  ret void
}

; CHECK-LABEL: aligned:
; CHECK:       addi s0, sp, [[SIZE:[0-9]+]]
; CHECK-NEXT:  andi sp, sp, -64
; CHECK:       addi sp, s0, -[[SIZE]]
define void @aligned() {
  %slot = alloca i32, align 64
  call void @use(ptr %slot, ptr null)
  ret void
}

; CHECK-LABEL: aligned_and_dynamic:
; CHECK:       srli t0, sp, 12
; CHECK-NEXT:  slli sp, t0, 12
; CHECK-NEXT:  mv s1, sp
; CHECK:       mv a0, s1
; CHECK:       addi sp, s0,
define void @aligned_and_dynamic(i32 %size) {
  %slot = alloca i32, align 4096
  %area = alloca i8, i32 %size
  call void @use(ptr %slot, ptr %area)
  ret void
}

; The homed registers end where the arguments on the stack begin.
; CHECK-LABEL: variadic:
; CHECK:       addi sp, sp, -48
; CHECK:       sw a1, 20(sp)
; CHECK:       sw a7, 44(sp)
define void @variadic(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  call void @use(ptr %list, ptr null)
  ret void
}

; A handler saves the temporaries that its large frame needs.
; CHECK-LABEL: large_handler:
; CHECK:       sw t0,
; CHECK:       add sp, sp, t0
; CHECK:       add t0, t0, sp
; CHECK-NEXT:  sw zero, {{.*}}(t0)
; CHECK:       add sp, sp, t0
; CHECK-NEXT:  lw t0,
; CHECK:       mret
define void @large_handler() "interrupt"="machine" {
  %first = alloca [8000 x i8]
  %second = alloca [8000 x i8]
  store volatile i32 0, ptr %first
  store volatile i32 0, ptr %second
  ret void
}

; The epilogue leaves the callee's address alone.
; CHECK-LABEL: large_tail_call:
; CHECK:       mv t1, a0
; CHECK-NOT:   t1
; CHECK:       add sp, sp, t0
; CHECK-NEXT:  jr t1
define void @large_tail_call(ptr %callee) {
  %buffer = alloca [8000 x i8]
  store volatile i32 0, ptr %buffer
  tail call void %callee()
  ret void
}

; The prologue would overwrite t0, so it cannot move below the assembly.
; CHECK-LABEL: large_and_seldom:
; CHECK:       add sp, sp, t0
; CHECK:       li t0, 1
define void @large_and_seldom(i1 zeroext %c) {
  %buffer = alloca [8000 x i8]
  %one = call i32 asm sideeffect "li $0, 1", "={t0}"()
  br i1 %c, label %work, label %done
work:
  store volatile i32 %one, ptr %buffer
  br label %done
done:
  ret void
}
