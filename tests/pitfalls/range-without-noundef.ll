; A load outside its `!range` gives poison, not undefined behaviour. A select that does not choose it must hide it.

@flag = global i8 2

define i32 @either(ptr %p, i1 %first) noinline nounwind {
  %byte = load i8, ptr %p, !range !0
  %second = icmp ne i8 %byte, 0
  %any = select i1 %first, i1 true, i1 %second
  %wide = zext i1 %any to i32
  ret i32 %wide
}

define i32 @main() {
  %answer = call i32 @either(ptr @flag, i1 true)
  %is_wrong = icmp ne i32 %answer, 1
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}

!0 = !{i8 0, i8 2}
