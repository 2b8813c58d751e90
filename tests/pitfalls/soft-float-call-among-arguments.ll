; A library call with arguments on the stack must not come between the copy of a `byval` argument and its own call.
; `%first` is only needed by that call, once the combiner has found it to be the same as `%second`.

%struct = type { [6 x i32] }
@source = global %struct { [6 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6] }

define i32 @first_word(double %unused, i64 %padding, ptr byval(%struct) align 4 %p) noinline nounwind {
  %word = load i32, ptr %p
  ret i32 %word
}

define i32 @caller(double %x, double %y, double %z, ptr %out) noinline nounwind {
  %same = fmul double %x, 1.0
  %first = call double @llvm.fma.f64(double %same, double %y, double %z)
  %word = call i32 @first_word(double %first, i64 0, ptr byval(%struct) align 4 @source)
  %second = call double @llvm.fma.f64(double %x, double %y, double %z)
  store double %second, ptr %out
  ret i32 %word
}

define i32 @main() nounwind {
  %out = alloca double
  %word = call i32 @caller(double 2.0, double 3.0, double 4.0, ptr %out)
  %wrong = sub i32 %word, 1
  ret i32 %wrong
}
