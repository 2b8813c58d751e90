; NOTE: `seldag test --update` writes the checks in this file.
; Hints make no code, on any target.
; RUN: llc -mtriple=riscv32 -verify-machineinstrs < %s | FileCheck %s

define void @promises(ptr %p, i32 %a) {
; CHECK-LABEL: promises:
; CHECK-NEXT:    ret
  %positive = icmp sgt i32 %a, 0
  call void @llvm.assume(i1 %positive)
  %invariant = call ptr @llvm.invariant.start(i64 4, ptr %p)
  call void @llvm.invariant.end(ptr %invariant, i64 4, ptr %p)
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.donothing()
  call void @llvm.sideeffect()
  ret void
}

; These are for debuggers and profilers.
define void @markers(ptr %p, i32 %a) {
; CHECK-LABEL: markers:
; CHECK-NEXT:    ret
  call void @llvm.dbg.declare(metadata ptr %p, metadata !0, metadata !DIExpression())
  call void @llvm.dbg.addr(metadata ptr %p, metadata !0, metadata !DIExpression())
  call void @llvm.dbg.value(metadata i32 %a, metadata !0, metadata !DIExpression())
  call void @llvm.dbg.assign(metadata i32 %a, metadata !0, metadata !DIExpression(), metadata !0, metadata ptr %p,
                             metadata !DIExpression())
  call void @llvm.dbg.label(metadata !0)
  call void (...) @llvm.fake.use(i32 %a)
  call void @llvm.var.annotation(ptr %p, ptr null, ptr null, i32 1, ptr null)
  call void @llvm.pseudoprobe(i64 1, i64 1, i32 0, i64 -1)
  ret void
}

; Each of the rest returns its first argument.
define i32 @same_integer(i32 %unused, i32 %a) {
; CHECK-LABEL: same_integer:
; CHECK-NEXT:    mv a0, a1
; CHECK-NEXT:    ret
  %expected = call i32 @llvm.expect(i32 %a, i32 7)
  %likely = call i32 @llvm.expect.with.probability(i32 %expected, i32 7, double 0.75)
  %annotated = call i32 @llvm.annotation(i32 %likely, ptr null, ptr null, i32 1)
  %copy = call i32 @llvm.ssa.copy(i32 %annotated)
  ret i32 %copy
}

define i32 @same_pointer(ptr %p) {
; CHECK-LABEL: same_pointer:
; CHECK-NEXT:    lw a0, 0(a0)
; CHECK-NEXT:    ret
  %annotated = call ptr @llvm.ptr.annotation(ptr %p, ptr null, ptr null, i32 1, ptr null)
  %laundered = call ptr @llvm.launder.invariant.group(ptr %annotated)
  %stripped = call ptr @llvm.strip.invariant.group(ptr %laundered)
  %value = load i32, ptr %stripped
  ret i32 %value
}

define float @same_float(float %unused, float %x) {
; CHECK-LABEL: same_float:
; CHECK-NEXT:    mv a0, a1
; CHECK-NEXT:    ret
  %fenced = call float @llvm.arithmetic.fence(float %x)
  ret float %fenced
}

; A question gets the cautious answer, which here is to make the check.
define i1 @should_check() {
; CHECK-LABEL: should_check:
; CHECK-NEXT:    li a0, 1
; CHECK-NEXT:    ret
  %answer = call i1 @llvm.allow.ubsan.check(i8 0)
  ret i1 %answer
}

!0 = !{}
