; RUN: not llvm-mc -triple=amdgcn -mcpu=gfx1100 %s -o %t 2>&1 | FileCheck %s -implicit-check-not=error:

s_mov_b64 s[1:2], 0
; CHECK: :[[#@LINE-1]]:11: error: expected an aligned scalar register of 64 bits
s_mov_b32 s106, 0
; CHECK: :[[#@LINE-1]]:11: error: the last of these registers is s105
s_mov_b32 s0, 1 << 32
; CHECK: :[[#@LINE-1]]:15: error: expected a scalar register of 32 bits or a 32-bit constant
s_mov_b64 s[0:1], 1.5
; CHECK: :[[#@LINE-1]]:19: error: this operand cannot hold this number
s_add_u32 s0, 100, 200
; CHECK: :[[#@LINE-1]]:20: error: no encoding has these operands together
v_fma_f32 v0, s1, s2, 100
; CHECK: :[[#@LINE-1]]:11: error: `v_fma_f32` can read only two scalar registers or literals
v_lshlrev_b64 v[0:1], s1, s[2:3]
; CHECK: :[[#@LINE-1]]:15: error: `v_lshlrev_b64` can read only one scalar register or literal
v_and_b32_e32 v0, v1, s2
; CHECK: :[[#@LINE-1]]:23: error: expected a vector register of 32 bits
v_and_b32 v0, -v1, v2
; CHECK: :[[#@LINE-1]]:15: error: expected a register of 32 bits or a 32-bit constant
v_mov_b32 v0, v1 row_shl:16
; CHECK: :[[#@LINE-1]]:26: error: expected an integer in the range [1, 15]
global_load_b32 v0, v[0:1], off offset:4096
; CHECK: :[[#@LINE-1]]:40: error: expected an integer in the range [-4096, 4095]
s_waitcnt vmcnt(64)
; CHECK: :[[#@LINE-1]]:17: error: expected an integer in the range [0, 63]
