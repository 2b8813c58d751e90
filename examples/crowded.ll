; Five values live across a call, and Thumb1 has four registers that a call preserves.
target triple = "thumbv6m-none-eabi"

define i32 @crowded(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %c = load volatile i32, ptr %p
  %d = load volatile i32, ptr %p
  %e = load volatile i32, ptr %p
  call void @other()
  %ab = xor i32 %a, %b
  %abc = mul i32 %ab, %c
  %abcd = xor i32 %abc, %d
  %all = mul i32 %abcd, %e
  ret i32 %all
}

define i32 @difference(ptr %p) {
  %q = getelementptr i32, ptr %p, i32 1
  %b = load i32, ptr %q
  %a = load i32, ptr %p
  %difference = sub i32 %a, %b
  ret i32 %difference
}

declare void @other()
