; A global that states no alignment gets the data layout's preferred one, and 16 if it is larger than 16 bytes.
; RUN: llc -mtriple=aarch64 < %s | FileCheck %s

; CHECK:      .p2align 2
; CHECK-NEXT: byte:
@byte = global i8 1
; CHECK:      .p2align 2
; CHECK-NEXT: sixteen:
@sixteen = global [16 x i8] zeroinitializer
; CHECK:      .p2align 4
; CHECK-NEXT: seventeen:
@seventeen = global [17 x i8] zeroinitializer, section "own"
; CHECK:      .p2align 3
; CHECK-NEXT: packed:
@packed = global <{ i8, i32 }> zeroinitializer
; CHECK:      .globl stated
; CHECK-NEXT: stated:
@stated = global [64 x i8] zeroinitializer, align 1
; CHECK:      .comm shared,40,16
@shared = common global [40 x i8] zeroinitializer
