; NOTE: `seldag test --update` writes the checks in this file.
; Overflow from the flags, cleared bits, fixed point and other idioms.
; RUN: llc < %s -verify-machineinstrs -mtriple=aarch64 | FileCheck %s

define i32 @signed_sum(i32 %x, i32 %y) {
; CHECK-LABEL: {{^}}signed_sum:
; CHECK-NEXT:    adds w0, w0, w1
; CHECK-NEXT:    b.vs .LBB0_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB0_1:
; CHECK-NEXT:    brk #0x1
  %s = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %x, i32 %y)
  %o = extractvalue {i32, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i32, i1} %s, 0
  ret i32 %r
}

define i64 @signed_difference(i64 %x, i64 %y) {
; CHECK-LABEL: {{^}}signed_difference:
; CHECK-NEXT:    subs x0, x0, x1
; CHECK-NEXT:    b.vs .LBB1_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB1_1:
; CHECK-NEXT:    brk #0x1
  %s = call {i64, i1} @llvm.ssub.with.overflow.i64(i64 %x, i64 %y)
  %o = extractvalue {i64, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i64, i1} %s, 0
  ret i64 %r
}

define i64 @signed_increment(i64 %x, i64 %y) {
; CHECK-LABEL: {{^}}signed_increment:
; CHECK-NEXT:    adds x0, x0, #1
; CHECK-NEXT:    b.vs .LBB2_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB2_1:
; CHECK-NEXT:    brk #0x1
  %s = call {i64, i1} @llvm.sadd.with.overflow.i64(i64 %x, i64 1)
  %o = extractvalue {i64, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i64, i1} %s, 0
  ret i64 %r
}

define i32 @signed_decrement(i32 %x, i32 %y) {
; CHECK-LABEL: signed_decrement:
; CHECK-NEXT:    subs w0, w0, #1
; CHECK-NEXT:    b.vs .LBB3_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB3_1:
; CHECK-NEXT:    brk #0x1
  %s = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %x, i32 -1)
  %o = extractvalue {i32, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i32, i1} %s, 0
  ret i32 %r
}

define i32 @signed_less_constant(i32 %x, i32 %y) {
; CHECK-LABEL: signed_less_constant:
; CHECK-NEXT:    subs w0, w0, #5
; CHECK-NEXT:    b.vs .LBB4_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB4_1:
; CHECK-NEXT:    brk #0x1
  %s = call {i32, i1} @llvm.ssub.with.overflow.i32(i32 %x, i32 5)
  %o = extractvalue {i32, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i32, i1} %s, 0
  ret i32 %r
}

define i64 @unsigned_sum(i64 %x, i64 %y) {
; CHECK-LABEL: unsigned_sum:
; CHECK-NEXT:    adds x0, x0, x1
; CHECK-NEXT:    b.hs .LBB5_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB5_1:
; CHECK-NEXT:    brk #0x1
  %s = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %x, i64 %y)
  %o = extractvalue {i64, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i64, i1} %s, 0
  ret i64 %r
}

define i32 @unsigned_increment(i32 %x, i32 %y) {
; CHECK-LABEL: unsigned_increment:
; CHECK-NEXT:    adds w0, w0, #7
; CHECK-NEXT:    b.hs .LBB6_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB6_1:
; CHECK-NEXT:    brk #0x1
  %s = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %x, i32 7)
  %o = extractvalue {i32, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i32, i1} %s, 0
  ret i32 %r
}

define i32 @unsigned_difference(i32 %x, i32 %y) {
; CHECK-LABEL: unsigned_difference:
; CHECK-NEXT:    subs w0, w0, w1
; CHECK-NEXT:    b.lo .LBB7_1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB7_1:
; CHECK-NEXT:    brk #0x1
  %s = call {i32, i1} @llvm.usub.with.overflow.i32(i32 %x, i32 %y)
  %o = extractvalue {i32, i1} %s, 1
  br i1 %o, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %r = extractvalue {i32, i1} %s, 0
  ret i32 %r
}

define i32 @saturated_sum(i32 %x, i32 %y) {
; CHECK-LABEL: saturated_sum:
; CHECK-NEXT:    adds w8, w0, w1
; CHECK-NEXT:    asr w9, w8, #31
; CHECK-NEXT:    eor w9, w9, #0x80000000
; CHECK-NEXT:    csel w0, w9, w8, vs
; CHECK-NEXT:    ret
  %r = call i32 @llvm.sadd.sat.i32(i32 %x, i32 %y)
  ret i32 %r
}

define i1 @difference_overflows(i32 %x, i32 %y) {
; CHECK-LABEL: difference_overflows:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    cset w0, vs
; CHECK-NEXT:    ret
  %s = call {i32, i1} @llvm.ssub.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue {i32, i1} %s, 1
  ret i1 %r
}

define i32 @carry_commuted(i32 %x, i32 %y) {
; CHECK-LABEL: carry_commuted:
; CHECK-NEXT:    adds w8, w1, w0
; CHECK-NEXT:    csinv w0, w8, wzr, lo
; CHECK-NEXT:    ret
  %s = add i32 %x, %y
  %c = icmp ugt i32 %y, %s
  %r = select i1 %c, i32 -1, i32 %s
  ret i32 %r
}

define signext i32 @clear_masked(i32 signext %x, i32 %n) {
; CHECK-LABEL: clear_masked:
; CHECK-NEXT:    mov w8, #1
; CHECK-NEXT:    lsl w8, w8, w1
; CHECK-NEXT:    bic w0, w0, w8
; CHECK-NEXT:    ret
  %k = and i32 %n, 31
  %bit = shl i32 1, %k
  %mask = xor i32 %bit, -1
  %r = and i32 %x, %mask
  ret i32 %r
}

define i64 @clear_by_rotate_i64(i64 %x, i64 %n) {
; CHECK-LABEL: clear_by_rotate_i64:
; CHECK-NEXT:    mov w8, #1
; CHECK-NEXT:    lsl x8, x8, x1
; CHECK-NEXT:    bic x0, x0, x8
; CHECK-NEXT:    ret
  %mask = call i64 @llvm.fshl.i64(i64 -2, i64 -2, i64 %n)
  %r = and i64 %mask, %x
  ret i64 %r
}

define i32 @clear_in_another_block_i32(i32 %x, i32 %n, i1 zeroext %c) {
; CHECK-LABEL: clear_in_another_block_i32:
; CHECK-NEXT:    cbz w2, .LBB13_2
; CHECK-NEXT:    mov w8, #1
; CHECK-NEXT:    lsl w8, w8, w1
; CHECK-NEXT:    bic w0, w0, w8
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB13_2:
; CHECK-NEXT:    ret
  %k = and i32 %n, 31
  %bit = shl i32 1, %k
  %mask = xor i32 %bit, -1
  br i1 %c, label %clear, label %keep
clear:
  %r = and i32 %x, %mask
  ret i32 %r
keep:
  ret i32 %x
}

define i32 @swap_bytes_of_halves(i32 %x) {
; CHECK-LABEL: swap_bytes_of_halves:
; CHECK-NEXT:    rev16 w0, w0
; CHECK-NEXT:    ret
  %h = lshr i32 %x, 8
  %a = and i32 %h, 16711935
  %l = shl i32 %x, 8
  %b = and i32 %l, -16711936
  %r = or i32 %b, %a
  ret i32 %r
}

define i32 @three_way(i64 %x, i64 %y) {
; CHECK-LABEL: three_way:
; CHECK-NEXT:    cmp x0, x1
; CHECK-NEXT:    cset w8, hi
; CHECK-NEXT:    csinv w0, w8, wzr, hs
; CHECK-NEXT:    ret
  %r = call i32 @llvm.ucmp.i32.i64(i64 %x, i64 %y)
  ret i32 %r
}

define i32 @distance(i32 %x, i32 %y) {
; CHECK-LABEL: distance:
; CHECK-NEXT:    subs w8, w0, w1
; CHECK-NEXT:    cneg w0, w8, le
; CHECK-NEXT:    ret
  %a = sub i32 %x, %y
  %b = sub i32 %y, %x
  %c = icmp sgt i32 %x, %y
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i1 @top_bits(i32 %x) {
; CHECK-LABEL: top_bits:
; CHECK-NEXT:    lsr w8, w0, #28
; CHECK-NEXT:    cmp w8, #3
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %m = and i32 %x, -268435456
  %r = icmp eq i32 %m, 805306368
  ret i1 %r
}

define i32 @congruential(i32 %x) {
; CHECK-LABEL: congruential:
; CHECK-NEXT:    mov w8, #26125
; CHECK-NEXT:    movk w8, #25, lsl #16
; CHECK-NEXT:    mov w9, #62303
; CHECK-NEXT:    movk w9, #15470, lsl #16
; CHECK-NEXT:    madd w0, w0, w8, w9
; CHECK-NEXT:    ret
  %m = mul i32 %x, 1664525
  %r = add i32 %m, 1013904223
  ret i32 %r
}

define double @long_double_constant() {
; CHECK-LABEL: long_double_constant:
; CHECK-NEXT:    adrp x16, .Lpool$3fb999999999999a
; CHECK-NEXT:    ldr d0, [x16, :lo12:.Lpool$3fb999999999999a]
; CHECK-NEXT:    ret
  ret double 0.1
}

define i32 @chained_branch(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: chained_branch:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    ccmp w2, #9, #0, lt
; CHECK-NEXT:    b.ls .LBB20_2
; CHECK-NEXT:    mov x0, x1
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB20_2:
; CHECK-NEXT:    ret
  %a = icmp slt i32 %x, %y
  %b = icmp ugt i32 %z, 9
  %c = select i1 %a, i1 %b, i1 false
  br i1 %c, label %yes, label %no
yes:
  ret i32 %y
no:
  ret i32 %x
}

define i32 @branch_on_zero_first(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: branch_on_zero_first:
; CHECK-NEXT:    cbz w0, .LBB21_3
; CHECK-NEXT:  .LBB21_2:
; CHECK-NEXT:    ret
; CHECK-NEXT:  .LBB21_3:
; CHECK-NEXT:    cmp w2, #9
; CHECK-NEXT:    b.ls .LBB21_2
; CHECK-NEXT:    mov x0, x1
; CHECK-NEXT:    ret
  %a = icmp eq i32 %x, 0
  %b = icmp ugt i32 %z, 9
  %c = select i1 %a, i1 %b, i1 false
  br i1 %c, label %yes, label %no
yes:
  ret i32 %y
no:
  ret i32 %x
}

define i64 @complement_of_word(i64 %x) {
; CHECK-LABEL: complement_of_word:
; CHECK-NEXT:    mvn w0, w0
; CHECK-NEXT:    ret
  %n = xor i64 %x, -1
  %r = and i64 %n, 4294967295
  ret i64 %r
}

define i1 @has_all_bits(i32 %x, i32 %y) {
; CHECK-LABEL: has_all_bits:
; CHECK-NEXT:    bics wzr, w1, w0
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %a = and i32 %x, %y
  %r = icmp eq i32 %a, %y
  ret i1 %r
}

define i32 @less_borrow(i32 %x, i32 %y, i32 %z) {
; CHECK-LABEL: less_borrow:
; CHECK-NEXT:    cmp w0, w1
; CHECK-NEXT:    sbc w0, w2, wzr
; CHECK-NEXT:    ret
  %c = icmp ult i32 %x, %y
  %b = zext i1 %c to i32
  %r = sub i32 %z, %b
  ret i32 %r
}

define i32 @times_minus_7(i32 %x) {
; CHECK-LABEL: times_minus_7:
; CHECK-NEXT:    sub w0, w0, w0, lsl #3
; CHECK-NEXT:    ret
  %r = mul i32 %x, -7
  ret i32 %r
}

define i1 @half_above_byte(i16 %x) {
; CHECK-LABEL: half_above_byte:
; CHECK-NEXT:    tst w0, #0xff00
; CHECK-NEXT:    cset w0, ne
; CHECK-NEXT:    ret
  %r = icmp ugt i16 %x, 255
  ret i1 %r
}

define i1 @half_below_256(i16 %x) {
; CHECK-LABEL: half_below_256:
; CHECK-NEXT:    tst w0, #0xff00
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %r = icmp ult i16 %x, 256
  ret i1 %r
}

define i1 @above_word(i64 %x) {
; CHECK-LABEL: above_word:
; CHECK-NEXT:    tst x0, #0xffffffff00000000
; CHECK-NEXT:    cset w0, ne
; CHECK-NEXT:    ret
  %r = icmp ugt i64 %x, 4294967295
  ret i1 %r
}

define i1 @below_power(i64 %x) {
; CHECK-LABEL: below_power:
; CHECK-NEXT:    tst x0, #0xffffffff00000000
; CHECK-NEXT:    cset w0, eq
; CHECK-NEXT:    ret
  %r = icmp ult i64 %x, 4294967296
  ret i1 %r
}

define i32 @to_fixed(float %x) {
; CHECK-LABEL: to_fixed:
; CHECK-NEXT:    fcvtzs w0, s0, #8
; CHECK-NEXT:    ret
  %s = fmul float %x, 256.0
  %r = fptosi float %s to i32
  ret i32 %r
}

define double @from_fixed(i64 %x) {
; CHECK-LABEL: from_fixed:
; CHECK-NEXT:    ucvtf d0, x0, #3
; CHECK-NEXT:    ret
  %f = uitofp i64 %x to double
  %r = fmul double %f, 0.125
  ret double %r
}

define i32 @far_field_in_another_block(ptr %p, i1 zeroext %c) {
; CHECK-LABEL: far_field_in_another_block:
; CHECK-NEXT:    str wzr, [x0, #6000]
; CHECK-NEXT:    cbz w1, .LBB32_2
; CHECK-NEXT:    mov w8, #1
; CHECK-NEXT:    str w8, [x0, #6000]
; CHECK-NEXT:  .LBB32_2:
; CHECK-NEXT:    mov w0, #0
; CHECK-NEXT:    ret
  %f = getelementptr i8, ptr %p, i64 6000
  store i32 0, ptr %f
  br i1 %c, label %set, label %done
set:
  store i32 1, ptr %f
  br label %done
done:
  ret i32 0
}

define void @vector_copy(ptr %p, ptr %q) {
; CHECK-LABEL: vector_copy:
; CHECK-NEXT:    ldr q0, [x0]
; CHECK-NEXT:    str q0, [x1]
; CHECK-NEXT:    ret
  %v = load <8 x i16>, ptr %p, align 2
  store <8 x i16> %v, ptr %q, align 2
  ret void
}
