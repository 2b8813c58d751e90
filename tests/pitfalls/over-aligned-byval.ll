; A `byval` argument has the alignment that it states, though that is more than the stack has.

@source = global [3 x i64] [i64 11, i64 22, i64 33], align 64
@seen = global ptr null

define i32 @is_wrong(ptr %p, i32 %mask) noinline nounwind {
  store volatile ptr %p, ptr @seen
  %hidden = load volatile ptr, ptr @seen
  %address = ptrtoint ptr %hidden to i32
  %misplaced = and i32 %address, %mask
  %last = getelementptr i64, ptr %hidden, i32 2
  %a = load i32, ptr %hidden
  %b = load i32, ptr %last
  %sum = add i32 %a, %b
  %changed = xor i32 %sum, 44
  %wrong = or i32 %misplaced, %changed
  ret i32 %wrong
}

define i32 @take(ptr byval([3 x i64]) align 16 %p, i32 %n, ptr byval([3 x i64]) align 64 %q, i32 %m,
                 ptr byval([3 x i64]) align 32 %r) noinline nounwind {
  %a = call i32 @is_wrong(ptr %p, i32 15)
  %b = call i32 @is_wrong(ptr %q, i32 63)
  %c = call i32 @is_wrong(ptr %r, i32 31)
  %d = sub i32 %n, %m
  %ab = or i32 %a, %b
  %cd = or i32 %c, %d
  %wrong = or i32 %ab, %cd
  ret i32 %wrong
}

define i32 @from_a_fixed_frame() noinline nounwind {
  %wrong = call i32 @take(ptr byval([3 x i64]) align 16 @source, i32 7, ptr byval([3 x i64]) align 64 @source, i32 7,
                          ptr byval([3 x i64]) align 32 @source)
  ret i32 %wrong
}

define i32 @main() nounwind {
  %wrong = call i32 @from_a_fixed_frame()
  %failed = icmp ne i32 %wrong, 0
  %status = zext i1 %failed to i32
  ret i32 %status
}
