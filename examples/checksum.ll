; Mixes the words of an array into one: `sum = rotate_left(sum, 5) ^ word`.
target triple = "riscv32-unknown-elf"

define i32 @checksum(ptr %start, ptr %end) "target-features"="+c,+zbb" {
entry:
  br label %loop

loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %high = shl i32 %sum, 5
  %low = lshr i32 %sum, 27
  %rotated = or i32 %high, %low
  %word = load i32, ptr %at
  %mixed = xor i32 %rotated, %word
  %next = getelementptr i32, ptr %at, i32 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done

done:
  ret i32 %mixed
}
