; What the `instructions` fuzzer compiles and runs. Its objects are the seeds of the `objects` fuzzer.

@text = constant [4 x i8] c"abc\00"
@total = global i32 7
@table = global [2 x ptr] [ptr @text, ptr @step]
declare i32 @puts(ptr)

define i32 @step(i32 %sum, i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  %more = add i32 %sum, %product
  %twice = shl i32 %b, 1
  %mixed = xor i32 %more, %twice
  %less = icmp slt i32 %mixed, %a
  %result = select i1 %less, i32 %mixed, i32 %a
  ret i32 %result
}

define i32 @main() {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = load i32, ptr @total
  %more = call i32 @step(i32 %sum, i32 %index, i32 5)
  store i32 %more, ptr @total
  %next = add i32 %index, 1
  %is_last = icmp eq i32 %next, 3
  br i1 %is_last, label %done, label %loop
done:
  %text = load ptr, ptr @table
  call i32 @puts(ptr %text)
  ret i32 %more
}
