; RUN: llc < %s -mtriple=riscv64 -verify-machineinstrs | FileCheck %s
; RUN: not llc < %s -march=xstg 2>&1 | FileCheck %s -check-prefix=XSTG
; XSTG: error: a stack protector is not supported

declare void @use(ptr)

; CHECK-LABEL: short_buffer:
; CHECK-NOT:   __stack_chk
define void @short_buffer() ssp {
  %a = alloca [7 x i8]
  %b = alloca [9 x i32]
  call void @use(ptr %a)
  call void @use(ptr %b)
  ret void
}

; CHECK-LABEL: lower_threshold:
; CHECK:       __stack_chk_fail
define void @lower_threshold() ssp "stack-protector-buffer-size"="4" {
  %a = alloca { i32, [4 x i8] }
  call void @use(ptr %a)
  ret void
}

; CHECK-LABEL: trusted:
; CHECK-NOT:   __stack_chk
define void @trusted() sspstrong {
  %a = alloca [64 x i8], align 1, !stack-protector !0
  call void @use(ptr %a)
  ret void
}

; CHECK-LABEL: not_trusted:
; CHECK:       __stack_chk_fail
define void @not_trusted() sspstrong {
  %a = alloca [64 x i8], align 1, !stack-protector !1
  call void @use(ptr %a)
  ret void
}

; CHECK-LABEL: within_bounds:
; CHECK-NOT:   __stack_chk
define void @within_bounds(i1 %c) sspstrong {
  %a = alloca i64
  %high = getelementptr i8, ptr %a, i64 4
  %either = select i1 %c, ptr %a, ptr %high
  store volatile i32 0, ptr %either
  ret void
}

; CHECK-LABEL: past_the_end:
; CHECK:       __stack_chk_fail
define void @past_the_end() sspstrong {
  %a = alloca i64
  %high = getelementptr i8, ptr %a, i64 5
  store volatile i32 0, ptr %high
  ret void
}

; CHECK-LABEL: stepped:
; CHECK:       __stack_chk_fail
define void @stepped() sspstrong {
entry:
  %a = alloca i128
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %p, i64 1
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The guard is found anew after the call, and checked before the jump.
; CHECK-LABEL: tail_call:
; CHECK:       %hi(__stack_chk_guard)
; CHECK:       call use
; CHECK:       %hi(__stack_chk_guard)
; CHECK:       bne {{.*}}, [[FAILED:.LBB[0-9_]+]]
; CHECK:       tail use
; CHECK-NEXT:  [[FAILED]]:
; CHECK-NEXT:  call __stack_chk_fail
define void @tail_call(ptr %p) sspreq {
  call void @use(ptr %p)
  %q = load ptr, ptr %p
  musttail call void @use(ptr %q)
  ret void
}

; CHECK-LABEL: intrinsics:
; CHECK:       %hi(__stack_chk_guard)
; CHECK:       sd {{.*}}, 32(sp)
; CHECK-NEXT:  mv a0, sp
define void @intrinsics() {
  %slot = alloca ptr
  %a = alloca [32 x i8]
  %guard = call ptr @llvm.stackguard()
  call void @llvm.stackprotector(ptr %guard, ptr %slot)
  call void @use(ptr %a)
  ret void
}

!0 = !{i32 0}
!1 = !{i32 1}
