; NOTE: `seldag test --update` writes the checks in this file.
; Frames made by Zcmp's pushes and pops, and by the routines of -msave-restore.
; RUN: llc -mtriple=riscv32 -mattr=+zcmp -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,PUSH
; RUN: llc -mtriple=riscv32 -mattr=+save-restore -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,CALL

declare void @use(ptr, ptr)
declare void @llvm.va_start(ptr)

define i32 @pairs_and_zero(ptr %p, ptr %q) nounwind {
; PUSH-LABEL: pairs_and_zero:
; PUSH-NEXT:    cm.push {ra, s0-s1}, -16
; PUSH-NEXT:    cm.mvsa01 s0, s1
; PUSH-NEXT:    li a0, 0
; PUSH-NEXT:    li a1, 0
; PUSH-NEXT:    call use
; PUSH-NEXT:    cm.mva01s s0, s1
; PUSH-NEXT:    call use
; PUSH-NEXT:    cm.popretz {ra, s0-s1}, 16
;
; CALL-LABEL: pairs_and_zero:
; CALL-NEXT:    call t0, __riscv_save_2
; CALL-NEXT:    mv s0, a0
; CALL-NEXT:    mv s1, a1
; CALL-NEXT:    li a0, 0
; CALL-NEXT:    li a1, 0
; CALL-NEXT:    call use
; CALL-NEXT:    mv a0, s0
; CALL-NEXT:    mv a1, s1
; CALL-NEXT:    call use
; CALL-NEXT:    li a0, 0
; CALL-NEXT:    tail __riscv_restore_2
  call void @use(ptr null, ptr null)
  call void @use(ptr %p, ptr %q)
  ret i32 0
}

; The push takes along the first 48 bytes, and its own padding.
define void @slots() nounwind {
; PUSH-LABEL: {{^}}slots:
; PUSH-NEXT:    cm.push {ra}, -64
; PUSH-NEXT:    mv a0, sp
; PUSH-NEXT:    li a1, 0
; PUSH-NEXT:    call use
; PUSH-NEXT:    cm.popret {ra}, 64
;
; CALL-LABEL: {{^}}slots:
; CALL-NEXT:    call t0, __riscv_save_0
; CALL-NEXT:    addi sp, sp, -64
; CALL-NEXT:    mv a0, sp
; CALL-NEXT:    li a1, 0
; CALL-NEXT:    call use
; CALL-NEXT:    addi sp, sp, 64
; CALL-NEXT:    tail __riscv_restore_0
  %buffer = alloca [60 x i8]
  call void @use(ptr %buffer, ptr null)
  ret void
}

define void @more_slots() nounwind {
; PUSH-LABEL: more_slots:
; PUSH-NEXT:    cm.push {ra}, -64
; PUSH-NEXT:    addi sp, sp, -48
; PUSH-NEXT:    mv a0, sp
; PUSH-NEXT:    li a1, 0
; PUSH-NEXT:    call use
; PUSH-NEXT:    addi sp, sp, 48
; PUSH-NEXT:    cm.popret {ra}, 64
;
; CALL-LABEL: more_slots:
; CALL-NEXT:    call t0, __riscv_save_0
; CALL-NEXT:    addi sp, sp, -112
; CALL-NEXT:    mv a0, sp
; CALL-NEXT:    li a1, 0
; CALL-NEXT:    call use
; CALL-NEXT:    addi sp, sp, 112
; CALL-NEXT:    tail __riscv_restore_0
  %buffer = alloca [100 x i8]
  call void @use(ptr %buffer, ptr null)
  ret void
}

define void @tail_call(ptr %p) nounwind {
; PUSH-LABEL: tail_call:
; PUSH-NEXT:    cm.push {ra, s0}, -16
; PUSH-NEXT:    mv s0, a0
; PUSH-NEXT:    li a0, 0
; PUSH-NEXT:    li a1, 0
; PUSH-NEXT:    call use
; PUSH-NEXT:    mv a0, s0
; PUSH-NEXT:    li a1, 0
; PUSH-NEXT:    cm.pop {ra, s0}, 16
; PUSH-NEXT:    tail use
;
; CALL-LABEL: tail_call:
; CALL-NEXT:    call t0, __riscv_save_1
; CALL-NEXT:    mv s0, a0
; CALL-NEXT:    li a0, 0
; CALL-NEXT:    li a1, 0
; CALL-NEXT:    call use
; CALL-NEXT:    mv a0, s0
; CALL-NEXT:    li a1, 0
; CALL-NEXT:    lw ra, 12(sp)
; CALL-NEXT:    lw s0, 8(sp)
; CALL-NEXT:    addi sp, sp, 16
; CALL-NEXT:    tail use
  call void @use(ptr null, ptr null)
  tail call void @use(ptr %p, ptr null)
  ret void
}

; A push would not leave the record that a backtrace reads.
define void @frame_pointer() nounwind "frame-pointer"="all" {
; PUSH-LABEL: frame_pointer:
; PUSH-NEXT:    addi sp, sp, -16
; PUSH-NEXT:    sw ra, 12(sp)
; PUSH-NEXT:    sw s0, 8(sp)
; PUSH-NEXT:    addi s0, sp, 16
; PUSH-NEXT:    li a0, 0
; PUSH-NEXT:    li a1, 0
; PUSH-NEXT:    call use
; PUSH-NEXT:    lw ra, 12(sp)
; PUSH-NEXT:    lw s0, 8(sp)
; PUSH-NEXT:    addi sp, sp, 16
; PUSH-NEXT:    ret
;
; CALL-LABEL: frame_pointer:
; CALL-NEXT:    call t0, __riscv_save_1
; CALL-NEXT:    addi s0, sp, 16
; CALL-NEXT:    li a0, 0
; CALL-NEXT:    li a1, 0
; CALL-NEXT:    call use
; CALL-NEXT:    tail __riscv_restore_1
  call void @use(ptr null, ptr null)
  ret void
}

; The homed registers must be at the top.
define void @variadic(i32, i32, i32, i32, i32, i32, i32, ...) nounwind {
; CHECK-LABEL: variadic:
; CHECK-NEXT:    addi sp, sp, -16
; CHECK-NEXT:    sw ra, 8(sp)
; CHECK-NEXT:    sw a7, 12(sp)
; CHECK-NEXT:    addi a0, sp, 12
; CHECK-NEXT:    sw a0, 0(sp)
; CHECK-NEXT:    mv a0, sp
; CHECK-NEXT:    li a1, 0
; CHECK-NEXT:    call use
; CHECK-NEXT:    lw ra, 8(sp)
; CHECK-NEXT:    addi sp, sp, 16
; CHECK-NEXT:    ret
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  call void @use(ptr %list, ptr null)
  ret void
}

; The routines overwrite t0 and t1.
define void @handler() "interrupt"="machine" {
; PUSH-LABEL: handler:
; PUSH-NEXT:    cm.push {ra, s0}, -16
; PUSH-NEXT:    sw a0, 4(sp)
; PUSH-NEXT:    lw a0, 4(sp)
; PUSH-NEXT:    cm.pop {ra, s0}, 16
; PUSH-NEXT:    mret
;
; CALL-LABEL: handler:
; CALL-NEXT:    addi sp, sp, -16
; CALL-NEXT:    sw s0, 12(sp)
; CALL-NEXT:    sw a0, 8(sp)
; CALL-NEXT:    lw s0, 12(sp)
; CALL-NEXT:    lw a0, 8(sp)
; CALL-NEXT:    addi sp, sp, 16
; CALL-NEXT:    mret
  call void asm sideeffect "", "~{s0},~{a0}"()
  ret void
}
