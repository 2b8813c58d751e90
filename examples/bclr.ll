; Clears bit number b - 1 of a.
define i64 @bclr64(i64 %a, i64 %b) {
entry:
  %index = sub i64 %b, 1
  %bit = shl i64 1, %index
  %mask = xor i64 %bit, -1
  %cleared = and i64 %a, %mask
  ret i64 %cleared
}
