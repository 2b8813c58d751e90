; NOTE: `seldag test --update` writes the checks in this file.
; The F and D extensions.
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv32 -mattr=+d | FileCheck %s -check-prefixes=CHECK,RV32
; RUN: llc < %s -verify-machineinstrs -mtriple=riscv64 -mattr=+d | FileCheck %s -check-prefixes=CHECK,RV64

define double @arithmetic(double %x, float %y, ptr %p) {
; CHECK-LABEL: arithmetic:
; CHECK-NEXT:    fsqrt.d fa2, fa0
; CHECK-NEXT:    flw fa3, 12(a0)
; CHECK-NEXT:    fmul.s fa1, fa1, fa3
; CHECK-NEXT:    fcvt.d.s fa1, fa1
; CHECK-NEXT:    fdiv.d fa1, fa1, fa2
; CHECK-NEXT:    fcvt.s.d fa2, fa1
; CHECK-NEXT:    fmin.d fa0, fa1, fa0
; CHECK-NEXT:    fsw fa2, 0(a0)
; CHECK-NEXT:    ret
  %at = getelementptr float, ptr %p, i32 3
  %loaded = load float, ptr %at
  %product = fmul float %y, %loaded
  %wide = fpext float %product to double
  %root = call double @llvm.sqrt(double %x)
  %quotient = fdiv double %wide, %root
  %narrow = fptrunc double %quotient to float
  store float %narrow, ptr %p
  %r = call double @llvm.minimumnum(double %quotient, double %x)
  ret double %r
}

define float @fused(float %x, float %y, float %z) {
; CHECK-LABEL: fused:
; CHECK-NEXT:    fmsub.s fa3, fa0, fa1, fa2
; CHECK-NEXT:    fmul.s fa4, fa2, fa1
; CHECK-NEXT:    fnmsub.s fa1, fa0, fa1, fa3
; CHECK-NEXT:    fnmadd.s fa1, fa0, fa1, fa2
; CHECK-NEXT:    fmsub.s fa1, fa1, fa0, fa4
; CHECK-NEXT:    fsgnjn.s fa0, fa1, fa0
; CHECK-NEXT:    ret
  %minus.x = fneg float %x
  %minus.z = fneg float %z
  %a = call float @llvm.fmuladd(float %x, float %y, float %minus.z)
  %b = call float @llvm.fma(float %y, float %minus.x, float %a)
  %c = call float @llvm.fma(float %minus.x, float %b, float %minus.z)
  %product = fmul float %y, %minus.z
  %d = call float @llvm.fma(float %c, float %x, float %product)
  %r = call float @llvm.copysign(float %d, float %minus.x)
  ret float %r
}

define float @branch_and_select(float %x, float %y, ptr %p) {
; CHECK-LABEL: branch_and_select:
; CHECK-NEXT:    flt.s a1, fa0, fa1
; CHECK-NEXT:    bnez a1, .LBB2_2
; CHECK-NEXT:    lui a1, 260096
; CHECK-NEXT:    sw a1, 0(a0)
; CHECK-NEXT:  .LBB2_2:
; CHECK-NEXT:    feq.s a0, fa0, fa0
; CHECK-NEXT:    bnez a0, .Lselect2_0
; CHECK-NEXT:    fmv.s fa0, fa1
; CHECK-NEXT:  .Lselect2_0:
; CHECK-NEXT:    ret
  %at.least = fcmp uge float %x, %y
  br i1 %at.least, label %store, label %done
store:
  store float 1.0, ptr %p
  br label %done
done:
  %nan = fcmp uno float %x, 0.0
  %r = select i1 %nan, float %y, float %x
  ret float %r
}

define i32 @conversions(double %x, float %y) {
; RV32-LABEL: conversions:
; RV32-NEXT:    feq.d a0, fa0, fa0
; RV32-NEXT:    fcvt.wu.d a1, fa0, rtz
; RV32-NEXT:    fcvt.w.d a2, fa0, rdn
; RV32-NEXT:    fcvt.w.s a3, fa1, rmm
; RV32-NEXT:    bnez a0, .Lselect3_0
; RV32-NEXT:    li a1, 0
; RV32-NEXT:  .Lselect3_0:
; RV32-NEXT:    xor a0, a2, a3
; RV32-NEXT:    xor a0, a0, a1
; RV32-NEXT:    ret
;
; RV64-LABEL: conversions:
; RV64-NEXT:    feq.d a0, fa0, fa0
; RV64-NEXT:    fcvt.wu.d a1, fa0, rtz
; RV64-NEXT:    fcvt.w.d a2, fa0, rdn
; RV64-NEXT:    fcvt.l.s a3, fa1, rmm
; RV64-NEXT:    bnez a0, .Lselect3_0
; RV64-NEXT:    li a1, 0
; RV64-NEXT:  .Lselect3_0:
; RV64-NEXT:    xor a0, a2, a3
; RV64-NEXT:    xor a0, a0, a1
; RV64-NEXT:    ret
  %down = call double @llvm.floor(double %x)
  %a = fptosi double %down to i32
  %b = call i32 @llvm.lround(float %y)
  %c = call i32 @llvm.fptoui.sat(double %x)
  %ab = xor i32 %a, %b
  %r = xor i32 %ab, %c
  ret i32 %r
}

define float @ceiling(float %x) {
; CHECK-LABEL: {{^}}ceiling:
; CHECK-NEXT:    fcvt.w.s a0, fa0, rup
; CHECK-NEXT:    fabs.s fa1, fa0
; CHECK-NEXT:    lui a1, 307200
; CHECK-NEXT:    fmv.w.x fa2, a1
; CHECK-NEXT:    fcvt.s.w fa3, a0
; CHECK-NEXT:    flt.s a0, fa1, fa2
; CHECK-NEXT:    fsgnj.s fa1, fa3, fa0
; CHECK-NEXT:    beqz a0, .Lselect4_0
; CHECK-NEXT:    fmv.s fa0, fa1
; CHECK-NEXT:  .Lselect4_0:
; CHECK-NEXT:    ret
  %r = call float @llvm.ceil(float %x)
  ret float %r
}

define float @small_ceiling(float %x) optsize nounwind {
; RV32-LABEL: small_ceiling:
; RV32-NEXT:    addi sp, sp, -16
; RV32-NEXT:    sw ra, 12(sp)
; RV32-NEXT:    call ceilf
; RV32-NEXT:    lw ra, 12(sp)
; RV32-NEXT:    addi sp, sp, 16
; RV32-NEXT:    ret
;
; RV64-LABEL: small_ceiling:
; RV64-NEXT:    addi sp, sp, -16
; RV64-NEXT:    sd ra, 8(sp)
; RV64-NEXT:    call ceilf
; RV64-NEXT:    ld ra, 8(sp)
; RV64-NEXT:    addi sp, sp, 16
; RV64-NEXT:    ret
  %r = call float @llvm.ceil(float %x)
  ret float %r
}

define double @constants(double %x) {
; RV32-LABEL: constants:
; RV32-NEXT:    li a0, 3
; RV32-NEXT:    fcvt.d.w fa1, a0
; RV32-NEXT:    fcvt.d.w fa2, zero
; RV32-NEXT:    fadd.d fa0, fa0, fa1
; RV32-NEXT:    lui a0, %hi(.Lpool$3fb999999999999a)
; RV32-NEXT:    fld fa1, %lo(.Lpool$3fb999999999999a)(a0)
; RV32-NEXT:    fmul.d fa0, fa0, fa1
; RV32-NEXT:    lui a0, %hi(.Lpool$3fe0000000000000)
; RV32-NEXT:    fadd.d fa0, fa0, fa2
; RV32-NEXT:    fld fa1, %lo(.Lpool$3fe0000000000000)(a0)
; RV32-NEXT:    fmul.d fa0, fa0, fa1
; RV32-NEXT:    ret
;
; RV64-LABEL: constants:
; RV64-NEXT:    li a0, 3
; RV64-NEXT:    fcvt.d.w fa1, a0
; RV64-NEXT:    fmv.d.x fa2, zero
; RV64-NEXT:    fadd.d fa0, fa0, fa1
; RV64-NEXT:    lui a0, %hi(.Lpool$3fb999999999999a)
; RV64-NEXT:    fld fa1, %lo(.Lpool$3fb999999999999a)(a0)
; RV64-NEXT:    fmul.d fa0, fa0, fa1
; RV64-NEXT:    li a0, 511
; RV64-NEXT:    slli a0, a0, 53
; RV64-NEXT:    fadd.d fa0, fa0, fa2
; RV64-NEXT:    fmv.d.x fa1, a0
; RV64-NEXT:    fmul.d fa0, fa0, fa1
; RV64-NEXT:    ret
  %a = fadd double %x, 3.0
  %b = fmul double %a, 0.1
  %c = fadd double %b, 0.0
  %r = fmul double %c, 0.5
  ret double %r
}

define i64 @bits(i64 %x, double %y) nounwind {
; RV32-LABEL: bits:
; RV32-NEXT:    addi sp, sp, -16
; RV32-NEXT:    sw a0, 0(sp)
; RV32-NEXT:    sw a1, 4(sp)
; RV32-NEXT:    fld fa1, 0(sp)
; RV32-NEXT:    fadd.d fa0, fa1, fa0
; RV32-NEXT:    fsd fa0, 0(sp)
; RV32-NEXT:    lw a0, 0(sp)
; RV32-NEXT:    lw a1, 4(sp)
; RV32-NEXT:    addi sp, sp, 16
; RV32-NEXT:    ret
;
; RV64-LABEL: bits:
; RV64-NEXT:    fmv.d.x fa1, a0
; RV64-NEXT:    fadd.d fa0, fa1, fa0
; RV64-NEXT:    fmv.x.d a0, fa0
; RV64-NEXT:    ret
  %a = bitcast i64 %x to double
  %sum = fadd double %a, %y
  %r = bitcast double %sum to i64
  ret i64 %r
}

; Only an aligned double can be loaded as one.
define double @bits_in_memory(ptr %p, ptr %q, i64 %x) nounwind {
; RV32-LABEL: bits_in_memory:
; RV32-NEXT:    addi sp, sp, -16
; RV32-NEXT:    lw a4, 0(a1)
; RV32-NEXT:    lw a1, 4(a1)
; RV32-NEXT:    fld fa0, 0(a0)
; RV32-NEXT:    sw a4, 0(sp)
; RV32-NEXT:    sw a1, 4(sp)
; RV32-NEXT:    fld fa1, 0(sp)
; RV32-NEXT:    sw a2, 0(a0)
; RV32-NEXT:    fadd.d fa0, fa0, fa1
; RV32-NEXT:    sw a3, 4(a0)
; RV32-NEXT:    addi sp, sp, 16
; RV32-NEXT:    ret
;
; RV64-LABEL: bits_in_memory:
; RV64-NEXT:    lwu a3, 4(a1)
; RV64-NEXT:    lwu a1, 0(a1)
; RV64-NEXT:    slli a3, a3, 32
; RV64-NEXT:    or a1, a3, a1
; RV64-NEXT:    fmv.d.x fa0, a1
; RV64-NEXT:    fld fa1, 0(a0)
; RV64-NEXT:    sd a2, 0(a0)
; RV64-NEXT:    fadd.d fa0, fa1, fa0
; RV64-NEXT:    ret
  %aligned = load i64, ptr %p, align 8
  %a = bitcast i64 %aligned to double
  %misaligned = load double, ptr %q, align 4
  %b = bitcast i64 %x to double
  store double %b, ptr %p, align 8
  %r = fadd double %a, %misaligned
  ret double %r
}

define double @assembly(float %x) {
; CHECK-LABEL: assembly:
; CHECK-NEXT:    fmv.d fa1, fa0
; CHECK-NEXT:    fcvt.d.s fa1, fa1
; CHECK-NEXT:    fmv.d fa0, fa1
; CHECK-NEXT:    ret
  %r = call double asm "fcvt.d.s $0, $1", "=f,f,~{f10}"(float %x)
  ret double %r
}

define i1 @classes(float %x, double %y) {
; CHECK-LABEL: classes:
; CHECK-NEXT:    fadd.s fa0, fa0, fa0
; CHECK-NEXT:    fclass.d a0, fa1
; CHECK-NEXT:    fclass.s a1, fa0
; CHECK-NEXT:    andi a0, a0, 126
; CHECK-NEXT:    andi a1, a1, 578
; CHECK-NEXT:    snez a0, a0
; CHECK-NEXT:    snez a1, a1
; CHECK-NEXT:    and a0, a0, a1
; CHECK-NEXT:    ret
  %size = call double @llvm.fabs(double %y)
  %finite = fcmp one double %size, 0x7FF0000000000000
  %twice = fmul float %x, 2.0
  %normal.or.quiet = call i1 @llvm.is.fpclass(float %twice, i32 266)
  %r = and i1 %finite, %normal.or.quiet
  ret i1 %r
}
