@samples = global [8 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6]
@weights = global [8 x i32] [i32 2, i32 7, i32 1, i32 8, i32 2, i32 8, i32 1, i32 8]

define i32 @dot(ptr %first, ptr %second, ptr %end) noinline {
entry:
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next_p, %loop ]
  %q = phi ptr [ %second, %entry ], [ %next_q, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %sample = load i32, ptr %p
  %weight = load i32, ptr %q
  %product = mul i32 %sample, %weight
  %total = add i32 %sum, %product
  %next_p = getelementptr i32, ptr %p, i32 1
  %next_q = getelementptr i32, ptr %q, i32 1
  %is_done = icmp eq ptr %next_p, %end
  br i1 %is_done, label %done, label %loop
done:
  ret i32 %total
}

define i32 @weighed() {
  %end = getelementptr i32, ptr @samples, i32 8
  %total = call i32 @dot(ptr @samples, ptr @weights, ptr %end)
  ret i32 %total
}
