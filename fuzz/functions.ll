; What the `rules` fuzzer compiles: something for most kinds of rule to match.

define i32 @arithmetic(i32 %a, i32 %b, ptr %p) {
  %sum = add i32 %a, 5
  %difference = sub i32 %sum, %b
  %bit = shl i32 1, %b
  %mask = xor i32 %bit, -1
  %cleared = and i32 %difference, %mask
  %high = lshr i32 %cleared, 3
  %byte = load i8, ptr %p
  %wide = sext i8 %byte to i32
  %product = mul i32 %high, %wide
  %either = or i32 %product, %a
  %less = icmp slt i32 %either, %b
  %result = select i1 %less, i32 %either, i32 %b
  ret i32 %result
}

@total = global i16 7
declare void @log(i16)

define i16 @widths(i64 %a, i8 %b) {
  %wide = zext i8 %b to i64
  %sum = add i64 %a, %wide
  %high = ashr i64 %sum, 7
  %narrow = trunc i64 %high to i16
  store i16 %narrow, ptr @total
  call void @log(i16 %narrow)
  ret i16 %narrow
}
