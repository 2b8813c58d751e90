; `main` returns 0 if the mean of -4 and 1 is -1, as it should be: a signed division rounds toward zero.
define i32 @mean(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %mean = sdiv i32 %sum, 2
  ret i32 %mean
}

define i32 @main() {
  %mean = call i32 @mean(i32 -4, i32 1)
  %error = add i32 %mean, 1
  ret i32 %error
}
