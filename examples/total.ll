; Adds up a quarter of each sample's magnitude, in 64 bits. There must be at least one sample.
target triple = "riscv32-unknown-elf"

define i64 @total(ptr %samples, i32 %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next_i, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %next_sum, %loop ]
  %address = getelementptr inbounds i32, ptr %samples, i32 %i
  %sample = load i32, ptr %address
  %magnitude = call i32 @llvm.abs.i32(i32 %sample, i1 false)
  %quarter = udiv i32 %magnitude, 4
  %wide = zext i32 %quarter to i64
  %next_sum = add i64 %sum, %wide
  %next_i = add nuw i32 %i, 1
  %is_done = icmp eq i32 %next_i, %count
  br i1 %is_done, label %done, label %loop

done:
  ret i64 %next_sum
}
