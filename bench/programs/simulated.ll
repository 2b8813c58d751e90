; The workload of bench/simulate. Each round fills an array with random numbers, sorts it by insertion, and hashes it.

@numbers = internal global [256 x i32] zeroinitializer

define internal i32 @scramble(i32 %x) noinline {
  %left = shl i32 %x, 13
  %a = xor i32 %x, %left
  %right = lshr i32 %a, 17
  %b = xor i32 %a, %right
  %product = mul i32 %b, 69069
  %result = add i32 %product, 1
  ret i32 %result
}

; Puts %value among the first %count numbers, which are in order.
define internal void @insert(i32 %count, i32 %value) noinline {
entry:
  br label %test
test:
  %hole = phi i32 [ %count, %entry ], [ %below, %move ]
  %place = getelementptr i32, ptr @numbers, i32 %hole
  %is_first = icmp eq i32 %hole, 0
  br i1 %is_first, label %done, label %compare
compare:
  %below = sub i32 %hole, 1
  %neighbour = getelementptr i32, ptr @numbers, i32 %below
  %other = load i32, ptr %neighbour
  %is_larger = icmp sgt i32 %other, %value
  br i1 %is_larger, label %move, label %done
move:
  store i32 %other, ptr %place
  br label %test
done:
  store i32 %value, ptr %place
  ret void
}

define i32 @work(i32 %rounds) {
entry:
  br label %round
round:
  %left = phi i32 [ %rounds, %entry ], [ %fewer, %next ]
  %seed = phi i32 [ 1, %entry ], [ %hashed, %next ]
  br label %fill
fill:
  %count = phi i32 [ 0, %round ], [ %more, %fill ]
  %state = phi i32 [ %seed, %round ], [ %random, %fill ]
  %random = call i32 @scramble(i32 %state)
  call void @insert(i32 %count, i32 %random)
  %more = add i32 %count, 1
  %is_full = icmp eq i32 %more, 256
  br i1 %is_full, label %hash, label %fill
hash:
  %index = phi i32 [ 0, %fill ], [ %following, %hash ]
  %sum = phi i32 [ 0, %fill ], [ %hashed, %hash ]
  %address = getelementptr i8, ptr @numbers, i32 %index
  %byte = load i8, ptr %address
  %wide = zext i8 %byte to i32
  %mixed = xor i32 %sum, %wide
  %hashed = call i32 @scramble(i32 %mixed)
  %following = add i32 %index, 1
  %is_last = icmp eq i32 %following, 1024
  br i1 %is_last, label %next, label %hash
next:
  %fewer = sub i32 %left, 1
  %is_done = icmp eq i32 %fewer, 0
  br i1 %is_done, label %exit, label %round
exit:
  ret i32 %hashed
}
