.globl main
main:
.cfi_startproc
    .cfi_mte_tagged_frame
    .cfi_b_key_frame
    nop
    .cfi_negate_ra_state
    .cfi_def_cfa fp, 16
    .cfi_offset lr, -8
    .cfi_offset w29, -16
    .cfi_offset x19, -24
    .cfi_offset d8, -32
    .cfi_offset b9, -40
    .cfi_offset vg, -48
    nop
    .cfi_window_save
    .cfi_label inside
    .cfi_def_cfa wsp, 0
    nop
    .cfi_negate_ra_state_with_pc
    ret
.cfi_endproc
