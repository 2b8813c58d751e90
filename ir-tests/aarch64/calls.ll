; NOTE: `seldag test --update` writes the checks in this file.
; The calling convention, and frames.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

declare void @use(ptr)

define i128 @even_pair(i32 %a, i128 %b) {
; CHECK-LABEL: even_pair:
; CHECK-NEXT:    mov x0, x2
; CHECK-NEXT:    mov x1, x3
; CHECK-NEXT:    ret
  ret i128 %b
}

define float @array_goes_whole([7 x double] %a, [2 x float] %b, float %c) {
; CHECK-LABEL: array_goes_whole:
; CHECK-NEXT:    ldp s0, s1, [sp, #4]
; CHECK-NEXT:    fadd s0, s0, s1
; CHECK-NEXT:    ret
  %x = extractvalue [2 x float] %b, 1
  %r = fadd float %x, %c
  ret float %r
}

define void @result_pointer(ptr sret([4 x i64]) %r, i64 %a) {
; CHECK-LABEL: result_pointer:
; CHECK-NEXT:    str x0, [x8]
; CHECK-NEXT:    ret
  store i64 %a, ptr %r
  ret void
}

define i32 @vector(<4 x i32> %v) {
; CHECK-LABEL: vector:
; CHECK-NEXT:    fmov x8, v0.d[1]
; CHECK-NEXT:    lsr x0, x8, #32
; CHECK-NEXT:    ret
  %r = extractelement <4 x i32> %v, i32 3
  ret i32 %r
}

define void @one_store_allocates() "frame-pointer"="non-leaf" {
; CHECK-LABEL: one_store_allocates:
; CHECK-NEXT:    stp x29, x30, [sp, #-64]!
; CHECK-NEXT:    mov x29, sp
; CHECK-NEXT:    add x0, sp, #16
; CHECK-NEXT:    bl use
; CHECK-NEXT:    ldp x29, x30, [sp], #64
; CHECK-NEXT:    ret
  %a = alloca [5 x i64]
  call void @use(ptr %a)
  ret void
}

define void @large() {
; CHECK-LABEL: large:
; CHECK-NEXT:    sub sp, sp, #17, lsl #12
; CHECK-NEXT:    sub sp, sp, #384
; CHECK-NEXT:    str x30, [sp]
; CHECK-NEXT:    add x0, sp, #16
; CHECK-NEXT:    bl use
; CHECK-NEXT:    ldr x30, [sp]
; CHECK-NEXT:    add sp, sp, #17, lsl #12
; CHECK-NEXT:    add sp, sp, #384
; CHECK-NEXT:    ret
  %a = alloca [70000 x i8]
  call void @use(ptr %a)
  ret void
}

define void @variadic([5 x i64] %a, [6 x double] %b, ...) {
; CHECK-LABEL: variadic:
; CHECK-NEXT:    str x30, [sp, #-80]!
; CHECK-NEXT:    stp x5, x6, [sp, #56]
; CHECK-NEXT:    str x7, [sp, #72]
; CHECK-NEXT:    stp q6, q7, [sp, #16]
; CHECK-NEXT:    sub sp, sp, #32
; CHECK-NEXT:    add x8, sp, #112
; CHECK-NEXT:    add x9, sp, #112
; CHECK-NEXT:    mov w10, #-24
; CHECK-NEXT:    add x11, sp, #80
; CHECK-NEXT:    mov w12, #-32
; CHECK-NEXT:    stp x8, x9, [sp]
; CHECK-NEXT:    str x11, [sp, #16]
; CHECK-NEXT:    stp w10, w12, [sp, #24]
; CHECK-NEXT:    mov x0, sp
; CHECK-NEXT:    bl use
; CHECK-NEXT:    add sp, sp, #32
; CHECK-NEXT:    ldr x30, [sp], #80
; CHECK-NEXT:    ret
  %list = alloca [4 x i64]
  call void @llvm.va_start(ptr %list)
  call void @use(ptr %list)
  ret void
}

define double @assembly(double %a, i32 %b) {
; CHECK-LABEL: assembly:
; CHECK-NEXT:    scvtf d1, w0
; CHECK-NEXT:    fadd d1, d1, d0
; CHECK-NEXT:    mov v0.16b, v1.16b
; CHECK-NEXT:    ret
  %r = call double asm "scvtf ${0:d}, ${2:w}; fadd ${0:d}, ${0:d}, ${1:d}", "=&w,w,r"(double %a, i32 %b)
  ret double %r
}

; A path that never returns saves nothing, but the frame that it takes the address of must exist.
define void @frame_address_on_a_dead_end(i1 %fails, i1 %works) {
; CHECK-LABEL: frame_address_on_a_dead_end:
; CHECK-NEXT:    stp x29, x30, [sp, #-16]!
; CHECK-NEXT:    mov x29, sp
; CHECK-NEXT:    tbnz w0, #0, .LBB8_1
; CHECK-NEXT:    and w8, w1, #0x1
; CHECK-NEXT:    cbz w8, .LBB8_4
; CHECK-NEXT:    mov w0, #0
; CHECK-NEXT:    bl use
; CHECK-NEXT:  .LBB8_4:
; CHECK-NEXT:    ldp x29, x30, [sp], #16
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB8_1:
; CHECK-NEXT:    mov x0, x29
; CHECK-NEXT:    bl use
  br i1 %fails, label %fail, label %go_on
fail:
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  call void @use(ptr %frame)
  unreachable
go_on:
  br i1 %works, label %work, label %done
work:
  call void @use(ptr null)
  br label %done
done:
  ret void
}
