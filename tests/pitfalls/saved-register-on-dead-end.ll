; A value waits in a callee-saved register for a block that never returns, and is undefined on the path that needs no
; frame. No epilogue may come between its definition and that block.

@flag = global i32 7

declare void @exit(i32) noreturn nounwind

define ptr @make() noinline {
  ret ptr @flag
}

define void @work() noinline {
  ret void
}

define void @check(i1 zeroext %makes) noinline nounwind {
entry:
  br i1 %makes, label %made, label %join
made:
  %address = call ptr @make()
  call void @work()
  br label %join
join:
  %kept = phi ptr [ undef, %entry ], [ %address, %made ]
  %flag = load volatile i32, ptr @flag
  %ends = icmp eq i32 %flag, 7
  br i1 %ends, label %end, label %back
end:
  call void @work()
  %is_wrong = icmp ne ptr %kept, @flag
  %status = zext i1 %is_wrong to i32
  call void @exit(i32 %status)
  unreachable
back:
  ret void
}

define i32 @main() {
  call void @check(i1 zeroext true)
  ret i32 2
}
