# Only the distances across the call, which the linker may shorten, are left to it.
# RUN: llvm-mc -triple=riscv32 -mattr=+relax -filetype=obj %s -o %t
# RUN: llvm-objdump -r -s -j .eh_frame -j .debug_line -j .debug_info %t | FileCheck %s
# RUN: llvm-mc -triple=riscv32 %s | FileCheck %s -check-prefix=TEXT -match-full-lines

.file 1 "a.c"
.cfi_startproc
.loc 1 3
    addi sp, sp, -16
.cfi_def_cfa_offset 16
.cfi_offset 1, -4
.loc 1 4 2 prologue_end
    call f
.cfi_remember_state
.cfi_adjust_cfa_offset -24
# The offset comes back with the rest of the state, so this saves f8 at -8.
.cfi_restore_state
.cfi_rel_offset f8, 8
    ret
.cfi_endproc
.section .debug_info
.dtprelword counter + 0x800

# TEXT:      .file 1 "a.c"
# TEXT-NEXT: .cfi_startproc
# TEXT-NEXT: .loc 1 3 0 is_stmt 1
# TEXT:      .cfi_offset ra, -4
# TEXT-NEXT: .loc 1 4 2 prologue_end
# TEXT:      .cfi_rel_offset fs0, 8
# TEXT:      .dtprelword counter+2048

# CHECK:      [.debug_info]:
# CHECK:      00000000 R_RISCV_TLS_DTPREL32 counter+0x800
# CHECK:      [.eh_frame]:
# CHECK:      0000001c R_RISCV_32_PCREL
# CHECK-NEXT: 00000020 R_RISCV_ADD32
# CHECK-NEXT: 00000020 R_RISCV_SUB32
# CHECK-NEXT: 0000002a R_RISCV_SET6
# CHECK-NEXT: 0000002a R_RISCV_SUB6
# CHECK-EMPTY:
# CHECK-NEXT: [.debug_line]:
# CHECK:      00000028 R_RISCV_32
# CHECK-NEXT: 00000032 R_RISCV_ADD16
# CHECK-NEXT: 00000032 R_RISCV_SUB16
# CHECK-NOT:  R_RISCV

# CHECK:      section .eh_frame:
# CHECK-NEXT: 0000 10000000 00000000 017a5200 017c0101
# CHECK-NEXT: 0010 1b0c0200 1c000000 18000000 00000000
# CHECK-NEXT: 0020 00000000 00440e10 8101400a 13020ba8
# CHECK-NEXT: 0030 02000000
# CHECK:      section .debug_line:
# CHECK:      0020 00000000 00000502 00000000 1405020a
# CHECK-NEXT: 0030 4b090000 000101
