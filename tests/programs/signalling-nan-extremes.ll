; `minimumnum` and `maximumnum` give the number when the other operand is a NaN, even a signalling one.

@signalling_float = global i32 2141192192
@signalling_double = global i64 9218868437227405313

define i1 @holds_for_float() noinline nounwind {
  %nan = load volatile float, ptr @signalling_float
  %a = call float @llvm.minimumnum.f32(float %nan, float 1.0)
  %b = call float @llvm.maximumnum.f32(float %a, float %nan)
  %c = call float @llvm.minimumnum.f32(float %b, float %nan)
  %d = call float @llvm.maximumnum.f32(float %nan, float %c)
  %holds = fcmp oeq float %d, 1.0
  ret i1 %holds
}

define i1 @holds_for_double() noinline nounwind {
  %nan = load volatile double, ptr @signalling_double
  %a = call double @llvm.minimumnum.f64(double %nan, double 1.0)
  %b = call double @llvm.maximumnum.f64(double %a, double %nan)
  %c = call double @llvm.minimumnum.f64(double %b, double %nan)
  %d = call double @llvm.maximumnum.f64(double %nan, double %c)
  %holds = fcmp oeq double %d, 1.0
  ret i1 %holds
}

define i32 @main() nounwind {
  %float = call i1 @holds_for_float()
  %double = call i1 @holds_for_double()
  %both = and i1 %float, %double
  %status = select i1 %both, i32 0, i32 1
  ret i32 %status
}
