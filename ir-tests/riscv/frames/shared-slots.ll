; Variables that are never alive together share a slot. Each here has 256 bytes, and the frame needs 16 more.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=riscv32 -disable-rule=share_slots@in_turn < %s | FileCheck %s -check-prefix=OFF
; RUN: llc -mtriple=riscv32 -O0 < %s | FileCheck %s -check-prefix=OFF
; RUN: llc -mtriple=riscv32 -debug-only=passes -filetype=null < %s 2>&1 | FileCheck %s -check-prefix=TRACE

declare void @use(ptr)
declare i32 @setjmp(ptr) returns_twice
declare i32 @personality(...)

; CHECK-LABEL: in_turn:
; CHECK:       addi sp, sp, -272
; OFF-LABEL:   in_turn:
; OFF:         addi sp, sp, -528
; TRACE:       In 'in_turn':
; TRACE-NEXT:  line [[#@LINE+2]]: share_slots (pass isel)
define void @in_turn() nounwind {
  %a = alloca [256 x i8]
  %b = alloca [256 x i8]
  %start = getelementptr i8, ptr %b, i32 0
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %start)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %start)
  ret void
}

; CHECK-LABEL: alive_round_the_loop:
; CHECK:       addi sp, sp, -528
define void @alive_round_the_loop(i1 %again) nounwind {
entry:
  %a = alloca [256 x i8]
  %b = alloca [256 x i8]
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  br i1 %again, label %loop, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %b)
  ret void
}

; CHECK-LABEL: used_after_its_end:
; CHECK:       addi sp, sp, -528
define void @used_after_its_end() nounwind {
  %a = alloca [256 x i8]
  %b = alloca [256 x i8]
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  call void @llvm.lifetime.end.p0(ptr %b)
  call void @use(ptr %a)
  ret void
}

; CHECK-LABEL: begun_through_a_choice:
; CHECK:       addi sp, sp, -528
define void @begun_through_a_choice(i1 %which, ptr %other) nounwind {
  %a = alloca [256 x i8]
  %b = alloca [256 x i8]
  %either = select i1 %which, ptr %a, ptr %other
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %either)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %either)
  call void @use(ptr %b)
  ret void
}

; CHECK-LABEL: returns_twice:
; CHECK:       addi sp, sp, -528
define void @returns_twice() nounwind {
  %a = alloca [256 x i8]
  %b = alloca [256 x i8]
  call void @llvm.lifetime.start.p0(ptr %a)
  call i32 @setjmp(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  ret void
}

; CHECK-LABEL: alive_in_a_landing_pad:
; CHECK:       addi sp, sp, -528
define void @alive_in_a_landing_pad() personality ptr @personality {
  %a = alloca [256 x i8]
  %b = alloca [256 x i8]
  call void @llvm.lifetime.start.p0(ptr %a)
  invoke void @use(ptr %a) to label %done unwind label %pad
done:
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
pad:
  landingpad { ptr, i32 } cleanup
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  ret void
}

; The slot is as large as one, and as aligned as the other.
; CHECK-LABEL: strictest_alignment:
; CHECK:       addi sp, sp, -272
; CHECK:       andi sp, sp, -64
define void @strictest_alignment() nounwind {
  %a = alloca [256 x i8]
  %b = alloca [128 x i8], align 64
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  ret void
}

; The buffers share the place under the guard, and the scalar stays below them.
; CHECK-LABEL: guarded:
; CHECK:       sw {{.*}}, 260(sp)
; CHECK:       addi a0, sp, 4
; CHECK:       mv a0, sp
; CHECK:       addi a0, sp, 4
define void @guarded() nounwind sspstrong {
  %a = alloca [256 x i8]
  %scalar = alloca i32
  %b = alloca [256 x i8]
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %scalar)
  call void @use(ptr %scalar)
  call void @llvm.lifetime.end.p0(ptr %scalar)
  call void @llvm.lifetime.start.p0(ptr %b)
  call void @use(ptr %b)
  ret void
}
