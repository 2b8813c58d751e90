; NOTE: `seldag test --update` writes the checks in this file.
; The calling convention, frames and run-time helpers.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s

declare void @pair(i32, i64, i32)
declare void @contents(i32, ptr byval([5 x i32]))
declare void @keep(ptr)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

define void @aligned_pair() {
; CHECK-LABEL: aligned_pair:
; CHECK-NEXT:    push {r3, lr}
; CHECK-NEXT:    movs r0, #3
; CHECK-NEXT:    str r0, [sp]
; CHECK-NEXT:    movs r0, #1
; CHECK-NEXT:    movs r2, #2
; CHECK-NEXT:    movs r3, #0
; CHECK-NEXT:    bl pair
; CHECK-NEXT:    pop {r3, pc}
  call void @pair(i32 1, i64 2, i32 3)
  ret void
}

define void @split_contents(ptr %p) {
; CHECK-LABEL: split_contents:
; CHECK-NEXT:    push {lr}
; CHECK-NEXT:    sub sp, #12
; CHECK-NEXT:    add r1, sp, #0
; CHECK-NEXT:    ldr r2, [r0, #12]
; CHECK-NEXT:    ldr r3, [r0, #16]
; CHECK-NEXT:    stm r1!, {r2, r3}
; CHECK-NEXT:    ldm r0!, {r1, r2, r3}
; CHECK-NEXT:    movs r0, #0
; CHECK-NEXT:    bl contents
; CHECK-NEXT:    add sp, #12
; CHECK-NEXT:    pop {pc}
  call void @contents(i32 0, ptr byval([5 x i32]) align 4 %p)
  ret void
}

define void @receive_contents(i32 %x, ptr byval([5 x i32]) align 4 %p) {
; CHECK-LABEL: receive_contents:
; CHECK-NEXT:    push {r1, r2, r3}
; CHECK-NEXT:    push {r4, r7, lr}
; CHECK-NEXT:    add r0, sp, #12
; CHECK-NEXT:    bl keep
; CHECK-NEXT:    ldr r4, [sp, #8]
; CHECK-NEXT:    mov lr, r4
; CHECK-NEXT:    pop {r4, r7}
; CHECK-NEXT:    add sp, #16
; CHECK-NEXT:    bx lr
  call void @keep(ptr %p)
  ret void
}

define void @variadic(i32 %x, ...) {
; CHECK-LABEL: variadic:
; CHECK-NEXT:    push {r1, r2, r3}
; CHECK-NEXT:    push {r3, r4, lr}
; CHECK-NEXT:    add r0, sp, #12
; CHECK-NEXT:    str r0, [sp]
; CHECK-NEXT:    add r0, sp, #0
; CHECK-NEXT:    bl keep
; CHECK-NEXT:    ldr r4, [sp, #8]
; CHECK-NEXT:    mov lr, r4
; CHECK-NEXT:    pop {r3, r4}
; CHECK-NEXT:    add sp, #16
; CHECK-NEXT:    bx lr
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  call void @keep(ptr %list)
  ret void
}

define void @slots_in_the_push() minsize {
; CHECK-LABEL: slots_in_the_push:
; CHECK-NEXT:    push {r1, r2, r3, lr}
; CHECK-NEXT:    add r0, sp, #0
; CHECK-NEXT:    bl keep
; CHECK-NEXT:    pop {r1, r2, r3, pc}
  %slot = alloca i64
  call void @keep(ptr %slot)
  ret void
}

define void @large_frame() {
; CHECK-LABEL: large_frame:
; CHECK-NEXT:    push {r4, lr}
; CHECK-NEXT:    ldr r4, .LCPI5_0
; CHECK-NEXT:    add sp, r4
; CHECK-NEXT:    add r0, sp, #0
; CHECK-NEXT:    bl keep
; CHECK-NEXT:    movs r4, #125
; CHECK-NEXT:    lsls r4, r4, #5
; CHECK-NEXT:    add sp, r4
; CHECK-NEXT:    pop {r4, pc}
; CHECK-NEXT:    .p2align 2
; CHECK-NEXT:  .LCPI5_0:
; CHECK-NEXT:    .long -4000
  %slot = alloca [4000 x i8]
  call void @keep(ptr %slot)
  ret void
}

define void @dynamic(i32 %n) {
; CHECK-LABEL: dynamic:
; CHECK-NEXT:    push {r4, r6, r7, lr}
; CHECK-NEXT:    add r7, sp, #8
; CHECK-NEXT:    mov r6, sp
; CHECK-NEXT:    mov r1, sp
; CHECK-NEXT:    adds r0, #7
; CHECK-NEXT:    lsrs r0, r0, #3
; CHECK-NEXT:    lsls r0, r0, #3
; CHECK-NEXT:    subs r0, r1, r0
; CHECK-NEXT:    mov sp, r0
; CHECK-NEXT:    add r0, sp, #0
; CHECK-NEXT:    bl keep
; CHECK-NEXT:    subs r4, r7, #7
; CHECK-NEXT:    subs r4, #1
; CHECK-NEXT:    mov sp, r4
; CHECK-NEXT:    pop {r4, r6, r7, pc}
  %slot = alloca i8, i32 %n
  call void @keep(ptr %slot)
  ret void
}

define void @high_register() {
; CHECK-LABEL: high_register:
; CHECK-NEXT:    push {r4, r7, lr}
; CHECK-NEXT:    mov r4, r8
; CHECK-NEXT:    push {r4}
; CHECK-NEXT:    pop {r4}
; CHECK-NEXT:    mov r8, r4
; CHECK-NEXT:    pop {r4, r7, pc}
  call void asm sideeffect "", "~{r8}"()
  ret void
}

define i64 @remainder(i64 %x, i64 %y) {
; CHECK-LABEL: remainder:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    bl __aeabi_uldivmod
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:    mov r1, r3
; CHECK-NEXT:    pop {r7, pc}
  %r = urem i64 %x, %y
  ret i64 %r
}

define zeroext i1 @not_less(float %x, float %y) {
; CHECK-LABEL: not_less:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    bl __aeabi_fcmplt
; CHECK-NEXT:    rsbs r1, r0, #0
; CHECK-NEXT:    adcs r0, r1
; CHECK-NEXT:    pop {r7, pc}
  %c = fcmp uge float %x, %y
  ret i1 %c
}

define void @fill(ptr %p, i8 zeroext %byte, i32 %n) {
; CHECK-LABEL: fill:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    mov r3, r1
; CHECK-NEXT:    mov r1, r2
; CHECK-NEXT:    mov r2, r3
; CHECK-NEXT:    bl __aeabi_memset4
; CHECK-NEXT:    pop {r7, pc}
  call void @llvm.memset.p0.i32(ptr align 4 %p, i8 %byte, i32 %n, i1 false)
  ret void
}

define i32 @atomic_by_library(ptr %p) {
; CHECK-LABEL: atomic_by_library:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    movs r1, #2
; CHECK-NEXT:    bl __atomic_load_4
; CHECK-NEXT:    pop {r7, pc}
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}

define i32 @aligned_vector(i32 %x, <2 x i32> %v) {
; CHECK-LABEL: aligned_vector:
; CHECK-NEXT:    mov r0, r2
; CHECK-NEXT:    bx lr
  %r = extractelement <2 x i32> %v, i32 0
  ret i32 %r
}
