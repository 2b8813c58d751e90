; Two blocks that differ in the first step of a carry chain and agree from the second on. Once their tails are
; merged, the carry is live from one block to the next.

@value = global i64 0, align 8
@log = global i64 0, align 8

define void @step(ptr %p, i1 %is_one) minsize noinline nounwind {
  br i1 %is_one, label %one, label %two
one:
  %a = load i64, ptr %p, align 8
  %a.1 = add i64 %a, 1
  store volatile i64 %a.1, ptr %p, align 8
  store volatile i64 %a.1, ptr @log, align 8
  ret void
two:
  %b = load i64, ptr %p, align 8
  %b.2 = add i64 %b, 2
  store volatile i64 %b.2, ptr %p, align 8
  store volatile i64 %b.2, ptr @log, align 8
  ret void
}

define i32 @main() nounwind {
  store volatile i64 4294967293, ptr @value, align 8
  call void @step(ptr @value, i1 true)
  %without_carry = load volatile i64, ptr @value, align 8
  call void @step(ptr @value, i1 false)
  %with_carry = load volatile i64, ptr @value, align 8
  %first = icmp ne i64 %without_carry, 4294967294
  %second = icmp ne i64 %with_carry, 4294967296
  %later = select i1 %second, i32 2, i32 0
  %result = select i1 %first, i32 1, i32 %later
  ret i32 %result
}
