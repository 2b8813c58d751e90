; NOTE: `seldag test --update` writes the checks in this file.
; Comparisons, selects and branches.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

declare void @callee()

define i32 @neighbouring_constant(i32 %a, i32 %b) {
; CHECK-LABEL: neighbouring_constant:
; CHECK-NEXT:    cmp w0, #2, lsl #12
; CHECK-NEXT:    csinc w0, w1, wzr, le
; CHECK-NEXT:    ret
  %c = icmp slt i32 %a, 8193
  %r = select i1 %c, i32 %b, i32 1
  ret i32 %r
}

define i1 @chain(i32 %a, i64 %b) {
; CHECK-LABEL: chain:
; CHECK-NEXT:    cmp w0, #100
; CHECK-NEXT:    ccmp x1, #5, #2, ne
; CHECK-NEXT:    cset w0, hi
; CHECK-NEXT:    ret
  %c = icmp eq i32 %a, 100
  %d = icmp ugt i64 %b, 5
  %r = or i1 %c, %d
  ret i1 %r
}

define i32 @difference_or_zero(i32 %a, i32 %b) {
; CHECK-LABEL: difference_or_zero:
; CHECK-NEXT:    subs w8, w0, w1
; CHECK-NEXT:    csel w0, w8, wzr, hi
; CHECK-NEXT:    ret
  %d = sub i32 %a, %b
  %c = icmp ugt i32 %a, %b
  %r = select i1 %c, i32 %d, i32 0
  ret i32 %r
}

define i1 @less_or_greater(double %a, double %b) {
; CHECK-LABEL: less_or_greater:
; CHECK-NEXT:    fcmp d0, d1
; CHECK-NEXT:    fccmp d0, d1, #1, ne
; CHECK-NEXT:    cset w0, vc
; CHECK-NEXT:    ret
  %r = fcmp one double %a, %b
  ret i1 %r
}

define fp128 @quads(i32 %a, fp128 %b, fp128 %c) {
; CHECK-LABEL: quads:
; CHECK-NEXT:    cmp w0, #0
; CHECK-NEXT:    b.ne .Lselect4_0
; CHECK-NEXT:    mov v0.16b, v1.16b
; CHECK-NEXT:  .Lselect4_0:
; CHECK-NEXT:    ret
  %z = icmp eq i32 %a, 0
  %r = select i1 %z, fp128 %c, fp128 %b
  ret fp128 %r
}

define void @bit(i64 %a) {
; CHECK-LABEL: bit:
; CHECK-NEXT:    tbz x0, #40, .LBB5_2
; CHECK-NEXT:    b callee
; CHECK-NEXT:  .LBB5_2:
; CHECK-NEXT:    ret
  %m = and i64 %a, 1099511627776
  %c = icmp eq i64 %m, 0
  br i1 %c, label %no, label %yes
yes:
  tail call void @callee()
  ret void
no:
  ret void
}

define void @table(i32 %a, ptr %p) {
; CHECK-LABEL: table:
; CHECK-NEXT:    cmp w0, #6
; CHECK-NEXT:    b.hi .LBB6_6
; CHECK-NEXT:    adr x16, .Ltable6_0
; CHECK-NEXT:    ldrsb x17, [x16, w0, uxtw]
; CHECK-NEXT:    add x16, x16, x17, lsl #2
; CHECK-NEXT:    br x16
; CHECK-NEXT:  .Ltable6_0:
; CHECK-NEXT:    .byte (.LBB6_1-.Ltable6_0)/4
; CHECK-NEXT:    .byte (.LBB6_2-.Ltable6_0)/4
; CHECK-NEXT:    .byte (.LBB6_3-.Ltable6_0)/4
; CHECK-NEXT:    .byte (.LBB6_4-.Ltable6_0)/4
; CHECK-NEXT:    .byte (.LBB6_5-.Ltable6_0)/4
; CHECK-NEXT:    .byte (.LBB6_6-.Ltable6_0)/4
; CHECK-NEXT:    .byte (.LBB6_1-.Ltable6_0)/4
; CHECK-NEXT:    .zero 1
; CHECK-NEXT:  .LBB6_1:
; CHECK-NEXT:    strb wzr, [x1]
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB6_2:
; CHECK-NEXT:    strh wzr, [x1]
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB6_3:
; CHECK-NEXT:    str wzr, [x1]
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB6_4:
; CHECK-NEXT:    str xzr, [x1]
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB6_5:
; CHECK-NEXT:    str x1, [x1]
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB6_6:
; CHECK-NEXT:    ret
  switch i32 %a, label %done [ i32 0, label %a0 i32 1, label %a1 i32 2, label %a2 i32 3, label %a3 i32 4, label %a4 i32 6, label %a0 ]
a0:
  store i8 0, ptr %p
  ret void
a1:
  store i16 0, ptr %p
  ret void
a2:
  store i32 0, ptr %p
  ret void
a3:
  store i64 0, ptr %p
  ret void
a4:
  store ptr %p, ptr %p
  ret void
done:
  ret void
}
