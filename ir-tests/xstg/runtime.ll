; What the loader and the library provide. `main` returns 0 or the number of the failing check.
; RUN: seldag run %s
; RUN: seldag run -march=xstg -verify-machineinstrs -O0 %s
; RUN: seldag run -march=xstg -verify-machineinstrs -O2 %s
; RUN: seldag run -march=xstg -verify-machineinstrs -relocation-model=pic -function-sections -data-sections %s

@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @later, ptr null }, { i32, ptr, ptr } { i32 200, ptr @earlier, ptr null }]
@common = common global i128 0, align 64
@local = thread_local global i32 5
@absent = extern_weak global i32
@text = constant [3 x i8] c"ab\00"
@relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @relative to i64)) to i32)

declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare double @fmod(double, double)
declare void @exit(i32)

define internal void @earlier() {
  %old = atomicrmw add ptr @local, i32 1 seq_cst
  ret void
}

define private void @later() {
  %old = load i32, ptr @local
  %new = mul i32 %old, 7
  store i32 %new, ptr @local
  ret void
}

define void @check(i32 %number, i128 %actual, i128 %expected) {
  %same = icmp eq i128 %actual, %expected
  br i1 %same, label %good, label %bad
bad:
  call void @exit(i32 %number)
  unreachable
good:
  ret void
}

define void @symbols() {
  %constructed = load i32, ptr @local
  %constructed.wide = zext i32 %constructed to i128
  call void @check(i32 1, i128 %constructed.wide, i128 42)
  call void @check(i32 2, i128 ptrtoint (ptr @absent to i128), i128 0)
  %text = call ptr @llvm.load.relative(ptr @relative, i32 0)
  %length = call i64 @strlen(ptr %text)
  %length.wide = zext i64 %length to i128
  call void @check(i32 3, i128 %length.wide, i128 2)
  %order = call i32 @memcmp(ptr @text, ptr getelementptr (i8, ptr @text, i64 1), i64 1)
  %order.wide = sext i32 %order to i128
  call void @check(i32 4, i128 %order.wide, i128 -1)
  ret void
}

define void @atomics() {
  store atomic i128 -2, ptr @common release, align 16
  %nand = atomicrmw nand ptr @common, i8 15 monotonic
  %missed = cmpxchg ptr @common, i128 0, i128 1 seq_cst seq_cst
  %found = extractvalue { i128, i1 } %missed, 0
  call void @check(i32 5, i128 %found, i128 -15)
  %swapped = cmpxchg ptr @common, i128 -15, i128 -9 seq_cst seq_cst
  %max = atomicrmw max ptr @common, i16 3 seq_cst
  %last = load atomic i128, ptr @common acquire, align 16
  call void @check(i32 6, i128 %last, i128 -65533)
  ret void
}

define void @floats(half %a, half %b, half %c) {
  ; The exact result is just below a tie between two halves, and the nearest float is the tie.
  %fused = call half @llvm.fma(half %a, half %b, half %c)
  %fused.bits = bitcast half %fused to i16
  %fused.wide = zext i16 %fused.bits to i128
  call void @check(i32 7, i128 %fused.wide, i128 15873)
  %rest = call double @fmod(double 47.0, double 5.0)
  %rest.wide = fptosi double %rest to i128
  call void @check(i32 8, i128 %rest.wide, i128 2)
  ret void
}

define void @halves_of_a_word(i64 %word) {
  %pair = bitcast i64 %word to <2 x i32>
  %turned = shufflevector <2 x i32> %pair, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %joined = bitcast <2 x i32> %turned to i64
  %joined.wide = zext i64 %joined to i128
  call void @check(i32 9, i128 %joined.wide, i128 u0x89abcdef01234567)
  ret void
}

define i32 @main() {
  call void @symbols()
  call void @atomics()
  call void @floats(half 0xH3C01, half 1.5, half 0xH8001)
  call void @halves_of_a_word(i64 u0x0123456789abcdef)
  ret i32 0
}
