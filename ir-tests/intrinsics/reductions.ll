; NOTE: `seldag test --update` writes the checks in this file.
; A reduction joins the lanes with the scalar operation.
; RISC-V passes each lane in a register, which leaves nothing else to see.
; RUN: llc -mtriple=riscv32 -mattr=+m,+f,+zbb -verify-machineinstrs < %s | FileCheck %s

define i32 @sum(<4 x i32> %lanes) {
; CHECK-LABEL: sum:
; CHECK-NEXT:    add a0, a0, a1
; CHECK-NEXT:    add a0, a0, a2
; CHECK-NEXT:    add a0, a0, a3
; CHECK-NEXT:    ret
  %sum = call i32 @llvm.vector.reduce.add(<4 x i32> %lanes)
  ret i32 %sum
}

define i32 @product(<2 x i32> %lanes) {
; CHECK-LABEL: product:
; CHECK-NEXT:    mul a0, a0, a1
; CHECK-NEXT:    ret
  %product = call i32 @llvm.vector.reduce.mul(<2 x i32> %lanes)
  ret i32 %product
}

define i32 @common_bits(<2 x i32> %lanes) {
; CHECK-LABEL: common_bits:
; CHECK-NEXT:    and a0, a0, a1
; CHECK-NEXT:    ret
  %bits = call i32 @llvm.vector.reduce.and(<2 x i32> %lanes)
  ret i32 %bits
}

define i32 @any_bits(<2 x i32> %lanes) {
; CHECK-LABEL: any_bits:
; CHECK-NEXT:    or a0, a0, a1
; CHECK-NEXT:    ret
  %bits = call i32 @llvm.vector.reduce.or(<2 x i32> %lanes)
  ret i32 %bits
}

define i32 @odd_bits(<2 x i32> %lanes) {
; CHECK-LABEL: odd_bits:
; CHECK-NEXT:    xor a0, a0, a1
; CHECK-NEXT:    ret
  %bits = call i32 @llvm.vector.reduce.xor(<2 x i32> %lanes)
  ret i32 %bits
}

define i32 @signed_min(<2 x i32> %lanes) {
; CHECK-LABEL: {{^}}signed_min:
; CHECK-NEXT:    min a0, a0, a1
; CHECK-NEXT:    ret
  %least = call i32 @llvm.vector.reduce.smin(<2 x i32> %lanes)
  ret i32 %least
}

define i32 @signed_max(<2 x i32> %lanes) {
; CHECK-LABEL: {{^}}signed_max:
; CHECK-NEXT:    max a0, a0, a1
; CHECK-NEXT:    ret
  %greatest = call i32 @llvm.vector.reduce.smax(<2 x i32> %lanes)
  ret i32 %greatest
}

define i32 @unsigned_min(<2 x i32> %lanes) {
; CHECK-LABEL: unsigned_min:
; CHECK-NEXT:    minu a0, a0, a1
; CHECK-NEXT:    ret
  %least = call i32 @llvm.vector.reduce.umin(<2 x i32> %lanes)
  ret i32 %least
}

define i32 @unsigned_max(<2 x i32> %lanes) {
; CHECK-LABEL: unsigned_max:
; CHECK-NEXT:    maxu a0, a0, a1
; CHECK-NEXT:    ret
  %greatest = call i32 @llvm.vector.reduce.umax(<2 x i32> %lanes)
  ret i32 %greatest
}
