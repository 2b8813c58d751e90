; Small functions that each hold one idiom. `bench/idioms` compares their sizes with those of llc.

@g64 = global i64 0, align 8
@pair = global {i32, i32} zeroinitializer, align 8
declare i32 @callee(i32)
declare void @fail()
declare void @sink(ptr)

define void @copy_vector(ptr %p, ptr %q) {
  %v = load <16 x i8>, ptr %p, align 16
  store <16 x i8> %v, ptr %q, align 16
  ret void
}

define i32 @fptosi_sat(float %a) {
  %r = call i32 @llvm.fptosi.sat.i32.f32(float %a)
  ret i32 %r
}

define i32 @swap_bytes_in_halves(i32 %a) {
  %h = lshr i32 %a, 8
  %x = and i32 %h, 16711935
  %l = shl i32 %a, 8
  %y = and i32 %l, -16711936
  %r = or i32 %x, %y
  ret i32 %r
}

define float @float_times_one(float %a) {
  %s = fmul float %a, 1.0
  ret float %s
}

define void @store_back(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  ret void
}

define i32 @float_to_fixed(float %a) {
  %s = fmul float %a, 256.0
  %r = fptosi float %s to i32
  ret i32 %r
}

define double @float_constants() {
  %s = fadd double 1.5, 2.25
  ret double %s
}

define float @old_style_fneg(float %a) {
  %s = fsub float -0.0, %a
  ret float %s
}

define i32 @sadd_checked(i32 %a, i32 %b) {
  %s = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %o = extractvalue {i32, i1} %s, 1
  br i1 %o, label %bad, label %ok
bad:
  call void @fail()
  unreachable
ok:
  %v = extractvalue {i32, i1} %s, 0
  ret i32 %v
}

define i64 @ssub64_checked(i64 %a, i64 %b) {
  %s = call {i64, i1} @llvm.ssub.with.overflow.i64(i64 %a, i64 %b)
  %o = extractvalue {i64, i1} %s, 1
  br i1 %o, label %bad, label %ok
bad:
  call void @fail()
  unreachable
ok:
  %v = extractvalue {i64, i1} %s, 0
  ret i64 %v
}

define i32 @sadd_sat(i32 %a, i32 %b) {
  %r = call i32 @llvm.sadd.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

define i32 @udiv_by_shifted_one(i32 %a, i32 %n) {
  %d = shl i32 1, %n
  %r = udiv i32 %a, %d
  ret i32 %r
}

define zeroext i1 @sadd16_overflows(i16 signext %a, i16 signext %b) {
  %s = call {i16, i1} @llvm.sadd.with.overflow.i16(i16 %a, i16 %b)
  %o = extractvalue {i16, i1} %s, 1
  ret i1 %o
}

define zeroext i1 @at_most_one_bit(i32 %a) {
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  %c = icmp ult i32 %r, 2
  ret i1 %c
}

define i32 @bit_test(i32 %a, i32 %n) {
  %m = shl i32 1, %n
  %x = and i32 %a, %m
  %c = icmp ne i32 %x, 0
  %r = zext i1 %c to i32
  ret i32 %r
}

define void @overwritten_store(ptr %p, i32 %x, i32 %y) {
  store i32 %x, ptr %p
  store i32 %y, ptr %p
  ret void
}

define zeroext i1 @is_power_of_two(i32 %a) {
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  %c = icmp eq i32 %r, 1
  ret i1 %c
}

define i32 @times_minus_7(i32 %a) {
  %r = mul i32 %a, -7
  ret i32 %r
}

define i32 @load_bool(ptr %p) {
  %v = load i1, ptr %p
  %r = zext i1 %v to i32
  ret i32 %r
}

define i64 @floor_to_int(double %a) {
  %f = call double @llvm.floor.f64(double %a)
  %r = fptosi double %f to i64
  ret i64 %r
}

define i32 @load_twice(ptr %p) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %r = add i32 %a, %b
  ret i32 %r
}

define i32 @abs_difference(i32 %a, i32 %b) {
  %x = sub i32 %a, %b
  %y = sub i32 %b, %a
  %c = icmp ugt i32 %a, %b
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}

define i32 @factor_and(i32 %a, i32 %b, i32 %m) {
  %x = and i32 %a, %m
  %y = and i32 %b, %m
  %r = or i32 %x, %y
  ret i32 %r
}

define i32 @factor_shift(i32 %a, i32 %b, i32 %n) {
  %x = shl i32 %a, %n
  %y = shl i32 %b, %n
  %r = xor i32 %x, %y
  ret i32 %r
}

define i32 @early_exit(i32 %x) {
  %c = icmp eq i32 %x, 0
  br i1 %c, label %out, label %work
work:
  %r = call i32 @callee(i32 %x)
  %s = add i32 %r, %x
  ret i32 %s
out:
  ret i32 0
}

define i32 @through_alloca(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @three_way(i32 %a, i32 %b) {
  %r = call i32 @llvm.scmp.i32.i32(i32 %a, i32 %b)
  ret i32 %r
}

define i32 @uadd_checked(i32 %a, i32 %b) {
  %s = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %o = extractvalue {i32, i1} %s, 1
  br i1 %o, label %bad, label %ok
bad:
  call void @fail()
  unreachable
ok:
  %v = extractvalue {i32, i1} %s, 0
  ret i32 %v
}

define i8 @ctpop8(i8 %a) {
  %r = call i8 @llvm.ctpop.i8(i8 %a)
  ret i8 %r
}

define void @variable_alloca(i32 %n) {
  %a = alloca i8, i32 %n
  call void @sink(ptr %a)
  ret void
}

define void @dead_soft_float(double %a, double %b) {
  %s = fadd double %a, %b
  %c = fcmp olt double %s, %b
  %r = select i1 %c, i32 0, i32 0
  ret void
}

define i32 @float_compare_unused_after_fold(float %a, float %b, i32 %x) {
  %c = fcmp olt float %a, %b
  %r = select i1 %c, i32 %x, i32 %x
  ret i32 %r
}

define i64 @urem64_by_3(i64 %a) {
  %r = urem i64 %a, 3
  ret i64 %r
}

define i32 @cttz32(i32 %a) {
  %r = call i32 @llvm.cttz.i32(i32 %a, i1 true)
  ret i32 %r
}

define i32 @parity(i32 %a) {
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  %c = and i32 %r, 1
  ret i32 %c
}

define i64 @global_i64() {
  %v = load i64, ptr @g64, align 8
  ret i64 %v
}

define void @set_flag_in_i64(ptr %p) {
  %v = load i64, ptr %p, align 8
  %n = or i64 %v, 4
  store i64 %n, ptr %p, align 8
  ret void
}

define i64 @abs64(i64 %a) {
  %r = call i64 @llvm.abs.i64(i64 %a, i1 false)
  ret i64 %r
}

define zeroext i1 @both_zero(i32 %a, i32 %b) {
  %c = icmp eq i32 %a, 0
  %d = icmp eq i32 %b, 0
  %e = and i1 %c, %d
  ret i1 %e
}

define i32 @select_of_two_compares(i32 %a, i32 %b, i32 %x, i32 %y) {
  %c = icmp eq i32 %a, 5
  %d = icmp sgt i32 %b, 9
  %e = and i1 %c, %d
  %r = select i1 %e, i32 %x, i32 %y
  ret i32 %r
}

define i32 @select_plain(i1 zeroext %c, i32 %a, i32 %b) {
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @masked_merge(i32 %a, i32 %b, i32 %m) {
  %x = and i32 %a, %m
  %n = xor i32 %m, -1
  %y = and i32 %b, %n
  %r = or i32 %x, %y
  ret i32 %r
}

define i32 @usub_sat(i32 %a, i32 %b) {
  %r = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  ret i32 %r
}

define i64 @sub64(i64 %a, i64 %b) {
  %r = sub i64 %a, %b
  ret i64 %r
}

define i32 @average(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %s = add i64 %x, %y
  %h = lshr i64 %s, 1
  %r = trunc i64 %h to i32
  ret i32 %r
}

define i32 @insert_field(i32 %a, i32 %b) {
  %x = and i32 %a, -3841
  %s = shl i32 %b, 8
  %y = and i32 %s, 3840
  %r = or i32 %x, %y
  ret i32 %r
}

define i8 @bitreverse8(i8 %a) {
  %r = call i8 @llvm.bitreverse.i8(i8 %a)
  ret i8 %r
}

define void @global_i64_increment() {
  %v = load i64, ptr @g64, align 8
  %n = add i64 %v, 1
  store i64 %n, ptr @g64, align 8
  ret void
}

define i32 @call_pointer(ptr %f, i32 %x) {
  %r = call i32 %f(i32 %x)
  %s = add i32 %r, 1
  ret i32 %s
}

define i128 @add128(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}

define zeroext i1 @divisible_by_10(i32 %a) {
  %r = urem i32 %a, 10
  %c = icmp eq i32 %r, 0
  ret i1 %c
}

define i32 @add_3000(i32 %a) {
  %r = add i32 %a, 3000
  ret i32 %r
}

define i32 @abs_by_select(i32 %a) {
  %n = sub i32 0, %a
  %c = icmp sgt i32 %a, -1
  %r = select i1 %c, i32 %a, i32 %n
  ret i32 %r
}

define i32 @exact_sdiv(i32 %a) {
  %r = sdiv exact i32 %a, 12
  ret i32 %r
}

define zeroext i1 @in_range(i32 %a) {
  %c = icmp sge i32 %a, 0
  %d = icmp slt i32 %a, 100
  %e = and i1 %c, %d
  ret i1 %e
}

define i64 @select_i64(i32 %x, i32 %y, i64 %a, i64 %b) {
  %c = icmp slt i32 %x, %y
  %r = select i1 %c, i64 %a, i64 %b
  ret i64 %r
}

define zeroext i1 @signed_divisible_by_8(i32 %a) {
  %r = srem i32 %a, 8
  %c = icmp eq i32 %r, 0
  ret i1 %c
}

define i32 @div_and_rem(i32 %a, i32 %b) {
  %q = udiv i32 %a, %b
  %m = urem i32 %a, %b
  %r = xor i32 %q, %m
  ret i32 %r
}

define i32 @swap_low_bytes_signed(i32 %a) {
  %h = lshr i32 %a, 8
  %l = and i32 %h, 255
  %s = shl i32 %a, 24
  %t = ashr i32 %s, 16
  %r = or i32 %t, %l
  ret i32 %r
}
