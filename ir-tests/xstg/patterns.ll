; NOTE: `seldag test --update` writes the checks in this file.
; Each row of each pattern in patterns.rules.
; RUN: llc -march=xstg -verify-machineinstrs < %s | FileCheck %s

define i64 @register_operations(i64 %a, i64 %b, i64 %c) {
; CHECK-LABEL: register_operations:
; CHECK-NEXT:    add r0, r0, r2, 64
; CHECK-NEXT:    sub r0, r0, r1, 64
; CHECK-NEXT:    mul r0, r0, r2, 64
; CHECK-NEXT:    divs r0, r0, r1, 64
; CHECK-NEXT:    divu r0, r0, r2, 64
; CHECK-NEXT:    rems r0, r0, r1, 64
; CHECK-NEXT:    remu r0, r0, r2, 64
; CHECK-NEXT:    shl r0, r0, r1, 64
; CHECK-NEXT:    shr r0, r0, r2, 64
; CHECK-NEXT:    sar r0, r0, r1, 64
; CHECK-NEXT:    rol r1, r0, r2, 64
; CHECK-NEXT:    jabs r511
  %add = add i64 %a, %c
  %sub = sub i64 %add, %b
  %mul = mul i64 %sub, %c
  %sdiv = sdiv i64 %mul, %b
  %udiv = udiv i64 %sdiv, %c
  %srem = srem i64 %udiv, %b
  %urem = urem i64 %srem, %c
  %shl = shl i64 %urem, %b
  %lshr = lshr i64 %shl, %c
  %ashr = ashr i64 %lshr, %b
  %rotl = call i64 @llvm.fshl(i64 %ashr, i64 %ashr, i64 %c)
  ret i64 %rotl
}

define i32 @bitwise(i32 %a, i32 %b, i32 %c, i32 %d) {
; CHECK-LABEL: bitwise:
; CHECK-NEXT:    bitop1 r0, r0, r1, AND, 32
; CHECK-NEXT:    bitop1 r0, r0, r2, OR, 32
; CHECK-NEXT:    bitop1 r1, r0, r3, XOR, 32
; CHECK-NEXT:    jabs r511
  %and = and i32 %a, %b
  %or = or i32 %and, %c
  %xor = xor i32 %or, %d
  ret i32 %xor
}

define i64 @high_product_signed(i64 %a, i64 %b) {
; CHECK-LABEL: high_product_signed:
; CHECK-NEXT:    mulhs r1, r0, r1, 64
; CHECK-NEXT:    jabs r511
  %x = sext i64 %a to i128
  %y = sext i64 %b to i128
  %product = mul i128 %x, %y
  %high = lshr i128 %product, 64
  %r = trunc i128 %high to i64
  ret i64 %r
}

define i64 @high_product_unsigned(i64 %a, i64 %b) {
; CHECK-LABEL: high_product_unsigned:
; CHECK-NEXT:    mulhu r1, r0, r1, 64
; CHECK-NEXT:    jabs r511
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %high = lshr i128 %product, 64
  %r = trunc i128 %high to i64
  ret i64 %r
}

define i64 @add_immediate(i64 %a) {
; CHECK-LABEL: add_immediate:
; CHECK-NEXT:    addI r1, r0, 81985529216486895, 64
; CHECK-NEXT:    jabs r511
  %add = add i64 %a, 81985529216486895
  ret i64 %add
}

define i64 @shl_immediate(i64 %a) {
; CHECK-LABEL: shl_immediate:
; CHECK-NEXT:    shlI r1, r0, 3, 64
; CHECK-NEXT:    jabs r511
  %shl = shl i64 %a, 3
  ret i64 %shl
}

define i64 @lshr_immediate(i64 %a) {
; CHECK-LABEL: lshr_immediate:
; CHECK-NEXT:    shrI r1, r0, 3, 64
; CHECK-NEXT:    jabs r511
  %lshr = lshr i64 %a, 3
  ret i64 %lshr
}

define i64 @ashr_immediate(i64 %a) {
; CHECK-LABEL: ashr_immediate:
; CHECK-NEXT:    sarI r1, r0, 3, 64
; CHECK-NEXT:    jabs r511
  %ashr = ashr i64 %a, 3
  ret i64 %ashr
}

define i64 @rotl_immediate(i64 %a) {
; CHECK-LABEL: rotl_immediate:
; CHECK-NEXT:    rolI r1, r0, 3, 64
; CHECK-NEXT:    jabs r511
  %rotl = call i64 @llvm.fshl(i64 %a, i64 %a, i64 3)
  ret i64 %rotl
}

define i64 @and_immediate(i64 %a) {
; CHECK-LABEL: and_immediate:
; CHECK-NEXT:    bitop1I r1, r0, -256, AND, 64
; CHECK-NEXT:    jabs r511
  %and = and i64 %a, -256
  ret i64 %and
}

define i64 @or_immediate(i64 %a) {
; CHECK-LABEL: {{^}}or_immediate:
; CHECK-NEXT:    bitop1I r1, r0, 4096, OR, 64
; CHECK-NEXT:    jabs r511
  %or = or i64 %a, 4096
  ret i64 %or
}

define i64 @xor_immediate(i64 %a) {
; CHECK-LABEL: xor_immediate:
; CHECK-NEXT:    bitop1I r1, r0, -1, XOR, 64
; CHECK-NEXT:    jabs r511
  %xor = xor i64 %a, -1
  ret i64 %xor
}

define i32 @clear_bit(i32 %a, i32 %n) {
; CHECK-LABEL: clear_bit:
; CHECK-NEXT:    bclr r1, r0, r1, 32
; CHECK-NEXT:    jabs r511
  %bit = shl i32 1, %n
  %mask = xor i32 %bit, -1
  %r = and i32 %mask, %a
  ret i32 %r
}

define i32 @free_conversions(i64 %a, i32 %b) {
; CHECK-LABEL: free_conversions:
; CHECK-NEXT:    divu r1, r0, r1, 32
; CHECK-NEXT:    jabs r511
  %low = trunc i64 %a to i32
  %r = udiv i32 %low, %b
  ret i32 %r
}

define i64 @zero_extend(i32 %a, i32 %b) {
; CHECK-LABEL: zero_extend:
; CHECK-NEXT:    divu r0, r0, r1, 32
; CHECK-NEXT:    mov r1, r0, 32
; CHECK-NEXT:    jabs r511
  %x = udiv i32 %a, %b
  %r = zext i32 %x to i64
  ret i64 %r
}

define i64 @sign_extend(i32 %a, i32 %b) {
; CHECK-LABEL: sign_extend:
; CHECK-NEXT:    divu r0, r0, r1, 32
; CHECK-NEXT:    sext r1, r0, 32, 64
; CHECK-NEXT:    jabs r511
  %x = udiv i32 %a, %b
  %r = sext i32 %x to i64
  ret i64 %r
}

define i32 @sign_extend_byte(i8 %a) {
; CHECK-LABEL: sign_extend_byte:
; CHECK-NEXT:    sext r1, r0, 8, 32
; CHECK-NEXT:    jabs r511
  %r = sext i8 %a to i32
  ret i32 %r
}

define i32 @compare_and_choose(i64 %a, i64 %b, i32 %x, i32 %y) {
; CHECK-LABEL: compare_and_choose:
; CHECK-NEXT:    cmp r0, r0, r1, ULT, 64
; CHECK-NEXT:    select r1, r0, r2, r3, 32
; CHECK-NEXT:    jabs r511
  %less = icmp ult i64 %a, %b
  %r = select i1 %less, i32 %x, i32 %y
  ret i32 %r
}

define void @branch_on_comparison(i32 %a, i32 %b) {
; CHECK-LABEL: branch_on_comparison:
; CHECK-NEXT:    br r0, r1, GT, .LBB18_1, 32
; CHECK-NEXT:    jabs r511
; CHECK-NEXT:  .LBB18_1:
; CHECK-NEXT:    trap
  %greater = icmp sgt i32 %a, %b
  br i1 %greater, label %stop, label %done
stop:
  call void @llvm.trap()
  unreachable
done:
  ret void
}

define void @branch_on_flag(i1 zeroext %flag) {
; CHECK-LABEL: branch_on_flag:
; CHECK-NEXT:    movimm r1, 0, 64
; CHECK-NEXT:    br r0, r1, EQ, .LBB19_2, 32
; CHECK-NEXT:    trap
; CHECK-NEXT:    jabs r511
; CHECK-NEXT:  .LBB19_2:
; CHECK-NEXT:    jabs r511
  br i1 %flag, label %stop, label %done
stop:
  call void @llvm.debugtrap()
  ret void
done:
  ret void
}

define i64 @loose_extension(i32 %x) {
; CHECK-LABEL: loose_extension:
; CHECK-NEXT:    addI r0, r0, 1, 32
; CHECK-NEXT:    shlI r1, r0, 32, 64
; CHECK-NEXT:    jabs r511
  %v0 = add i32 %x, 1
  %v1 = zext i32 %v0 to i64
  %v2 = shl i64 %v1, 32
  ret i64 %v2
}

define i64 @whole_load(ptr %p) {
; CHECK-LABEL: whole_load:
; CHECK-NEXT:    loadu r1, 8(r0), 64
; CHECK-NEXT:    jabs r511
  %v0 = getelementptr i64, ptr %p, i64 1
  %v1 = load i64, ptr %v0
  ret i64 %v1
}

define i64 @within_slot(i64 %x) {
; CHECK-LABEL: within_slot:
; CHECK-NEXT:    addI r126, r126, -16, 64
; CHECK-NEXT:    store r0, 8(r126), 64
; CHECK-NEXT:    loadu r1, 8(r126), 64
; CHECK-NEXT:    addI r126, r126, 16, 64
; CHECK-NEXT:    jabs r511
  %pair = alloca [2 x i64]
  %second = getelementptr i64, ptr %pair, i64 1
  store volatile i64 %x, ptr %second
  %r = load volatile i64, ptr %second
  ret i64 %r
}
