; NOTE: `seldag test --update` writes the checks in this file.
; Runs of words become ldm and stm, and what the base is needed for afterwards is put right.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s

declare void @use(ptr, i32, i32)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)

define i32 @base_is_loaded(ptr %p) {
; CHECK-LABEL: base_is_loaded:
; CHECK-NEXT:    ldm r0, {r0, r1}
; CHECK-NEXT:    subs r0, r0, r1
; CHECK-NEXT:    bx lr
  %q = getelementptr i32, ptr %p, i32 1
  %b = load i32, ptr %q
  %a = load i32, ptr %p
  %r = sub i32 %a, %b
  ret i32 %r
}

define void @base_is_dead(ptr %p, i32 %a, i32 %b) {
; CHECK-LABEL: base_is_dead:
; CHECK-NEXT:    stm r0!, {r1, r2}
; CHECK-NEXT:    bx lr
  %q = getelementptr i32, ptr %p, i32 1
  store i32 %a, ptr %p
  store i32 %b, ptr %q
  ret void
}

define void @base_is_stored(ptr %p, i32 %b) {
; CHECK-LABEL: base_is_stored:
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:    str r1, [r0, #4]
; CHECK-NEXT:    bx lr
  %q = getelementptr i32, ptr %p, i32 1
  store ptr %p, ptr %p
  store i32 %b, ptr %q
  ret void
}

define void @offsets_absorb(ptr %p, i32 %a, i32 %b, i16 %h) {
; CHECK-LABEL: offsets_absorb:
; CHECK-NEXT:    stm r0!, {r1, r2}
; CHECK-NEXT:    strh r3, [r0, #2]
; CHECK-NEXT:    bx lr
  %q = getelementptr i32, ptr %p, i32 1
  %r = getelementptr i8, ptr %p, i32 10
  store i32 %a, ptr %p
  store i32 %b, ptr %q
  store i16 %h, ptr %r
  ret void
}

define ptr @addition_vanishes(ptr %p, i32 %a, i32 %b) {
; CHECK-LABEL: addition_vanishes:
; CHECK-NEXT:    stm r0!, {r1, r2}
; CHECK-NEXT:    bx lr
  %q = getelementptr i32, ptr %p, i32 1
  store i32 %a, ptr %p
  store i32 %b, ptr %q
  %r = getelementptr i32, ptr %p, i32 2
  ret ptr %r
}

define ptr @addition_changes_sign(ptr %p, i32 %a, i32 %b) {
; CHECK-LABEL: addition_changes_sign:
; CHECK-NEXT:    stm r0!, {r1, r2}
; CHECK-NEXT:    subs r0, #5
; CHECK-NEXT:    bx lr
  %q = getelementptr i32, ptr %p, i32 1
  store i32 %a, ptr %p
  store i32 %b, ptr %q
  %r = getelementptr i8, ptr %p, i32 3
  ret ptr %r
}

define void @reset_before_a_call(ptr %p) {
; CHECK-LABEL: reset_before_a_call:
; CHECK-NEXT:    push {r7, lr}
; CHECK-NEXT:    ldm r0!, {r1, r2}
; CHECK-NEXT:    subs r0, #8
; CHECK-NEXT:    bl use
; CHECK-NEXT:    pop {r7, pc}
  %q = getelementptr i32, ptr %p, i32 1
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  call void @use(ptr %p, i32 %a, i32 %b)
  ret void
}

define ptr @reset_before_the_comparison(ptr %p, i32 %a, i32 %b) {
; CHECK-LABEL: reset_before_the_comparison:
; CHECK-NEXT:    stm r0!, {r1, r2}
; CHECK-NEXT:    subs r0, #8
; CHECK-NEXT:    cmp r1, r2
; CHECK-NEXT:    bne .LBB7_2
; CHECK-NEXT:    movs r1, #0
; CHECK-NEXT:    strb r1, [r0]
; CHECK-NEXT:  .LBB7_2:
; CHECK-NEXT:    bx lr
  %q = getelementptr i32, ptr %p, i32 1
  store i32 %a, ptr %p
  store i32 %b, ptr %q
  %c = icmp eq i32 %a, %b
  br i1 %c, label %same, label %done
same:
  store volatile i8 0, ptr %p
  br label %done
done:
  ret ptr %p
}

define void @volatile(ptr %p, i32 %a, i32 %b) {
; CHECK-LABEL: volatile:
; CHECK-NEXT:    str r1, [r0]
; CHECK-NEXT:    str r2, [r0, #4]
; CHECK-NEXT:    bx lr
  %q = getelementptr i32, ptr %p, i32 1
  store volatile i32 %a, ptr %p
  store volatile i32 %b, ptr %q
  ret void
}

define void @under_aligned(ptr %p, i32 %a, i32 %b) {
; CHECK-LABEL: under_aligned:
; CHECK-NEXT:    strh r1, [r0]
; CHECK-NEXT:    lsrs r1, r1, #16
; CHECK-NEXT:    strh r1, [r0, #2]
; CHECK-NEXT:    strh r2, [r0, #4]
; CHECK-NEXT:    lsrs r1, r2, #16
; CHECK-NEXT:    strh r1, [r0, #6]
; CHECK-NEXT:    bx lr
  %q = getelementptr i32, ptr %p, i32 1
  store i32 %a, ptr %p, align 2
  store i32 %b, ptr %q, align 2
  ret void
}

define void @copy(ptr %to, ptr %from) {
; CHECK-LABEL: copy:
; CHECK-NEXT:    push {r4, lr}
; CHECK-NEXT:    ldm r1!, {r2, r3, r4}
; CHECK-NEXT:    stm r0!, {r2, r3, r4}
; CHECK-NEXT:    ldm r1, {r1, r2, r3}
; CHECK-NEXT:    stm r0!, {r1, r2, r3}
; CHECK-NEXT:    pop {r4, pc}
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 24, i1 false)
  ret void
}

define void @fill_loop(ptr %start, ptr %end, i32 %value) {
; CHECK-LABEL: fill_loop:
; CHECK-NEXT:  .LBB11_1:
; CHECK-NEXT:    stm r0!, {r2}
; CHECK-NEXT:    cmp r0, r1
; CHECK-NEXT:    bne .LBB11_1
; CHECK-NEXT:    bx lr
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 %value, ptr %p
  %next = getelementptr i32, ptr %p, i32 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
