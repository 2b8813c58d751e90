; A variadic `musttail` call passes on the arguments that its function does not name, in registers and on the stack.

@noise = global i64 0

define void @disturb(i64 %a, i64 %b, i64 %c, i64 %d, double %e, fp128 %f, double %g) noinline nounwind {
  store volatile i64 %a, ptr @noise
  ret void
}

define i32 @target(i32 %n, i32 %a, double %x, double %y, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h)
    noinline nounwind {
  %xbits = bitcast double %x to i64
  %ybits = bitcast double %y to i64
  %xhigh = lshr i64 %xbits, 52
  %yhigh = lshr i64 %ybits, 52
  %gap = sub i64 %yhigh, %xhigh
  %s0 = trunc i64 %gap to i32
  %s1 = add i32 %s0, %n
  %s2 = add i32 %s1, %a
  %s3 = add i32 %s2, %b
  %s4 = add i32 %s3, %c
  %s5 = add i32 %s4, %d
  %s6 = add i32 %s5, %e
  %s7 = add i32 %s6, %f
  %s8 = add i32 %s7, %g
  %s9 = add i32 %s8, %h
  ret i32 %s9
}

@pointer = global ptr @target

define i32 @thunk(i32 %n, ...) noinline nounwind "thunk" {
  %is_direct = icmp eq i32 %n, 0
  call void @disturb(i64 9, i64 9, i64 9, i64 9, double 9.0, fp128 0xL00000000000000004002200000000000, double 9.0)
  br i1 %is_direct, label %direct, label %indirect
direct:
  %first = musttail call i32 (i32, ...) @target(i32 1, ...)
  ret i32 %first
indirect:
  %callee = load volatile ptr, ptr @pointer
  %second = musttail call i32 (i32, ...) %callee(i32 %n, ...)
  ret i32 %second
}

define i32 @check(i32 %n) noinline nounwind {
  %sum = call i32 (i32, ...) @thunk(i32 %n, i32 2, double 1.0, double 16.0, i32 8, i32 16, i32 32, i32 64, i32 128,
                                    i32 256, i32 512)
  %wrong = icmp ne i32 %sum, 1023
  %status = zext i1 %wrong to i32
  ret i32 %status
}

define i32 @main() nounwind {
  %direct = call i32 @check(i32 0)
  %indirect = call i32 @check(i32 1)
  %status = or i32 %direct, %indirect
  ret i32 %status
}
