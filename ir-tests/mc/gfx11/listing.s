; Branches, relocations and padding; then words that no row takes, each with the reason of the nearest.
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj %s -o %t
; RUN: llvm-objdump -dr %t | FileCheck %s

start:
  s_cbranch_scc0 .Lend
; CHECK:      s_cbranch_scc0 7 // 000000000000: BFA10007 <start+0x20>
  s_add_u32 s0, s0, table@rel32@lo+4
; CHECK-NEXT: s_add_u32 s0, s0, lit(0x0) // 000000000004: 8000FF00 00000000
; CHECK-NEXT: 0000000000000008: R_AMDGPU_REL32_LO table+0x4
  v_mov_b32 v0, .Lend - start
; CHECK-NEXT: v_mov_b32_e32 v0, lit(0x20) // 00000000000C: 7E0002FF 00000020
  s_branch start
; CHECK-NEXT: s_branch 65530 // 000000000014: BFA0FFFA <start>
  .p2align 5
; CHECK-COUNT-2: s_nop 0 //
.Lend:

; The row without DPP is tried first and fails, which leaves no trace.
  v_mov_b32 v1, v2 row_mirror
; CHECK-NEXT: v_mov_b32_dpp v1, v2 row_mirror row_mask:0xf bank_mask:0xf // 000000000020: 7E0202FA FF014002{{$}}
  .long 0xbe830100
; CHECK-NEXT: .long 0xbe830100 // 000000000028: BE830100 ; s_mov_b64: the field 0x3 is not an aligned scalar register of 64 bits
  .long 0x7e0202ff
; CHECK-NEXT: .long 0x7e0202ff // 00000000002C: 7E0202FF ; v_mov_b32: cannot read literal, 2 of its 4 bytes remain
  .byte 1, 2
; CHECK-NEXT: .byte 0x01, 0x02 // 000000000030: 01 02 ; the instruction is cut short
