; NOTE: `seldag test --update` writes the checks in this file.
; On RV64, an intrinsic on an `i32` must neither see the upper half of its register nor leave it unextended.
; RUN: llc -mtriple=riscv64 -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,PLAIN
; RUN: llc -mtriple=riscv64 -mattr=+zbb -verify-machineinstrs < %s | FileCheck %s -check-prefixes=CHECK,ZBB

; The magnitude of the least word is that word again, so the subtraction is a `subw`.
define signext i32 @magnitude(i32 signext %a) {
; PLAIN-LABEL: magnitude:
; PLAIN-NEXT:    srai a1, a0, 31
; PLAIN-NEXT:    xor a0, a0, a1
; PLAIN-NEXT:    subw a0, a0, a1
; PLAIN-NEXT:    ret
;
; ZBB-LABEL: magnitude:
; ZBB-NEXT:    negw a1, a0
; ZBB-NEXT:    max a0, a0, a1
; ZBB-NEXT:    ret
  %magnitude = call i32 @llvm.abs(i32 %a, i1 false)
  ret i32 %magnitude
}

; Extending the sign keeps the unsigned order, so whole registers can be compared.
define signext i32 @unsigned_max(i32 signext %a, i32 signext %b) {
; PLAIN-LABEL: unsigned_max:
; PLAIN-NEXT:    bltu a1, a0, .Lselect1_0
; PLAIN-NEXT:    mv a0, a1
; PLAIN-NEXT:  .Lselect1_0:
; PLAIN-NEXT:    ret
;
; ZBB-LABEL: unsigned_max:
; ZBB-NEXT:    maxu a0, a0, a1
; ZBB-NEXT:    ret
  %greatest = call i32 @llvm.umax(i32 %a, i32 %b)
  ret i32 %greatest
}

; These arguments are not extended yet.
define signext i32 @signed_order(i32 %a, i32 %b) {
; CHECK-LABEL: signed_order:
; CHECK-NEXT:    sext.w a0, a0
; CHECK-NEXT:    sext.w a1, a1
; CHECK-NEXT:    slt a2, a1, a0
; CHECK-NEXT:    slt a0, a0, a1
; CHECK-NEXT:    subw a0, a2, a0
; CHECK-NEXT:    ret
  %order = call i32 @llvm.scmp(i32 %a, i32 %b)
  ret i32 %order
}

define signext i32 @saturated_sum(i32 signext %a, i32 signext %b) {
; PLAIN-LABEL: saturated_sum:
; PLAIN-NEXT:    addw a1, a0, a1
; PLAIN-NEXT:    bltu a1, a0, .Lselect3_1
; PLAIN-NEXT:    mv a0, a1
; PLAIN-NEXT:    j .Lselect3_0
; PLAIN-NEXT:  .Lselect3_1:
; PLAIN-NEXT:    li a0, -1
; PLAIN-NEXT:  .Lselect3_0:
; PLAIN-NEXT:    ret
;
; ZBB-LABEL: saturated_sum:
; ZBB-NEXT:    not a2, a1
; ZBB-NEXT:    minu a0, a0, a2
; ZBB-NEXT:    addw a0, a0, a1
; ZBB-NEXT:    ret
  %sum = call i32 @llvm.uadd.sat(i32 %a, i32 %b)
  ret i32 %sum
}

define signext i32 @saturated_shift(i32 signext %a, i32 signext %amount) {
; CHECK-LABEL: saturated_shift:
; CHECK-NEXT:    sllw a2, a0, a1
; CHECK-NEXT:    srlw a1, a2, a1
; CHECK-NEXT:    bne a1, a0, .Lselect4_1
; CHECK-NEXT:    mv a0, a2
; CHECK-NEXT:    j .Lselect4_0
; CHECK-NEXT:  .Lselect4_1:
; CHECK-NEXT:    li a0, -1
; CHECK-NEXT:  .Lselect4_0:
; CHECK-NEXT:    ret
  %shifted = call i32 @llvm.ushl.sat(i32 %a, i32 %amount)
  ret i32 %shifted
}
