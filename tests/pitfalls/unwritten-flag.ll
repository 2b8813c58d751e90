; An `i1` that nothing has written may hold any byte. A select that does not choose it must hide all eight bits.

define void @soil() noinline nounwind {
  %bytes = alloca [64 x i8], align 8
  call void @llvm.memset.p0.i32(ptr %bytes, i8 -2, i32 64, i1 true)
  ret void
}

define i32 @either(ptr %p, i1 %first) noinline nounwind {
  %second = load i1, ptr %p
  %any = select i1 %first, i1 true, i1 %second
  %wide = zext i1 %any to i32
  ret i32 %wide
}

define i32 @with_fresh_memory() noinline nounwind {
  %fresh = alloca [32 x i8], align 8
  %answer = call i32 @either(ptr %fresh, i1 true)
  ret i32 %answer
}

define i32 @main() {
  call void @soil()
  %answer = call i32 @with_fresh_memory()
  %is_wrong = icmp ne i32 %answer, 1
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
