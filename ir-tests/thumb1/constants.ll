; NOTE: `seldag test --update` writes the checks in this file.
; Constants, masks and the addresses of symbols.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s -check-prefixes=CHECK,STATIC
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi -relocation-model=pic | FileCheck %s -check-prefixes=CHECK,PIC

@near = dso_local global [64 x i32] zeroinitializer
@elsewhere = external global i32
@own = thread_local(localexec) global i32 0

define { i32, i32, i32, i32 } @without_a_literal() {
; CHECK-LABEL: without_a_literal:
; CHECK-NEXT:    movs r0, #255
; CHECK-NEXT:    movs r1, #199
; CHECK-NEXT:    mvns r1, r1
; CHECK-NEXT:    movs r2, #255
; CHECK-NEXT:    lsls r2, r2, #12
; CHECK-NEXT:    movs r3, #255
; CHECK-NEXT:    adds r3, #254
; CHECK-NEXT:    bx lr
  ret { i32, i32, i32, i32 } { i32 255, i32 -200, i32 1044480, i32 509 }
}

define i32 @literal() {
; CHECK-LABEL: {{^}}literal:
; CHECK-NEXT:    ldr r0, .LCPI1_0
; CHECK-NEXT:    bx lr
; CHECK-NEXT:    .p2align 2
; CHECK-NEXT:  .LCPI1_0:
; CHECK-NEXT:    .long 305419896
  ret i32 305419896
}

define i32 @field(i32 %x) {
; CHECK-LABEL: field:
; CHECK-NEXT:    lsls r0, r0, #13
; CHECK-NEXT:    lsrs r0, r0, #20
; CHECK-NEXT:    bx lr
  %shifted = lshr i32 %x, 7
  %r = and i32 %shifted, 4095
  ret i32 %r
}

define i32 @clear_bits(i32 %x) {
; CHECK-LABEL: clear_bits:
; CHECK-NEXT:    movs r1, #72
; CHECK-NEXT:    bics r0, r1
; CHECK-NEXT:    bx lr
  %r = and i32 %x, -73
  ret i32 %r
}

define i32 @far_element() {
; STATIC-LABEL: far_element:
; STATIC-NEXT:    ldr r0, .LCPI4_0
; STATIC-NEXT:    ldr r0, [r0, #12]
; STATIC-NEXT:    bx lr
; STATIC-NEXT:    .p2align 2
; STATIC-NEXT:  .LCPI4_0:
; STATIC-NEXT:    .long near+128
;
; PIC-LABEL: far_element:
; PIC-NEXT:    ldr r0, .LCPI4_0
; PIC-NEXT:  .LPC4_0:
; PIC-NEXT:    add r0, pc
; PIC-NEXT:    ldr r0, [r0, #12]
; PIC-NEXT:    bx lr
; PIC-NEXT:    .p2align 2
; PIC-NEXT:  .LCPI4_0:
; PIC-NEXT:    .long (.Lnear$local+128)-(.LPC4_0+4)
  %r = load i32, ptr getelementptr (i32, ptr @near, i32 35)
  ret i32 %r
}

define ptr @preemptible() {
; STATIC-LABEL: preemptible:
; STATIC-NEXT:    ldr r0, .LCPI5_0
; STATIC-NEXT:    bx lr
; STATIC-NEXT:    .p2align 2
; STATIC-NEXT:  .LCPI5_0:
; STATIC-NEXT:    .long elsewhere
;
; PIC-LABEL: preemptible:
; PIC-NEXT:    ldr r0, .LCPI5_0
; PIC-NEXT:  .LPC5_0:
; PIC-NEXT:    add r0, pc
; PIC-NEXT:    ldr r0, [r0]
; PIC-NEXT:    bx lr
; PIC-NEXT:    .p2align 2
; PIC-NEXT:  .LCPI5_0:
; PIC-NEXT:    .long elsewhere(GOT_PREL)-((.LPC5_0+4)-.LCPI5_0)
  ret ptr @elsewhere
}

define i32 @thread_local() {
; CHECK-LABEL: thread_local:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    bl __aeabi_read_tp
; CHECK-NEXT:    ldr r1, .LCPI6_0
; CHECK-NEXT:    ldr r0, [r0, r1]
; CHECK-NEXT:    pop {r7, pc}
; CHECK-NEXT:    .p2align 2
; CHECK-NEXT:  .LCPI6_0:
; CHECK-NEXT:    .long own(TPOFF)
  %r = load i32, ptr @own
  ret i32 %r
}
