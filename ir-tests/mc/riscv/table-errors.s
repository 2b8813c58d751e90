# RUN: not llvm-mc -triple=riscv32 %s 2>&1 | FileCheck %s -implicit-check-not=error:
# RUN: not llvm-mc -triple=riscv32 -filetype=obj %s -o %t 2>&1 | FileCheck %s -implicit-check-not=error:

.cfi_offset ra, -4
# CHECK: :[[#@LINE-1]]:1: error: no `.cfi_startproc` comes before this in its section
.cfi_endproc
# CHECK: :[[#@LINE-1]]:1: error: no `.cfi_startproc` comes before this in its section
.cfi_startproc
f: .cfi_startproc
# CHECK: :[[#@LINE-1]]:4: error: the frame before this one has no `.cfi_endproc`
.data
.cfi_def_cfa_offset 16
# CHECK: :[[#@LINE-1]]:1: error: no `.cfi_startproc` comes before this in its section
.text
.cfi_offset ra, -6
# CHECK: :[[#@LINE-1]]:1: error: the offset from the CFA is -6; expected a multiple of 4
.cfi_offset rax, -8
# CHECK: :[[#@LINE-1]]:13: error: expected a register, or the DWARF number of one
.cfi_restore_state
# CHECK: :[[#@LINE-1]]:1: error: no `.cfi_remember_state` comes before this
.cfi_personality 0x01, f
# CHECK: :[[#@LINE-1]]:18: error: expected the encoding of an absolute or PC-relative pointer of a fixed size
.cfi_escape 256
# CHECK: :[[#@LINE-1]]:13: error: expected an integer in the range [-128, 255]
.cfi_sections .sframe
# CHECK: :[[#@LINE-1]]:15: error: expected `.eh_frame` or `.debug_frame`
.cfi_negate_ra_state
# CHECK: :[[#@LINE-1]]:1: error: unknown directive `.cfi_negate_ra_state`
.cfi_ofset ra, -4
# CHECK: :[[#@LINE-1]]:1: error: unknown directive `.cfi_ofset`{{.*}}`.cfi_offset`
.cfi_endproc

.file 1 "a.c" md5 0x100000000000000000000000000000000
# CHECK: :[[#@LINE-1]]:19: error: expected an integer of at most 128 bits
.file 1 "a\0.c"
# CHECK: :[[#@LINE-1]]:9: error: expected a string without a zero byte
.file 1 "a.c" sha1
# CHECK: :[[#@LINE-1]]:15: error: expected `md5` or `source`
.loc 1 2 3 is_stmt 2
# CHECK: :[[#@LINE-1]]:20: error: expected an integer in the range [0, 1]
.loc 1 2 3 view 0
# CHECK: :[[#@LINE-1]]:12: error: expected another option than `view`, which gcc omits under -gno-variable-location-views
.loc 1 -1
# CHECK: :[[#@LINE-1]]:8: error: expected is_stmt, prologue_end, epilogue_begin, basic_block, isa or discriminator
.dtprelword 4
# CHECK: :[[#@LINE-1]]:13: error: expected a thread-local symbol
