# Every call-frame directive that the targets share. Registers are DWARF numbers.
.globl main
main:
.cfi_startproc
    step
    .cfi_def_cfa_offset 32
    .cfi_offset 4, -8
    .cfi_offset 5, 16
    .cfi_offset 70, -1024
    nop
    .cfi_adjust_cfa_offset 16
    .cfi_rel_offset 6, 8
    .cfi_val_offset 7, -16
    .cfi_val_offset 8, 16
    step
    .cfi_remember_state
    .cfi_def_cfa_register 7
    .cfi_register 4, 9
    .cfi_undefined 5
    .cfi_same_value 6
    .cfi_restore 70
    .p2align 4
    .cfi_restore_state
    .cfi_restore 4

# Each size of advance, over code that may shrink and over code that may not.
.irp bytes, 48, 64, 240, 256, 65520, 65536
    .space \bytes
    .cfi_def_cfa 7, \bytes
    step
    .space \bytes
    .cfi_def_cfa sp, \bytes + 8
.endr
    .cfi_escape 0x0e, 0x80, 0x01
    nop

# A frame may open within one of another section.
.ifndef ONE_KIND
.pushsection .text.cold, "axR"
.cfi_startproc simple
    .cfi_def_cfa 7, 8
    .cfi_return_column 9
    step
    .cfi_llvm_def_aspace_cfa 7, 16, 3
    nop
.cfi_endproc
.popsection
.endif
.cfi_endproc

.cfi_startproc
    .cfi_signal_frame
    .cfi_personality 0xff
    step
.cfi_endproc

.irp encoding, 0x00, 0x03, 0x1b, 0x9b, 0x1b
.cfi_startproc
    .cfi_personality \encoding, main
    .cfi_lsda \encoding & 0x7f, area
    step
    .cfi_def_cfa_offset 16
    nop
.cfi_endproc
.endr

.section .gcc_except_table, "a"
    .word 0
area:
    .word 1
